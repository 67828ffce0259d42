package network

import "mcheck/checker/internal/model"

// Reads implements model.Recorder. A writable world decodes just the parts that are asked for.
func (m *machine) Reads(look func(view func(model.State) any)) []bool {
	var worlds []*World
	m.readChannels, m.readDown = false, false
	look(func(s model.State) any {
		w := m.world(s).writable(0)
		worlds = append(worlds, w)
		return m.Wrap(w)
	})
	read := make([]bool, m.prog.Parts)
	for part := range read {
		read[part] = m.readChannels && part >= m.channels || m.readDown && part == m.downPart()
		for _, w := range worlds {
			read[part] = read[part] || w.own[part] != nil
		}
	}
	return read
}
