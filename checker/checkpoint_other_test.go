//go:build !unix

package checker_test

func limitFileSize(uint64) {}
