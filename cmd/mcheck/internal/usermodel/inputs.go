package usermodel

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// listedPackage is the part of "go list -json" that matters here.
type listedPackage struct {
	ImportPath, Dir, DefaultGODEBUG string
	Standard                        bool
	Imports                         []string
	Module                          *struct{ GoVersion string }

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

// buildFacts is the name of the input that decides the program but is not the model's code.
const buildFacts = "\x00facts"

// inputs returns what the model is compiled from, but for the standard library and mcheck.
func (j *job) inputs(ctx context.Context) (inputs []File, err error) {
	const fields = "ImportPath,Dir,DefaultGODEBUG,Standard,Module,Imports," +
		"GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"
	out, err := j.tool.Run(ctx, slices.Concat([]string{"list", "-deps", "-json=" + fields}, j.flags, j.named)...)
	if err != nil {
		return nil, err
	}
	var packages []listedPackage
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p listedPackage
		if err := d.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	own, facts := ownPackages(packages), ""
	for _, p := range packages {
		if p.Standard || strings.HasPrefix(p.Dir, j.libraryDir) {
			continue
		}
		code, err := j.readPackage(p)
		if err != nil {
			return nil, err
		}
		facts += fmt.Sprintln(p.Dir, p.Module, p.DefaultGODEBUG)
		if own[p.ImportPath] {
			inputs = append(inputs, code...)
		} else {
			facts += digest(code)
		}
	}
	return append(inputs, File{buildFacts, []byte(facts)}), nil
}

// ownPackages returns those that the model reaches without going through mcheck.
// A package is listed after all that it imports, and the model's is the last.
func ownPackages(packages []listedPackage) map[string]bool {
	own := map[string]bool{}
	for i, p := range slices.Backward(packages) {
		if i == len(packages)-1 || own[p.ImportPath] {
			own[p.ImportPath] = true
			for _, path := range p.Imports {
				own[path] = !inLibrary(path)
			}
		}
	}
	return own
}

// readPackage returns a package's files, but for the model's own, which have been read already.
func (j *job) readPackage(p listedPackage) (code []File, err error) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
		if p.Dir == j.dir && Content(j.files, name) != nil {
			continue
		}
		path := filepath.Join(p.Dir, name)
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		code = append(code, File{path, data})
	}
	return code, nil
}
