//go:build !mcheck_lean

package cli

func heavyCommands() []Command { return []Command{exploreCommand(), gateCommand()} }
