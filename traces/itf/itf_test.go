package itf_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcheck/traces/internal/sample"
	"mcheck/traces/itf"
)

type file struct {
	Meta   struct{ VarTypes map[string]string } `json:"#meta"`
	Vars   []string
	Loop   *int
	States []map[string]any
}

func read(t *testing.T, name string) (f file) {
	t.Helper()
	if err := json.Unmarshal(sample.Written(t, itf.Write, sample.All()[name]), &f); err != nil {
		t.Fatal(err)
	}
	return f
}

var integer = regexp.MustCompile(`^-?[0-9]+$`)

// wellFormed follows the grammar of ITF's expressions.
func wellFormed(value any) bool {
	ok := true
	switch v := value.(type) {
	case bool, string:
	case []any:
		for _, item := range v {
			ok = ok && wellFormed(item)
		}
	case map[string]any:
		for key, item := range v {
			text, isText := item.(string)
			list, isList := item.([]any)
			special, known := map[string]bool{"#bigint": integer.MatchString(text), "#unserializable": isText, "#set": isList, "#map": isList}[key]
			ok = ok && wellFormed(item) && (known && special && len(v) == 1 || !strings.HasPrefix(key, "#"))
			for _, entry := range list {
				pair, _ := entry.([]any)
				ok = ok && (key != "#map" || len(pair) == 2)
			}
		}
	default:
		return false
	}
	return ok
}

func TestEveryStateGivesEveryVariable(t *testing.T) {
	for name, trace := range sample.All() {
		f := read(t, name)
		if len(f.States) != len(trace.Steps)+1 || !cmp.Equal(f.Loop, trace.Loop) {
			t.Errorf("%s: %d states, loop %v", name, len(f.States), f.Loop)
		}
		for k, state := range f.States {
			for _, v := range f.Vars {
				if len(state) != len(f.Vars)+1 || !wellFormed(state[v]) {
					t.Errorf("%s: %s is wrong in state %d: %v", name, v, k, state)
				}
			}
		}
	}
}

func TestValuesAndTypes(t *testing.T) {
	f := read(t, "faults")
	for name, want := range map[string]string{
		"c":       `{"phase":"idle","received":{"#bigint":"0"}}`,
		"crashed": `{"#set":["c"]}`,
		"#meta":   `{"action":"crash","event":"c crashes","index":7,"process":"c"}`,
	} {
		if got, _ := json.Marshal(f.States[7][name]); string(got) != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if got, want := f.Meta.VarTypes["channels"], "Seq({ from: Str, to: Str, messages: Seq({ kind: Str, stamp: Int }) })"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if diff := cmp.Diff(map[string]string{"locks": "(Str -> Str)", "history": "Seq(Str)"}, read(t, "schedule").Meta.VarTypes); diff != "" {
		t.Error(diff)
	}
	if f := read(t, "awkward-table"); f.Meta.VarTypes != nil || f.Vars[0] != "state" {
		t.Errorf("a state of changing type gives %v and %v", f.Vars, f.Meta.VarTypes)
	}
}
