package purity

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// external is a function whose code is not analysed. This file has all that is known of such functions.
type external struct {
	pkg, receiver, name string
	byPointer           bool
}

func externalOf(function *ssa.Function) (e external) {
	object, ok := function.Object().(*types.Func)
	if !ok || object.Pkg() == nil {
		return e
	}
	e.pkg, e.name = object.Pkg().Path(), object.Name()
	if receiver := object.Signature().Recv(); receiver != nil {
		t := types.Unalias(receiver.Type())
		if p, ok := t.(*types.Pointer); ok {
			t, e.byPointer = types.Unalias(p.Elem()), true
		}
		if named, ok := t.(*types.Named); ok {
			e.receiver = named.Obj().Name()
		}
	}
	return e
}

func (e external) String() string {
	pkg := strings.TrimSuffix(e.pkg, "/v2")
	return pkg[strings.LastIndexByte(pkg, '/')+1:] + "." + e.name
}

// among reports whether a word is in a list, in which one that ends with * is a prefix.
func among(word, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(entry string) bool {
		prefix, open := strings.CutSuffix(entry, "*")
		return word == entry || open && strings.HasPrefix(word, prefix)
	})
}

func (e external) collection() bool { return e.library() && among(e.receiver, "Set Bag") }

func (e external) library() bool { return inLibrary(e.pkg) }

// is reports whether it is one of these functions, not methods, of one of these packages.
func (e external) is(packages, names string) bool {
	return e.receiver == "" && among(e.pkg, packages) && among(e.name, names)
}

func (e external) impurity() impurity {
	switch {
	case e.is("time", "Now Since Until After AfterFunc Tick NewTicker NewTimer"):
		return clock
	case e.is("math/rand math/rand/v2 crypto/rand", "*") && !e.is("*", "New*"), e.is("hash/maphash", "MakeSeed"):
		return chance
	case e.is("os syscall", "Getenv LookupEnv Environ ExpandEnv Getpid Getppid Getwd Hostname Read* Open* Stat Lstat"),
		e.is("io/ioutil", "ReadFile ReadDir"), e.is("fmt", "Scan*"), e.is("os/exec", "Command*"),
		e.is("net", "Dial* Listen* Lookup*"), e.is("net/http", "Get Head Post*"), e.is("runtime", "NumGoroutine ReadMemStats"):
		return environment
	}
	return none
}

// changesFirst reports whether it writes through its receiver or first argument.
func (e external) changesFirst() bool {
	if !e.byPointer {
		return e.is("slices", "Sort SortFunc SortStableFunc Reverse Delete* Insert Compact* Replace") ||
			e.is("sort", "Sort Stable Slice SliceStable Ints Strings Float64s") || e.is("maps", "Copy Insert DeleteFunc") ||
			e.is("container/heap", "*") || e.is("sync/atomic", "Add* And* Or* Store* Swap* CompareAndSwap*")
	}
	switch {
	case e.library():
		return e.collection() && among(e.name, "Add Remove")
	case e.pkg == "sync":
		return e.receiver == "Map" && !among(e.name, "Load Range")
	case e.pkg == "sync/atomic":
		return e.name != "Load"
	case e.pkg == "math/big":
		return among(e.name, "Set* Add Sub Mul* Quo* Rem Div* Mod* Neg Abs Exp Lsh Rsh And* Or Xor Not Inv Sqrt GCD")
	}
	return among(e.pkg, "math/rand*") ||
		among(e.pkg, "strings bytes container/* hash/maphash") && among(e.name, "Write* Read* Reset Truncate Push* Insert* Move* Remove Init")
}

// pure reports whether it changes nothing, but through the functions that it is given.
func (e external) pure() bool {
	if e.library() {
		return !e.byPointer && e.name != "Choose" || among(e.name, "State Count All ID IDs Len N Others IsUp Entries Name InFlight InTransit")
	}
	return !e.byPointer && among(e.pkg, "bytes cmp errors maps math math/bits slices sort strconv strings unicode*") ||
		e.is("fmt", "Sprint* Errorf") || e.is("reflect", "DeepEqual")
}

// returnsArguments is how many of its first arguments a function may give back.
func (e external) returnsArguments(given int) int {
	if e.is("slices", "Delete* Insert Compact* Replace Grow Clip AppendSeq") {
		return min(given, 1)
	}
	return 0
}

func (e external) iteratesOverMap() bool { return e.is("maps", "All Keys Values DeleteFunc") }

func (e external) runsOnce() bool { return e.pkg == "sync" && e.receiver == "Once" }

// callsAtOnce reports whether a function of the library is done with its callbacks
// when it returns. The others keep them, as parts of the model.
func (e external) callsAtOnce() bool {
	return e.collection()
}
