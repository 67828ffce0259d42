//go:build mcheck_noexports

package format

// mcheck sets the tag for a program that will not be asked to write a trace.
func exports() []Format { return nil }
