package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"mcheck/checker"
)

func read(t *testing.T, text string) ([]Check, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mcheck.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

const everyKey = `version = 1
[[check]]
model = "./models/lock"
set = { n = [2, 3], network = "fifo" }
timeout = "2m"

[[check]]
name = "known bad"
model = "attempt3"
set = { retry = true }
properties = ["mutual-exclusion"]
ltl = "G p"
search = "random"
seed = 7
symmetry = true
max-states = 5_000
max-depth = 9
max-memory = "1GiB"
min-states = 20
expect = { mutual-exclusion = "violated", ltl = "no-violation" }
allow-vacuous = true
`

func TestEveryKeyHoweverItIsSaved(t *testing.T) {
	lock := func(number int, n string) Check {
		return Check{
			Number: number, Line: 2, Name: "./models/lock n=" + n + " network=fifo", Model: "./models/lock", Otherwise: Holds,
			Settings: map[string]string{"n": n, "network": "fifo"}, Options: checker.Options{Seed: 1, Timeout: 2 * time.Minute},
		}
	}
	want := []Check{lock(1, "2"), lock(2, "3"), {
		Number: 3, Line: 7, Name: "known bad", Model: "attempt3", Settings: map[string]string{"retry": "true"},
		Options: checker.Options{
			Properties: []string{"mutual-exclusion"}, LTL: "G p", Search: checker.Random, Seed: 7, Symmetry: true,
			MaxStates: 5000, MaxDepth: 9, MaxMemory: 1 << 30,
		},
		Expect: map[string]Expectation{"mutual-exclusion": Violated, "ltl": NoViolation}, Otherwise: Holds, MinStates: 20, AllowVacuous: true,
	}}
	crlf := strings.ReplaceAll(everyKey, "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + crlf)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"clean":       everyKey,
		"notepad":     "\ufeff" + crlf,
		"powershell":  string(wide),
		"backslashes": strings.ReplaceAll(everyKey, `"./models/lock"`, `'.\models\lock'`),
		"spelling": strings.NewReplacer("max-", "max_", "[[check]]", "[[ Check ]]", "model =", "Model=", `"no-violation"`, `"No violation"`,
			`"2m"`, "120", "5_000", `"5,000"`, `["mutual-exclusion"]`, `"mutual-exclusion"`, "set = { retry = true }", "set.Retry = true").Replace(everyKey),
	} {
		got, err := read(t, text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestWhatWouldCheckLessIsRefused(t *testing.T) {
	const start = "[[check]]\nmodel = 'm'\n"
	ten := "[0,1,2,3,4,5,6,7,8,9]"
	for _, c := range [][2]string{
		{"", "toml: there is no [[check]]"},
		{"# [[check]]\ncheck = []", "toml: there is no [[check]]"},
		{"\n[[checks]]\nmodel = 'm'", `:2: unknown key "checks"; did you mean "check"?`},
		{"timeout = '1m'\n" + start, ":1: timeout must come after a [[check]] line"},
		{"later = 1\nversion = 2\n" + start, `:2: this mcheck reads gate files of version 1, not "2"`},
		{start + "[[check]]\nname = 'x'", ":3: this check has no model"},
		{start + "[[Check]]\nmodel = 'n'", ":3: check is given twice"},
		{start + start + "expct = {}", `:5: unknown key "expct"; did you mean "expect"?`},
		{start + "properties = []", ":3: properties is an empty list"},
		{start + "properties = ['']", ":3: properties is empty"},
		{start + "ltl = ' '", ":3: ltl is empty"},
		{start + start + "[check.set]\nk = 1\nn = []", ":7: n is an empty list"},
		{start + "set = { n = [2, 2] }", ":1: the setting n lists 2 twice"},
		{start + "set = { n = 2, N = 3 }", ":3: n is given twice"},
		{start + "set = { n = [[2]] }", ":3: n must be one string"},
		{start + "set = ['n=2']", ":3: set must be a table"},
		{start + "expect = { p = 'fails' }", `:3: p = "fails": must be holds, violated or no-violation`},
		{start + "max-states = 0", ":3: max-states = \"0\": must be more than 0"},
		{start + "max-states = 1\nmax_states = 2", ":4: max-states is given twice"},
		{start + "max-states = 1\nmin-states = 2", ":1: min-states is more than max-states"},
		{start + "max-memory = 512", ":3: max-memory = \"512\": must be a size with its unit"},
		{start + "seed = 3", ":1: seed has no effect"},
		{start + "model = 'n'", ":3: this is not TOML"},
		{start + "timeout = 2m", "Text needs quotes"},
		{start + `name = ".\models"`, "forward slashes"},
		{start + "seed\u00a0= 1", "no-break space"},
		{"```toml\n" + start, "Markdown"},
		{start + "name = “x”", "straight quotes"},
		{"check = [\n{ model = 'm' },\n{ mdel = 'm' },\n]", `:3: unknown key "mdel"`},
		{start + fmt.Sprintf("set = { a = %s, b = %[1]s, c = %[1]s, d = %[1]s, e = %[1]s }", ten), "limit of 10,000"},
		{start + "name = " + strings.Repeat("[", 1e5), "nested"},
		{strings.Repeat("#", maxBytes+1), "larger than the limit of 4 MiB"},
	} {
		if _, err := read(t, c[0]); !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("%.80q\ngot  %.200v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestShardsShareOutEveryCheckOnce(t *testing.T) {
	checks, err := parse(strings.Repeat("[[check]]\nmodel = 'm'\nset = { n = [1, 2, 3] }\n", 3))
	if err != nil {
		t.Fatal(err)
	}
	for of := 1; of <= 12; of++ {
		var names []string
		for index := 1; index <= of; index++ {
			mine := Shard{index, of}.Take(checks)
			if len(mine) < 9/of || len(mine) > 9/of+1 {
				t.Errorf("shard %d/%d has %d of 9 checks", index, of, len(mine))
			}
			for _, c := range mine {
				names = append(names, c.Name)
			}
		}
		slices.Sort(names)
		if len(names) != 9 || len(slices.Compact(names)) != 9 {
			t.Errorf("%d shards ran %q", of, names)
		}
	}
	for _, bad := range []string{"0/2", "3/2", "1", "1/0", "/", "a/b", "1/2/3"} {
		if _, err := ReadShard(bad); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}
