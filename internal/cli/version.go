//go:build !mcheck_lean

package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"mcheck/internal/report"
)

func versionCommand() Command {
	return Command{
		Name:    "version",
		Usage:   "[--json]",
		Summary: "show which mcheck this is",
		Example: "mcheck version",
		Setup: func(a *App, f *Flags) Action {
			f.JSON()
			return a.version
		},
	}
}

func (a *App) version(_ context.Context, args []string) error {
	if err := a.Expect(args, 0, 0, ""); err != nil {
		return err
	}
	// The go command stamps a build with its tag or commit, if it can find one.
	version, platform := "(devel)", runtime.GOOS+"/"+runtime.GOARCH
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == "mcheck" && info.Main.Version != "" {
		version = info.Main.Version
	}
	if a.JSON {
		return report.WriteJSON(a.Stdout, map[string]string{"version": version, "go": runtime.Version(), "platform": platform})
	}
	fmt.Fprintln(a.Stdout, "mcheck", version, runtime.Version(), platform)
	return nil
}
