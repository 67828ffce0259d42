//go:build unix

// Command bench measures mcheck beside Rumur, SPIN and its first release, and prints the tables of
// docs/performance.md. Run it with "make bench", on a machine that is otherwise idle.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

// bench is one run of the benchmark.
type bench struct {
	only    *regexp.Regexp
	scratch string
	bars    []bar
	// released builds the first release once, and returns the folder of its programs.
	released func() string
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	only := flag.String("only", "", "measure only the rows whose names match this `regexp`")
	chart := flag.String("chart", "", "draw the comparison with the peers in this SVG `file`")
	flag.Parse()
	if err := run(*only, *chart); err != nil {
		log.Fatal(err)
	}
}

func run(only, chart string) (err error) {
	for _, tool := range []string{"rumur", "spin", "cc"} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("%s is not on PATH; on Debian: apt-get install rumur spin gcc", tool)
		}
	}
	b := &bench{}
	b.released = sync.OnceValue(b.buildRelease)
	b.only, err = regexp.Compile(only)
	if err != nil {
		return err
	}
	b.scratch, err = os.MkdirTemp("", "mcheck-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	defer func() {
		if r := recover(); r != nil {
			err = r.(failure).error
		}
	}()
	fmt.Printf("%d cores, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	b.peers()
	b.againstRelease()
	b.firstCheck()
	b.reach()
	b.ratios()
	b.hardCases()
	b.cluster()
	b.limit()
	if b.only.MatchString("the catalogue, by the transition") {
		fmt.Print(timed("", "bin/sweep").output)
	}
	if chart != "" {
		return os.WriteFile(chart, []byte(drawChart(b.bars)), 0o666)
	}
	return nil
}

// failure is the panic that ends a run, after the scratch directory is removed.
type failure struct{ error }

func failf(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

// table prints the heading of a Markdown table before its first row.
type table struct {
	*bench
	heading []string
}

// row measures and prints a row, if it is wanted.
func (t *table) row(name string, cells func() []string) {
	if !t.only.MatchString(name) {
		return
	}
	line := func(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }
	measured := cells()
	if t.heading != nil {
		fmt.Println()
		line(t.heading...)
		fmt.Println(strings.Repeat("|---", len(t.heading)) + "|")
		t.heading = nil
	}
	line(append([]string{name}, measured...)...)
}
