package runtime

import (
	"cmp"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// A rerun lists this many departures, and this many of one kind at one state, so that a Map's don't crowd out the rest.
const maxDepartures, maxAlike = 50, 5

// departures counts those that a rerun has listed, in all its executions.
type departures struct {
	renames renames
	all     int
	alike   map[[2]string]int
	// assumed is where it took the recording's word, and so could see none.
	assumed []Assumption
}

func (d *departures) admit(state, kind string) bool {
	key := [2]string{state, kind}
	if d.all == maxDepartures || d.alike[key] == maxAlike {
		return false
	}
	if d.all++; d.alike == nil {
		d.alike = map[[2]string]int{}
	}
	d.alike[key]++
	return true
}

func (r *recording) depart(v *visit, event int, format string, args ...any) {
	if p := v.thread.process; r.rerun && !p.done && p.x.departures.admit(v.state.Name, format) {
		p.depart(event, "The run"+itemLabel(v.thread.items())+" "+fmt.Sprintf(format, args...)+".")
	}
}

func (p *process) depart(event int, text string) {
	p.note(history.Note{Kind: history.NoteDeparture, Event: event, Text: text})
	p.tellTop(history.NoteDeparture, text)
}

// sequel says what the recording did after the visit.
func (rv *recordedVisit) sequel() string {
	failure := rv.line.Failure(rv.node, rv.line.Len()-1)
	switch {
	case rv.successor != nil && failure != nil:
		return fmt.Sprintf("caught %s and went to %q", failure.Error, rv.successor.Name)
	case rv.successor != nil && rv.node.Type == string(asl.Choice):
		return fmt.Sprintf("chose %q", rv.successor.Name)
	case rv.successor != nil:
		return fmt.Sprintf("went to %q", rv.successor.Name)
	case failure != nil:
		return "failed with " + cmp.Or(failure.Error, "an unnamed error")
	}
	return "went no further"
}

// compareCall notes a call that the recording lacks, or made otherwise.
func (r *recording) compareCall(v *visit) {
	if r == nil || !r.rerun || v.call == nil {
		return
	}
	try := v.recorded.attempt(v.call.Attempt)
	if try == nil {
		r.depart(v, v.thread.last, "calls %q (attempt %d), which was never recorded", v.state.Name, v.call.Attempt+1)
		return
	}
	v.recorded.calls = v.call.Attempt + 1
	failure := r.line.Failure(try, r.line.Len()-1)
	_, mocked := v.thread.process.x.config.Mocks.Of(v.state.Name)
	switch change := r.changeOfCall(v, try); {
	case r.hasLonger(v, try):
		r.depart(v, v.thread.last, "allows %q longer than the recording did, so its recorded timeout is no answer", v.state.Name)
	case change == "":
	case failure != nil && !mocked && !v.isReal():
		r.depart(v, v.thread.last, "calls %q %s. It still gets the recorded %s, which answered the old call: give it another answer with --mocks or --exec",
			v.state.Name, change, cmp.Or(failure.Error, "error"))
	default:
		r.depart(v, v.thread.last, "calls %q %s", v.state.Name, change)
	}
}

// compareWait notes a call that goes on past the moment at which the recording gave up on it.
func (r *recording) compareWait(v *visit) {
	if r != nil && !r.hasLonger(v, v.recorded.attempt(v.call.Attempt)) {
		r.depart(v, v.thread.last, "waits for %q longer than the recording did, which has no answer to it", v.state.Name)
	}
}

// changeOfCall says how a call differs from its recording, or is "".
func (r *recording) changeOfCall(v *visit, try *timeline.Node) string {
	return v.thread.process.filler().changeOfCall(r.scheduled(try), v.call.details, r.line.Input(try).Value(), v.call.Input)
}

func (f filler) changeOfCall(recorded, now *history.Details, sent, sends payload.Value) string {
	name := func(d *history.Details) string { return strings.TrimPrefix(d.ResourceType+":"+d.Resource, ":") }
	if was, is := name(recorded), name(now); was != "" && !f.accepts(was, is, true) {
		return fmt.Sprintf("with another Resource: it was %s and is %s", was, is)
	}
	if change := f.changeOf(sent, sends); change != "" {
		return "with other parameters: " + change
	}
	if was, is := recorded.RoleARN, now.RoleARN; was != "" && !f.accepts(was, is, false) {
		return fmt.Sprintf("with other Credentials: the role was %s and is %s", was, cmp.Or(is, "the execution's own"))
	}
	return ""
}

// hasLonger reports whether the recorded call ran into a limit that has been raised since.
func (r *recording) hasLonger(v *visit, try *timeline.Node) bool {
	if try.StatusAt(try.Events[len(try.Events)-1]) != timeline.TimedOut {
		return false
	}
	was, is, limit := r.scheduled(try).Timeout, v.call.details.Timeout, v.state.Timeout
	if r.problemOf(v, try, try.Events[len(try.Events)-1]).Heartbeat {
		was, is, limit = r.scheduled(try).Heartbeat, v.call.details.Heartbeat, v.state.Heartbeat
	}
	return was > 0 && (is == 0 || is > was) && cmp.Or(limit, &asl.Expr{}).Unfilled == ""
}

// compareChildren notes a Map Run whose children the recording does not hold.
func (r *recording) compareChildren(v *visit, event int) {
	if r == nil || v.recorded.attempt(v.attempts-1) == nil {
		return
	}
	record := v.recorded.mapRun(v.attempts - 1)
	lacking := record == nil || record.Len() < record.Executions.Total-record.Executions.Pending
	for i := 0; !lacking && i < record.Len(); i++ {
		lacking = record.StatusOf(i) != history.Pending && record.Child(i).Events == 0
	}
	if lacking {
		r.depart(v, event, "starts the Map Run of %q, whose children the recording lacks, so their Tasks have no recorded answers: stepback fetch saves a run with its children", v.state.Name)
	}
}

// changeOf describes how a call's input differs from the recorded one. A new task token, Map Run or child is no change.
func (f filler) changeOf(recorded, now payload.Value) string {
	if recorded == nil {
		return ""
	}
	var changes []string
	for _, c := range timeline.Fields(recorded, f.from(recorded, now)) {
		if !differsByToken(c) && !f.renames.explain(c) {
			brief := func(v payload.Value) string { return cmp.Or(payload.Brief(v, briefLength/2), "absent") }
			changes = append(changes, fmt.Sprintf("%s was %s and is %s", c.Path, brief(c.A), brief(c.B)))
		}
	}
	const shown = 3
	if len(changes) > shown {
		changes = append(changes[:shown], fmt.Sprintf("and %d more", len(changes)-shown))
	}
	return strings.Join(changes, "; ")
}

// differsByToken reports whether two texts are the same but for their task tokens.
func differsByToken(f timeline.Field) bool {
	was, _ := f.A.(payload.String)
	is, _ := f.B.(payload.String)
	pieces := strings.Split(string(is), tokenPrefix)
	for i := 1; i < len(pieces); i++ {
		pieces[i] = pieces[i][min(tokenLength-len(tokenPrefix), len(pieces[i])):]
	}
	return len(pieces) > 1 && was != "" && couldFill(string(was), strings.Join(pieces, "${token}"))
}

// compareItems notes a Map Run that has more or fewer children than its recording.
func (r *recording) compareItems(m *mapRun) {
	v := m.visit
	if r == nil {
		return
	}
	if was := v.recorded.mapRun(v.attempts - 1); was != nil && was.Executions.Total != m.record.Len() {
		r.depart(v, m.opened, "gives the Map Run of %q %s, where the recording had %d", v.state.Name, children(m.record.Len()), was.Executions.Total)
	}
}

// omission tells of the first visit or call of the recording that the run has not made, or is "".
func (r *recording) omission() (text string) {
	passed := map[visitKey]int{}
	eachVisit(r.line.Root(), func(key visitKey, n, _ *timeline.Node) {
		recorded := r.visits[key][passed[key]]
		passed[key]++
		switch name := fmt.Sprintf("%q%s", n.Name, itemLabel(n.Items())); {
		case text != "":
		case passed[key] > r.seen[key]:
			text = "leaves out " + name + ", which the recording entered"
		case recorded.calls < len(n.Children) && n.Type == string(asl.Task):
			text = fmt.Sprintf("gives %s %d of the recording's %d attempts", name, recorded.calls, len(n.Children))
		}
	})
	return text
}

// compareEnd notes an execution that has done less than its recording, or ends otherwise.
func (r *recording) compareEnd(p *process) {
	if r == nil || !r.rerun {
		return
	}
	if last := p.run.Last(); !r.strayed && last.Type != history.ExecutionAborted && r.line.Run().Redrives() == 0 {
		if omitted := r.omission(); omitted != "" && p.x.departures.admit("", omitted) {
			p.depart(last.ID, "The run"+itemLabel(p.main.items())+" "+omitted+".")
		}
	}
	if p.caller != nil {
		return
	}
	was, is := r.line.Run().Last(), p.run.Last()
	if was.Type.Outcome() == history.Running || is.Type == history.ExecutionAborted { // a recording cut short, or a run that was stopped
		return
	}
	var text string
	if was.Type != is.Type {
		text = fmt.Sprintf("The run ends %s, where the recording is %s.", is.Type.Outcome(), was.Type.Outcome())
		if r.line.Run().Redrives() > 0 {
			text += " The recording was redriven, and a rerun is only a first attempt."
		}
	} else if was.Failure != nil && is.Failure != nil && was.Failure.Error != is.Failure.Error {
		text = fmt.Sprintf("The run fails with %s, where the recording failed with %s.", is.Failure.Error, was.Failure.Error)
	} else if change := p.filler().changeOf(was.Payload.Value(), is.Payload.Value()); change != "" {
		text = "The run ends with another output: " + change + "."
	}
	if text != "" {
		p.depart(is.ID, text)
	}
}
