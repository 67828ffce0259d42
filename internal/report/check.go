package report

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/units"
	"mcheck/internal/base/words"
	"mcheck/internal/runner"
	"mcheck/traces"
	"mcheck/traces/story"
)

// Check writes the report of a check that has a result.
func (p Printer) Check(r *runner.Report) {
	p.Line(Cell{Text: r.Model.Name, Style: Bold}, Cell{Text: "  " + setup(r.Model.Settings)})
	p.Line()
	p.Indented().Table(verdicts(r.Result))
	notes := Notes(r)
	if len(notes) > 0 || r.Model.Hint != "" {
		p.Line()
	}
	for _, note := range notes {
		p.Wrap(Plain, note)
	}
	if r.Model.Hint != "" {
		p.Text(Plain, r.Model.Hint) // not wrapped, since it may hold a command
	}
	if r.Request.Options.Stats && r.Result.Stats != nil {
		p.Stats(r.Result.Stats)
	}
	// Counterexamples come last, where a terminal still shows them.
	for _, verdict := range []checker.Verdict{checker.Holds, checker.Violated} {
		p.Evidence(r, func(j *checker.Judgement) bool { return j.Verdict == verdict })
	}
	p.Line()
	p.Line(Cell{Text: outcome(r.Result), Style: StyleOf(r.Result.Verdict())})
	p.Line(Cell{Text: effort(r), Style: Dim})
	resumable := []checker.Cause{checker.StateLimit, checker.MemoryLimit, checker.TimeLimit, checker.Interrupted}
	if dir := r.Request.Options.Checkpoint; dir != "" && slices.Contains(resumable, r.Result.Cause) {
		p.Line(Cell{Text: "Run it again with " + words.Command("--checkpoint", dir) + " to go on from the last checkpoint."})
	}
}

// setup lists the settings, without the budgets and switches that are off by default.
func setup(settings []checker.Setting) string {
	var shown []string
	for _, s := range settings {
		if s.Value != s.Default || !slices.Contains([]string{"0", "no", "none"}, s.Value) {
			shown = append(shown, s.Name+"="+s.Value)
		}
	}
	return strings.Join(shown, " ")
}

// TraceSetup lists a model's settings as the title of one of its traces does.
func TraceSetup(in *checker.Instance) string {
	about := &traces.Trace{}
	for _, s := range in.Settings {
		about.Settings = append(about.Settings, traces.Setting{Name: s.Name, Value: s.Value})
	}
	return story.Of(about).Setup()
}

func verdicts(r *checker.Result) (rows [][]Cell) {
	for i := range r.Properties {
		j := &r.Properties[i]
		rows = append(rows, []Cell{{Text: j.Name}, {Text: string(j.Verdict), Style: StyleOf(j.Verdict)}, {Text: withAssumptions(Detail(j), j)}})
	}
	for _, m := range r.Measures {
		row := []Cell{{Text: m.Name}, {Text: Range(m)}, {Text: m.Reason}}
		if m.Reason != "" {
			row[1].Style = Unsure
		} else if !m.Found {
			row[2].Text = nothingMeasured
		}
		rows = append(rows, row)
	}
	return rows
}

const nothingMeasured = "no run finishes what it measures"

// Range writes a measure's value, such as "2", "2 to 6" or "2 or more".
func Range(m checker.Measurement) string {
	switch {
	case m.Reason != "":
		return string(checker.Unknown)
	case !m.Found:
		return "none"
	case m.Unbounded:
		return words.Number(m.Least) + " to unbounded"
	case m.Least == m.Greatest:
		return words.Number(m.Least)
	}
	return words.Number(m.Least) + " to " + words.Number(m.Greatest)
}

// Detail says in a few words what lies behind a verdict, if anything does.
func Detail(j *checker.Judgement) string {
	switch {
	case j.Vacuous:
		return "but only because its premise is never true"
	case j.Trace == nil:
		return j.Reason
	case j.Verdict == checker.Holds:
		return "reached " + length(j.Trace) + unshortened(j)
	}
	return length(j.Trace) + unshortened(j)
}

// unshortened warns of a trace from a search that auto may pick, and that need not find a shortest one.
func unshortened(j *checker.Judgement) string {
	if j.Shortest || slices.Contains([]checker.Search{"", checker.BreadthFirst, checker.DepthFirst, checker.Random}, j.Method) {
		return ""
	}
	return ", perhaps not the fewest"
}

func withAssumptions(detail string, j *checker.Judgement) string {
	if len(j.Assumes) == 0 {
		return detail
	}
	return strings.TrimPrefix(detail+", "+assuming(j), ", ")
}

// assuming says what a verdict rests on, if j.Assumes is not empty.
func assuming(j *checker.Judgement) string { return "assuming " + strings.Join(j.Assumes, "; ") }

func length(t *traces.Trace) string {
	stem := len(t.Steps)
	if t.Loop != nil {
		stem = *t.Loop
	}
	when := "after " + words.Count(stem, "step")
	if stem == 0 {
		when = "at the start"
	}
	switch {
	case t.Loop == nil:
		return when
	case stem == len(t.Steps):
		return "by a run that stops " + when
	}
	return fmt.Sprintf("by a cycle of %s, entered %s", words.Count(len(t.Steps)-stem, "step"), when)
}

