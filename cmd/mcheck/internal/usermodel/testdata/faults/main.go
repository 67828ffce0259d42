// Models that once got a wrong verdict, or broke a limit. They share a program, which is linked once.
package main

import "mcheck"

func main() {
	mcheck.Main(
		growthProbeModel, endlessBuildModel, initialStatesModel, longTraceModel, assertInGuardModel, staleInputModel,
		falseSymmetryModel, foreignIDModel, nilMapModel, sentinelErrorModel, heldMessageModel, shiftedTimesModel,
	)
}
