package codec

import "testing"

var IsLayout, GroupOf = isLayout, groupOf

// HideMaps makes the rest of a test, which must not be parallel, run as under a runtime whose maps have another layout.
func HideMaps(t *testing.T) {
	old := mapsAreReadable
	mapsAreReadable = func() bool { return false }
	t.Cleanup(func() { mapsAreReadable = old })
}
