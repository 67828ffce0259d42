package history_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/anishathalye/porcupine"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/history"
	"mcheck/properties/sequential"
)

// object is a shipped specification, beside the same object as Porcupine takes it.
type object[S, Op, R any] struct {
	spec    sequential.Spec[S, Op, R]
	ops     []Op
	results []R
	// step is on states that are strings. It returns no result if the operation has to wait.
	initial string
	step    func(state string, op Op) (after, result string)
}

var results = []sequential.Result[int]{sequential.OK[int](), sequential.None[int](), sequential.Value(0), sequential.Value(1), sequential.Value(2)}

func TestRegister(t *testing.T) {
	type op = sequential.RegisterOp[int]
	ops := []op{sequential.Read[int](), sequential.Read[int](), sequential.Write(1), sequential.Write(2), sequential.CompareAndSet(1, 2), sequential.CompareAndSet(0, 1)}
	object[int, op, sequential.Result[int]]{sequential.Register(0), ops, results, "0", func(held string, o op) (string, string) {
		switch {
		case o.Kind == "read":
			return held, held
		case o.Kind == "write" || held == fmt.Sprint(o.Old):
			return fmt.Sprint(o.Value), "ok"
		}
		return held, "none"
	}}.compare(t)
}

func TestMap(t *testing.T) {
	type op = sequential.MapOp[int, int]
	ops := []op{sequential.Get[int, int](0), sequential.Get[int, int](1), sequential.Put(0, 1), sequential.Put(0, 2), sequential.Put(1, 0), sequential.Delete[int, int](0)}
	object[map[int]int, op, sequential.Result[int]]{sequential.Map[int, int](), ops, results, "--", func(cells string, o op) (string, string) {
		switch cell := cells[o.Key : o.Key+1]; {
		case o.Kind == "put":
			return cells[:o.Key] + fmt.Sprint(o.Value) + cells[o.Key+1:], "ok"
		case o.Kind == "delete":
			return cells[:o.Key] + "-" + cells[o.Key+1:], "ok"
		case cell != "-":
			return cells, cell
		}
		return cells, "none"
	}}.compare(t)
}

func TestQueue(t *testing.T) {
	type op = sequential.QueueOp[int]
	ops := []op{sequential.Dequeue[int](), sequential.Dequeue[int](), sequential.Enqueue(1), sequential.Enqueue(2)}
	object[[]int, op, sequential.Result[int]]{sequential.Queue[int](), ops, results, "", func(items string, o op) (string, string) {
		switch {
		case o.Kind == "enqueue":
			return items + fmt.Sprint(o.Value), "ok"
		case items == "":
			return items, "none"
		}
		return items[1:], items[:1]
	}}.compare(t)
}

func TestLock(t *testing.T) {
	ops := []sequential.LockOp{sequential.Acquire, sequential.TryAcquire, sequential.Release}
	object[bool, sequential.LockOp, bool]{sequential.Lock(), ops, []bool{false, true}, "free", func(state string, o sequential.LockOp) (string, string) {
		switch {
		case o == sequential.Release:
			return "free", fmt.Sprint(state == "held")
		case o == sequential.Acquire && state == "held":
			return state, ""
		}
		return "held", fmt.Sprint(state == "free")
	}}.compare(t)
}

// model lets an operation without an output have any. One that has to wait is then not taken, as it may be at the very end.
func (o object[S, Op, R]) model() porcupine.Model {
	return porcupine.Model{
		Init: func() any { return o.initial },
		Step: func(state, input, output any) (bool, any) {
			after, result := o.step(state.(string), input.(Op))
			return output == nil || output == result, after
		},
	}
}

// consistent tries every order of the operations that puts none before one that its client saw return earlier.
func (o object[S, Op, R]) consistent(state string, left []porcupine.Operation) bool {
	returned := func(op porcupine.Operation) bool { return op.Output != nil }
	for i, op := range left {
		if slices.ContainsFunc(left[:i], func(earlier porcupine.Operation) bool { return earlier.ClientId == op.ClientId && returned(earlier) }) {
			continue
		}
		if ok, after := o.model().Step(state, op.Input, op.Output); ok && o.consistent(after.(string), slices.Concat(left[:i], left[i+1:])) {
			return true
		}
	}
	return !slices.ContainsFunc(left, returned)
}

// compare judges every prefix of random histories. Most results are those of a real object, so that some histories last.
func (o object[S, Op, R]) compare(t *testing.T) {
	t.Parallel()
	judge, verdicts := history.NewJudge[int](o.spec, &codec.Names{}), map[[history.Criteria]bool]int{}
	for seed := range uint64(250) {
		r := rand.New(rand.NewPCG(seed, 1))
		monitors := [history.Criteria]history.Monitor[int, S, Op, R]{judge.Start(history.Linearizable), judge.Start(history.SequentiallyConsistent)}
		want, state := [history.Criteria]bool{true, true}, o.initial
		var past []porcupine.Operation
		waiting, restarted := map[int]int{}, map[int]bool{}
		for now := range int64(13) {
			e := history.Event[int, Op, R]{Client: r.IntN(3)}
			switch i, waits := waiting[e.Client]; {
			case r.IntN(12) == 0:
				e.Kind, restarted[e.Client] = history.Restart, true
			case !waits || restarted[e.Client] && r.IntN(2) == 0:
				e.Kind, e.Op = history.Call, o.ops[r.IntN(len(o.ops))]
				waiting[e.Client], restarted[e.Client] = len(past), false
				past = append(past, porcupine.Operation{ClientId: e.Client, Input: e.Op, Call: now, Return: math.MaxInt64})
			case r.IntN(8) == 0:
				e.Kind = history.Abandon
				delete(waiting, e.Client)
			default:
				var result string
				state, result = o.step(state, past[i].Input.(Op))
				if r.IntN(4) == 0 {
					_, result = o.step(o.initial, past[i].Input.(Op)) // stale
				}
				pick := slices.IndexFunc(o.results, func(r R) bool { return fmt.Sprint(r) == result })
				if pick < 0 || r.IntN(8) == 0 {
					pick = r.IntN(len(o.results))
				}
				e.Kind, e.Result = history.Return, o.results[pick]
				past[i].Output, past[i].Return = fmt.Sprint(e.Result), now
				delete(waiting, e.Client)
				want = [history.Criteria]bool{porcupine.CheckOperations(o.model(), past), want[1] && o.consistent(o.initial, past)}
			}
			for c := range history.Criteria {
				judge.Update(c, &monitors[c], e)
				if got := monitors[c].Unexplained == nil; got != want[c] {
					t.Fatalf("seed %d, criterion %d: got %v for %+v", seed, c, got, past)
				}
			}
		}
		verdicts[want]++
	}
	if len(verdicts) != 3 {
		t.Errorf("the verdicts were only %v", slices.Collect(maps.Keys(verdicts)))
	}
}
