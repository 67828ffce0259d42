// Models whose source is refused.
package main

import (
	"mcheck"
	"mcheck/checker"
)

func main() {
	mcheck.Main(
		checker.Model{Name: "captured-map", Build: capturedMap},
		checker.Model{Name: "named-time", Build: namedTime},
	)
}
