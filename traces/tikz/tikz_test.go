package tikz_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcheck/internal/tooltest"
	"mcheck/traces"
	"mcheck/traces/internal/sample"
	"mcheck/traces/saved"
	"mcheck/traces/tikz"
)

// compile runs pdflatex on main.tex among some files, and returns the text of the result.
func compile(t *testing.T, dir string, files map[string][]byte) string {
	t.Helper()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tooltest.Run(t, dir, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main.tex")
	log, err := os.ReadFile(filepath.Join(dir, "main.log"))
	if err != nil {
		t.Fatal(err)
	}
	for _, trouble := range []string{"Missing character", "Overfull", "Font Warning"} {
		if _, rest, found := strings.Cut(string(log), trouble); found {
			t.Errorf("%s%.200s", trouble, rest)
		}
	}
	text, _ := tooltest.Run(t, dir, "pdftotext", "-raw", "main.pdf", "-")
	return text
}

func checkShows(t *testing.T, text string, want ...string) {
	t.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for _, piece := range want {
		if !strings.Contains(squeeze(text), squeeze(piece)) {
			t.Errorf("the PDF lacks %q:\n%s", piece, text)
		}
	}
}

func TestCompilesAsItIs(t *testing.T) {
	t.Parallel()
	trace := sample.Awkward()
	trace.Reason = "ÀÇñőǖ ą ð « αβΓ άΑ → ≤ − … “ß” 🙂 \u00a0\u200d\ufffd \u0301"
	text := compile(t, t.TempDir(), map[string][]byte{"main.tex": sample.Written(t, tikz.Write, trace)})
	checkShows(t, text, "</script><b>x</b>", "a&b &beta;", "50%_#35;", "$x^2$ ~", `two\nlines`, "[U+8FDB][U+7A0B]", "{[|]}", "<!--", "repeat for ever")
}

func TestCanBeInput(t *testing.T) {
	t.Parallel()
	files := map[string][]byte{"main.tex": []byte(`\documentclass{article}\usepackage{tikz}\begin{document}
Before. \begin{figure}\centering\input{faults}\caption{Inside.}\end{figure}

\input{schedule}

\input{long}

After. \end{document}`)}
	for name, trace := range map[string]*traces.Trace{"faults": sample.Faults(), "schedule": sample.Schedule(), "long": sample.Random(4, 3, 45)} {
		files[name+".tex"] = sample.Written(t, tikz.Write, trace)
	}
	if pages := strings.Count(string(files["long.tex"]), `\begin{tikzpicture}`); pages < 2 {
		t.Errorf("45 steps take %d pages, want several", pages)
	}
	checkShows(t, compile(t, t.TempDir(), files), "Before.", "Inside.", "After.", "Violated here: consistent-cut", "commit", "Violated by")
}

func TestRealProtocolsFitAPage(t *testing.T) {
	t.Parallel()
	files := map[string][]byte{"crowded.tex": sample.Written(t, tikz.Write, sample.Crowded())}
	for name, path := range map[string]string{"raft.tex": "raft-7-servers-v1.json", "paxos.tex": "paxos-own-value.json"} {
		trace, err := saved.ReadFile("../testdata/" + path)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = sample.Written(t, tikz.Write, trace)
	}
	const article = `\documentclass[a4paper]{article}\usepackage{tikz}`
	for _, c := range []struct {
		preamble string
		figures  []string
		shows    []string
	}{
		{article, []string{"paxos", "raft", "crowded"}, []string{"sends accept(ballot=2, value=B)", "s6", "Violated here: sequence-numbers-stay-bounded"}},
		{`\documentclass{article}\usepackage{tikz}`, []string{"crowded"}, nil},
		{article + `\usepackage[margin=1in]{geometry}`, []string{"crowded"}, []string{`receives transferOwnership(5, "amsterdam", 7)`}},
		{article + `\usepackage[landscape,margin=1cm]{geometry}`, []string{"raft"}, []string{"what changes", "receives vote(term=2, granted=true)"}},
	} {
		dir, body := t.TempDir(), `\input{`+strings.Join(c.figures, `}\newpage\input{`)+"}"
		files["main.tex"] = []byte(c.preamble + `\pagestyle{empty}\begin{document}` + body + `\end{document}`)
		checkShows(t, compile(t, dir, files), c.shows...)
		sample.CheckPrinted(t, dir, "main.pdf", len(c.figures))
	}
}
