package contents_test

import (
	"log"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/contents"
)

type thing struct {
	mu     sync.Mutex
	logger *log.Logger
	a, b   *int
	text   []string
	table  map[*string]*thing
	boxed  any
	step   func() bool
	next   atomic.Pointer[thing]
	when   time.Time
	hits   int
	pair   [2]int
	list   []int
}

func (t *thing) busy() bool { return t.hits > 0 }
func yes() bool             { return true }
func no() bool              { return false }

var shape = contents.NewShape(reflect.TypeFor[thing](), []string{"thing.hits"})

func identify(change func(*thing)) contents.Identity {
	t := &thing{logger: log.Default()}
	change(t)
	return new(contents.Reader).Identify(shape, codec.Pointer(t))
}

func TestEachDifferenceCountsAndNoAddressDoes(t *testing.T) {
	seen := map[contents.Identity]int{}
	for i, change := range []func(*thing){
		func(*thing) {},
		func(t *thing) { t.a = new(0) },
		func(t *thing) { t.b = new(0) },
		func(t *thing) { t.a, t.b = new(0), new(0) },
		func(t *thing) { t.a = new(0); t.b = t.a },
		func(t *thing) { t.a = &t.pair[0] },
		func(t *thing) { t.a = &t.pair[1] },
		func(t *thing) { t.list = []int{0, 0} },
		func(t *thing) { t.list = t.pair[:] },
		func(t *thing) { t.list = []int{0, 0}; t.a = new(0) },
		func(t *thing) { t.list = []int{0, 0}; t.a = &t.list[0] },
		func(t *thing) { t.list = []int{0, 0}; t.a = &t.list[1] },
		func(t *thing) { t.table = map[*string]*thing{}; t.boxed = map[*string]*thing{} },
		func(t *thing) { t.table = map[*string]*thing{}; t.boxed = t.table },
		func(t *thing) { t.text = []string{"a", "b"} },
		func(t *thing) { t.text = []string{"ab", ""} },
		func(t *thing) { t.table = map[*string]*thing{new("a"): t, new("b"): {}, new("c"): nil} },
		func(t *thing) { t.table = map[*string]*thing{new("a"): {}, new("b"): t, new("c"): nil} },
		func(t *thing) { t.boxed = 0 },
		func(t *thing) { t.boxed = uint(0) },
		func(t *thing) { t.boxed = t },
		func(t *thing) { t.step = yes },
		func(t *thing) { t.step = no },
		func(t *thing) { t.next.Store(t) },
		func(t *thing) { t.next.Store(&thing{}) },
		func(t *thing) { t.next.Store(&thing{}); t.step = t.busy },
		func(t *thing) { t.next.Store(&thing{}); t.step = t.next.Load().busy },
		func(t *thing) { t.when = time.Unix(1, 0) },
	} {
		id := identify(change)
		if other, taken := seen[id]; taken {
			t.Errorf("%d and %d have one identity", other, i)
		}
		seen[id] = i
		for range 20 {
			if identify(change) != id {
				t.Fatalf("%d has two identities", i)
			}
		}
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	changed := identify(func(t *thing) {
		t.mu.Lock()
		t.logger, t.hits, t.text, t.table = log.New(&strings.Builder{}, "other", 0), 1, make([]string, 0, 4), map[*string]*thing{}
	})
	if changed != identify(func(*thing) {}) {
		t.Error("the identity has changed")
	}
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	for want, change := range map[string]func(*thing){
		"thing.step holds a closure":                  func(t *thing) { t.step = func() bool { return t.busy() } },
		"a method of something that no other field":   func(t *thing) { t.step = new(thing).busy },
		"thing.step holds a closure, whose variables": func(t *thing) { t.step = t.when.IsZero },
		"thing.boxed holds a channel":                 func(t *thing) { t.boxed = make(chan int) },
		"thing.boxed contains itself": func(t *thing) {
			loop := []any{nil}
			loop[0], t.boxed = loop, loop
		},
	} {
		if err, _ := codec.Attempt(func() { identify(change) }).(*codec.Error); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
