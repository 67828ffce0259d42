package schedule

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"mcheck/internal/report"
	"mcheck/properties/serial"
)

// spellings are all the same schedule.
var spellings = []string{
	"r1(x) w2(x) c1 a2",
	"R1(X), W2(x), C1, A2",
	"r1[x]; w2[X]; commit1; abort2;",
	"r_1(x) -> w_2(x) --> c_1 => a_2",
	"r₁(x) → w₂(x) ⇒ c₁ ⟶ a₂.",
	"r1(x)w2(x)c1a2",
	"r1(x)->w2(x)->c1->a2",
	"S: r1(x) w2(x) c1 a2",
	"S1 = r1(x) w2(x) c1 a2",
	"S₁={r1(x), w2(x), c1, a2}",
	"S' := (r1(x), w2(x), c1, a2)",
	"Schedule 2: <r1(x) w2(x) c1 a2>",
	"# homework: c3\r\n\r\nS_a:\r\nr1(x) # first\r\n\tw2(x)\r\nc1\ra2",
	"\ufeffr1 ( x )\u00a0w 2 (x)\u200b Commit 1 ROLLBACK T2",
	"read1(x) write2(x, -5.5) commit(T1) abort(2)",
	"T1: R(x), T2:W(x), T1: Commit, t2 : abort",
	"r(T1, x) w(2,x=5) commitT1 a02",
	`$S_{1} = r_{1}(x) \to w_{2}(x) \rightarrow c_1,\; a_2$`,
	"T1: r(x) w 2 (x) c 1 a 2.",
	"T1: r(x)\tT2: w(x)\tc1\tT2: abort",
	"H1.SI: b1 r1[x] e1 begin2 w2[x] c1 a2",
	"1. T1: read x\n2) T2: write x.\n(3) T1: commit\nStep 4: T2: abort",
	"1. r1(x) 2. w2(x) 3. c1 4. a2",
	"t1: r1(x)\nt2: T2: W(x)\nt3 c1\nt4 a2",
	"- T1 reads x\n- T2 writes x\n* T1 commits\n• T2 aborts",
	"T1: BEGIN TRANSACTION; read_item(x); x := x - 5;\nT2: y = (x + 1) * f(2, 3); write_item(x)\nT1: display(x+y); COMMIT WORK\nT2: ROLLBACK",
	"x = 5\nT1: READ(x, t), t := t*2 T2: WRITE(x, t+1) T1: commit T2: abort",
	"T1: v := read(x) -> w2(x=x+1) -> c1 -> a2",
	"Schedule 3\n| Time | **T1** | $T_2$ | x |\n|:--|---|--:|--|\n| t1 | R(x) | begin | 5 |\n| t2 | x = x+1 | W(x) | 6 |\n| t3 | Commit | |\n| t4 | | Abort |",
	"T1\tT2\nR(x)\n\tW(x)\ncommit\t\n\tabort",
	"T1\t\tT2\nread_item(x)\n\t\tW(x)\ncommit\n\t\tabort",
	"step,T1,T2\n1,R(x),\n2,,\"W(x, 5)\"\n3,commit,\n4,,abort",
	"  Transaction 1     Transaction 2\n=====\nread x\n                  write x\n\n1 commit\n2                abort",
	"\\begin{tabular}{l|l}\n$T_1$ & $T_2$ \\\\ \\hline\nR(x) & \\\\\n & W(x) \\\\\nC & \\\\\n & A \\\\\n\\end{tabular}",
	"T1: R(x)      Commit\nT2:      W(x)        Abort",
	"r1(x)       c1\n      w2(x)    a2",
	"| | t1 | t2 | t3 | t4 |\n|-|-|-|-|-|\n| T2 | | W(x) | | abort |\n| T1 | R(x) | | commit | |",
	"T1,read_item(x),,commit\nT2,,W(x),,abort",
	"Time | Transaction | Operation\n1 | T1 | R(x)\n2 | T2 | W(x)\n3 | T1 | commit\n4 | T2 | abort",
	"ｒ１（ｘ），ｗ２（x）；c1、a2",
}

