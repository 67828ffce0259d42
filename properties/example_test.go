package properties_test

import (
	"context"
	"fmt"
	"log"

	"mcheck/checker"
	"mcheck/properties"
)

type door struct{ Knocked, Open bool }

// judge checks properties of a door. A visitor may knock, and a host answers with the given fairness.
func judge(answer checker.Fairness, asked ...properties.Property[door]) []checker.Judgement {
	instance, err := checker.Model{Name: "door", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(door{})
		sys.Action("knock", checker.Optional, func(d *door) bool { return !d.Knocked }, func(d *door) { d.Knocked = true })
		sys.Action("answer", answer, func(d *door) bool { return d.Knocked && !d.Open }, func(d *door) { d.Open = true })
		sys.Action("close", checker.Obligatory, func(d *door) bool { return d.Open }, func(d *door) { *d = door{} })
		sys.Require(asked...)
		return sys
	}}.Configure(nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := instance.Check(context.Background(), checker.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return result.Properties
}

func knocked(d *door) bool { return d.Knocked }
func open(d *door) bool    { return d.Open }

// That the door can open does not mean that it will, for nobody has to knock.
func Example() {
	for _, j := range judge(checker.Obligatory,
		properties.Invariant("opens-only-if-asked", func(d *door) bool { return !d.Open || d.Knocked }),
		properties.Reachable("can-open", open),
		properties.Eventually("will-open", open),
		properties.Stable("stays-open", open),
		properties.NoDeadlock("nobody-left-waiting", func(d *door) bool { return !d.Knocked }),
	) {
		fmt.Println(j.Name, j.Verdict)
	}
	// Output:
	// opens-only-if-asked holds
	// can-open holds
	// will-open violated
	// stays-open violated
	// nobody-left-waiting holds
}

// Liveness rests on fairness.
func ExampleLeadsTo() {
	for _, fairness := range []checker.Fairness{checker.Obligatory, checker.Optional} {
		fmt.Println(fairness, judge(fairness, properties.LeadsTo("answered", knocked, open))[0].Verdict)
	}
	// Output:
	// obligatory holds
	// optional violated
}

func ExampleProperty_Explain() {
	shut := properties.Invariant("shut", func(d *door) bool { return !d.Open }).
		Meaning("The door never opens.").
		Explain(func(d *door) string { return fmt.Sprintf("The door is open, and Knocked is %t.", d.Knocked) })
	fmt.Println(judge(checker.Obligatory, shut)[0].Trace.Reason)
	// Output: The door is open, and Knocked is true.
}
