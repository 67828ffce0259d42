package dotmodel

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/internal/tooltest"
)

func write(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "g.dot")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func check(t testing.TB, path, formula string) *checker.Result {
	t.Helper()
	model, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := model.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := instance.Check(t.Context(), checker.Options{LTL: formula})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestVerdicts(t *testing.T) {
	server := filepath.Join("testdata", "server.dot")
	escape := `digraph { a [initial=true]; c [holds=out, final=true]; a -> b -> a; b -> c [label=exit, fair=%s] }`
	for _, c := range []struct{ path, formula, want string }{
		{server, "asked ~> served", "holds"},
		{server, "G !failed", "holds"},
		{server, "F served", "violated: idle"},
		{server, "G !served", "violated: idle ask busy serve done"},
		{server, "", "violated: idle"},
		{write(t, fmt.Sprintf(escape, "weak")), "F out", "violated: a step b step a"},
		{write(t, fmt.Sprintf(escape, "strong")), "F out", "holds"},
		{write(t, fmt.Sprintf(escape, "weak")), "", "holds"},
		{write(t, "\ufeffDigraph {\r\n a [Initial=TRUE]\r\n\r\n b [initial=yes holds=\"p,q; r\"]\r\n a\u00a0-> b } // end"), "X (p && q && r)", "holds"},
		{write(t, `digraph { a [initial=true, holds="{p, q}"]; b [holds="[q]"]; c [holds="q\np"]; a -> b -> c }`), "p && G q && X X p", "holds"},
		{write(t, `digraph { a [initial=true, holds="{}"]; b [holds="∅"]; c [holds=p]; a -> b -> c }`), "!p U p", "holds"},
		{write(t, `digraph { a, "b c" [initial=true]; a [holds=p] }`), "p", "violated: b c"},
	} {
		j := check(t, c.path, c.formula).Properties[0]
		got := string(j.Verdict)
		if j.Trace != nil {
			got += ": " + j.Trace.Initial.Value.Text
			for _, step := range j.Trace.Steps {
				got += " " + step.Action + " " + step.State.Value.Text
			}
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.formula, got, c.want)
		}
	}
}

func TestGraphsOfOtherTools(t *testing.T) {
	for name, c := range map[string]struct {
		text, holds string
		states      int
	}{
		"Spot": {`digraph "" { rankdir=LR node [shape="box"] I [label="", style=invis, width=0] I -> 1
			0 [label="0\n!a & b"] 0 -> 1 [label=""] 1 [label=<1<br/>a &amp; !b &amp; !c>] 1 -> 0 [label=""] }`, "a && X (b && !a) && G !c", 2},
		"AALpy": {`digraph learnedModel { s0 [label="s0|off", shape=record, style=rounded]; s1 [label="s1|on", shape=record];
			s0 -> s1 [label=press]; s1 -> s0 [label=press]; __start0 [label="", shape=none]; __start0 -> s0 [label=""]; }`, "off && X (on && s1)", 2},
		"TLC": {`strict digraph DiskGraph { node [shape=box,style=rounded] subgraph cluster_graph { color="white";
			-7 [label="/\\ pc = \"idle\"\n/\\ on = FALSE\n/\\ s = {idle}",style = filled]
			-7 -> 9 [label="Go"]; -7 -> 9 [label="Run"]; 9 [label="/\\ pc = \"busy\"\n/\\ on = TRUE\n/\\ s = {}"];
			9 -> 9 [style="dashed"]; 9 -> -7; {rank = same; -7;} }
			subgraph cluster_legend { node [label="", style=filled]; Go [label="Go"] } }`, "pc=idle && !on && X (on && pc=busy)", 2},
		"mcheck": {`digraph states { s0 [label="n: 0" peripheries=2]; s0 -> s1 [label=" 1, 3. go"]; s1 -> s0 [label=" go"];
			s1 -> s2 [label=" 2. crash" style=dashed] }`, "s0 && X s1", 3},
		"lecture notes": {`digraph { "" [shape=none]; i [shape=point]; "" -> a; i -> b; a [label="s0: {p, q}"];
			b [xlabel="{p}"]; c [label="∅"]; a -> c; b -> c }`, "p && (q <-> s0) && (q xor b) && X G (!p && c)", 3},
		"holds comes first": {`digraph { a [initial=true, holds=b, label="{p}"]; b [holds=p]; a -> b }`, "b && !p && X (p && !b)", 2},
	} {
		r := check(t, write(t, c.text), c.holds)
		if r.Verdict() != checker.Holds || r.States != c.states {
			t.Errorf("%s: %v, with %d states", name, r.Verdict(), r.States)
		}
	}
}

