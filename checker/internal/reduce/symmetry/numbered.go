package symmetry

import (
	"slices"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// numbered is the form of states that are the numbers of their parts. It sketches
// each distinct part once, and renames it once for each renaming of the IDs in it.
type numbered struct {
	*group
	renamer         model.PartRenamer
	parts           *tables.Parts
	context, sparse int
	empty           []uint64 // the state whose sparse parts are empty, and whose others are 0
	emptyKey        []uint64

	scratch  codec.Sketch
	outlines tables.Cache[*outline] // by a part with its number, and the context's number
	images   tables.Cache[image]    // by a part with its number, and the new names of its IDs
}

// outline is what is known of one value of one part.
type outline struct {
	colours []uint64 // what its mentions add to each ID's colour
	ids     []uint8  // the interchangeable IDs that its renaming depends on
	digest  uint64
	links   int
	// masks has, for each renaming of a small group, what the renamed part adds to a narrow key.
	masks  []knownMask
	sketch codec.Sketch
}

type knownMask struct {
	tables.Mask
	known bool
}

// image is a renamed part.
type image struct{ part, id uint32 }

// An image is remembered if the new names of so many IDs, of 6 bits each, decide it.
const rememberedIDs = 10

func newNumbered(g *group, renamer model.PartRenamer, parts *tables.Parts) *numbered {
	f := &numbered{
		group: g, renamer: renamer, parts: parts, empty: make([]uint64, len(parts.Fields)), emptyKey: make([]uint64, len(parts.Key)),
		scratch: g.newSketch(), outlines: tables.NewCache[*outline](), images: tables.NewCache[image](),
	}
	f.context, f.sparse = renamer.Landmarks()
	for part := f.sparse; part < len(f.empty); part++ {
		f.empty[part] = uint64(parts.Tables[part].Intern(""))
		parts.Flip(f.emptyKey, part, f.empty[part])
	}
	return f
}

func (f *numbered) value(part int, id uint64) string { return f.parts.Tables[part].Value(uint32(id)) }

// outlineOf returns nil for a sparse part that is empty.
func (f *numbered) outlineOf(s []uint64, part int) *outline {
	if part >= f.sparse && s[part] == f.empty[part] {
		return nil
	}
	if known := f.outlines.Find(uint64(part)<<32|s[part], s[f.context]); known != nil {
		return *known
	}
	k, value := &f.scratch, f.value(part, s[part])
	k.Mentions, k.Links = nil, nil
	f.renamer.SketchPart(part, value, f.value(f.context, s[f.context]), k)
	o := &outline{colours: make([]uint64, len(k.Groups)), digest: codec.Digest(uint64(part), value), links: len(k.Links), sketch: *k}
	if f.all != nil && f.parts.Narrow() {
		o.masks = make([]knownMask, len(f.all)+1)
	}
	colour(o.colours, k)
	f.renamer.RenamePart(part, value, codec.Renaming{ID: func(id int) int {
		if k.Renames(id) && !slices.Contains(o.ids, uint8(id)) {
			o.ids = append(o.ids, uint8(id))
		}
		return id
	}})
	return *f.outlines.Put(uint64(part)<<32|s[part], s[f.context], o)
}

func (f *numbered) imageOf(part int, id uint64, o *outline, n names) image {
	if o.ids == nil {
		return image{uint32(part), uint32(id)}
	}
	var renamed uint64
	for _, old := range o.ids {
		renamed = renamed<<6 | uint64(n[old])
	}
	if len(o.ids) <= rememberedIDs {
		if known := f.images.Find(uint64(part)<<32|id, renamed); known != nil {
			return *known
		}
	}
	to, value := f.renamer.RenamePart(part, f.value(part, id), codec.Permutation(n))
	made := image{uint32(to), f.parts.Tables[to].Intern(value)}
	if len(o.ids) <= rememberedIDs {
		f.images.Put(uint64(part)<<32|id, renamed, made)
	}
	return made
}

// outlinesOf fills in the outline of each of a state's parts.
func (f *numbered) outlinesOf(s []uint64, outlines []*outline) {
	for part := range s {
		outlines[part] = f.outlineOf(s, part)
	}
}

// pack makes the key of a renamed state, whose parts have these outlines.
func (f *numbered) pack(key, s []uint64, outlines []*outline, n names) {
	if f.all == nil || !f.parts.Narrow() {
		copy(key, f.emptyKey)
		for part, o := range outlines {
			if o != nil {
				to := f.imageOf(part, s[part], o, n)
				f.parts.Flip(key, int(to.part), f.empty[to.part]^uint64(to.id))
			}
		}
		return
	}
	rank, packed := f.rank(n), tables.Mask{Low: f.emptyKey[0], High: f.emptyKey[len(key)-1]}
	for part, o := range outlines {
		if o == nil {
			continue
		}
		mask := &o.masks[rank]
		if !mask.known {
			to := f.imageOf(part, s[part], o, n)
			*mask = knownMask{f.parts.Mask(int(to.part), f.empty[to.part]^uint64(to.id)), true}
		}
		packed = packed.Xor(mask.Mask)
	}
	key[len(key)-1] = packed.High
	key[0] = packed.Low
}

func (f *numbered) sketch(s []uint64, k *codec.Sketch) {
	for part := range s {
		o := f.outlineOf(s, part)
		if o == nil {
			continue
		}
		for _, link := range o.sketch.Links {
			k.Links = append(k.Links, codec.Link{Start: link.Start + len(k.Mentions), End: link.End + len(k.Mentions)})
		}
		k.Mentions = append(k.Mentions, o.sketch.Mentions...)
	}
}

func (f *numbered) rename(s []uint64, n names) []uint64 {
	renamed := slices.Clone(f.empty)
	for part, id := range s {
		if o := f.outlineOf(s, part); o != nil {
			to := f.imageOf(part, id, o, n)
			renamed[to.part] = uint64(to.id)
		}
	}
	return renamed
}

// compare goes by bytes, since numbers depend on timing.
func (f *numbered) compare(a, b []uint64) int {
	for part := range a {
		if a[part] != b[part] {
			return strings.Compare(f.value(part, a[part]), f.value(part, b[part]))
		}
	}
	return 0
}
