// Command purity analyses the models that a package's tests check. mcheck.Test
// runs it, so that a test does not link the analysis.
//
//	purity DIR [BUILD FLAGS]
//
// It prints a findings.Report as JSON.
package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"slices"

	"mcheck/internal/purity"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: purity DIR [BUILD FLAGS]")
	}
	list := exec.Command("go", slices.Concat([]string{"list", "-test"}, purity.ListFlags(), os.Args[2:], []string{"."})...)
	list.Dir, list.Stderr = os.Args[1], os.Stderr
	listing, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	report, err := purity.Analyse(listing, nil)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(report)
	}
	if err != nil {
		log.Fatal(err)
	}
}
