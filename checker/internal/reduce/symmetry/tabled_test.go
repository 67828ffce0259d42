package symmetry_test

import (
	"slices"
	"testing"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/reduce/symmetry"
	"mcheck/checker/internal/tables"
)

// A path is lifted by bytes, and a checkpoint has keys, so look-ups must choose the representative that bytes do.
func TestLookUpsChooseTheSameRepresentative(t *testing.T) {
	const words, most = 4, 300
	for seed := range uint64(9) {
		prog, _ := compile(t, gossip(seed), nil)
		canonical, classes := symmetry.Canonical(prog), symmetry.Classes(prog, nil).Program()
		e := classes.NewExpander(tables.NewSpace(), new(guard.Cursor), words)
		out := model.Out{Fired: make([]bool, len(prog.Actions))}
		keys := make([][words]uint64, 1)
		e.Pack(slices.Collect(classes.NewMachine(new(guard.Cursor)).Initial())[0].To, keys[0][:])
		for i := 0; i < len(keys) && i < most; i++ {
			s := e.Unpack(keys[i][:])
			if want, _ := canonical(s); !slices.Equal(s, want) {
				t.Fatalf("seed %d: got %q, want %q", seed, s, want)
			}
			out.Records = out.Records[:0]
			e.Load(keys[i][:])
			e.Expand(0, &out)
			for record := range slices.Chunk(out.Records, words+1) {
				if key := [words]uint64(record); !slices.Contains(keys, key) {
					keys = append(keys, key)
				}
			}
		}
	}
}
