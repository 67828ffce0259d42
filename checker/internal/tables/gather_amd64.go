package tables

import "golang.org/x/sys/cpu"

// canGather says that PEXT is there and quick. The processors that emulate it slowly also lack ERMS.
var canGather = cpu.X86.HasBMI2 && cpu.X86.HasERMS

// gather extracts each planned field from a key, and returns the flags of those that are not zero.
//
//go:noescape
func gather(plan []gathering, fields *uint64, low, high uint64) (nonzero uint64)
