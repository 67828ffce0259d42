package words

import (
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestPhrases(t *testing.T) {
	known := []string{"network", "losses", "mutual-exclusion", "n"}
	for i, c := range [][2]string{
		{Nearest("nettwork", known), "network"},
		{Nearest("LOSS", known), "losses"},
		{Nearest("exclusion", known), "mutual-exclusion"},
		{Nearest("x", known), ""},
		{Nearest("", known), ""},
		{Nearest("banana", known), ""},
		{Nearest(strings.Repeat("n", 1<<20), known), ""},
		{Unknown("setting", "loses", known).Error(), `unknown setting "loses"; did you mean "losses"?`},
		{Unknown("search", "quick", []string{"bfs", "dfs"}).Error(), `unknown search "quick"; choose from bfs, dfs`},
		{Unknown("measure", "a\n", nil).Error(), `unknown measure "a\n"; there is none to choose from`},
		{Number(0), "0"},
		{Number(999), "999"},
		{Number(-100), "-100"},
		{Number(1000), "1,000"},
		{Number(-123456), "-123,456"},
		{Number(int64(math.MinInt64)), "-9,223,372,036,854,775,808"},
		{Count(0, "step"), "0 steps"},
		{Count(1, "step"), "1 step"},
		{Count(2000, "process"), "2,000 processes"},
		{Count(2, "property"), "2 properties"},
		{Count(2, "key"), "2 keys"},
		{List(nil), ""},
		{List([]string{"a"}), "a"},
		{List([]string{"a", "b", "c"}), "a, b and c"},
		{Safe("p0→p1 é 日本"), "p0→p1 é 日本"},
		{Safe("\x1b[2J\n\u009b\u202e\u2028"), `\x1b[2J\n\u009b\u202e\u2028`},
		{Caret("G (p", 4), "  G (p\n      ^"},
		{Caret("one\n\t日本 x\nthree", 12), "   日本 x\n        ^"},
		{Caret("p", 9), "  p\n   ^"},
		{Caret(strings.Repeat("a", 100)+strings.Repeat("b", 100), 100),
			"  …" + strings.Repeat("a", 60) + strings.Repeat("b", 60) + "…\n  " + strings.Repeat(" ", 61) + "^"},
		{Command("mcheck", "--set", "n=3", "a b", ""), "mcheck --set n=3 'a b' ''"},
	} {
		if c[0] != c[1] {
			t.Errorf("row %d is %q, want %q", i, c[0], c[1])
		}
	}
}

func TestWidthCountsColumns(t *testing.T) {
	for text, want := range map[string]int{"": 0, "p0→p1": 5, "日本": 4, "e\u0301": 1} {
		if got := Width(text); got != want {
			t.Errorf("%q takes %d columns, want %d", text, got, want)
		}
	}
}

func TestAShellSplitsACommandBack(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("bash is not installed")
	}
	args := []string{"", "G (p -> F q)", "it's", "$HOME", "*", "~", "!p", "a;b", `back\slash`, "two\nlines's\\n", "\x1b[0m", "#", "é"}
	out, err := exec.Command(bash, "-c", `printf '%s\0' `+Command(args...)).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, args) {
		t.Errorf("bash saw %q, %v; want %q", got, err, args)
	}
}
