package traces

import "slices"

// Past lists, in order, some steps and all that happen before them: a process's
// earlier steps, the sending of what it receives, and the faults of its channels.
// A timeout, and a step of no process, may depend on the whole state, so every
// earlier step counts as before it.
func (t *Trace) Past(steps ...int) (past []int) {
	wanted := make([]bool, len(t.Steps)+1)
	for _, k := range steps {
		wanted[k] = true
	}
	involved := map[string]bool{} // the processes that take a later step of the past
	everything := false
	for k := len(t.Steps); k > 0; k-- {
		step := &t.Steps[k-1]
		process := step.Process
		if step.Kind.HasMessage() {
			process = t.Processes[t.Messages[step.Message].To]
		}
		if !everything && !wanted[k] && !involved[process] && (process != "" || len(past) == 0) {
			continue
		}
		past = append(past, k)
		involved[process] = true
		everything = everything || process == "" || step.Kind == Timeout
		if step.Kind.HasMessage() {
			wanted[t.Messages[step.Message].Sent] = true
		}
	}
	slices.Reverse(past)
	return past
}
