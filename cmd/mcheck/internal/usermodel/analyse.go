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
	var refusals []findings.Refusal
	refused := p.Path + ".refused"
	if data, err := os.ReadFile(refused); err == nil && json.Unmarshal(data, &refusals) == nil && len(refusals) > 0 {
		return findings.Refuse(refusals)
	}
	listing, err := j.tool.Run(ctx, slices.Concat([]string{"list"}, purity.ListFlags(), j.args)...)
	if err != nil {
		return j.explain(err)
	}
	report, err := purity.Analyse(listing, j.overlay)
	if err != nil {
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
