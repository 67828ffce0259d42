package plain

import (
	"strings"

	"mcheck/checker/internal/model"
)

// arena makes short-lived states out of large blocks, which saves two allocations
// for each. It never uses memory twice, so a state may be kept, and then keeps its blocks.
type arena struct {
	text  strings.Builder
	parts []string
}

const arenaBytes, arenaStates = 8 << 10, 256

func (a *arena) state(bytes []byte) model.State {
	if a.text.Cap()-a.text.Len() < len(bytes) {
		a.text.Reset()
		a.text.Grow(max(arenaBytes, len(bytes)))
	}
	if len(a.parts) == 0 {
		a.parts = make([]string, arenaStates)
	}
	a.text.Write(bytes)
	s := a.parts[:1:1]
	s[0], a.parts = a.text.String()[a.text.Len()-len(bytes):], a.parts[1:]
	return s
}
