// Package mcheck puts a model behind the mcheck command line.
//
// Write the model with package [mcheck/checker], or with
// [mcheck/checker/process] if it passes messages, and hand it to [Main], or
// to [Test] in a Go test.
package mcheck
