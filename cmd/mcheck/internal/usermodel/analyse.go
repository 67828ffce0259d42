package usermodel

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"mcheck/internal/purity"
	"mcheck/internal/purity/findings"
)

// analyse refuses a model whose source shows that it is not a function of its
// state, and otherwise has its doubtful loops over maps compiled so that their order can be varied.
func (j *job) analyse(ctx context.Context, p *Program) error {
	if j.analysed {
		return nil
	}
	var refusals []findings.Refusal
	refused := p.Path + ".refused"
	if data, err := os.ReadFile(refused); err == nil && json.Unmarshal(data, &refusals) == nil && len(refusals) > 0 {
		return findings.Refuse(refusals)
	}
	var report *findings.Report
	listing, err := j.listForAnalysis(ctx)
	if err == nil {
		report, err = purity.Analyse(listing, j.overlay)
	}
	if err != nil {
		if _, err := j.tool.Run(ctx, slices.Concat([]string{"build", "-o", os.DevNull}, j.flags, j.named)...); err != nil {
			return j.explain(err)
		}
		return fmt.Errorf("cannot analyse %s; if it needs a later Go than built this mcheck, install mcheck again with that Go\n%w", j.target, err)
	}
	for _, b := range report.Builds {
		refusals = append(refusals, b.Refusals...)
	}
	if len(refusals) > 0 {
		data, _ := json.Marshal(refusals)
		_ = place(refused, data) // it is only worked out again
		return findings.Refuse(refusals)
	}
	maps.Copy(j.overlay, report.Rewritten)
	return j.writeOverlay()
}

// listForAnalysis compiles and lists what the model imports. The model itself is
// listed by hand, unless cgo must first translate it, so that it is compiled only once.
func (j *job) listForAnalysis(ctx context.Context) ([]byte, error) {
	command := slices.Concat([]string{"list"}, purity.ListFlags(), j.flags)
	if slices.Contains(j.imports, "C") {
		return j.tool.Run(ctx, append(command, j.named...)...)
	}
	listing, err := j.tool.Run(ctx, slices.Concat(command, []string{"--"}, j.imports)...)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, f := range j.files {
		names = append(names, f.Path)
	}
	own, err := json.Marshal(struct {
		ImportPath, Dir          string
		GoFiles, CompiledGoFiles []string
	}{"command-line-arguments", j.dir, names, names})
	return append(listing, own...), err
}
