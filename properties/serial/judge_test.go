package serial

import (
	"errors"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// parse reads what History.String writes.
func parse(text string) (h History) {
	for _, m := range regexp.MustCompile(`([rwca])(\d+)(?:\((\w+)(?:@(\w+))?\))?`).FindAllStringSubmatch(text, -1) {
		o := Op{Kind: Kind(strings.Index("rwca", m[1])), Item: m[3]}
		o.Txn, _ = strconv.Atoi(m[2])
		if m[4] != "" {
			o.Kind = ReadVersion
			o.Version, _ = strconv.Atoi(strings.Replace(m[4], "init", "-1", 1))
		}
		h = append(h, o)
	}
	return h
}

func TestClassifiedHistories(t *testing.T) {
	data, err := os.ReadFile("testdata/histories.tsv")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n")
	for _, line := range lines[1:] {
		row := strings.Split(line, "\t")
		h := parse(row[0])
		if h.String() != row[0] {
			t.Errorf("%s is written as %v", row[0], h)
		}
		for i, c := range Criteria() {
			if got := JudgeAll(h)[c]; got.Verdict.String() != row[i+1] || c.String() != strings.Split(lines[0], "\t")[i+1] {
				t.Errorf("%v: %v is %v, want %s", h, c, got, row[i+1])
			}
		}
	}
}

func TestReasons(t *testing.T) {
	for _, test := range []struct {
		c             Criterion
		history, want string
	}{
		{ConflictSerializable, "r1(x) w2(x) a2", "yes: no transaction commits, so there is nothing to order"},
		{ConflictSerializable, "w1(x) w2(x) w3(x) w3(y) w1(y) c1 c2 c3",
			"no: the precedence graph has the cycle T1 → T3 → T1: w1(x) comes before w3(x); w3(y) comes before w1(y)"},
		{ConflictSerializable, "w1(x) r1(x@init) c1", "no: r1(x@init) misses w1(x), but in a serial order T1 would see its own write"},
		{ViewSerializable, "r1(x) r2(x) w1(x) w2(x) c1 c2",
			"no: no serial order meets all of these: T1 before T2, as r1(x) sees the initial value, which w2(x) replaces; " +
				"T2 before T1, as r2(x) sees the initial value, which w1(x) replaces"},
		{ViewSerializable, "w1(x) w2(x) w2(y) r1(y) c1 c2",
			"no: no serial order meets all of these: T1 before T2, as w2(x) is the last write of x; T2 before T1, as r1(y) sees w2(y)"},
		{ViewSerializable, "w1(x) w2(x) r1(x) c1 c2", "no: r1(x) sees w2(x), but in a serial order it would see its own transaction's write, w1(x)"},
		{ViewSerializable, "w1(x) r2(x) w1(x) c1 c2",
			"no: r2(x) sees the first w1(x), but in a serial order others see only T1's last write of x, the second w1(x)"},
		{ViewSerializable, "r1(x) w2(x) r1(x) c1 c2",
			"no: the second r1(x) sees w2(x), but in a serial order it would see the same as the first r1(x), which sees the initial value"},
		{ViewSerializable, "w1(x) w1(y) r2(y) r3(x) w2(x) w2(z) r3(z) w4(x) c1 c2 c3 c4",
			"no: no serial order of T1, T2, T3, T4 gives every read the same write to see, and every item the same last write"},
		{Recoverable, "w1(x) r2(x) a1 c2", "no: r2(x) reads from w1(x), but T2 commits although T1 has aborted"},
		{Recoverable, "w1(x) r2(x) c2 a1", "no: r2(x) reads from w1(x), but T2 commits and then T1 aborts"},
		{Recoverable, "w1(x) w2(x) a2 r3(x) c3", "no: r3(x) reads from w1(x), but T3 commits before T1 has committed"},
		{Strict, "w1(x) w2(x)", "no: w2(x) overwrites w1(x) before T1 has committed or aborted"},
		{Strict, "w1(x) r2(x@init) c1 c2", "yes: no transaction reads or overwrites another's uncommitted write"},
	} {
		if got := test.c.Judge(parse(test.history)).String(); got != test.want {
			t.Errorf("%v of %s\n got %s\nwant %s", test.c, test.history, got, test.want)
		}
	}
}

func TestInvalidHistoryIsNeverJudged(t *testing.T) {
	for text, index := range map[string]int{"c1 r1(x)": 1, "w1(x) a1 c1": 2, "c1 c1": 1, "w2(y) r1(x@2) w2(x)": 1} {
		h := parse(text)
		if err, ok := errors.AsType[*Error](h.Validate()); !ok || err.Index != index {
			t.Errorf("%s: got %v, want an error at %d", text, h.Validate(), index)
		}
		for _, c := range Criteria() {
			if got := c.Judge(h); got.Verdict != Unknown {
				t.Errorf("%s: %v is %v", text, c, got)
			}
		}
	}
}

func TestEraseLeavesCopiesAlone(t *testing.T) {
	h := parse("r1(x) r2(y) w1(y)")
	before := h
	h.Erase(1)
	if h.String() != "r2(y)" || before.String() != "r1(x) r2(y) w1(y)" {
		t.Errorf("erasing T1 gave %v, and left %v", h, before)
	}
}
