// Package maporder is for the code that mcheck writes, not for models.
//
// Where a loop over a map may depend on the order of its entries, mcheck
// compiles it as calls of this package, and then runs it under other orders.
// What else the source shows reaches the program in the same way.
package maporder

import (
	"iter"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/reduce/symmetry"
	"mcheck/internal/hazard"
	"mcheck/internal/orders"
)

// Enable makes checks vary the orders.
func Enable() bool {
	orders.Enable()
	return true
}

// Hazard says that a handler may end the program.
func Hazard(description string) bool {
	hazard.Note(description)
	return true
}

// Start begins a loop, and declares its variables.
func Start[M ~map[K]V, K comparable, V any](site string, m M) (loop orders.Loop[K, V], key K, value V) {
	return orders.NewLoop(site, m), key, value
}

// All stands for maps.All.
func All[M ~map[K]V, K comparable, V any](site string, m M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		loop, key, value := Start(site, m)
		for loop.Next(&key, &value, nil) && yield(key, value) {
		}
	}
}

// Keys stands for maps.Keys.
func Keys[M ~map[K]V, K comparable, V any](site string, m M) iter.Seq[K] {
	return func(yield func(K) bool) { All(site, m)(func(key K, _ V) bool { return yield(key) }) }
}

// Values stands for maps.Values.
func Values[M ~map[K]V, K comparable, V any](site string, m M) iter.Seq[V] {
	return func(yield func(V) bool) { All(site, m)(func(_ K, value V) bool { return yield(value) }) }
}

// DeleteFunc stands for maps.DeleteFunc.
func DeleteFunc[M ~map[K]V, K comparable, V any](site string, m M, unwanted func(K, V) bool) {
	for key, value := range All(site, m) {
		if unwanted(key, value) {
			delete(m, key)
		}
	}
}

// Capture notes the variables that a function refers to, so that two runs of Build can be compared.
func Capture[F any](site string, f F, variables ...any) F {
	orders.NoteCapture(site, variables)
	return f
}

// Share notes a package's variable that Build sets, for the same purpose.
func Share(site string, variable any) { orders.NoteShared(site, variable) }

// RefuseSymmetry keeps every check of this program from using symmetry.
func RefuseSymmetry(file string, line int, reason string) {
	symmetry.Obstacle = &guard.Fault{Message: reason, File: file, Line: line}
}
