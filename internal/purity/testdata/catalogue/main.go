package main

import (
	"mcheck"
	"mcheck/models"
)

func main() { mcheck.Main(models.All()...) }
