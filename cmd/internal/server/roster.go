package server

import "container/list"

// roster lists the executions that run, and the latest that have ended. Server.mu guards it.
type roster struct {
	running, ended list.List // of *Execution, oldest first
	endedBytes     int64
	changes        int64 // how many starts, ends and redrives there have been
}

// note gives an execution its new summary, which sorts before all others.
func (r *roster) note(e *Execution, summary Summary) {
	r.changes++
	summary.Execution, summary.change = e, r.changes
	e.summary = summary
}

// enlist counts an execution among those that run.
func (r *roster) enlist(e *Execution) {
	e.element = r.running.PushBack(e)
	if e.machine.running++; !e.machine.express {
		e.machine.executions[e.Name] = e
	}
}

func (r *roster) unlist(e *Execution) {
	if e.kept {
		r.ended.Remove(e.element)
		r.endedBytes -= e.bytes
	} else if e.element != nil {
		r.running.Remove(e.element)
		e.machine.running--
	}
	e.element, e.kept = nil, false
}

// keep adds an execution to those that have ended, and forgets the oldest for which there is no room.
func (r *roster) keep(e *Execution, bytes int64) {
	e.element, e.kept, e.bytes = r.ended.PushBack(e), true, bytes
	r.endedBytes += bytes
	for r.ended.Len() > maxEnded || r.endedBytes > maxEndedBytes && r.ended.Len() > 1 {
		oldest := r.ended.Front().Value.(*Execution)
		r.unlist(oldest)
		delete(oldest.machine.executions, oldest.Name)
	}
}
