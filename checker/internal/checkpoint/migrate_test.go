package checkpoint

import (
	"os"
	"slices"
	"strings"
	"testing"
)

type progress struct{ Count int }

func relay(t *testing.T, extra ...Fact) (dir string, subject Subject) {
	dir = t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../testdata/checkpoint-1/relay")); err != nil {
		t.Fatal(err)
	}
	subject.Facts = slices.Concat(extra, []Fact{
		{Name: "the model", Value: "test"}, {Name: "model code", Value: "edited", Also: []string{"test"}},
		{Name: "the properties", Value: "true done finishes busy"}, {Name: "the formula"}, {Name: "the measures"},
		{Name: "symmetry", Value: "false"}, {Name: "machine words", Value: "64 1"},
	})
	for setting := range strings.FieldsSeq("n=2 top=3 network=fifo losses=0 duplicates=0 crashes=0 recoveries=0") {
		name, value, _ := strings.Cut(setting, "=")
		subject.Facts = append(subject.Facts, Setting(name, value, value))
	}
	return dir, subject
}

func TestASearchThatLacksStepsBeginsAgain(t *testing.T) {
	for newSince, keys := range map[int]int64{1: 37, 2: 0} {
		dir, subject := relay(t)
		subject.NewSince = newSince
		for run := range 2 {
			d, err := Open[progress](t.Context(), dir, subject, []string{"keys"})
			if err != nil {
				t.Fatal(err)
			}
			if d.File("keys").Len() != keys || (d.State == nil) != (keys == 0) || d.Restarted != (keys == 0 && run == 0) {
				t.Errorf("new since %d, run %d: %d bytes of keys, state %v, restarted %t", newSince, run, d.File("keys").Len(), d.State, d.Restarted)
			}
			d.Close()
		}
	}
}

func TestALaterSettingMustHaveItsDefault(t *testing.T) {
	for value, opens := range map[string]bool{"no": true, "yes": false} {
		dir, subject := relay(t, Setting("later", value, "no"))
		d, err := Open[progress](t.Context(), dir, subject, nil)
		if (err == nil) != opens {
			t.Errorf("later=%s: got %v", value, err)
		}
		if err == nil {
			d.Close()
		}
	}
}

func TestAFormulaOfFormat1KeepsItsGrouping(t *testing.T) {
	facts := upgradeFacts(1, []Fact{{Name: "the formula", Value: "p -> q -> r"}})
	if got, want := facts[0].Value, "p -> (q -> r)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
