package runtime

import (
	"errors"
	"fmt"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/clock"
	"stepback/runtime/internal/queue"
	"stepback/runtime/service"
)

// This file has what ends or changes a run from outside. Each such action falls between two steps, so that a fork can repeat it.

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
	if state == "" || x.config.StopAt != state && x.stoppedAfter != state || p.machine != x.config.Machine || x.root.done {
		return false
	}
	if x.config.StopAt != state { // the step ends as the saved run's did, and the thread goes on unless the abort is repeated
		x.stoppedAfter = ""
		t.schedule(x.now, (*thread).start)
		return true
	}
	x.stopped = &Stopped{state, t.items(), t.data}
	if t == x.root.main && t.next == nil {
		return false
	}
	t.schedule(x.now, (*thread).start) // an Express child outlives the abort
	x.halt(x.stopped)
	return true
}

// Abort stops the execution, as StopExecution does. If it has ended, the executions that outlive it are given up.
func (x *Execution) Abort() { x.Stop(nil) }

// Stop is Abort with the error and the cause that StopExecution was given, for the run or the child that hops lead to.
// It does nothing to a child that has ended.
func (x *Execution) Stop(why *history.Failure, hops ...history.Hop) {
	if len(hops) > 0 {
		x.act(action{kind: interrupts, do: func(y *Execution) {
			if p := y.processAt(hops); p != nil {
				y.stuck = nil
				p.abort(why)
			}
		}})
		return
	}
	after := ""
	if stopped, ok := errors.AsType[*Stopped](x.stuck); ok {
		after = stopped.State
	}
	x.dropInterrupts()
	x.act(aborting(why, after))
}

// Crash interrupts the service now. Standard carries on, Express starts again,
// and synchronous Express is lost.
func (x *Execution) Crash() {
	x.dropInterrupts()
	x.act(crashing())
}

func aborting(why *history.Failure, after string) action {
	return action{kind: interrupts, do: func(x *Execution) {
		if !x.Done() {
			x.root.saveInterruption(history.ByAbort, after)
		}
		x.abort(why)
	}}
}

func crashing() action {
	return action{kind: interrupts, do: func(x *Execution) {
		x.root.saveInterruption(history.ByCrash, "")
		x.root.crash()
	}}
}

func (x *Execution) abort(why *history.Failure) {
	x.stuck = nil
	if x.root.done {
		x.queue = queue.Queue[thread]{} // give up on the executions that outlive it
		clear(x.parked)
	}
	x.root.abort(why)
}

// processAt is the running process that hops lead to, through Map Runs only. It is nil if there is none.
func (x *Execution) processAt(hops []history.Hop) *process {
	p := x.root
	for _, hop := range hops {
		m := p.main.findMapRun(p.run.MapRuns[hop.MapRun].ARN)
		if m == nil || m.running[hop.Index] == nil {
			return nil
		}
		p = m.running[hop.Index]
	}
	if p.done {
		return nil
	}
	return p
}

// findMapRun is the Map Run in progress that has an ARN, in the thread or anything inside it. It is nil if there is none.
func (t *thread) findMapRun(arn string) *mapRun {
	if t == nil || t.visit == nil {
		return nil
	}
	var inner []*thread
	if fan := t.visit.fan; fan != nil {
		inner = fan.running
	} else if m := t.visit.mapRun; m != nil && m.record.ARN == arn {
		return m
	} else if m != nil {
		for _, child := range m.running {
			inner = append(inner, child.main)
		}
	}
	for _, t := range inner {
		if m := t.findMapRun(arn); m != nil {
			return m
		}
	}
	return nil
}

// UpdateMapRun changes the limits of a Map Run, and reports whether one with that ARN is in progress.
// A lower limit stops no child. A threshold that is now exceeded fails the Map Run.
func (x *Execution) UpdateMapRun(arn string, given service.MapSettings) bool {
	if x.root.main.findMapRun(arn) == nil {
		return false
	}
	x.act(action{kind: edits, do: func(y *Execution) {
		if m := y.root.main.findMapRun(arn); m != nil {
			m.limits.Set(given)
			m.limits.Describe(m.record)
			if m.draining == nil && len(m.running) > 0 { // otherwise it has yet to start its children, or is ending
				m.goOn()
			}
		}
	}})
	return true
}

// Fail ends the execution where it stands, as the service does for a reason of its own. No Catch sees the error.
// Express children that outlive it are given up.
func (x *Execution) Fail(why *history.Failure) {
	x.act(action{kind: interrupts, do: func(y *Execution) {
		y.root.end(history.Event{Type: history.ExecutionFailed, Failure: why})
		y.abort(nil)
	}})
}

func (p *process) saveInterruption(kind history.InterruptionKind, after string) {
	x := p.x
	x.setup.Interruptions = append(x.setup.Interruptions, history.Interruption{Kind: kind, Redrives: x.Run().Redrives(), Step: x.steps, Time: x.now.Time(), After: after})
}

// savedInterruptions are those of a saved run between one redrive and the next.
func savedInterruptions(saved *history.Run, redrives int) []history.Interruption {
	return slices.DeleteFunc(slices.Clone(saved.Setup.Interruptions), func(i history.Interruption) bool { return i.Redrives != redrives })
}

// savedActions repeat those interruptions, but for a crash after a state, which Config.CrashAt repeats.
func savedActions(saved *history.Run, redrives int) (actions []action) {
	for _, i := range savedInterruptions(saved, redrives) {
		a := crashing()
		if i.Kind == history.ByAbort {
			var why *history.Failure
			if at := slices.IndexFunc(saved.Events, func(e history.Event) bool { return e.Type == history.ExecutionAborted && e.Time.Equal(i.Time) }); at >= 0 {
				why = saved.Events[at].Failure
			}
			a = aborting(why, i.After)
		} else if i.Kind != history.ByCrash || i.After != "" {
			continue
		}
		a.step, a.now = i.Step, clock.At(i.Time)
		actions = append(actions, a)
	}
	return actions
}

// dropInterrupts keeps a fork from repeating its parent's later abort or crash, which could come before the fork's change has any effect.
func (x *Execution) dropInterrupts() {
	x.ahead = slices.DeleteFunc(x.ahead, func(a action) bool { return a.kind == interrupts })
}

// interruptIsDue reports whether the parent's abort or crash comes in place of the next step. The time decides first,
// since a saved run whose frames were once rebuilt has counted its steps from there.
func (x *Execution) interruptIsDue() bool {
	if len(x.ahead) == 0 || x.ahead[0].kind != interrupts {
		return false
	}
	a, next := &x.ahead[0], x.queue.Next()
	if next == nil {
		return true
	}
	at := max(x.now, next.At)
	return at > a.now || at == a.now && x.steps >= a.step
}
