package schedule

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"mcheck/internal/report"
	"mcheck/properties/serial"
)

// spellings are all the same schedule.
var spellings = []string{
	"r1(x) w2(x) c1 a2",
	"R1(X), W2(x), C1, A2",
	"r1[x]; w2[X]; commit1; abort2;",
	"r_1(x) -> w_2(x) --> c_1 => a_2",
	"r₁(x) → w₂(x) ⇒ c₁ ⟶ a₂.",
	"r1(x)w2(x)c1a2",
	"r1(x)->w2(x)->c1->a2",
	"S: r1(x) w2(x) c1 a2",
	"S1 = r1(x) w2(x) c1 a2",
	"S₁={r1(x), w2(x), c1, a2}",
	"S' := (r1(x), w2(x), c1, a2)",
	"Schedule 2: <r1(x) w2(x) c1 a2>",
	"# homework: c3\r\n\r\nS_a:\r\nr1(x) # first\r\n\tw2(x)\r\nc1\ra2",
	"\ufeffr1 ( x )\u00a0w 2 (x)\u200b Commit 1 ROLLBACK T2",
	"read1(x) write2(x, -5.5) commit(T1) abort(2)",
	"T1: R(x), T2:W(x), T1: Commit, t2 : abort",
	"r(T1, x) w(2,x=5) commitT1 a02",
	`$S_{1} = r_{1}(x) \to w_{2}(x) \rightarrow c_1,\; a_2$`,
	"ｒ１（ｘ），ｗ２（x）；c1、a2",
}

func TestSpellings(t *testing.T) {
	for _, text := range spellings {
		s, err := Parse(text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		if got := strings.ToLower(strings.Map(plain, s.History.String())); got != spellings[0] || s.History[0].Item != s.History[1].Item || s.ImpliedCommits {
			t.Errorf("%q is read as %v", text, s)
		}
	}
}

func TestMeanings(t *testing.T) {
	for text, want := range map[string]string{
		"r1(x) w2(x) w1(y) r3(y)":           "r1(x) w2(x) c2 w1(y) c1 r3(y) c3",
		"r1(x) w2(x) c1":                    "r1(x) w2(x) c1",
		"r1(x) w2(x) a1":                    "r1(x) w2(x) a1",
		"w0(Bal_A) r12(bal_a) c0 c12":       "w0(Bal_A) r12(Bal_A) c0 c12",
		"w1(é) w1(E\u0301) w1(x₁) w1(X1)":   "w1(é) w1(é) w1(x₁) w1(x₁) c1",
		"w1(x) r2(x@T1) r3(x @ initial) c1": "w1(x) r2(x@1) r3(x@init) c1",
		"c1 => r2(x)":                       "c1 r2(x)",
		"c1 T2: r(t1)":                      "c1 r2(t1)",
	} {
		if s, err := Parse(text); err != nil || s.History.String() != want {
			t.Errorf("%q is read as %v (%v), want %s", text, s.History, err, want)
		}
	}
}

// In each text, ‸ marks where the caret belongs.
var faults = map[string]string{
	"‸":                     "the schedule is empty",
	"S: # nothing‸\n\n":     "the schedule is empty",
	"r1(x) ‸q2(x)":          `unknown operation "q"`,
	"r1(x) ‸comit1":         `did you mean "commit"?`,
	"r₁(x) c₁\n‸w₁(x)":      "line 2: w1(x) comes after T1 has committed",
	"a1 ‸c1":                "c1 comes after T1 has aborted",
	"r‸(x)":                 "needs the number of its transaction",
	"r1(x) commit‸":         "needs the number of its transaction",
	"r1‸ w2(x)":             "r1 needs an item",
	"r1(‸)":                 "expected the name of an item",
	"r1(x ‸w2(x)":           `expected ")" after the item x`,
	"r1[x‸)":                `expected "]"`,
	"r1(x‸, y)":             "an operation has one item",
	"c1(‸x)":                "names only its transaction",
	"r‸12345678901(x)":      "at most 9 digits",
	"S1: r1(x)\n‸S2: r1(x)": "a second schedule",
	"T1: ‸r1(x) w1(x)":      "name the transaction once",
	"T1: R(x) W‸(x)":        "needs the number of its transaction",
	"‸r1(x@2)":              "names a version that T2 has not written",
	"r1(x@‸new)":            "a version is",
	"r1(x) ‸\x1b[2J":        "expected an operation",
	"r1(x) ‸\xff":           "expected an operation",
	"r1(x) ‸<- w2(x)":       "expected an operation",
	"r1(x) ‸← w2(x)":        "expected an operation",
}

func TestFaults(t *testing.T) {
	for marked, want := range faults {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := Parse(before + after)
		fault, ok := errors.AsType[*SyntaxError](err)
		if !ok || fault.Offset != len(before) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%q: want %q, got %v", marked, want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	for text := range faults {
		f.Add(strings.ReplaceAll(text, "‸", ""))
	}
	f.Add("w1(x) r2(x@1) r1(y@init) w2(y) w3(x) w1(x)")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(text)
		if err != nil {
			if !strings.HasSuffix(err.Error(), "^") {
				t.Fatalf("no caret in %v", err)
			}
			return
		}
		if again, err := Parse(s.History.String()); err != nil || !slices.Equal(again.History, s.History) {
			t.Fatalf("%v is read back as %v (%v)", s.History, again.History, err)
		}
		r := Judge(s)
		_, graphErr := r.Graph()
		_, jsonErr := r.MarshalJSON()
		r.Print(report.Printer{W: io.Discard})
		if err := errors.Join(graphErr, jsonErr); err != nil {
			t.Fatal(err)
		}
		for stronger, weaker := range map[serial.Criterion]serial.Criterion{
			serial.ConflictSerializable: serial.ViewSerializable, serial.Strict: serial.Cascadeless, serial.Cascadeless: serial.Recoverable,
		} {
			if r.Answers[stronger].Verdict == serial.Yes && r.Answers[weaker].Verdict != serial.Yes {
				t.Fatalf("%v is %v but not %v", s.History, stronger, weaker)
			}
		}
	})
}
