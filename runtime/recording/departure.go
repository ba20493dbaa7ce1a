package recording

import (
	"cmp"
	"fmt"
	"slices"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/history/remedy"
	"stepback/runtime/asl"
)

// A rerun lists this many departures, and this many of one kind at one state, so that a Map's don't crowd out the rest.
const maxDepartures, maxAlike = 50, 5

// Rerun is what all the executions of a rerun share.
type Rerun struct {
	// Assumed is where it took the recording's word, in the order in which it first did.
	Assumed []Assumption
	// OtherCalls has the first call of each Task that was made otherwise.
	OtherCalls []OtherCall

	ids      map[string]string    // for each id of a Map Run or a child, the one that the recording has
	unpaired [][2]*history.MapRun // whose children are not in ids yet
	listed   int
	alike    map[[2]string]int
}

// OtherCall is a Task that a rerun calls otherwise than its recording did: as Change says, or else a different number of times.
type OtherCall struct {
	State, Change string
	Was, Is       int
}

// Departure is a difference between a rerun and its recording. The functions that find one return nil if there is none.
type Departure struct {
	Remedy remedy.Kind // or ""
	format string
	args   []any
}

func departure(format string, args ...any) *Departure { return &Departure{format: format, args: args} }

func (d *Departure) mendedBy(kind remedy.Kind) *Departure {
	d.Remedy = kind
	return d
}

// String is the rest of a sentence that begins "The run".
func (d *Departure) String() string { return fmt.Sprintf(d.format, d.args...) }

// Admit reports whether the list has room for a departure at a state, and if so counts it.
func (r *Rerun) Admit(state string, d *Departure) bool {
	key := [2]string{state, d.format}
	if state == "" { // at the end of an execution, only the same text is alike
		key[1] = d.String()
	}
	if r.listed == maxDepartures || r.alike[key] == maxAlike {
		return false
	}
	if r.listed++; r.alike == nil {
		r.alike = map[[2]string]int{}
	}
	r.alike[key]++
	return true
}

// Path is how far one branch or iteration has followed the recording.
type Path struct {
	latest *Visit
	left   bool
}

// Follow moves a path on to a state, whose recording is next. It finds where the path first leaves the recorded one.
// A path whose Map or Parallel was not recorded has nothing to leave.
func (r *Recording) Follow(p *Path, state string, next *Visit, parentRecorded bool) (d *Departure) {
	before := p.latest
	p.latest = next
	switch {
	case p.left || !parentRecorded:
	case before != nil && (before.successor == nil || before.successor.Name != state):
		d = departure("takes another path: after %q it enters %q, where the recording %s", before.node.Name, state, before.whatFollowed())
	case next == nil:
		d = departure("takes another path: it enters %q, which the recording did not", state)
	}
	if d != nil {
		p.left, r.strayed = true, true
	}
	return d
}

func (v *Visit) whatFollowed() string {
	failure := v.of.line.Failure(v.node, v.of.line.Len()-1)
	switch {
	case v.successor != nil && failure != nil:
		return fmt.Sprintf("caught %s and went to %q", failure.Error, v.successor.Name)
	case v.successor != nil && v.node.Type == string(asl.Choice):
		return fmt.Sprintf("chose %q", v.successor.Name)
	case v.successor != nil:
		return fmt.Sprintf("went to %q", v.successor.Name)
	case failure != nil:
		return "failed with " + cmp.Or(failure.Error, "an unnamed error")
	}
	return "went no further"
}

