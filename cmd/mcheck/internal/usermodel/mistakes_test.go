package usermodel_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// markedIn returns the position of a comment in a file.
func (p place) markedIn(file, mark string) string {
	before, _, found := strings.Cut(p.read(file), "// @"+mark)
	if !found {
		p.Fatalf("%s has no mark %s", file, mark)
	}
	return fmt.Sprintf("%s:%d:", file, strings.Count(before, "\n")+1)
}

func (p place) marked(mark string) string { return p.markedIn("flaws.go", mark) }

func TestRunningModel(t *testing.T) {
	p := compiling(t)
	p.dir = flawsDir()
	p.run(0, "mcheck check flaws.go").says("4 states")
	for name, test := range map[string]func(place){
		"mistakes": mistakes, "before Main": beforeMain, "printing": printing, "infinite": infinite, "signals": signals, "commands": everyCommand,
	} {
		t.Run(name, func(t *testing.T) { test(place{t, p.dir, p.env}) })
	}
}

func mistakes(p place) {
	impure := []string{p.marked("action"), `action "step" is not a function of its state`, "one run:", "another:"}
	for flaw, phrases := range map[string][]string{
		"func":          {"Inner.Field is a func"},
		"chan":          {"Inner.Field is a channel"},
		"cycle":         {"state.Link.Next", "pointer cycle"},
		"map":           append(impure[1:4:4], p.marked("keys"), `Last="a"`, `Last="b"`),
		"time":          impure,
		"rand":          append(impure[:4:4], `Last="0"`, `Last="1"`),
		"captured":      impure,
		"role-map":      {p.marked("texts"), `action "ping"`, "not a function", "one run:", "another:"},
		"guard":         {p.marked("action"), "guard that changes the state"},
		"role-guard":    {p.marked("ping"), "guard"},
		"property":      {p.marked("property"), `property "fine" changes the state`},
		"role-property": {p.marked("world"), `property "fine" changes the state`},
		"send":          {p.marked("send"), "process 2, which does not exist"},
		"twice":         {p.marked("twice"), `"fine" is declared twice`},
		"no-initial":    {"no initial state"},
		"no-property":   {"no property"},
		"panic":         {p.marked("panic"), "index out of range"},
		"exit":          {"os.Exit", "no verdict"},
		"fatal":         {"giving up", "log.Fatal"},
		"overflow":      {p.marked("overflow"), "overflowed its stack"},
	} {
		o := p.run(2, "mcheck check flaws.go --json --set flaw="+flaw)
		o.says(phrases...)
		var failure struct{ Error string }
		if err := json.Unmarshal([]byte(o.stdout), &failure); err != nil || failure.Error == "" {
			p.Errorf("want one JSON object with an error from %s", o)
		}
	}
}

func beforeMain(p place) {
	for before, phrase := range map[string]string{
		"return": "never calls mcheck.Main",
		"exit":   "before it called mcheck.Main",
		"panic":  p.marked("early") + " the model panicked: too early",
		"none":   "exactly one model",
		"two":    "exactly one model",
	} {
		p.with("BEFORE="+before).run(2, "mcheck check flaws.go").says(phrase)
	}
}

func printing(p place) {
	o := p.with("BEFORE=print").run(0, "mcheck check flaws.go --json --set flaw=print")
	if !json.Valid([]byte(o.stdout)) || !strings.Contains(o.stderr, "hello from main\n") || !strings.Contains(o.stderr, "hello from a step\n") {
		p.Errorf("want only JSON on standard output, and the rest on standard error, from %s", o)
	}
}

func infinite(p place) {
	p.run(3, "mcheck check flaws.go --set flaw=counter --timeout 500ms").says("unknown", "--timeout", "stopped: N.")
	// With so little memory the collector runs too, which must close no stream.
	p.with("GOGC=1").run(3, "mcheck check flaws.go --set flaw=flood --max-states 500").says("channel p0→p1", "p0.Sent")
	p.run(3, "mcheck check flaws.go --set flaw=flood --max-memory 24MiB").says("unknown", "--max-memory", "channel p0→p1", "p0.Sent")
}

func signals(p place) {
	if runtime.GOOS == "windows" {
		p.Skip("a process cannot be sent a signal")
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, os.Kill} {
		var stdout bytes.Buffer
		cmd := p.command("mcheck", "check", "flaws.go", "--set", "flaw=hang")
		cmd.Stdout = &stdout
		stderr, _ := cmd.StderrPipe()
		if err := cmd.Start(); err != nil {
			p.Fatal(err)
		}
		if line, _ := bufio.NewReader(stderr).ReadString('\n'); line != "hanging\n" {
			p.Errorf("the model began with %q", line)
		}
		_ = cmd.Process.Signal(signal)
		_, _ = io.Copy(io.Discard, stderr) // which ends only when the model's program has gone too
		_ = cmd.Wait()
		if status := cmd.ProcessState.ExitCode(); signal != os.Kill && (status != 130 || !strings.Contains(stdout.String(), "unknown")) {
			p.Errorf("%v: status %d, want 130 and a report:\n%s", signal, status, &stdout)
		}
	}
}

func everyCommand(p place) {
	out := place{p.T, p.TempDir(), p.env}
	model := filepath.Join(p.dir, "flaws.go")
	p.run(0, "mcheck describe flaws.go").says("the mistake", "fine")
	p.run(0, "mcheck check .").says("4 states")
	p.run(2, "mcheck check flaws.go --set flow=none").says(`did you mean "flaw"`)
	if o := out.try("mcheck", "check", model, "--set", "flaw=violation", "--trace", "run.json"); o.status != 1 {
		p.Fatalf("want a violation from %s", o)
	}
	if trace := out.read("run.json"); !strings.Contains(trace, `"step"`) {
		p.Errorf("the trace has no step:\n%s", trace)
	}
	if o := out.try("mcheck", "replay", "run.json", model); o.status != 1 {
		p.Errorf("want the violation again from %s", o)
	}
	p.run(0, "mcheck compare flaws.go --vary flaw=none,violation").says("holds", "violated in 2")
	out.write("mcheck.toml", fmt.Sprintf("[[check]]\nmodel = %q\nset = { flaw = [\"none\", \"exit\"] }\n", model))
	out.run(2, "mcheck gate").says("1 as expected", "os.Exit")
}

func TestModelThatCannotBeBuilt(t *testing.T) {
	p := compiling(t)
	for name, c := range map[string]struct{ text, phrase string }{
		"syntax.go":   {"package main\nimport (\"mcheck\"\n", "syntax.go:2:"},
		"types.go":    {counter("", `"three"`), "\ntypes.go:13:"},
		"library.go":  {"package lock\n", `must be in "package main"`},
		"hello.go":    {"package main\n\nfunc main() { println(1) }\n", "never calls mcheck.Main"},
		"foreign.go":  {counter(`_ "example.com/nowhere"`, "3"), "put the model in a module"},
		"empty.go":    {"", "empty.go:1:"},
		"one_test.go": {counter("", "3"), "is a test"},
		"_Odd.GO":     {counter("", "three"), "\n_Odd.GO:13:"},
	} {
		p.write(name, c.text)
		p.run(2, "mcheck check "+name).says(c.phrase)
	}
	p.write("nothing/README", "")
	p.run(2, "mcheck check nothing").says("holds no Go package")
	p.with("PATH="+p.dir).run(2, "mcheck check types.go").says("Go toolchain", "https://go.dev/dl")
}
