package usermodel_test

import (
	"regexp"
	"strings"
	"testing"
)

func TestAModelLinksOnlyWhatItNeeds(t *testing.T) {
	p := newPlace(t)
	p.dir = "."
	o := p.run(0, "go list -deps -tags=mcheck_lean,mcheck_noexports,netgo mcheck mcheck/checker/process mcheck/checker/mutex mcheck/checker/sets")
	o.says("mcheck/checker\n")
	p.run(0, "go build -tags=mcheck_noexports mcheck/traces/format")
	unwanted := []string{
		"net", "runtime/cgo", "os/user", "go", "log", "testing", "text/template", "html/template", "compress", "crypto/rand", "encoding/gob",
		"github.com/spf13", "github.com/pelletier", "github.com/rogpeppe", "golang.org/x/mod", "golang.org/x/tools", "gonum.org",
		"mcheck/cmd", "mcheck/models", "mcheck/internal/compare", "mcheck/internal/explore", "mcheck/internal/gate",
		"encoding/xml", "golang.org/x/text/unicode/norm", "mcheck/traces/internal",
	}
	pattern := `(?m)^((` + strings.Join(unwanted, "|") + `)(/.*)?|mcheck/internal/purity)$`
	if found := regexp.MustCompile(pattern).FindAllString(o.stdout, -1); found != nil {
		t.Errorf("every model compiles %q", found)
	}
}

func TestAModelsProgramGetsFlagsHoweverTheyAreWritten(t *testing.T) {
	p := compiling(t)
	p.write("main.go", counter("", "9"))
	p.run(3, "mcheck check main.go --max-states 4 --json --stats=false").says(`"states": 4`)
	p.run(3, "mcheck check --search=random --seed 77 --max-states=50 --property natural --json=false -- main.go").says("77")
}
