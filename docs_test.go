package mcheck_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"mcheck"
	"mcheck/models/exclusion"
)

func TestAsTheGuideShows(t *testing.T) {
	mcheck.Test(t, exclusion.RicartAgrawala, mcheck.Case{Set: map[string]string{"n": "3"}})
	mcheck.Test(t, exclusion.Attempt3, mcheck.Case{Violated: []string{"mutual-exclusion"}})
}

func TestGuideQuotesCodeThatRuns(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return regexp.MustCompile(`(?m)^\t+|\r`).ReplaceAllString(string(data), "")
	}
	code := read("docs_test.go") + read("checker/example_test.go") + read("checker/process/example_test.go")
	code += read("checker/process/monitor_test.go") + read("checker/sets/example_test.go")
	code += read("checker/process/history_test.go") + read("checker/refinement_test.go") + read("examples/etcd-raft/main.go")
	code += read("checker/cursor_test.go") + read("examples/lock-service/model.go") + read("examples/lock-service/lock/server.go")
	code += read("examples/lock-service/conform_test.go") + read("examples/lock-service/drive_test.go")
	blocks := regexp.MustCompile("(?ms)^```go\n(.*?)^```").FindAllStringSubmatch(read("docs/modelling.md")+read("docs/specifications.md")+read("docs/real-objects.md")+read("docs/real-code.md"), -1)
	if len(blocks) == 0 {
		t.Error("the guide has no code")
	}
	for _, block := range blocks {
		if !strings.Contains(code, block[1]) {
			t.Errorf("no example has this code from the guide:\n%s", block[1])
		}
	}
}
