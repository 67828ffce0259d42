package usermodel_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func impure(t *testing.T) place {
	p := compiling(t)
	p.dir, _ = filepath.Abs("testdata/impure")
	return p
}

func TestImpureModelsAreRefusedEveryTime(t *testing.T) {
	for file, phrases := range map[string][]string{
		"captured_map.go":       {"captured_map.go:20: ", "changes all", "maps.Clone"},
		"own_map_order.go":      {"own_map_order.go:28: ", `action "tally" of r0`, "slices.Sorted"},
		"property_map_order.go": {"property_map_order.go:16: ", `property "decides-1"`, "slices.Sorted"},
	} {
		t.Run(file, func(t *testing.T) {
			p := impure(t)
			for range 30 {
				p.run(2, "mcheck check "+file).says(phrases...)
			}
		})
	}
}

func TestEveryKindOfFunctionIsRunInOtherOrders(t *testing.T) {
	p := impure(t)
	p.run(0, "mcheck check process_order.go").says("44 states")
	for in := range strings.FieldsSeq("handler guard when global observer local property step stop") {
		p.run(2, "mcheck check process_order.go --set in="+in).says("process_order.go:23: ", "the order in which this loop")
	}
}

func TestEveryKindOfPlainFunctionIsRunInOtherOrders(t *testing.T) {
	p := impure(t)
	p.run(0, "mcheck check plain_order.go").says("20,001 states")
	for in := range strings.FieldsSeq("initial guard step choice represent bound") {
		p.run(2, "mcheck check plain_order.go --set in="+in).says("plain_order.go:17: ", "the order in which this loop")
	}
	p.run(2, "mcheck check plain_order.go --set in=step --search random").says("plain_order.go:17: ")
}

func TestBuildMayLoopOverAMapUnlessTheOrderMatters(t *testing.T) {
	p := impure(t)
	p.run(0, "mcheck check build_order.go").says("23 states")
	for _, leak := range []string{"captured", "package", "initial"} {
		p.run(2, "mcheck check build_order.go --set leaks="+leak).says("build_order.go:18: Build makes another model", "slices.Sorted")
	}
}

// addImpureTests gives a package each of these models, with a test that is named after it.
func (p place) addImpureTests(names ...string) {
	from := p
	from.dir, _ = filepath.Abs("testdata/impure")
	tests := "package main\n\nimport (\n\"testing\"\n\n\"mcheck\"\n\"mcheck/checker\"\n)\n"
	for _, name := range names {
		text, _, _ := strings.Cut(from.read(name+".go"), "func main()")
		own := strings.NewReplacer("func build(", "func "+name+"(", `"mcheck"`, "", "state", name+"State", "node", name+"Node", "self", name+"Self")
		p.write(name+".go", own.Replace(text))
		tests += "func Test_" + name + "(t *testing.T) { mcheck.Test(t, checker.Model{Name: \"m\", Build: " + name + "}, mcheck.Case{}) }\n"
	}
	p.write("impure_test.go", tests)
}
