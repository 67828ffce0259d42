package usermodel

import (
	"context"
	"encoding/json"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcheck/internal/base/files"
)

// config is how the go command is set up, by the environment and by "go env -w".
type config struct {
	GOROOT, GOFLAGS string
	GOOS, GOARCH    string // the user's target; a model is always built for this machine

	CgoEnabled                       bool
	BuildTags, ToolTags, ReleaseTags []string
}

// configure asks the go command for its configuration, unless the cache has the answer.
func (j *job) configure(ctx context.Context) error {
	path := j.configPath()
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &j.config) == nil {
		if _, err := os.Stat(j.config.GOROOT); err == nil && use(path) {
			return nil
		}
	}
	if err := j.unpackLibrary(); err != nil {
		return err
	}
	tool := j.tool
	tool.Dir, tool.Env = j.libraryDir, []string{"GOWORK=off", "GOOS=" + os.Getenv("GOOS"), "GOARCH=" + os.Getenv("GOARCH")}
	c, err := query[config](ctx, tool, "env", "-json", "GOROOT", "GOFLAGS", "GOOS", "GOARCH")
	if err != nil {
		return j.explain(err)
	}
	tool.Env = append(c.environment(), "GOWORK=off")
	const format = `{{with context}}{{.CgoEnabled}};{{join .BuildTags " "}};{{join .ToolTags " "}};{{join .ReleaseTags " "}}{{end}}`
	out, err := tool.Run(ctx, "list", "-mod=readonly", "-modfile=", "-f", format, "unsafe")
	if err != nil {
		return j.explain(err)
	}
	parts := strings.Split(string(out)+";;;", ";")
	c.CgoEnabled, c.BuildTags, c.ToolTags, c.ReleaseTags = parts[0] == "true", strings.Fields(parts[1]), strings.Fields(parts[2]), strings.Fields(parts[3])
	j.config = c
	data, _ := json.Marshal(c)
	_ = place(path, data) // it is only asked for again
	prune(filepath.Dir(path), 20)
	return nil
}

func (j *job) configPath() string {
	return filepath.Join(j.cache, "configs", digest(nil, j.tool.identity()...))
}

// environment keeps a C toolchain for another target out of the build.
func (c config) environment() []string {
	if c.GOOS == hostOS && c.GOARCH == hostArch {
		return nil
	}
	const defaults = "-O2 -g" // an empty value would not override "go env -w"
	return []string{"CC=cc", "CXX=c++", "CGO_CPPFLAGS=-O2", "CGO_CFLAGS=" + defaults, "CGO_CXXFLAGS=" + defaults, "CGO_LDFLAGS=" + defaults}
}

// flags returns the go command's flags for a model, which win over those in GOFLAGS.
func (c config) flags(tags []string) []string {
	flags := []string{
		"-mod=readonly", "-modfile=", "-buildvcs=false", "-trimpath=false", "-buildmode=default",
		// With netgo the library needs no C compiler.
		"-tags=" + strings.Join(slices.Concat(c.BuildTags, tags, []string{"netgo"}), ","),
	}
	if !c.linksItsOwnWay() {
		flags = append(flags, "-ldflags=-s -w")
	}
	return flags
}

// linksItsOwnWay reports whether the user has flags for the linker, which can set variables.
func (c config) linksItsOwnWay() bool { return strings.Contains(c.GOFLAGS, "-ldflags") }

// matches reports whether the go command would compile a file of a directory.
func (c config) matches(dir, name string) (bool, error) {
	context := build.Context{
		GOOS: hostOS, GOARCH: hostArch, Compiler: "gc", CgoEnabled: c.CgoEnabled,
		BuildTags: c.BuildTags, ToolTags: c.ToolTags, ReleaseTags: c.ReleaseTags,
		OpenFile: func(path string) (io.ReadCloser, error) {
			text, err := files.ReadText(path, maxSourceSize)
			return io.NopCloser(strings.NewReader(text)), err
		},
	}
	return context.MatchFile(dir, name)
}