func TestStrictKeepsEveryAction(t *testing.T) {
	d, err := read(`strict digraph { a -> b [label=x]; a -> b [label=y]; a -> b [label=y, fair=none]; a -> b [label=x]; a -> b }`)
	if err != nil || len(d.edges) != 2 || d.edges[0].action() != "x" || d.edges[1].action() != "y" || d.edges[1].fair.String() != "none" {
		t.Errorf("got %v, %v", d.edges, err)
	}
}

func TestAnUnclearLabelMakesNoPredicate(t *testing.T) {
	d, err := read(`digraph { a [initial=true, label="{p, q}"]; b [label="p or not"] }`)
	if err != nil {
		t.Fatal(err)
	}
	if s, err := interpret(d); err != nil || !slices.Equal(s.predicates.names, []string{"q", "a", "b"}) {
		t.Errorf("got %v, %v", s, err)
	}
}

// Graphviz is the authority on what these mean.
func TestReadsAsGraphvizDoes(t *testing.T) {
	const list = `N { printf("%s [%s]\n", name, holds) } E { printf("%s -> %s [%s %s]\n", tail.name, head.name, label, fair) }`
	for _, body := range []string{
		`a -> b -> c [label=go]; c -> c; c -> c [label=x][fair=none]`,
		`a; node [holds=p]; a -> b; b -> c; c [holds=q]; node [holds=""]; d`,
		`edge [label=x]; a -> b; subgraph s { edge [fair=none]; node [holds=p]; b -> c } c -> d`,
		`subgraph s { node [holds=p]; a } edge [label=y]; subgraph s { b -> c } d -> subgraph s { }`,
		`{a b a} -> {c -> d; {e}} -> f [label=x]`,
		`a, b -> c, d [label=x]; a -> {b, e}; c, d [holds=p]`,
		`a:n -> b:port:sw; "a" -> <b>; 1 -> 1.0 -> -1`,
		`"say \"hi\"" -> "x" + "y"` + "\n+ \"z\" [label=\"long\\\nname\"]",
		"/* a -> b **/ c -> d /***/ // e -> f\n# 1\n\"//\" -> \"/* = */\" [label=\"a -- b, {\"]",
		`a [label=<<b>x = "</b>>, shape=box; color="#ff0000"]; a -> ü [dir=forward, xlabel=z, penwidth=.5]`,
		`a -> b [key=1, label=x]; a -> b [key=1, fair=none]; a -> b [key=2]; b -> a [key=1]; a -> b`,
		`{a b} [color=red]; "a" /*c*/ + "b" -> c [label=<x <<y>> z>]; NoDe [holds=p]; SubGraph { d }; "\\" -> é`,
		`strict a -> b [label=x]; edge [fair=none]; a -> b; b -> a; b -> a [label=y]; a -> a`,
	} {
		head := "dIgRaPh"
		if rest, ok := strings.CutPrefix(body, "strict"); ok {
			head, body = "strict digraph", rest
		}
		text := head + ` { node [holds=""]; edge [label="", fair=""]; ` + body + " }"
		d, err := read(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		var got []string
		for i, n := range d.nodes {
			got = append(got, fmt.Sprintf("%s [%s]\n", d.names[i], n[keyHolds]))
		}
		for _, e := range d.edges {
			got = append(got, fmt.Sprintf("%s -> %s [%s %s]\n", d.names[e.from], d.names[e.to], e.label, e.fair))
		}
		printed, _ := tooltest.Run(t, "", "gvpr", list, write(t, text))
		slices.Sort(got)
		if !slices.Equal(got, slices.Sorted(strings.Lines(printed))) {
			t.Errorf("%s\nwas read as\n%s\nbut Graphviz has\n%s", text, strings.Join(got, ""), printed)
		}
	}
}

func TestBadInput(t *testing.T) {
	const start = "digraph {\n a [initial=true] /* one\n two */\n" // the next line is 4
	many := strings.Repeat("x ", 10)
	for i := range 3000 {
		many += fmt.Sprint(" n", i)
	}
	for _, c := range [][2]string{
		{" // nothing\n", "g.dot: the file has no graph"},
		{"digraph { a -> b }", "g.dot: the graph has no initial node"},
		{"graph { a [initial=true] }", "g.dot: the graph is undirected"},
		{"graph { a -> b }", "g.dot: the graph is undirected"},
		{"digraph {} digraph {}", "g.dot:1: a second graph starts here"},
		{"digraph { a [style=filled, peripheries=2]; a -> b }", "g.dot: the graph has no initial node"},
		{"digraph { node [shape=plaintext]; start -> b }", "g.dot: the graph has no initial node"},
		{"digraph states { s0 [peripheries=2]\n s1 [style=\"rounded,dashed\"] }", "g.dot:2: the graph is cut short"},
		{start + "{a b} [holds=p] }", "g.dot:4: Graphviz ignores attributes after a subgraph"},
		{start + "a -- b }", "g.dot:4: the edge -- is undirected"},
		{start + "a -> b [label=x fair=none]\n\nb -> a [label=x fair=strong] }", `g.dot:6: action "x" has two kinds of fairness: strong here, and none on line 4`},
		{start + "a -> b\n -> c; c -> a [fair=none] }", `g.dot:5: action "step" has two kinds of fairness: none here, and weak by default on line 4`},
		{start + "{b [color=red]} -> a [label=x,\n fair=yes] }", `g.dot:5: fair must be none, weak or strong, not "yes"`},
		{start + `b [holds="p&&q"] }`, `g.dot:4: holds is a list of names, such as "p q", so it cannot have "p&&q"`},
		{start + `b [holds="p, !q"] }`, `cannot have "!q"; leave out`},
		{start + `b [holds="not p"] }`, `cannot have "not"`},
		{start + `b [holds="{p q"] }`, `cannot have "{p"`},
		{start + `predicates="p | q" }`, "g.dot:4: predicates is a list of names"},
		{start + "b [final] }", "g.dot:4: DOT syntax error at \"]\" (every attribute needs a value"},
		{start + "b [final=maybe] }", `g.dot:4: final must be true or false`},
		{start + "a -> b [fiar=none] }", `g.dot:4: unknown attribute "fiar"; did you mean "fair"?`},
		{start + "a -> b [fairness=none] }", `did you mean "fair"?`},
		{start + "b [initiall=true] }", `did you mean "initial"?`},
		{start + "a -> b [holds=p] }", "g.dot:4: holds is an attribute of nodes, not of edges"},
		{start + "fair=none }", "g.dot:4: fair is an attribute of edges, not of graphs"},
		{start + "a -> ; }", `g.dot:4: DOT syntax error at ";"`},
		{start + "a -> b,, }", `g.dot:4: DOT syntax error at ","`},
		{start + "a -> b", "g.dot:4: the file ends"},
		{start + "a -> 2b }", "g.dot:4: DOT reads 2b as two names"},
		{start + "a -> s-1 }", "g.dot:4: a name with a hyphen"},
		{start + "b [holds=“p”] }", "g.dot:4: “ is not DOT"},
		{start + "b [holds=\"p] }", "g.dot:4: this quotation mark is never closed"},
		{start + "/* }", "g.dot:4: this comment is never closed"},
		{start + "\x1b[32m }", "g.dot:4: the control character"},
		{start + strings.Repeat("{", 1<<20), "g.dot:4: subgraphs are nested deeper than the limit of 100"},
		{start + "{" + many + "} -> {" + many + "} }", "g.dot:4: the graph has more than the limit"},
	} {
		_, err := Load(write(t, c[0]))
		if err == nil || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%.100q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`strict digraph g { node [holds="p" + "q"]; a, b [initial=true]; /* c */ subgraph s { a:n -> {<b> 1.5} [label=x, fair=none] } }`)
	f.Add(`digraph DiskGraph { 1 [label="/\\ n = 0\n{p}", style=filled]; i [shape=point]; i -> 2 [key=a]; 2 [label=<a &amp; !b>] }`)
	f.Fuzz(func(t *testing.T, text string) {
		d, err := read(text)
		if err == nil {
			_, err = interpret(d)
		}
		if err != nil && strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Fatalf("the message is not one plain line: %q", err)
		}
	})
}

func BenchmarkLargeGraph(b *testing.B) {
	const nodes, labels = 100_000, 500
	var text strings.Builder
	text.WriteString("digraph { n0 [initial=true]\n")
	for i := range nodes {
		fmt.Fprintf(&text, "n%d [holds=at%[1]d]; n%[1]d -> n%d [label=a%d]; n%[1]d -> n%[4]d\n", i, (i+1)%nodes, i%labels, i*7%nodes)
	}
	path := write(b, text.String()+"}")
	for b.Loop() {
		if r := check(b, path, "G F at0 -> G F !at1"); r.States != nodes || r.Verdict() != checker.Holds {
			b.Fatal(r.States, r.Verdict())
		}
	}
}

func TestAnEdgeThatIsNotDrawnAsItLeadsIsRefused(t *testing.T) {
	for attribute, want := range map[string]string{"dir=back": "dir=back", "dir=both": "dir=both", "style=invis": "invisible"} {
		_, err := Load(write(t, "digraph {\n a [initial=true]\n b -> a ["+attribute+"]\n}"))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), ":3") {
			t.Errorf("%s: got %v", attribute, err)
		}
	}
}