func TestSpellings(t *testing.T) {
	for _, text := range spellings {
		s, err := Parse(text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		if got := strings.ToLower(strings.Map(plain, s.History.String())); got != spellings[0] || s.History[0].Item != s.History[1].Item || s.ImpliedCommits {
			t.Errorf("%q is read as %v", text, s)
		}
	}
}

func TestMeanings(t *testing.T) {
	for text, want := range map[string]string{
		"r1(x) w2(x) w1(y) r3(y)":              "r1(x) w2(x) c2 w1(y) c1 r3(y) c3",
		"r1(x) w2(x) c1":                       "r1(x) w2(x) c1",
		"r1(x) w2(x) a1":                       "r1(x) w2(x) a1",
		"w0(Bal_A) r12(bal_a) c0 c12":          "w0(Bal_A) r12(Bal_A) c0 c12",
		"w1(é) w1(E\u0301) w1(x₁) w1(X1)":      "w1(é) w1(é) w1(x₁) w1(x₁) c1",
		"w1(x) r2(x@T1) r3(x @ initial) c1":    "w1(x) r2(x@1) r3(x@init) c1",
		"r1(x) w1(x)\n   r2(x) w2(x)":          "r1(x) w1(x) c1 r2(x) w2(x) c2",
		"T1: R(x), W(x)\nT2: R(x)\nT1: commit": "r1(x) w1(x) r2(x) c1",
		"T1: R(x), T1: W(x)\nT2: R(x)":         "r1(x) w1(x) c1 r2(x) c2",
		"w1(x) r2(x) e1 c2":                    "w1(x) r2(x) c1 c2",
		"sl1(A) u1(A) xl2(A)":                  "r1(A) c1 w2(A) c2",

		// The read-only anomaly of Fekete, O'Neil and O'Neil, and H1.SI of Berenson and others.
		"R2(X0,0) R2(Y0,0) R1(Y0,0) W1(Y1,20) C1 R3(X0,0) R3(Y1,20) C3 W2(X2,-11) C2": "r2(X@init) r2(Y@init) r1(Y@init) w1(Y) c1 r3(X@init) r3(Y@1) c3 w2(X) c2",
		"r1[x0=50] w1[x1=10] r2[x0=50] r2[y0=50] c2 r1[y0=50] w1[y1=90] c1":           "r1(x@init) w1(x) r2(x@init) r2(y@init) c2 r1(y@init) w1(y) c1",
		"r1(x_0) w2(x₂) r3(x_{2}) r3(x^0) c2":                                         "r1(x@init) w2(x) r3(x@2) r3(x@init) c2",
		"w0(x0) c0 w1(x1) r2(x0)":                                                     "w0(x) c0 w1(x) r2(x@0)",
		"w1(x@1) r2(x@0) c1":                                                          "w1(x) r2(x@init) c1",
		"r1(x0) r2(x1) w1(x1) w2(x0) c1":                                              "r1(x0) r2(x1) w1(x1) w2(x0) c1",
		"r1(a1) w2(a2) w1(a7) c1":                                                     "r1(a1) w2(a2) w1(a7) c1",
		"w1(x1) c1 w2(x2) c2":                                                         "w1(x1) c1 w2(x2) c2",
		"r1[x=5] w1[x=6] r2[x=6] r3(x)=5 a1 r2(x) → 5":                                "r1(x) w1(x) r2(x) r3(x@init) a1 r2(x)",

		"r1(x) -----> w1(x)\n       r2(x)": "r1(x) w1(x) c1 r2(x) c2",
		"c1 => r2(x)":                      "c1 r2(x)",
		"c1 T2: r(t1)":                     "c1 r2(t1)",
	} {
		if s, err := Parse(text); err != nil || s.History.String() != want {
			t.Errorf("%q is read as %v (%v), want %s", text, s.History, err, want)
		}
	}
}

// In each text, ‸ marks where the caret belongs.
var faults = map[string]string{
	"‸":                             "the schedule is empty",
	"S: # nothing‸\n\n":             "the schedule is empty",
	"r1(x) ‸q2(x)":                  `unknown operation "q"`,
	"r1(x) ‸comit1":                 `did you mean "commit"?`,
	"r₁(x) c₁\n‸w₁(x)":              "line 2: w1(x) comes after T1 has committed",
	"a1 ‸c1":                        "c1 comes after T1 has aborted",
	"r‸(x)":                         "needs the number of its transaction",
	"r1(x) commit‸":                 "needs the number of its transaction",
	"r1‸ w2(x)":                     "r1 needs an item",
	"r1(‸)":                         "expected the name of an item",
	"r1(x ‸w2(x)":                   `expected ")" after the item x`,
	"r1[x‸)":                        `expected "]"`,
	"r1(x‸, y)":                     "an operation has one item",
	"c1(‸x)":                        "names only its transaction",
	"r‸12345678901(x)":              "at most 9 digits",
	"S1: r1(x)\n‸S2: r1(x)":         "a second schedule",
	"T1: ‸r2(x)":                    "this step of T2 is written under the name T1",
	"T1: R(x)\nW‸(x)":               "needs the number of its transaction",
	"S1 = r1(x)\n‸S2 = (r1(x))":     "a second schedule",
	"T1: R(A) W(A)\nT2: ‸R(A) W(A)": "the order of these rows is not clear",
	"r1(a)      w1(a)\n   ‸r2(a)      w2(a)": "the order of these rows is not clear",
	"S1 = b1 r1(x)\n‸S2 = b1 r1(x)":          "a second schedule",
	"T1: read A, ‸C":                         "an operation has one item",
	"T1|T2\nR(A)|‸W(A)":                      "are in one row",
	"T1|T2\n‸r2(A)|":                         "under the name T1",
	"T1|T2|Tx\n||‸R(A)":                      "no transaction",
	"T1\tT2\n\t\t‸R(A)":                      "which transaction's column",
	"T1          T2\n     ‸R(A)":             "which transaction's column",
	"1. r1(x)\n3. w1(x)\n‸2. w2(x)":          "step 2 comes after step 3",
	"T1: R(x)\nT2: ‸x = 5\nT1: W(x)":         "neither reads nor writes",
	"T1: read(x)\nT2: ‸x = 5":                "has no write",
	"T1: t := 1 + (‸read(x))":                "a step of its own",
	"‸ul1(A) r1(A)":                          "update lock",
	"‸r1(x0) r2(x0) w2(x1) w1(x2)":           "r1(x@0)",
	"‸w1(x1) w2(x2) r1(x2)":                  "may be a version of x",
	"w1(x, 5) ‸r2(x, 3)":                     "the values and the order disagree",
	"r1(x0, 1) ‸r2(x0, 2) w2(x2, 3)":         "the values and the order disagree",
	"w1(x@‸2)":                               "its own transaction's number",
	"‸r1(x@2)":                               "names a version that T2 has not written",
	"r1(x@‸new)":                             "a version is",
	"r1(x) ‸\x1b[2J":                         "expected an operation",
	"r1(x) ‸\xff":                            "expected an operation",
	"r1(x) ‸<- w2(x)":                        "expected an operation",
	"r1(x) ‸← w2(x)":                         "expected an operation",
}

func TestFaults(t *testing.T) {
	for marked, want := range faults {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := Parse(before + after)
		fault, ok := errors.AsType[*SyntaxError](err)
		if !ok || fault.Offset != len(before) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%q: want %q, got %v", marked, want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	for text := range faults {
		f.Add(strings.ReplaceAll(text, "‸", ""))
	}
	f.Add("w1(x) r2(x@1) r1(y@init) w2(y) w3(x) w1(x)")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(text)
		if err != nil {
			if !strings.HasSuffix(err.Error(), "^") {
				t.Fatalf("no caret in %v", err)
			}
			return
		}
		// An item that still ends in a number may be taken for a version again.
		if again, err := Parse(s.History.String()); len(s.readings) == 0 && (err != nil || !slices.Equal(again.History, s.History)) {
			t.Fatalf("%v is read back as %v (%v)", s.History, again.History, err)
		}
		r := Judge(s)
		_, graphErr := r.Graph()
		_, jsonErr := r.MarshalJSON()
		r.Print(report.Printer{W: io.Discard})
		if err := errors.Join(graphErr, jsonErr); err != nil {
			t.Fatal(err)
		}
		for stronger, weaker := range map[serial.Criterion]serial.Criterion{
			serial.ConflictSerializable: serial.ViewSerializable, serial.Strict: serial.Cascadeless, serial.Cascadeless: serial.Recoverable,
		} {
			if r.Answers[stronger].Verdict == serial.Yes && r.Answers[weaker].Verdict != serial.Yes {
				t.Fatalf("%v is %v but not %v", s.History, stronger, weaker)
			}
		}
	})
}
