package visited

import (
	"slices"
	"testing"

	"mcheck/checker/internal/store"
)

// Two keys of two words can have one hash, which no random model would show.
func TestTheCacheOfRecentKeysIsExact(t *testing.T) {
	var cache recent
	cache.clear()
	zero, first, twin := store.Probe{}, store.Probe{Hash: 7, High: 1}, store.Probe{Hash: 7, High: 2}
	if got, want := cache.filter([]store.Probe{zero, first, first, twin, zero}), []store.Probe{zero, first, twin}; !slices.Equal(got, want) {
		t.Errorf("kept %v, want %v", got, want)
	}
}
