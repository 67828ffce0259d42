package usermodel_test

import (
	"flag"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the output shown in the documentation")

// TestTutorial follows the page as a reader would. It runs the commands of each
// console block, applies each diff block to mine.go, and looks there for each go block.
func TestTutorial(t *testing.T) {
	followPage(compiling(t), "../../../../docs/tutorial.md")
}

func TestReadme(t *testing.T) {
	page, err := os.ReadFile("../../../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	p := compiling(t)
	p.write("mine.go", regexp.MustCompile("(?ms)^```go\n(.*?)^```").FindStringSubmatch(string(page))[1])
	followPage(p, "../../../../README.md")
}

func followPage(p place, path string) {
	data, err := os.ReadFile(path)
	if err != nil {
		p.Fatal(err)
	}
	block := regexp.MustCompile("(?ms)^```(console|diff|go)\n(.*?)^```\n")
	page := block.ReplaceAllStringFunc(strings.ReplaceAll(string(data), "\r\n", "\n"), func(text string) string {
		switch m := block.FindStringSubmatch(text); m[1] {
		case "diff":
			p.patch(m[2])
		case "go":
			if !strings.Contains(unindented(p.read("mine.go")), unindented(m[2])) {
				p.Errorf("mine.go does not have:\n%s", m[2])
			}
		case "console":
			if got := p.session(m[2]); timeless(got) != timeless(m[2]) {
				if !*update {
					p.Errorf("the page shows:\n%s\nbut mcheck prints this (-update rewrites the page):\n%s", m[2], got)
				}
				return "```console\n" + got + "```\n"
			}
		}
		return text
	})
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
			p.Fatal(err)
		}
	}
}

func timeless(text string) string {
	return regexp.MustCompile(`\b\d+(\.\d+)? (ms|s)\b`).ReplaceAllString(text, "TIME")
}

func unindented(text string) string { return regexp.MustCompile(`(?m)^\t+`).ReplaceAllString(text, "") }

// session runs the lines that begin with "$ ". They may end in "| head -N" or "| tail -N".
func (p place) session(text string) (transcript string) {
	for line := range strings.Lines(text) {
		typed, ok := strings.CutPrefix(strings.TrimSpace(line), "$ ")
		if !ok {
			continue
		}
		command, filter, _ := strings.Cut(typed, " | ")
		o := p.try(strings.Fields(command)...)
		if o.status == 2 {
			p.Fatal(o)
		}
		lines := strings.SplitAfter(o.stdout, "\n")
		if end, count, ok := strings.Cut(filter, " -"); ok {
			n, _ := strconv.Atoi(count)
			n = min(n, len(lines)-1)
			if end == "head" {
				lines = lines[:n]
			} else {
				lines = lines[len(lines)-1-n:]
			}
		}
		transcript += line + strings.Join(lines, "")
	}
	return transcript
}

// patch applies hunks, which "@@" lines part, to mine.go. Indentation does not count.
func (p place) patch(diff string) {
	text := unindented(p.read("mine.go"))
	for _, hunk := range regexp.MustCompile(`(?m)^@@.*\n`).Split(diff, -1) {
		var before, after string
		for line := range strings.Lines(hunk) {
			code := strings.TrimLeft(line[1:], "\t")
			if line[0] != '+' {
				before += code
			}
			if line[0] != '-' {
				after += code
			}
		}
		if hunk != "" && strings.Count(text, before) != 1 {
			p.Fatalf("mine.go should have this once:\n%s", before)
		}
		text = strings.Replace(text, before, after, 1)
	}
	p.write("mine.go", text)
}
