package network

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
)

// renamer implements model.Renamer.
type renamer struct {
	*Definition
	anonymous []bool // by part: its type holds no ID
	// bare says, of the channels' values so far, whether they hold no ID.
	bare map[string]bool
}

const bareValues = 1 << 14

// symmetry completes the declared symmetry.
func (d *Definition) symmetry() model.Symmetry {
	y := d.Symmetry
	y.Names, y.NewRenamer = d.Names, d.newRenamer
	return y
}

func (d *Definition) newRenamer() model.Renamer {
	r := &renamer{Definition: d, anonymous: make([]bool, d.channels), bare: map[string]bool{}}
	for part := range r.anonymous {
		r.anonymous[part] = part == d.downPart() || part == d.budgetPart() || !d.typeOf(part).MayHoldIDs()
	}
	return r
}

// isBare reports whether no renaming changes a channel's letters.
func (r *renamer) isBare(channel string) bool {
	bare, ok := r.bare[channel]
	if !ok {
		if len(r.bare) >= bareValues {
			clear(r.bare)
		}
		found := false
		r.renameChannel(channel, codec.Renaming{ID: func(id int) int {
			found = true
			return id
		}})
		bare, r.bare[channel] = !found, !found
	}
	return bare
}

func (r *renamer) Rename(s model.State, renaming codec.Renaming) model.State {
	renamed, down := make(model.State, len(s)), make([]byte, len(r.Processes))
	for part, value := range s[:r.channels] {
		if !r.anonymous[part] {
			value = renaming.Apply(r.typeOf(part), value)
		}
		if part >= len(r.Processes) {
			renamed[part] = value
			continue
		}
		name := renaming.ID(part)
		renamed[name], down[name] = value, s[r.downPart()][part]
	}
	renamed[r.downPart()] = string(down)
	for part := r.channels; part < len(s); part++ {
		channel := s[part]
		if channel == "" {
			continue
		}
		if !r.isBare(channel) {
			channel = r.renameChannel(channel, renaming)
		}
		from, to := r.ends(part)
		renamed[r.channelPart(renaming.ID(from), renaming.ID(to))] = channel
	}
	return renamed
}

func (r *renamer) renameChannel(channel string, renaming codec.Renaming) string {
	letters := lettersOf(channel)
	for i := range letters {
		r.renameLetter(&letters[i], renaming)
	}
	return r.seal(letters)
}

// The places in a sketch of a state. Each record has one of its own after these.
const (
	processPlace uint64 = iota
	localPlace
	senderPlace
	receiverPlace
	letterPlaces
	recordPlaces
)

func (r *renamer) Sketch(s model.State, k *codec.Sketch) {
	for id := range r.Processes {
		start := len(k.Mentions)
		if k.Renames(id) {
			k.Item(start, codec.Mix(k.Name(id, processPlace)+uint64(s[r.downPart()][id]), r.sketchPart(s, id, k, localPlace)))
		} else {
			r.sketchPart(s, id, k, codec.Mix(localPlace<<32, uint64(id)))
		}
	}
	for _, record := range r.Records {
		r.sketchPart(s, record.part, k, recordPlaces+uint64(record.part))
	}
	for part := r.channels; part < len(s); part++ {
		if s[part] == "" {
			continue
		}
		start := len(k.Mentions)
		from, to := r.ends(part)
		ends := codec.Mix(k.Name(from, senderPlace), k.Name(to, receiverPlace))
		if contents := r.sketchChannel(s[part], k, codec.Mix(ends, letterPlaces)); k.Renames(from) || k.Renames(to) {
			k.Item(start, codec.Mix(ends, contents))
		}
	}
}

func (r *renamer) sketchPart(s model.State, part int, k *codec.Sketch, place uint64) uint64 {
	if r.anonymous[part] {
		return codec.Digest(0, s[part])
	}
	return k.Value(r.typeOf(part), &codec.Reader{Rest: s[part]}, place)
}

func (r *renamer) sketchChannel(channel string, k *codec.Sketch, place uint64) (outline uint64) {
	if r.isBare(channel) {
		return codec.Digest(0, channel)
	}
	for letters := (codec.Reader{Rest: channel}); letters.Rest != ""; {
		start := len(k.Mentions)
		message, tags := codec.Reader{Rest: letters.Text()}, codec.Reader{Rest: letters.Text()}
		one := k.Value(r.Message, &message, place)
		for _, o := range r.observers {
			one = codec.Mix(one, k.Value(o.Tag, &tags, codec.Mix(^place, uint64(o.tag))))
		}
		if r.Unordered {
			outline += k.Item(start, codec.Mix(one, 0))
		} else {
			outline, place = codec.Mix(outline, one), codec.Mix(place, 1<<32)
		}
	}
	return outline
}
