package network

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/core"
)

// renamer renames the processes of whole states.
type renamer struct {
	*Definition
	anonymous []bool // by part: its type holds no ID
	// plainLetters is set if no message or tag holds an ID.
	plainLetters bool
}

// symmetry completes the declared symmetry.
func (d *Definition) symmetry() core.Symmetry {
	y := d.Symmetry
	if y.Groups == nil {
		return y
	}
	r := &renamer{Definition: d, anonymous: make([]bool, d.channels), plainLetters: !d.Message.MayHoldIDs()}
	for part := range r.anonymous {
		r.anonymous[part] = part == d.downPart() || part == d.budgetPart() || !d.typeOf(part).MayHoldIDs()
	}
	for _, o := range d.observers {
		r.plainLetters = r.plainLetters && !o.Tag.MayHoldIDs()
	}
	y.Names, y.Rename, y.Sketch = d.Names, r.rename, r.sketch
	return y
}

func (r *renamer) rename(s core.State, renaming codec.Renaming) core.State {
	renamed, down := make(core.State, len(s)), make([]byte, len(r.Processes))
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
		if s[part] != "" {
			from, to := r.ends(part)
			renamed[r.channelPart(renaming.ID(from), renaming.ID(to))] = r.renameChannel(s[part], renaming)
		}
	}
	return renamed
}

func (r *renamer) renameChannel(channel string, renaming codec.Renaming) string {
	if r.plainLetters {
		return channel
	}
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

func (r *renamer) sketch(s core.State, k *codec.Sketch) {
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

func (r *renamer) sketchPart(s core.State, part int, k *codec.Sketch, place uint64) uint64 {
	if r.anonymous[part] {
		return codec.Digest(0, s[part])
	}
	return k.Value(r.typeOf(part), &codec.Reader{Rest: s[part]}, place)
}

func (r *renamer) sketchChannel(channel string, k *codec.Sketch, place uint64) (outline uint64) {
	if r.plainLetters {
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
