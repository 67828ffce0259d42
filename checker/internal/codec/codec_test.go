package codec_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"mcheck/checker"
	"mcheck/checker/internal/codec"
)

func plan[T any](t *testing.T) *codec.Type {
	t.Helper()
	plan, err := codec.Of(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func bytesOf[T any](t *testing.T, v T) string {
	t.Helper()
	return string(new(codec.Encoder).Encode(plan[T](t), codec.Pointer(&v)))
}

// distinct checks that each value comes back, and that no two have the same bytes.
func distinct[T any](t *testing.T, values ...T) {
	t.Helper()
	seen := map[string]T{}
	for _, v := range values {
		bytes := bytesOf(t, v)
		if back := *plan[T](t).New(bytes).(*T); !reflect.DeepEqual(back, v) {
			t.Errorf("%#v came back as %#v", v, back)
		}
		if other, ok := seen[bytes]; ok {
			t.Errorf("%#v and %#v have the same bytes", v, other)
		}
		seen[bytes] = v
	}
}

func same[T any](t *testing.T, a, b T) {
	t.Helper()
	if bytesOf(t, a) != bytesOf(t, b) {
		t.Errorf("%#v and %#v have different bytes", a, b)
	}
}

type (
	tree struct {
		N           int
		Left, Right *tree
	}
	inner  struct{ secret int8 }
	circle struct{ R int }
	square struct{ R int }
	mixed  struct {
		inner
		flag bool
		A, B string
		Wide uint64
	}
)

func TestValuesComeBackAndStayApart(t *testing.T) {
	distinct(t, 0, 1, -1, 127, 128, math.MinInt64, math.MaxInt64)
	distinct[int8](t, 0, -1, -128, 127)
	distinct[int16](t, -1, 255, math.MinInt16)
	distinct[uint32](t, 0, 1<<31, math.MaxUint32)
	distinct[uint64](t, 0, 1<<63, math.MaxUint64)
	distinct(t, 0, math.Copysign(0, -1), 1.5, math.Inf(-1), math.SmallestNonzeroFloat64)
	distinct[float32](t, 0, -1.5)
	distinct(t, 0, 1, 1i)
	distinct[complex64](t, 0, 1, 1i)
	distinct(t, "", "\x00", "\xff", strings.Repeat("x", 300))
	distinct(t, mixed{}, mixed{inner: inner{-1}}, mixed{flag: true}, mixed{A: "ab"}, mixed{A: "a", B: "b"}, mixed{Wide: 1 << 40})
	distinct(t, [][]int{nil}, [][]int{nil, nil}, [][]int{{0}}, [][]int{{1}, {2}}, [][]int{{1, 2}, nil})
	distinct(t, nil, []struct{}{{}}, []struct{}{{}, {}})
	distinct(t, map[int]int{}, map[int]int{0: 0}, map[int]int{1: 2, 2: 1}, map[int]int{1: 1, 2: 2})
	distinct(t, map[any][]string{1: nil, "1": {""}}, map[any][]string{1: {""}, "1": nil})
	distinct(t, nil, &tree{}, &tree{Left: &tree{}}, &tree{Right: &tree{}}, &tree{Right: &tree{N: 1}})
	distinct[any](t, nil, 1, int8(1), "1", circle{1}, square{1}, &circle{1}, (*circle)(nil), []any{nil})
}

func TestTypesOfOneNameStayApart(t *testing.T) {
	first := any(circle{1})
	type circle struct{ R int }
	distinct(t, first, any(circle{1}))
}

func TestEqualStatesHaveEqualBytes(t *testing.T) {
	up, down := map[int]string{}, map[int]string{}
	for i := range 300 {
		up[i], down[299-i] = "x", "x"
	}
	same(t, up, down)
	same(t, nil, map[int]int{})
	same(t, nil, make([]int, 0, 9))
	same(t, []int{1, 2}[:1], []int{1, 3}[:1])
	same(t, math.NaN(), math.NaN())
	type padded struct {
		A int8
		B int64
	}
	var dirty padded
	(*[16]byte)(unsafe.Pointer(&dirty))[2] = 0xff
	if string(new(codec.Encoder).Encode(plan[padded](t), codec.Pointer(&dirty))) != plan[padded](t).Zero() {
		t.Error("padding is part of the state")
	}
}

func TestADecodedValueIsItsOwn(t *testing.T) {
	type state struct {
		A, B []int
		M    []map[int]int
	}
	shared := []int{1, 2}
	bytes := bytesOf(t, state{shared, shared, []map[int]int{nil}})
	s := plan[state](t).New(bytes).(*state)
	s.A[0], s.M[0][1] = 7, 1
	if again := plan[state](t).New(bytes).(*state); s.B[0] != 1 || shared[0] != 1 || again.A[0] != 1 || len(again.M[0]) != 0 {
		t.Errorf("a write reached %v or %v", s, again)
	}
}

func TestShufflingChangesNoValue(t *testing.T) {
	want := map[int]string{1: "a", 2: "b", 3: "c"}
	for shuffle := range 8 {
		r := codec.Reader{Rest: bytesOf(t, want), Shuffle: shuffle}
		if got := r.New(plan[map[int]string](t)); !reflect.DeepEqual(got, &want) || r.Rest != "" {
			t.Errorf("shuffle %d gives %v", shuffle, got)
		}
	}
}

func refusal[T any](v *T) (err error) {
	plan, err := codec.Of(reflect.TypeFor[T]())
	if err != nil {
		return err
	}
	defer func() { err, _ = recover().(error) }()
	new(codec.Encoder).Encode(plan, codec.Pointer(v))
	return nil
}

func TestRefusalsNameTheField(t *testing.T) {
	type (
		calls   struct{ Hooks []struct{ run func() } }
		pipes   struct{ By map[int]chan int }
		raw     struct{ At [2]unsafe.Pointer }
		boxed   struct{ Any any }
		twoMaps struct{ A, B map[int]int }
		keyed   struct{ By map[*int]int }
		inward  struct {
			N  int
			At *int
		}
		slices struct{ Of []slices }
	)
	leaf, loop, m, in, deep := &tree{}, &tree{}, map[int]int{}, &inward{}, &tree{}
	loop.Left, in.At = &tree{Right: loop}, &in.N
	for range 100_001 {
		deep = &tree{Left: deep}
	}
	nest := slices{make([]slices, 1)}
	nest.Of[0] = nest
	for want, err := range map[string]error{
		"calls.Hooks[i].run is a func":           refusal(&calls{}),
		"pipes.By[key] is a channel":             refusal(&pipes{}),
		"raw.At[i] is an unsafe.Pointer":         refusal(&raw{}),
		"boxed.Any holds a func()":               refusal(&boxed{func() {}}),
		"twoMaps.B is shared with twoMaps.A":     refusal(&twoMaps{m, m}),
		"tree.Right is shared with tree.Left":    refusal(&tree{Left: leaf, Right: leaf}),
		"tree.Left.Right points back into tree":  refusal(loop),
		"inward.At points back into inward":      refusal(in),
		"keyed.By has a pointer in its keys":     refusal(&keyed{map[*int]int{new(int): 1}}),
		".Left... contains itself, or is nested": refusal(deep),
		"slices.Of[0].Of[0]":                     refusal(&nest),
	} {
		if _, ok := errors.AsType[*codec.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestManyPointersAreNoSharing(t *testing.T) {
	type empty struct{}
	many := struct {
		Trees []*tree
		A, B  *empty
	}{A: &empty{}, B: &empty{}}
	for range 200 {
		many.Trees = append(many.Trees, &tree{Left: &tree{}})
	}
	if err := refusal(&many); err != nil {
		t.Error(err)
	}
	many.Trees[199] = many.Trees[150]
	if refusal(&many) == nil {
		t.Error("a shared pointer among many is accepted")
	}
}

func TestRenamingReachesEveryIDAndTime(t *testing.T) {
	type state struct {
		Plain  int
		Text   string
		Owner  checker.ID
		None   checker.ID
		Voters checker.Set
		Next   checker.PerID[checker.ID]
		Stamps map[checker.ID]checker.Time
		Held   []any
		Last   *[2]checker.Time
	}
	before := state{
		1, "x", 0, checker.Nobody, checker.SetOf(0, 2), checker.PerID[checker.ID]{0, 0, 1},
		map[checker.ID]checker.Time{1: 5, 2: 0}, []any{checker.ID(1), nil, 1}, &[2]checker.Time{0, 200},
	}
	after := state{
		1, "x", 1, checker.Nobody, checker.SetOf(1, 0), checker.PerID[checker.ID]{2, 1, 1},
		map[checker.ID]checker.Time{2: 1, 0: 0}, []any{checker.ID(2), nil, 1}, &[2]checker.Time{0, 196},
	}
	renaming := codec.Renaming{ID: func(id int) int { return (id + 1) % 3 }, Time: func(time int) int { return time - 4 }}
	if got := renaming.Apply(plan[state](t), bytesOf(t, before)); got != bytesOf(t, after) {
		t.Errorf("renamed to %+v, want %+v", plan[state](t).New(got), after)
	}
	if (codec.Renaming{}).Apply(plan[state](t), bytesOf(t, before)) != bytesOf(t, before) {
		t.Error("an empty renaming changes the state")
	}
}
