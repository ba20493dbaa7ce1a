package runtime

import (
	"fmt"

	"stepback/history"
	"stepback/history/payload"
)

// Stopped is the error of the step that left Config.StopAt. The run can only be aborted.
type Stopped struct {
	State  string
	Items  history.ItemPath
	Output payload.Value // the state's
}

func (s *Stopped) Error() string { return fmt.Sprintf("stopped after %q%s", s.State, s.Items.Label()) }

// Stopped says where Config.StopAt stopped the run, or is nil.
func (x *Execution) Stopped() *Stopped { return x.stopped }

// stopsAfter halts the run if the state that the thread has left is Config.StopAt. After the run's last state, there is nothing to stop.
func (t *thread) stopsAfter(state string) bool {
	p, x := t.process, t.process.x
	if x.config.StopAt != state || p.machine != x.config.Machine || x.root.done {
		return false
	}
	x.stopped = &Stopped{state, t.items(), t.data}
	if t == x.root.main && t.next == nil {
		return false
	}
	x.halt(x.stopped)
	return true
}
