package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"

	"mcheck/cmd/mcheck/internal/commands"
	"mcheck/internal/cli"
)

// checkJSON runs the check command, and returns its object without what may differ from run to run.
func checkJSON(t *testing.T, args string, more ...string) (object map[string]any) {
	t.Helper()
	var out, errs strings.Builder
	env := cli.Env{Stdout: &out, Stderr: &errs, Getenv: func(string) string { return "" }}
	cli.Run(t.Context(), commands.Program(), env, append(strings.Fields("check --json "+args), more...))
	if err := json.Unmarshal([]byte(out.String()), &object); err != nil {
		t.Fatalf("%v in %s%s", err, &out, &errs)
	}
	delete(object, "seconds")
	properties, _ := object["properties"].([]any)
	for _, p := range properties {
		delete(p.(map[string]any), "assumes")
	}
	return object
}

// released unpacks a checkpoint that the first release wrote when --max-states stopped it.
func released(t *testing.T, name string) string {
	t.Helper()
	archive, err := zip.OpenReader("testdata/checkpoints-1.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	fixture, _ := fs.Sub(archive, name)
	dir := t.TempDir()
	if err := os.CopyFS(dir, fixture); err != nil {
		t.Fatal(err)
	}
	return dir
}

// The counts and the lengths of traces are those of that release's unbroken runs.
// The checkpoints named disk are of searches that held only 200 states in memory.
func TestCheckpointsOfFormat1Resume(t *testing.T) {
	const lossy = "ricart-agrawala --set n=3 --set losses=1 --property mutual-exclusion --property no-deadlock"
	for _, c := range []struct{ name, args, want string }{
		{"plain", "two-phase-commit --set n=4 --property consistent", "1568 holds"},
		{"plain-history", "two-phase-locking --set transactions=3 --property serializable", "1642 holds"},
		{"plain-times", "timestamp-ordering --property serializable", "79 holds"},
		{"processes", "ricart-agrawala --set n=3 --property mutual-exclusion", "2357 holds"},
		{"disk", "ricart-agrawala --set n=3 --set crashes=1 --property mutual-exclusion", "10123 holds"},
		{"disk-trace", "attempt3 --set n=3 --set crashes=1 --property mutual-exclusion", "violated 12"},
		{"fault", lossy, "8239 holds violated 4"},
		{"found-before", lossy, "8239 holds violated 4"},
		{"found-after", "attempt4 --set n=3 --property no-deadlock", "violated 12"},
		{"found-lasso", "attempt3-retry --property no-livelock", "53 violated 10"},
		{"observer", "chandy-lamport --property consistent-cut", "1374 holds"},
		{"symmetry", "two-phase-commit --set n=5 --symmetry --property consistent", "314 holds"},
		{"symmetry-processes", "paxos --symmetry --property agreement", "7050 holds"},
		{"graph", "attempt3 --set n=3", "1980 violated 12 holds holds holds"},
		{"measure", "ricart-agrawala --set n=2 --set rounds=2 --measure messages-per-entry", "172 holds holds holds holds"},
		{"timeouts", "bully --set n=4 --set timeouts=accurate", "154 holds holds holds"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := released(t, c.name)
			if kept := checkJSON(t, c.args, "--checkpoint", dir, "--max-depth", "1"); kept["resumed-states"] == nil {
				t.Fatalf("its states were not taken up: %v", kept)
			}
			resumed, unbroken := checkJSON(t, c.args, "--checkpoint", dir), checkJSON(t, c.args)
			if got := gist(resumed); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if !reflect.DeepEqual(resumed["properties"], unbroken["properties"]) || !reflect.DeepEqual(resumed["measures"], unbroken["measures"]) {
				t.Errorf("resumed:  %v\nunbroken: %v", resumed, unbroken)
			}
		})
	}
}

// gist is the count of a complete search, and each verdict with the length of its trace.
func gist(object map[string]any) string {
	var parts []any
	if object["complete"] == true {
		parts = append(parts, object["states"])
	}
	for _, p := range object["properties"].([]any) {
		property := p.(map[string]any)
		parts = append(parts, property["verdict"])
		if trace, ok := property["trace"].(map[string]any); ok {
			parts = append(parts, len(trace["steps"].([]any)))
		}
	}
	return strings.TrimSpace(fmt.Sprintln(parts...))
}

func TestACheckpointOfOtherSettingsSaysWhatToPass(t *testing.T) {
	refusal := checkJSON(t, "bully --set n=4 --set timeouts=premature", "--checkpoint", released(t, "timeouts"))["error"]
	if !strings.Contains(fmt.Sprint(refusal), "pass --set timeouts=accurate") {
		t.Errorf("got %v", refusal)
	}
}
