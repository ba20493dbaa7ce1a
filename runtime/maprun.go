package runtime

import (
	"cmp"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/fault"
	"stepback/runtime/internal/random"
	"stepback/runtime/internal/s3"
	"stepback/runtime/service"
)

// mapRun drives one Map Run, whose facts are in its record.
type mapRun struct {
	visit   *visit
	record  *history.MapRun
	index   int          // in the run's MapRuns
	place   random.Place // for its children's random draws, which stay the same when a rerun gives it a new ARN
	unknown bool         // AWS ran it, and the history does not have its children
	opened  int          // the id of its MapRunStarted, or of its latest MapRunRedriven
	// redrives counts its MapRunRedriven events. The record's count leaves out the latest if they failed the writer's check.
	redrives int
	// attempted is set if children could not be started, so a redrive does not read the items again.
	attempted bool

	MapFields
	limits service.MapLimits

	asleep   int // its thread's ticket since it went to sleep; any other means that it has been given a job
	running  map[int]*process
	next     int // the first child that may be waiting,
	nextItem int // and its first item
	failed   int // items that count toward the threshold
	// draining is set once no more children start. It runs when the last has ended.
	draining func()
}

// MapFields are the fields of a Distributed Map, evaluated.
type MapFields struct {
	Input    payload.Value // the state's, after InputPath
	Items    payload.Value // from the state's data; nil with an ItemReader
	Reader   s3.Request
	Settings service.MapSettings
}

// newMapRun evaluates the fields that AWS needs before it writes MapStateStarted.
func (e *env) newMapRun() (m *mapRun, trouble *Problem) {
	m = &mapRun{visit: e.visit, running: map[int]*process{}}
	if m.Input, trouble = e.effectiveInput(); trouble != nil {
		return nil, trouble
	}
	if e.visit.state.Map.Reader == nil {
		if m.Items, trouble = e.stateItems(m.Input); trouble != nil {
			return nil, trouble
		}
	}
	concurrency, trouble := e.integer(e.visit.state.Map.MaxConcurrency, m.Input, 0)
	m.Settings.MaxConcurrency = &concurrency
	return m, trouble
}

// configure evaluates the fields that AWS needs after MapStateStarted.
func (m *mapRun) configure(e *env) (trouble *Problem) {
	options := m.visit.state.Map
	count, badCount := e.integer(options.ToleratedCount, m.Input, 0)
	percentage, badPercentage := e.number(options.ToleratedPercentage, m.Input, "a number from 0 to 100", func(n float64) bool { return n >= 0 && n <= 100 })
	if options.Reader != nil {
		m.Reader, trouble = e.readerRequest(options.Reader, m.Input)
	}
	if trouble = cmp.Or(badCount, badPercentage, trouble); trouble != nil {
		return trouble
	}
	if options.ToleratedCount != nil {
		m.Settings.ToleratedCount = &count
	}
	if options.ToleratedPercentage != nil {
		m.Settings.ToleratedPercentage = &percentage
	}
	m.limits.Set(m.Settings)
	return nil
}

func (v *visit) startMapRun(e *env) *Problem {
	m, trouble := e.newMapRun()
	if trouble != nil {
		return trouble
	}
	t, p := v.thread, v.thread.process
	length := 0
	if items, ok := m.Items.(interface{ Len() int }); ok {
		length = items.Len()
	}
	v.attempts++
	t.emit(&history.Event{Type: history.MapStateStarted, Number: length})
	if trouble := m.configure(e); trouble != nil {
		return trouble
	}
	if failure := v.fault(fault.StageWriterCheck); failure != nil {
		return ProblemOf(*failure)
	}
	arn := m.newARN()
	m.place = random.Place(0).Named(v.arnAt(0))
	m.opened = t.emit(&history.Event{Type: history.MapRunStarted, Details: &history.Details{MapRunARN: arn}})
	if p.done {
		return nil
	}
	t.noteDeparture(m.opened, v.recorded.CompareChildren(v.attempts-1))
	m.adopt(m.newRecord(arn, m.opened, e.now), len(p.run.MapRuns))
	t.schedule(e.now, (*thread).loadMapRun)
	return nil
}

func (m *mapRun) newRecord(arn string, event int, start clock.Millis) *history.MapRun {
	record := &history.MapRun{ARN: arn, State: m.visit.state.Name, Event: event, Workflow: history.Standard, Status: history.Running, Start: start.Time()}
	m.limits.Describe(record)
	if m.visit.state.Map.ExpressChildren {
		record.Workflow = history.Express
	}
	return record
}

// adopt stores record at an index of the run's MapRuns, and drives it from now on.
func (m *mapRun) adopt(record *history.MapRun, index int) {
	run := m.visit.thread.process.run
	if index == len(run.MapRuns) {
		run.MapRuns = append(run.MapRuns, nil)
	}
	run.MapRuns[index] = record
	m.record, m.index, m.visit.mapRun = record, index, m
}

// forgetChildren empties a record none of whose children has started.
func (m *mapRun) forgetChildren() {
	old := m.record
	record := m.newRecord(old.ARN, old.Event, clock.At(old.Start))
	record.RedriveCount, record.Redriven = old.RedriveCount, old.Redriven
	m.adopt(record, m.index)
}

