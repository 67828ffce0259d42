// Models that mcheck rewrites as it compiles them. They share a program, which is linked once.
package main

import "mcheck"

func main() {
	mcheck.Main(ownMapOrderModel, propertyMapOrderModel, plainOrderModel, processOrderModel, buildOrderModel, namedIDModel)
}
