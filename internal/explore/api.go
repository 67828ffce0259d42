package explore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/properties"
	"mcheck/traces"
	"mcheck/traces/format"
	"mcheck/traces/html"
)

const (
	// mostSteps bounds a run, and mostMoves the choice that a page lists.
	mostSteps, mostMoves = 20_000, 1_000
	// patience is how long the model has to answer a request.
	patience = 30 * time.Second
	// A check is breadth-first for a while, and then goes on with random walks.
	searchTime, walkTime = 10 * time.Second, 5 * time.Second
)

type api struct {
	in *checker.Instance
	// turn lets one check run at a time, since each may take all the memory there is.
	turn chan struct{}
}

func newAPI(in *checker.Instance) *api { return &api{in, make(chan struct{}, 1)} }

// answer makes a handler that sends f's value, or its error, as JSON.
func answer[T any](f func(context.Context, *http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeoutCause(r.Context(), patience, errors.New("the model did not answer in time; one of its steps may never return"))
		defer cancel()
		w.Header().Set("Content-Type", "application/json")
		value, err := f(ctx, r)
		if err == nil {
			_ = json.NewEncoder(w).Encode(value)
			return
		}
		// A fault in the model is an answer to a good request.
		if _, faulty := errors.AsType[*checker.ModelError](err); !faulty {
			w.WriteHeader(http.StatusBadRequest)
		}
		_ = json.NewEncoder(w).Encode(map[string]string{"error": err.Error()})
	}
}

type modelJSON struct {
	Name       string         `json:"name"`
	Summary    string         `json:"summary"`
	Setup      string         `json:"setup"`
	Properties []propertyJSON `json:"properties"`
	Formats    [][2]string    `json:"formats"` // each one's name and ending
}

type propertyJSON struct {
	Name string          `json:"name"`
	Kind properties.Kind `json:"kind"`
	Doc  string          `json:"doc"`
}

func (a *api) model(context.Context, *http.Request) (modelJSON, error) {
	m := modelJSON{Name: a.in.Model.Name, Summary: a.in.Model.Summary, Setup: report.TraceSetup(a.in), Properties: []propertyJSON{}}
	for _, p := range a.in.Properties() {
		m.Properties = append(m.Properties, propertyJSON{p.Name, p.Kind, p.Doc})
	}
	for _, f := range format.All() {
		m.Formats = append(m.Formats, [2]string{f.Name, f.Ending})
	}
	return m, nil
}

// readPath reads a path such as "0.2.1".
func readPath(text string) (path checker.Path, err error) {
	if strings.Count(text, ".") > mostSteps {
		return nil, fmt.Errorf("the explorer follows runs of up to %s steps", words.Number(mostSteps))
	}
	for number := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '.' }) {
		i, err := strconv.Atoi(number)
		if err != nil {
			return nil, errors.New("the run must be numbers with dots between them")
		}
		path = append(path, i)
	}
	return path, nil
}

type positionJSON struct {
	Moves   []moveJSON           `json:"moves"`
	Choices []choiceJSON         `json:"choices,omitempty"`
	Fault   string               `json:"fault,omitempty"` // why some moves are missing
	Hidden  int                  `json:"hidden"`          // moves that are not listed
	Rests   bool                 `json:"rests"`           // no move is obligatory
	Beyond  bool                 `json:"beyond"`
	Truths  map[string]truthJSON `json:"truths"`
}

type moveJSON struct {
	Process  string   `json:"process"`
	Label    string   `json:"label"`
	Details  []string `json:"details"`
	Optional bool     `json:"optional"`
}

type truthJSON struct {
	Holds   bool   `json:"holds"`
	Doubt   string `json:"doubt,omitempty"`
	Decided int    `json:"decided"`
}

func (a *api) position(ctx context.Context, r *http.Request) (*positionJSON, error) {
	path, err := readPath(r.FormValue("run"))
	if err != nil {
		return nil, err
	}
	here, err := a.in.At(ctx, path)
	if here == nil {
		return nil, err
	}
	p := &positionJSON{Moves: []moveJSON{}, Hidden: max(0, len(here.Moves)-mostMoves), Beyond: here.Beyond, Truths: map[string]truthJSON{}}
	p.Rests = len(path) > 0 && !slices.ContainsFunc(here.Moves, func(m checker.Move) bool { return m.Fairness != checker.Optional })
	for _, m := range here.Moves[:len(here.Moves)-p.Hidden] {
		details := slices.DeleteFunc(append([]string{m.Sends, m.Note}, m.Changes...), func(s string) bool { return s == "" })
		p.Moves = append(p.Moves, moveJSON{m.Process, m.Label, details, len(path) > 0 && m.Fairness == checker.Optional})
	}
	for _, t := range here.Truths {
		p.Truths[t.Name] = truthJSON{t.Holds, t.Doubt, t.Decided}
	}
	if len(path) == 0 {
		p.Choices = contrast(p.Moves)
	}
	if err != nil {
		p.Fault, p.Rests = err.Error(), false
	}
	return p, nil
}