func (t *thread) loadMapRun() {
	m := t.visit.mapRun
	if trouble := m.loadItems(); trouble != nil {
		m.forgetChildren()
		m.fail(trouble)
		return
	}
	t.process.x.faults.NoteSize(t.visit.state, m.record.Items.Total)
	t.noteDeparture(m.opened, t.visit.recorded.CompareItems(t.visit.attempts-1, m.record.Len()))
	if p := t.process; p.recording.IsRerun() {
		p.x.rerun.RenameChildren(m.record, t.visit.recorded.MapRun(t.visit.attempts-1))
	}
	m.dispatch()
}

// launch starts waiting children up to the limit, and ends the Map Run when none is left.
func (m *mapRun) launch() {
	t, record := m.visit.thread, m.record
	for ; m.next < record.Len() && len(m.running) < m.limits.AtOnce(); m.next++ {
		items := fault.ItemRange{First: m.next, Count: 1}
		if m.visit.state.Map.Batcher != nil {
			items = fault.ItemRange{First: m.nextItem, Count: record.Child(m.next).Items}
			m.nextItem += items.Count
		}
		if status := record.StatusOf(m.next); status == history.Pending || status == history.PendingRedrive {
			m.startChild(m.next, items)
		}
	}
	if len(m.running) == 0 {
		t.schedule(t.process.x.now+m.closingTime(), (*thread).closeMapRun)
	} else if t.ticket != m.asleep {
		t.sleep()
		m.asleep = t.ticket
	}
}

func (m *mapRun) closingTime() clock.Millis {
	if m.visit.state.Map.WritesToS3() {
		return clock.TaskTime
	}
	return clock.TransitionTime
}

// closeMapRun writes the results once no child runs, and ends the Map Run.
func (t *thread) closeMapRun() {
	v := t.visit
	m, e := v.mapRun, v.env()
	m.releaseWaiting()
	result, trouble := m.results(e)
	if trouble == nil && m.exceeded() {
		trouble = ProblemOf(service.ThresholdExceeded)
	}
	if trouble != nil {
		m.fail(trouble)
		return
	}
	m.end(history.Succeeded)
	t.emit(&history.Event{Type: history.MapRunSucceeded})
	t.emit(&history.Event{Type: eventsOf(v.state.Type).succeeded})
	t.last = m.opened
	if result.unusable != nil {
		v.raise(result.unusable)
		return
	}
	v.conclude(e.finish(result.value))
}

func (m *mapRun) fail(trouble *Problem) {
	v := m.visit
	if (trouble.Stuck != nil || trouble.evaluation || trouble.Fatal) && !v.report(trouble) {
		return
	}
	m.end(history.Failed)
	if !trouble.Fatal {
		v.thread.emit(&history.Event{Type: history.MapRunFailed, Failure: trouble.Recorded()})
	}
	v.handle(trouble)
}

func (m *mapRun) end(status history.Status) {
	m.visit.mapRun = nil
	m.record.Status, m.record.Stop = status, m.visit.thread.process.x.now.Time()
	m.releaseWaiting()
}

// releaseWaiting restores the old status of the children that still wait for their redrive.
func (m *mapRun) releaseWaiting() {
	record := m.record
	for i := m.next; record.Executions.PendingRedrive > 0 && i < record.Len(); i++ {
		if record.StatusOf(i) == history.PendingRedrive {
			record.SetStatus(i, lastOutcome(record, i))
		}
	}
}

func lastOutcome(record *history.MapRun, i int) history.Status {
	if run := record.Open(i); run != nil && run.Status() != history.Running {
		return run.Status()
	}
	return history.Failed
}

func (v *visit) stopMapRun(link int) {
	m := v.mapRun
	if m == nil {
		return
	}
	v.mapRun = nil
	if link != silently {
		v.thread.process.emit(&history.Event{Type: history.MapRunAborted, Previous: link})
	}
	m.drain(func() {
		m.end(history.Aborted)
		m.exportAfterStop()
	})
}

// arnAt is the ARN of this attempt's Map Run: 0 gives the usual one, and higher numbers give others for reruns.
func (v *visit) arnAt(rerun int) string {
	id, at := v.thread.process.identity(), v.draw().Then(v.attempts)
	if rerun > 0 {
		at = at.Named("rerun").Then(rerun)
	}
	return id.With("mapRun", id.Unlabelled()+"/"+MapLabel(v.state), at.UUID()).String()
}

// MapLabel is what follows the machine's name in the ARNs of a Distributed Map.
func MapLabel(state *asl.State) string {
	return cmp.Or(state.Map.Label, random.Place(0).Named(state.Name).UUID())
}

// newARN names the Map Run. A rerun's is not its recording's, nor one whose results are in the S3 folder.
func (m *mapRun) newARN() string {
	v := m.visit
	x, recorded := v.thread.process.x, cmp.Or(v.recorded.MapRun(v.attempts-1), &history.MapRun{})
	switch {
	case recorded.ARN != "" && !v.thread.process.recording.IsRerun(): // a fork keeps its parent's
		return recorded.ARN
	case x.config.Recording == nil:
		return v.arnAt(0)
	}
	for rerun := 1; ; rerun++ {
		if arn := v.arnAt(rerun); arn != recorded.ARN && !m.hasResults(arn) {
			x.rerun.Rename(arn, recorded.ARN)
			return arn
		}
	}
}