// CompareCall finds a call that the recording lacks, or made otherwise. isReal says whether real code takes it.
func (v *Visit) CompareCall(state *asl.State, attempt int, r Request, isReal func() bool) *Departure {
	c := v.Call(state, attempt)
	if c == nil {
		return departure("calls %q (attempt %d), which was never recorded", state.Name, attempt+1)
	}
	v.calls = attempt + 1
	change, rerun := c.change(r), v.of.rerun
	if change != "" && !slices.ContainsFunc(rerun.OtherCalls, func(o OtherCall) bool { return o.State == state.Name }) {
		rerun.OtherCalls = append(rerun.OtherCalls, OtherCall{State: state.Name, Change: change})
	}
	switch {
	case c.isGivenLonger(r):
		return departure("allows %q longer than the recording did, so its recorded timeout is no answer", state.Name)
	case change == "":
		return nil
	case c.failure() != nil && !r.Mocked && !isReal():
		return departure("calls %q %s. It still gets the recorded %s, which answered the old call",
			state.Name, change, cmp.Or(c.failure().Error, "error")).mendedBy(remedy.OtherAnswer)
	default:
		return departure("calls %q %s", state.Name, change)
	}
}

// CompareWait is for a call that goes on past the moment at which the recording gave up on it.
func (c *Call) CompareWait(r Request) *Departure {
	if c.isGivenLonger(r) { // CompareCall has said so
		return nil
	}
	return departure("waits for %q longer than the recording did, which has no answer to it", c.state.Name)
}

// CompareChildren finds a Map Run whose children the recording does not hold.
func (v *Visit) CompareChildren(attempt int) *Departure {
	if v.attempt(attempt) == nil {
		return nil
	}
	record := v.MapRun(attempt)
	lacking := record == nil || record.Len() < record.Executions.Total-record.Executions.Pending
	for i := 0; !lacking && i < record.Len(); i++ {
		lacking = record.StatusOf(i) != history.Pending && record.Child(i).Events == 0
	}
	if !lacking {
		return nil
	}
	return departure("starts the Map Run of %q, whose children the recording lacks, so their Tasks have no recorded answers", v.node.Name).mendedBy(remedy.FetchChildren)
}

// CompareItems finds a Map Run that has more or fewer children than its recording.
func (v *Visit) CompareItems(attempt, count int) *Departure {
	if was := v.MapRun(attempt); was != nil && was.Executions.Total != count {
		return departure("gives the Map Run of %q %s, where the recording had %d", v.node.Name, phrase.Count(count, "child"), was.Executions.Total)
	}
	return nil
}

// Omission finds the first visit or call of the recording that an execution which has ended did not make.
func (r *Recording) Omission(run *history.Run) *Departure {
	if r.strayed || run.Last().Type == history.ExecutionAborted || r.Run().Redrives() > 0 {
		return nil
	}
	for _, v := range r.visits {
		switch n := v.node; {
		case v.nth >= r.seen[v.key]:
			return departure("leaves out %q%s, which the recording entered", n.Name, n.Items().Label())
		case v.calls < len(n.Children) && n.Type == string(asl.Task):
			return departure("gives %q%s %d of the recording's %d attempts", n.Name, n.Items().Label(), v.calls, len(n.Children))
		}
	}
	return nil
}

// CompareEnd finds that a run ends otherwise than its recording.
func (r *Recording) CompareEnd(run *history.Run, f Filler) *Departure {
	switch was, is := r.Run().Last(), run.Last(); {
	case was.Type.Outcome() == history.Running || is.Type == history.ExecutionAborted: // a recording cut short, or a run that was stopped
	case was.Type != is.Type && r.Run().Redrives() > 0:
		return departure("ends %s, where the recording is %s. The recording was redriven, and a rerun is only a first attempt", is.Type.Outcome(), was.Type.Outcome())
	case was.Type != is.Type:
		return departure("ends %s, where the recording is %s", is.Type.Outcome(), was.Type.Outcome())
	case was.Failure != nil && is.Failure != nil && was.Failure.Error != is.Failure.Error:
		return departure("fails with %s, where the recording failed with %s", is.Failure.Error, was.Failure.Error)
	default:
		if change := f.ChangeOf(was.Payload.Value(), is.Payload.Value()); change != "" {
			return departure("ends with another output: %s", change)
		}
	}
	return nil
}
