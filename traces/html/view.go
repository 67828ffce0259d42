package html

import (
	"slices"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/traces"
	"mcheck/traces/story"
	"mcheck/traces/svg"
)

// View is all that the viewer needs to show a trace, to be sent to it as JSON.
type View struct {
	// Title, Setup and Caption are for the page around the viewer.
	Title   string `json:"title"`
	Setup   string `json:"setup"`
	Caption string `json:"caption"`

	// Diagram is an svg element, and Rows the edges of its positions' rows.
	Diagram string    `json:"diagram,omitempty"`
	Rows    []float64 `json:"rows"`

	Outcome  traces.Outcome `json:"outcome"`
	Verdict  string         `json:"verdict,omitempty"`
	Loop     *int           `json:"loop,omitempty"` // set only if some steps repeat
	Ending   string         `json:"ending,omitempty"`
	Fairness []string       `json:"fairness,omitempty"`
	Network  bool           `json:"network"`

	Positions []position `json:"positions"`
	// Cards holds each distinct card once, for positions to refer to.
	Cards []card `json:"cards"`
}

type position struct {
	Event    string `json:"event"`
	Note     string `json:"note,omitempty"`
	Actor    string `json:"actor,omitempty"`
	State    []int  `json:"state"`
	Channels []int  `json:"channels,omitempty"`
	// Sent counts the messages that the step puts on each channel.
	Sent map[string]int `json:"sent,omitempty"`
}

// card shows a process, a channel, or some other part of a state.
type card struct {
	Name   string `json:"name"`
	Badge  string `json:"badge,omitempty"`
	Strong bool   `json:"strong,omitempty"`
	Down   bool   `json:"down,omitempty"`
	// Texts is a channel's messages; otherwise it alternates name and value.
	Texts []string `json:"texts,omitempty"`
}

// ViewOf prepares a valid trace for the viewer.
func ViewOf(t *traces.Trace) *View {
	s := story.Of(t)
	drawn := make(chan svg.Inline, 1)
	go func() { drawn <- svg.Embed(t) }()
	b := builder{Story: s, numbers: map[string]int{}}
	v := &View{
		Title: s.Title(), Setup: s.Setup(), Caption: strings.Join(s.Caption(), " "), Outcome: t.Outcome,
		Verdict: s.Verdict(), Ending: s.Ending(), Network: len(t.Processes) > 0,
	}
	if s.Cycles() {
		v.Loop, v.Fairness = t.Loop, s.Fair()
	}
	for k := 0; k <= len(t.Steps); k++ {
		v.Positions = append(v.Positions, b.position(k))
	}
	diagram := <-drawn
	v.Cards, v.Diagram, v.Rows = b.cards, diagram.Markup, diagram.Rows
	return v
}

type builder struct {
	*story.Story
	cards   []card
	numbers map[string]int
}

func (b *builder) number(c card) int {
	key := c.Name + "\n" + c.Badge + "\n" + strings.Join(c.Texts, "\n") // a story has no control characters
	if c.Strong {
		key += "\t"
	}
	if c.Down {
		key += "\r"
	}
	n, ok := b.numbers[key]
	if !ok {
		n = len(b.cards)
		b.cards, b.numbers[key] = append(b.cards, c), n
	}
	return n
}

func (b *builder) channel(from, to int) string { return b.Name(from) + " → " + b.Name(to) }

func (b *builder) position(k int) position {
	p := position{Event: "The initial state", State: b.state(b.At(k))}
	for _, c := range b.At(k).Channels {
		p.Channels = append(p.Channels, b.number(card{Name: b.channel(c.From, c.To), Texts: b.Contents(c)}))
	}
	if k > 0 {
		p.Event, p.Note, p.Actor, p.Sent = b.Sentence(k), b.Note(k), b.Who(k), map[string]int{}
		for _, i := range b.Steps[k-1].Sent {
			p.Sent[b.channel(b.Messages[i].From, b.Messages[i].To)]++
		}
	}
	return p
}

// state makes a card for each process, and one for everything else.
func (b *builder) state(s *traces.State) []int {
	cards, rest := []int{}, s.Value
	for p := range b.Processes {
		c := card{Name: b.Name(p), Down: slices.Contains(s.Down, p)}
		if len(s.Phases) > 0 {
			c.Badge, c.Strong = words.Safe(s.Phases[p].Name), s.Phases[p].Strong
		}
		if rest.Kind == traces.Record && len(rest.Items) > 0 {
			c.Texts, rest.Items = variables(rest.Items[0]), rest.Items[1:]
		}
		cards = append(cards, b.number(c))
	}
	if texts := variables(rest); len(b.Processes) == 0 {
		cards = append(cards, b.number(card{Name: "state", Texts: texts}))
	} else if len(texts) > 0 && rest.Kind != traces.None {
		cards = append(cards, b.number(card{Name: "whole system", Texts: texts}))
	}
	return cards
}

// variables lists a value's names and values in turn.
func variables(v traces.Value) []string {
	if v.Kind != traces.Record {
		return []string{"", v.String()}
	}
	var texts []string
	if v.Text != "" {
		texts = append(texts, "", words.Safe(v.Text))
	}
	for _, field := range v.Items {
		for name, value := range story.Variables(field) {
			texts = append(texts, name, value)
		}
	}
	return texts
}
