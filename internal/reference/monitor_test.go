package reference

import "mcheck/checker/process"

func monitored(p *protocol, _ *dice) { p.logged, p.monitored = true, true }

// recorder is a log, or a monitor in its place.
type recorder interface {
	Append(process.Process, uint8)
	Entries(*process.World) []uint8
}

type monitor struct {
	*process.Monitor[[]uint8, uint8]
}

func (m monitor) Append(p process.Process, entry uint8) { m.Report(p, entry) }
func (m monitor) Entries(w *process.World) []uint8      { return *m.State(w) }
