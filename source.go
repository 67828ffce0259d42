package mcheck

import (
	"embed"
	"io/fs"
)

// Whole directories are named so that a new package or asset needs no change
// here. A pattern cannot leave tests out, so usermodel.Library does that.
//
//go:embed go.mod go.sum LICENSE *.go checker internal models properties tools/purity traces
var source embed.FS

// Source returns this module, which the mcheck command compiles models against.
// It is only for that command, and is absent from the copies that it makes:
// Go embeds nothing from above a package's directory, so it has to be here.
func Source() fs.FS { return source }
