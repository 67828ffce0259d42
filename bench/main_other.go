//go:build !unix

package main

import "log"

func main() { log.Fatal("the benchmark needs a Unix system, as its peers do") }