// Notes returns what a reader should know besides the verdicts.
func Notes(r *runner.Report) (notes []string) {
	if states := r.Result.Resumed; states > 0 {
		notes = append(notes, "Resumed from a checkpoint of "+words.Count(states, "state")+".")
	}
	if r.Result.Restarted {
		notes = append(notes, "The checkpoint was made by a release that may have left out some of this model's steps, so the search began again.")
	}
	if never := r.Result.NeverFired; len(never) > 0 {
		notes = append(notes, "Never enabled: "+strings.Join(never, ", ")+".")
	}
	if states := r.Result.Unreduced; states > 0 {
		notes = append(notes, "Liveness and measures are judged without symmetry, here on "+words.Count(states, "state")+".")
	}
	if growing := r.Result.Growing; len(growing) > 0 {
		notes = append(notes, "Still growing when the search stopped: "+strings.Join(growing, ", ")+".")
		if r.Result.Cause != checker.ModelBound && r.Result.Cause != checker.Interrupted {
			notes = append(notes, "If that never ends, bound it in the model; otherwise raise the limit or try smaller settings.")
		}
	}
	if s := r.Result.Stats; s != nil && r.Request.Options.Stats {
		notes = append(notes, declined(s)...)
	} else if s != nil {
		notes = append(notes, gist(s)...)
	}
	return notes
}

// Evidence writes the traces of the chosen properties, each after a blank
// line. A run that decides several of them is written once.
func (p Printer) Evidence(r *runner.Report, chosen func(*checker.Judgement) bool) {
	var shown []*checker.Judgement
	for i := range r.Result.Properties {
		j := &r.Result.Properties[i]
		if j.Trace == nil || !chosen(j) {
			continue
		}
		p.Line()
		p.Line(heading(j))
		body := p.Indented()
		if j.Doc != "" {
			body.Wrap(Dim, "The property: "+j.Doc)
			body.Line()
		}
		if k := slices.IndexFunc(shown, func(earlier *checker.Judgement) bool { return sameRun(earlier.Trace, j.Trace) }); k >= 0 {
			body.Text(Plain, "The same run as for "+shown[k].Name+", above.")
			body.Wrap(Bold, words.Safe(j.Trace.Reason))
		} else {
			body.Trace(j.Trace)
			shown = append(shown, j)
		}
		if j.Verdict == checker.Violated && r.Request.Target != "" {
			body.Repeat(r.Request.CommandFor(j.Name))
		}
	}
}

// Repeat writes the command that shows something again.
func (p Printer) Repeat(command string) {
	p.Line(Cell{Text: "Repeat with: ", Style: Dim}, Cell{Text: command})
}

func heading(j *checker.Judgement) Cell {
	if j.Verdict == checker.Holds {
		return Cell{Text: "Witness of " + j.Name, Style: Good}
	}
	return Cell{Text: "Counterexample to " + j.Name, Style: Bad}
}

func sameRun(a, b *traces.Trace) bool {
	return reflect.DeepEqual(a.Loop, b.Loop) && reflect.DeepEqual(a.Initial, b.Initial) && reflect.DeepEqual(a.Steps, b.Steps) &&
		slices.Equal(a.Cut, b.Cut) && slices.Equal(a.Marked, b.Marked)
}

func outcome(r *checker.Result) string {
	names := map[checker.Verdict][]string{}
	for _, j := range r.Properties {
		names[j.Verdict] = append(names[j.Verdict], j.Name)
	}
	for _, m := range r.Measures {
		if m.Reason != "" {
			names[checker.Unknown] = append(names[checker.Unknown], m.Name)
		}
	}
	var sentences []string
	if violated := names[checker.Violated]; len(violated) > 0 {
		sentences = append(sentences, "Violated: "+strings.Join(violated, ", ")+".")
	}
	if unknown := names[checker.Unknown]; len(unknown) > 0 {
		sentences = append(sentences, "Unknown: "+strings.Join(unknown, ", ")+".")
	}
	switch holds := names[checker.Holds]; {
	case len(sentences) > 0:
		return strings.Join(sentences, " ")
	case len(holds) == 0:
		return "There is no property to judge."
	case len(holds) == 1:
		return holds[0] + " holds."
	case len(holds) == 2:
		return "Both properties hold."
	default:
		return fmt.Sprintf("All %d properties hold.", len(holds))
	}
}

// States writes how many states a check had, such as "1,204 states".
func States(r *checker.Result) string {
	if r.Huge != nil {
		return words.Grouped(r.Huge.String()) + " states"
	}
	return words.Count(r.States, "state")
}

func effort(r *runner.Report) string {
	states, extent := States(r.Result), "the search was cut short"
	switch {
	case r.Result.Complete:
		extent = "the search was complete"
	case r.Request.Options.Search == checker.Random:
		extent = fmt.Sprintf("random walks with --seed %d", r.Request.Options.Seed)
	case r.Result.Cause == checker.AllDecided:
		extent = "the search stopped once every property was decided"
	case r.Result.Cause == checker.Interrupted:
		extent = "the search was interrupted"
	}
	if r.Result.Reduced {
		states += " up to symmetry"
	}
	if r.Result.Method == checker.Reduced {
		states += " stored by reduced search"
	}
	if r.Ranks != nil {
		states += " on " + words.Count(r.Ranks.Ranks, "rank")
	}
	return fmt.Sprintf("%s in %s; %s.", states, units.RoughTime(r.Result.Elapsed), extent)
}

// Fault writes the run that led to a mistake in a model, if there is one.
func (p Printer) Fault(fault *checker.ModelError) {
	if fault != nil && fault.Trace != nil {
		p.Line()
		p.Text(Bold, "The run that leads there:")
		p.Indented().Trace(fault.Trace)
	}
}
