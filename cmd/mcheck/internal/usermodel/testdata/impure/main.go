// Models that mcheck rewrites as it compiles them. They share a program, which is linked once.
package main

import (
	"mcheck"
	"mcheck/checker"
)

func main() {
	mcheck.Main(
		checker.Model{Name: "own-map-order", Build: ownMapOrder},
		checker.Model{Name: "property-map-order", Build: propertyMapOrder},
		checker.Model{Name: "plain-order", Build: plainOrder},
		checker.Model{Name: "process-order", Build: processOrder},
		checker.Model{Name: "build-order", Build: buildOrder},
		checker.Model{Name: "named-id", Build: namedID},
	)
}
