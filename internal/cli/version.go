package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"mcheck/internal/report"
)

func versionCommand() command {
	return command{
		name:    "version",
		usage:   "[--json]",
		summary: "show which mcheck this is",
		example: "mcheck version",
		setup: func(a *app, f *flags) action {
			f.json()
			return a.version
		},
	}
}

func (a *app) version(_ context.Context, args []string) error {
	if err := a.expect(args, 0, 0, ""); err != nil {
		return err
	}
	// The go command stamps a build with its tag or commit, if it can find one.
	version, platform := "(devel)", runtime.GOOS+"/"+runtime.GOARCH
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == "mcheck" && info.Main.Version != "" {
		version = info.Main.Version
	}
	if a.json {
		return report.WriteJSON(a.stdout, map[string]string{"version": version, "go": runtime.Version(), "platform": platform})
	}
	fmt.Fprintln(a.stdout, "mcheck", version, runtime.Version(), platform)
	return nil
}
