// Command mcheck checks models of distributed algorithms: those of its catalogue, and your own.
package main

import (
	"mcheck"
	"mcheck/models"
)

func main() { mcheck.Main(models.All()...) }
