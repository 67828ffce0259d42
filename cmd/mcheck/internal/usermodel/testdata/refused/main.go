// Models whose source is refused.
package main

import "mcheck"

func main() {
	mcheck.Main(capturedMapModel, namedTimeModel)
}
