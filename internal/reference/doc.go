// Package reference holds, in its tests alone, a second model checker that is as
// naive as can be, and compares the real one with it on seeded random models.
//
// It shares no code with the engine, and reaches it only through the public API.
// The oracle is in graph_test.go, safety_test.go and liveness_test.go; each file
// named random_* makes one family of models; modes_test.go lists the ways of
// running the engine that are compared, and is the place to add another.
//
// A failure names its seed. To repeat it, or to keep going on fresh seeds:
//
//	MCHECK_SEED=1234 go test ./internal/reference -run 'Agree/graphs$'
//	MCHECK_SOAK=10m go test ./internal/reference -run Agree -timeout 0
package reference
