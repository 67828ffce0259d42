package mcheck

import "embed"

// source is this module, which users' models are compiled against. Whole
// directories are named so that a new package or asset needs no change here.
// A pattern cannot leave tests out, so usermodel.Library does that.
//
//go:embed go.mod go.sum LICENSE *.go checker internal models properties traces
var source embed.FS
