package network

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
)

// renamer implements model.PartRenamer.
type renamer struct{ *Definition }

// symmetry completes the declared symmetry.
func (d *Definition) symmetry() model.Symmetry {
	y := d.Symmetry
	y.Names, y.NewRenamer = d.Names, func() model.Renamer { return renamer{d} }
	// A renaming, a monitor or a set of messages can make two outcomes equal in one state that differ in another.
	merges := d.prog.Renaming != "" || d.Sets || slices.ContainsFunc(d.Records, func(r *Record) bool { return r.Update != nil })
	y.HandlersOnly = len(d.observers)+len(d.Globals)+len(d.Stops) == 0 && !merges &&
		!d.anyAction(func(a *Action) bool { return a.Needs != nil || d.waits(a) })
	return y
}

func (r renamer) Landmarks() (context, sparse int) { return r.downPart(), r.channels }

func (r renamer) Rename(s model.State, renaming codec.Renaming) model.State {
	renamed := make(model.State, len(s))
	for part, value := range s {
		if part < r.channels || value != "" {
			to, value := r.RenamePart(part, value, renaming)
			renamed[to] = value
		}
	}
	return renamed
}

func (r renamer) RenamePart(part int, value string, renaming codec.Renaming) (to int, renamed string) {
	switch {
	case part == r.downPart():
		down := make([]byte, len(value))
		for id := range down {
			if value[id] != 0 {
				down[renaming.Name(id)] = 1
			}
		}
		return part, string(down)
	case part == r.budgetPart():
		return part, value
	case part < len(r.Processes):
		to = renaming.Name(part)
	case part < r.channels:
		to = part
	default:
		sender, receiver := r.ends(part)
		to = r.channelPart(renaming.Name(sender), renaming.Name(receiver))
	}
	return to, r.renameValue(part, value, renaming)
}

// renameValue renames what is inside a process's, a record's or a channel's part.
func (d *Definition) renameValue(part int, value string, renaming codec.Renaming) string {
	if part < d.channels {
		return renaming.Apply(d.typeOf(part), value)
	}
	letters := lettersOf(value)
	d.renameLetters(letters, renaming)
	return d.seal(letters)
}

func (d *Definition) renameLetters(letters []letter, renaming codec.Renaming) {
	for i := range letters {
		l := &letters[i]
		var tags []byte
		reader := codec.Reader{Rest: l.tags}
		for _, o := range d.observers {
			tags = renaming.Append(tags, o.Tag, &reader)
		}
		l.message, l.tags = renaming.Apply(d.Message, l.message), string(tags)
	}
}

// The places in a sketch of a state. Each record has one of its own after these.
// Checkpoints hold the representatives that follow from the sketch, so it must not change.
const (
	processPlace uint64 = iota
	localPlace
	senderPlace
	receiverPlace
	letterPlaces
	recordPlaces
)

func (r renamer) Sketch(s model.State, k *codec.Sketch) {
	for part, value := range s {
		if part < r.channels || value != "" {
			r.SketchPart(part, value, s[r.downPart()], k)
		}
	}
}

func (r renamer) SketchPart(part int, value, down string, k *codec.Sketch) {
	start := len(k.Mentions)
	switch {
	case part >= r.channels:
		from, to := r.ends(part)
		ends := codec.Mix(k.Name(from, senderPlace), k.Name(to, receiverPlace))
		contents := r.sketchChannel(value, k, codec.Mix(ends, letterPlaces))
		if k.Renames(from) || k.Renames(to) {
			k.Item(start, codec.Mix(ends, contents))
		}
	case part > r.budgetPart():
		r.sketchValue(part, value, k, recordPlaces+uint64(part))
	case part >= len(r.Processes):
	case k.Renames(part):
		k.Item(start, codec.Mix(k.Name(part, processPlace)+uint64(down[part]), r.sketchValue(part, value, k, localPlace)))
	default:
		r.sketchValue(part, value, k, codec.Mix(localPlace<<32, uint64(part)))
	}
}

func (r renamer) sketchValue(part int, value string, k *codec.Sketch, place uint64) uint64 {
	if t := r.typeOf(part); t.MayHoldIDs() {
		return k.Value(t, &codec.Reader{Rest: value}, place)
	}
	return codec.Digest(0, value)
}

func (r renamer) sketchChannel(channel string, k *codec.Sketch, place uint64) (outline uint64) {
	letters, anyID := lettersOf(channel), false
	r.renameLetters(slices.Clone(letters), codec.Renaming{ID: func(id int) int {
		anyID = true
		return id
	}})
	if !anyID {
		return codec.Digest(0, channel)
	}
	for _, l := range letters {
		start, tags := len(k.Mentions), codec.Reader{Rest: l.tags}
		one := k.Value(r.Message, &codec.Reader{Rest: l.message}, place)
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
