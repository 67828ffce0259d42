package itf_test

import (
	"encoding/json"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/models"
	"mcheck/traces"
	"mcheck/traces/internal/sample"
	"mcheck/traces/itf"
)

// split cuts a type at each separator that is outside all brackets.
func split(text, separator string) (pieces []string) {
	depth, start := 0, 0
	for i := range len(text) {
		depth += strings.Count("({", text[i:i+1]) - strings.Count(")}", text[i:i+1])
		if depth == 0 && strings.HasPrefix(text[i:], separator) {
			pieces, start = append(pieces, text[start:i]), i+len(separator)
		}
	}
	return append(pieces, text[start:])
}

// hasType reads a value by a type in Apalache's notation, as its reader of traces does.
func hasType(value any, text string) bool {
	text = strings.TrimSpace(text)
	object, _ := value.(map[string]any)
	all := func(items any, each func(any) bool) bool {
		list, ok := items.([]any)
		for _, item := range list {
			ok = ok && each(item)
		}
		return ok
	}
	head, inner, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	switch sides := split(text, " -> "); {
	case len(sides) == 2:
		return all(object["#map"], func(pair any) bool { return hasType(pair.([]any)[0], sides[0]) && hasType(pair.([]any)[1], sides[1]) })
	case text == "Int":
		return object["#bigint"] != nil
	case text == "Bool":
		return value == true || value == false
	case text == "Str":
		_, ok := value.(string)
		return ok
	case text[0] == '{':
		return hasFields(object, strings.TrimSpace(text[1:len(text)-1]))
	case head == "":
		return hasType(value, inner)
	case head == "Seq":
		return all(value, func(item any) bool { return hasType(item, inner) })
	case head == "Set":
		return all(object["#set"], func(item any) bool { return hasType(item, inner) })
	}
	for _, option := range split(text, " | ") {
		if tag, inner, _ := strings.Cut(strings.TrimSuffix(option, ")"), "("); tag == object["tag"] {
			return hasType(object["value"], inner)
		}
	}
	return false
}

func hasFields(object map[string]any, fields string) bool {
	if fields == "" {
		return object != nil && len(object) == 0
	}
	list := split(fields, ", ")
	for _, field := range list {
		if name, text, _ := strings.Cut(field, ": "); !hasType(object[name], text) {
			return false
		}
	}
	return len(list) == len(object)
}

func typed(t *testing.T, trace *traces.Trace) map[string]string {
	t.Helper()
	var f file
	if err := json.Unmarshal(sample.Written(t, itf.Write, trace), &f); err != nil {
		t.Fatal(err)
	}
	for k, state := range f.States {
		for _, v := range f.Vars {
			if text := f.Meta.VarTypes[v]; text == "" || !hasType(state[v], text) {
				t.Fatalf("%s: in state %d, %s is %v, and its type %q", trace.Model, k, v, state[v], text)
			}
		}
	}
	return f.Meta.VarTypes
}

func TestEveryModelOfTheCatalogueHasTypes(t *testing.T) {
	for _, m := range models.All() {
		in, err := m.Configure(nil)
		if err != nil {
			t.Fatal(err)
		}
		var path checker.Path
		for k := range 16 {
			here, err := in.At(t.Context(), path)
			if err != nil {
				t.Fatal(err)
			}
			if len(here.Moves) > 0 {
				path = append(path, k*7%len(here.Moves))
			}
		}
		trace, err := in.Trace(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		typed(t, trace)
	}
}

func TestVariants(t *testing.T) {
	one := traces.Value{Kind: traces.Int, Field: "N", Text: "1"}
	ping, pong := traces.Value{Kind: traces.Record, Text: "ping", Items: []traces.Value{one}}, traces.Value{Kind: traces.Record, Text: "pong"}
	for want, values := range map[string][]traces.Value{
		"None({ }) | Some(Int)":                    {{}, one},
		"ping({ N: Int }) | pong({ }) | None({ })": {ping, pong, {}},
		"Some(Int) | Some2(Str)":                   {one, sample.Name("x")},
		"(Int -> (pong({ })))":                     {{Kind: traces.List}, {Kind: traces.Map, Items: []traces.Value{one, pong}}, {Kind: traces.List}},
	} {
		trace := &traces.Trace{Outcome: traces.Walk, Initial: traces.State{Value: values[0]}}
		for _, v := range values[1:] {
			trace.Steps = append(trace.Steps, traces.Step{Kind: traces.Action, State: traces.State{Value: v}})
		}
		if got := typed(t, trace)["state"]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
