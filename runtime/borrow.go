package runtime

import (
	"stepback/history"
	"stepback/runtime/clock"
	"stepback/runtime/recording"
)

// OtherCalls are the Tasks that a rerun has called otherwise than its recording did.
func (x *Execution) OtherCalls() []recording.OtherCall { return x.rerun.OtherCalls }

// borrowedReply is what another call of the visit's Task was answered: in the Lender's runs, or else in the Recording. It is nil if there is none.
func (v *visit) borrowedReply() *reply {
	x := v.thread.process.x
	if x.config.Lender == nil {
		return nil
	}
	result, madeUp := x.config.Lender.Lend(v.state.Name, v.iterations(), v.call.Input)
	if result == nil && x.config.Recording != nil {
		if x.siblings == nil {
			x.siblings = &recording.Lender{}
			x.siblings.Add(x.config.Recording)
		}
		result, madeUp = x.siblings.Lend(v.state.Name, v.iterations(), v.call.Input)
	}
	if result == nil {
		return nil
	}
	borrowed := &reply{Answer: v.call.received(Answer{Result: result}), source: history.FromLender, takes: clock.TaskTime}
	if madeUp {
		borrowed.source = history.FromStub
	}
	return borrowed
}
