//go:build !amd64

package tables

const canGather = false

func gather([]gathering, *uint64, uint64, uint64) uint64 { return 0 }
