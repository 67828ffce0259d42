// Command mcheck checks models of distributed algorithms: those of its catalogue, and your own.
package main

import (
	"mcheck/cmd/mcheck/internal/commands"
	"mcheck/internal/cli"
)

func main() { cli.Main(commands.Program()) }
