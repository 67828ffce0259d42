// Package machine says how much of the machine a search may use.
package machine

// unknown is taken to be free on a machine that does not say.
const unknown = 4 << 30

// SpareMemory returns the bytes that a search may take without putting the
// process at risk: most of what the machine, and any container, has free.
func SpareMemory() int64 {
	free := freeMemory()
	if free <= 0 {
		free = unknown
	}
	return free / 10 * 8
}
