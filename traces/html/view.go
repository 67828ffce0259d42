package html

import (
	"slices"
	"strconv"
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

	// Pictures holds the diagram in each of its layouts, from the widest.
	Pictures []svg.Inline `json:"pictures"`

	Outcome  traces.Outcome `json:"outcome"`
	Decisive int            `json:"decisive"` // the position that the verdict is about
	Verdict  string         `json:"verdict,omitempty"`
	Loop     *int           `json:"loop,omitempty"` // set only if some steps repeat
	Ending   string         `json:"ending,omitempty"`
	Fairness []string       `json:"fairness,omitempty"`

	Positions []position `json:"positions"`
	// Cards holds each distinct card once, for positions to refer to.
	Cards []card `json:"cards"`
}

type position struct {
	Event    string   `json:"event"`
	Note     string   `json:"note,omitempty"`
	Actor    int      `json:"actor"`           // a process, or -1
	Marks    []string `json:"marks,omitempty"` // what the diagram's marks say of the step
	State    []int    `json:"state"`
	Channels []int    `json:"channels,omitempty"`
	// Sent holds, as a channel, each message that the step sends.
	Sent []int `json:"sent,omitempty"`
}

// card shows a process, a channel, or some other part of a state.
type card struct {
	Name   string `json:"name"`
	Badge  string `json:"badge,omitempty"`
	Strong bool   `json:"strong,omitempty"`
	Down   bool   `json:"down,omitempty"`
	// To is the process that a channel leads to. Its Name is the sender's.
	To int `json:"to,omitempty"`
	// Texts is a channel's messages; otherwise it alternates name and value.
	Texts []string `json:"texts,omitempty"`
}

// ViewOf prepares a valid trace for the viewer.
func ViewOf(t *traces.Trace) *View {
	s := story.Of(t)
	drawn := make(chan []svg.Inline, 1)
	go func() { drawn <- svg.Embed(t) }()
	b := builder{Story: s, numbers: map[string]int{}, lastSender: s.LastSender()}
	v := &View{
		Title: s.Title(), Setup: s.Setup(), Caption: strings.Join(s.Caption(), " "), Outcome: t.Outcome,
		Verdict: s.Verdict(), Ending: s.Ending(), Decisive: t.Decisive(),
	}
	if s.Cycles() {
		v.Loop, v.Fairness = t.Loop, s.Fair()
	}
	for k := 0; k <= len(t.Steps); k++ {
		v.Positions = append(v.Positions, b.position(k))
	}
	v.Cards, v.Pictures = b.cards, <-drawn
	return v
}

type builder struct {
	*story.Story
	cards   []card
	numbers map[string]int
	// lastSender is [story.Story.LastSender].
	lastSender int
}

func (b *builder) number(c card) int {
	key := strconv.Itoa(c.To) + "\n" + c.Name + "\n" + c.Badge + "\n" + strings.Join(c.Texts, "\n") // a story has no control characters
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

func (b *builder) channel(from, to int, messages ...traces.Value) int {
	c := card{Name: b.Name(from), To: to}
	for _, m := range messages {
		c.Texts = append(c.Texts, m.BriefLabel())
	}
	return b.number(c)
}

func (b *builder) position(k int) position {
	p := position{Event: "The initial state", Actor: -1, State: b.state(b.At(k))}
	for _, c := range b.At(k).Channels {
		p.Channels = append(p.Channels, b.channel(c.From, c.To, c.Messages...))
	}
	if k == 0 {
		return p
	}
	p.Event, p.Note, p.Actor = b.Sentence(k), b.Note(k), b.Actor(k)
	for _, i := range b.Steps[k-1].Sent {
		m := &b.Messages[i]
		p.Sent = append(p.Sent, b.channel(m.From, m.To, m.Value))
	}
	if k == b.lastSender {
		p.Marks = append(p.Marks, "This step "+story.SendsLast+".")
	} else if k == b.Decisive() && b.lastSender > 0 {
		p.Marks = append(p.Marks, "Step "+strconv.Itoa(b.lastSender)+" "+story.SendsLast+".")
	}
	if _, visible := slices.BinarySearch(b.Visible, k); visible {
		p.Marks = append(p.Marks, "This step changes a part that the property reads.")
	}
	if _, cause := slices.BinarySearch(b.Causes, k); len(b.Causes) > 0 && !cause {
		p.Marks = append(p.Marks, "The outcome does not depend on this step.")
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
