package usermodel_test

import (
	"slices"
	"strings"
	"testing"

	"mcheck/internal/purity"
	"mcheck/internal/purity/findings"
	"mcheck/internal/tooltest"
)

func TestImpureSourceIsRefusedEveryTime(t *testing.T) {
	p := compiling(t).inTestdata("refused")
	phrases := []string{p.markedIn("captured_map.go", "here"), "changes all", "maps.Clone", p.markedIn("named_time.go", "here"), "type Stamp = checker.Time"}
	for range 2 { // the second answer comes from the cache
		p.run(2, "mcheck check .").says(phrases...)
	}
	listing, _ := tooltest.Run(t, p.dir, "go", slices.Concat([]string{"list", "-buildvcs=false"}, purity.ListFlags(), []string{"."})...)
	for range repeats {
		report, err := purity.Analyse([]byte(listing), nil)
		if err != nil {
			t.Fatal(err)
		}
		outcome{T: t, stdout: findings.Refuse(slices.Concat(report.Builds[0].Refusals, report.Builds[1].Refusals)).Error()}.says(phrases...)
	}
}

func TestRewrittenModels(t *testing.T) {
	p := compiling(t).inTestdata("impure").compiled(".")
	at := func(file string) string { return p.markedIn(file, "here") }
	const blamed = "the order in which this loop"

	p.always(2, "check own-map-order", at("own_map_order.go"), `action "tally" of r0`, "slices.Sorted")
	p.always(2, "check property-map-order", at("property_map_order.go"), `property "decides-1"`, "slices.Sorted")

	p.once(0, "check process-order", "44 states")
	for in := range strings.FieldsSeq("handler guard when global observer local property step stop") {
		p.once(2, "check process-order --set in="+in, at("process_order.go"), blamed)
	}
	p.once(0, "check plain-order", "20,001 states")
	for in := range strings.FieldsSeq("initial guard step choice represent bound") {
		p.once(2, "check plain-order --set in="+in, at("plain_order.go"), blamed)
	}
	p.once(2, "check plain-order --set in=delete", p.markedIn("plain_order.go", "delete"), blamed)
	p.once(2, "check plain-order --set in=step --search random", at("plain_order.go"))

	p.once(0, "check build-order", "23 states")
	for _, leak := range []string{"captured", "package", "initial"} {
		p.once(2, "check build-order --set leaks="+leak, at("build_order.go")+" Build makes another model", "slices.Sorted")
	}

	p.once(0, "check named-id")
	p.once(2, "check named-id --symmetry", at("named_id.go"), "type owner = checker.ID")
}
