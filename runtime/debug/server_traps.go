package debug

import (
	"slices"
	"strings"
	"sync"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
)

// Traps are the breakpoints and faults for all of a server's executions. Each applies to every machine that has its state.
// It is safe for concurrent use. The lists that it gives never change.
type Traps struct {
	mu          sync.Mutex
	breakpoints []Trap
	faults      []fault.Fault
}

// Trap is a breakpoint as Breakpoints.Set reads it.
type Trap struct {
	Spec string
	Off  bool
}

// Breakpoints are in the order in which they were set.
func (t *Traps) Breakpoints() []Trap {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.breakpoints
}

// Break adds a breakpoint. Its state may be in a machine that does not exist yet.
func (t *Traps) Break(spec string) error {
	spec = strings.TrimSpace(spec)
	state, _, _ := strings.Cut(spec, " if ")
	state, _, _ = strings.Cut(state, " #")
	if err := CheckBreakpoint(spec, runtime.Config{Machine: &asl.Machine{States: []*asl.State{{Name: state}}}}); err != nil {
		return err
	}
	t.replace([]Trap{{Spec: spec}}, []Trap{{Spec: spec}})
	return nil
}

// ClearBreakpoints removes them all.
func (t *Traps) ClearBreakpoints() { t.replace(t.Breakpoints(), nil) }

func (t *Traps) replace(old, with []Trap) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.breakpoints = append(slices.DeleteFunc(slices.Clone(t.breakpoints), func(trap Trap) bool {
		return slices.ContainsFunc(old, func(other Trap) bool { return other.Spec == trap.Spec })
	}), with...)
}

// Faults are those that an execution gets at its start.
func (t *Traps) Faults() []fault.Fault {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.faults
}

// Inject adds a fault for the executions to come.
func (t *Traps) Inject(f fault.Fault) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults = append(slices.DeleteFunc(slices.Clone(t.faults), f.Replaces), f)
}

// ClearFaults spares the executions to come.
func (t *Traps) ClearFaults() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults = nil
}

// CheckBreakpoint says why a breakpoint can't be set in the executions of a Config, or is nil.
func CheckBreakpoint(spec string, c runtime.Config) error {
	_, err := breakpointsFor(c).Set(spec)
	return err
}

// breakpointsFor is an empty list that knows a Config's machines, and no run.
func breakpointsFor(c runtime.Config) *Breakpoints {
	return &Breakpoints{session: &Session{fork: &fork{config: c, levels: []*level{{machine: c.Machine, run: &history.Run{}}}}}}
}

// take sets the traps that fit, and gives them.
func (bs *Breakpoints) take(traps []Trap) (taken []Trap) {
	for _, trap := range traps {
		if b, err := bs.Set(trap.Spec); err == nil {
			b.Off, taken = trap.Off, append(taken, trap)
		}
	}
	return taken
}

func (bs *Breakpoints) traps() (traps []Trap) {
	for _, b := range bs.list {
		traps = append(traps, Trap{b.String(), b.Off})
	}
	return traps
}