// trace shows the run that a request names, as the evidence on a property if it names one.
func (a *api) trace(ctx context.Context, r *http.Request) (*traces.Trace, error) {
	path, err := readPath(r.FormValue("run"))
	if err != nil {
		return nil, err
	}
	t, err := a.in.Trace(ctx, path)
	if err != nil || r.FormValue("property") == "" {
		return t, err
	}
	t.Outcome, t.Property = traces.Counterexample, r.FormValue("property")
	if slices.ContainsFunc(a.in.Properties(), func(p checker.PropertyInfo) bool {
		return p.Name == t.Property && p.Kind == properties.KindReachability
	}) {
		t.Outcome = traces.Witness
	}
	if text := r.FormValue("loop"); text != "" {
		loop, err := strconv.Atoi(text)
		if err != nil {
			return nil, errors.New("the loop must be the number of a step")
		}
		t.Loop = &loop
	}
	now, err := a.in.Replay(ctx, t)
	if err != nil {
		return nil, err
	}
	if !now.Stands || len(now.Path) != len(path) {
		return nil, fmt.Errorf("the run does not decide %s", t.Property)
	}
	return now.Trace, nil
}

func (a *api) view(ctx context.Context, r *http.Request) (*html.View, error) {
	t, err := a.trace(ctx, r)
	if err != nil {
		return nil, err
	}
	return html.ViewOf(t), nil
}

func (a *api) download(w http.ResponseWriter, r *http.Request) {
	var content bytes.Buffer
	f, err := format.For(r.FormValue("ending"))
	if err == nil {
		var t *traces.Trace
		t, err = a.trace(r.Context(), r)
		if err == nil {
			err = f.Write(&content, t)
		}
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", f.MediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.in.Model.Name + f.Ending}))
	_, _ = content.WriteTo(w)
}

type checkJSON struct {
	Verdict checker.Verdict `json:"verdict"`
	Reason  string          `json:"reason,omitempty"`
	Run     checker.Path    `json:"run,omitempty"`
	Loop    *int            `json:"loop,omitempty"`
}

// check judges one property, and finds the path of its trace.
func (a *api) check(_ context.Context, r *http.Request) (*checkJSON, error) {
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	ctx, o := r.Context(), checker.Options{Properties: []string{r.FormValue("property")}, Timeout: searchTime}
	result, err := a.in.Check(ctx, o)
	if err != nil {
		return a.wayTo(ctx, err)
	}
	j := result.Properties[0]
	if j.Cause == checker.TimeLimit || j.Cause == checker.MemoryLimit {
		j.Reason = fmt.Sprintf("a quick search of %s and some random walks did not decide it; mcheck check goes further", words.Count(result.States, "state"))
		o.Search, o.Timeout = checker.Random, walkTime
		result, err = a.in.Check(ctx, o)
		if err != nil {
			return a.wayTo(ctx, err)
		}
		if result.Trace() != nil {
			j = result.Properties[0]
		}
	}
	if j.Vacuous {
		j.Reason = "but only because its premise is never true"
	}
	found := &checkJSON{Verdict: j.Verdict, Reason: j.Reason}
	if j.Trace == nil {
		return found, nil
	}
	if len(j.Trace.Steps) > mostSteps {
		found.Reason = fmt.Sprintf("by a run of %s, which is too long to show here", words.Count(len(j.Trace.Steps), "step"))
		return found, nil
	}
	run, err := a.in.Replay(ctx, j.Trace)
	if err != nil {
		return nil, err
	}
	found.Run, found.Loop = run.Path, run.Trace.Loop
	return found, nil
}

// wayTo answers a check that has failed with the run that leads to the fault, if there is one.
func (a *api) wayTo(ctx context.Context, err error) (*checkJSON, error) {
	fault, ok := errors.AsType[*checker.ModelError](err)
	if !ok || fault.Trace == nil || len(fault.Trace.Steps) > mostSteps {
		return nil, err
	}
	run, _ := a.in.Replay(ctx, fault.Trace) // whose error is that fault again
	if run == nil || run.Path == nil {
		return nil, err
	}
	return &checkJSON{Verdict: "fault", Reason: fault.Error(), Run: run.Path}, nil
}
