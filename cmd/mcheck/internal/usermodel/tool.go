package usermodel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"mcheck/internal/base/files"
)

const hostOS, hostArch = runtime.GOOS, runtime.GOARCH

// Tool runs the go command.
type Tool struct {
	path string
	Dir  string   // where it runs
	Env  []string // on top of this process's environment

	originals map[string]string // the files that an overlay stands for
}

// FindTool finds the go command, which is to be of this version or later.
func FindTool(version string) (Tool, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return Tool{}, fmt.Errorf("a model in Go needs the Go toolchain, and there is no \"go\" on PATH; "+
			"install Go %s or later from https://go.dev/dl", strings.TrimSuffix(version, ".0"))
	}
	return Tool{path: path}, nil
}

// Run returns the command's standard output. The error is what it complained of.
func (t Tool) Run(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, t.path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = t.Dir, &stdout, &stderr, time.Second
	cmd.Env = slices.Concat(cmd.Environ(), []string{"GO111MODULE=on", "GOOS=" + hostOS, "GOARCH=" + hostArch}, t.Env)
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && stderr.Len() > 0:
		return nil, errors.New(t.tidy(stderr.String()))
	case err != nil:
		return nil, fmt.Errorf("cannot run %s: %w", t.path, err)
	}
	return stdout.Bytes(), nil
}

func query[T any](ctx context.Context, t Tool, args ...string) (answer T, err error) {
	out, err := t.Run(ctx, args...)
	if err == nil {
		err = json.Unmarshal(out, &answer)
	}
	return answer, err
}

// tidy drops the go command's chatter, and names files as seen from here.
func (t Tool) tidy(complaint string) string {
	position := regexp.MustCompile(`(?i)^(\s*)(\S.*?\.go)(:\d+.*)$`)
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(complaint), "\n") {
		if strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "go: downloading ") {
			continue
		}
		if m := position.FindStringSubmatch(line); m != nil {
			if !filepath.IsAbs(m[2]) {
				m[2] = filepath.Join(t.Dir, m[2])
			}
			m[2] = cmp.Or(t.originals[m[2]], m[2])
			if _, err := os.Stat(m[2]); err == nil {
				line = m[1] + files.FromHere(m[2]) + m[3]
			}
		}
		lines = append(lines, strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// identity lists what, besides the source, decides which program the tool builds.
func (t Tool) identity() []string {
	facts := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return !slices.ContainsFunc([]string{"GO", "CGO_", "CC=", "CXX="}, func(start string) bool { return strings.HasPrefix(v, start) })
	})
	// These only tune a running program, or say where modules come from.
	facts = slices.DeleteFunc(facts, func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains([]string{"GOMAXPROCS", "GOGC", "GOMEMLIMIT", "GOTRACEBACK", "GOPROXY", "GOCOVERDIR"}, name)
	})
	slices.Sort(facts)
	if info, err := os.Stat(t.path); err == nil {
		facts = append(facts, fmt.Sprint(t.path, info.Size(), info.ModTime().UnixNano()))
	}
	config, _ := os.UserConfigDir()
	written, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env")))
	return append(facts, string(written))
}
