package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// Subject is a visit to ask about, at a cursor.
type Subject struct {
	Machine  *asl.Machine // of the timeline's run, or of its parent for a Map Run's child; nil if unknown
	Root     *history.Run
	Hops     []history.Hop // from Root to the timeline's run
	Timeline *timeline.Timeline
	Visit    *timeline.Node
	Cursor   int
}

// past reads the subject's run. Nothing that it makes is ever stepped.
func (s Subject) past() *past {
	run := s.Timeline.Run()
	root := cmp.Or(s.Root, run)
	x := &Execution{setup: cmp.Or(root.Setup, &history.Setup{}), now: instant(run.Events[s.Cursor].Time)}
	p := &process{x: x, run: run, machine: s.Machine, place: place(x.setup.Seed).then(0)}
	if last := len(s.Hops) - 1; last >= 0 {
		p.place = place(0).named(run.ARN)
		if hop, parent := s.Hops[last], root.At(s.Hops[:last]...); hop.MapRun >= 0 && parent != nil {
			p.place = place(0).named(parent.MapRuns[hop.MapRun].ARN).then(hop.Index)
		}
	}
	b := newPast(p, s.Timeline, s.Cursor)
	b.lacks = nil // only $$.Execution.Input needs the execution's input
	return b
}

// frame is a visit as it stood in its latest try, with the error that that met, if any.
func (b *past) frame(n *timeline.Node) (*visit, *problem) {
	v := b.visit(&thread{process: b.process, variables: b.variables(n, n.First())}, n)
	if v == nil {
		return nil, nil
	}
	setbacks := b.setbacks(n)
	if last, try := len(setbacks)-1, n.ChildAt(b.cursor); last >= 0 && (try == nil || setbacks[last].position >= try.First()) {
		v.countRetries(setbacks[:last])
		return v, setbacks[last].problem
	}
	v.countRetries(setbacks)
	return v, nil
}

// Explain evaluates the visit's state again, with tracing on.
func Explain(s Subject) Explanation {
	var out Explanation
	if s.Visit == nil || s.Visit.First() > s.Cursor {
		return out
	}
	if end := s.Visit.EndAt(s.Cursor); end >= 0 {
		s.Cursor = end // later redrives are none of its business
	}
	if s.Machine == nil || s.Machine.Source == nil {
		return s.recordedOnly("There is no definition, so only what the events hold is shown. Give one with --definition.")
	}
	b := s.past()
	v, trouble := b.frame(s.Visit)
	if b.lacks != nil {
		return s.recordedOnly(sentence(b.lacks))
	}
	e := &env{visit: v, now: max(v.enteredAt, b.process.redriven) + transitionTime, trace: &out}
	e.addStage(Stage{Name: "Input", After: v.input}, nil)
	way, ended := b.traceFlow(e, s.Visit)
	if status := s.Visit.StatusAt(s.Cursor); status == timeline.Failed || status == timeline.TimedOut || status == timeline.Caught {
		if failure := s.Timeline.Failure(s.Visit, s.Cursor); trouble == nil && failure != nil {
			trouble = problemOf(*failure)
		}
	}
	if trouble != nil {
		out.Handlers = b.traceHandlers(s.Visit, trouble)
		if i := trouble.catcher(v.state); i >= 0 && s.Visit.StatusAt(s.Cursor) == timeline.Caught {
			e.addStage(Stage{Name: "Error", After: trouble.output()}, nil)
			way, _ = e.catch(&v.state.Catch[i], trouble)
			ended = true
		}
	}
	if output := s.Timeline.Output(s.Visit, s.Cursor).Value(); output != nil {
		if ended && !payload.Equal(way.output, output) {
			out.Lacks = append(out.Lacks, "Evaluated here, the state gives another output than the recorded one: it draws on the clock, the context or chance, or the definition has changed.")
		}
		if last := &out.Stages[len(out.Stages)-1]; strings.HasSuffix(last.Name, "Output") {
			last.After = output
		} else {
			e.addStage(Stage{Name: "Output", Before: v.input, After: output}, nil)
		}
	}
	if b.lacks != nil {
		out.Lacks = append(out.Lacks, sentence(b.lacks))
	}
	return out
}

func sentence(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

func (s Subject) recordedOnly(why string) Explanation {
	out := Explanation{Lacks: []string{why}}
	add := func(name string, text payload.Text) {
		if value := text.Value(); value != nil {
			out.Stages = append(out.Stages, Stage{Name: name, After: value})
		}
	}
	add("Input", s.Timeline.Input(s.Visit))
	if try := s.Visit.ChildAt(s.Cursor); try != nil && try.Type == string(asl.Task) {
		add("Parameters", s.Timeline.Input(try))
		add("Result", s.Timeline.Output(try, s.Cursor))
	}
	add("Output", s.Timeline.Output(s.Visit, s.Cursor))
	return out
}

// traceFlow takes the data as far through the state as the events allow, and reports whether that was to its end.
func (b *past) traceFlow(e *env, n *timeline.Node) (exit, bool) {
	state, try := e.visit.state, n.ChildAt(b.cursor)
	var result payload.Value
	switch {
	case state.Type == asl.Task:
		e.request()
		if try == nil {
			break
		}
		if sent, last := b.line.Input(try).Value(), &e.trace.Stages[len(e.trace.Stages)-1]; sent != nil && state.Parameters != nil && last.Problem == "" {
			last.After = sent
		}
		if at := b.find(try, isStep("Succeeded")); at >= 0 {
			result, e.now = b.value(&b.events[at]), instant(b.events[at].Time)
		}
	case state.Type == asl.Map && state.Map.Distributed:
		result = b.traceMapRun(e, try)
	case state.Type == asl.Map || state.Type == asl.Parallel:
		result = b.traceFan(e, try)
	default:
		way, trouble := e.decide()
		if state.Type == asl.Wait && trouble == nil {
			_, trouble = (&env{visit: e.visit}).waitEnd(e.now)
		}
		if trouble != nil && !slices.ContainsFunc(e.trace.Stages, func(s Stage) bool { return s.Problem != "" }) && (state.Type != asl.Fail || trouble.fatal || trouble.evaluation) {
			e.addStage(Stage{Name: cmp.Or(trouble.location, string(state.Type)), Before: e.data}, trouble)
		}
		return way, trouble == nil
	}
	if result == nil {
		return exit{}, false
	}
	e.addStage(Stage{Name: "Result", After: result}, nil)
	way, trouble := e.finish(result)
	return way, trouble == nil
}

func (b *past) traceFan(e *env, try *timeline.Node) payload.Value {
	f, trouble := e.newFan()
	if trouble != nil {
		return nil
	}
	if len(f.items) > 0 {
		e.selectItem(f.input, 0, stateItem(f.items[0]))
		e.item, e.itemIndex = nil, 0
	}
	if try == nil || try.StatusAt(b.cursor) != timeline.Succeeded {
		return nil
	}
	for _, scope := range try.Children {
		if i := b.indexOf(scope); i >= 0 && i < len(f.results) {
			f.results[i] = b.line.Output(scope, b.cursor).Value()
		}
	}
	if slices.Contains(f.results, nil) {
		b.lack("the history lacks the output of a branch or an iteration")
		return nil
	}
	return payload.NewArray(f.results...)
}

func (b *past) traceMapRun(e *env, try *timeline.Node) payload.Value {
	m, trouble := e.newMapRun()
	if trouble != nil || m.configure(e) != nil || try == nil || b.find(try, is(history.MapRunSucceeded)) < 0 {
		return nil
	}
	started := b.events[max(b.find(try, is(history.MapRunStarted)), 0)].ID
	index := slices.IndexFunc(b.process.run.MapRuns, func(r *history.MapRun) bool { return r.Event == started })
	if index < 0 {
		b.lack("the history does not have the Map Run's children, so not its raw result")
		return nil
	}
	m.record = b.process.run.MapRuns[index]
	writer := cmp.Or(e.visit.state.Map.Writer, &asl.ResultWriter{})
	if writer.Parameters == nil {
		return m.gather(e, writer).value
	}
	bucket, folder, _ := m.destination(e, writer)
	return m.exported(bucket, folder)
}

// traceHandlers follows an error up from a visit until something handles it.
func (b *past) traceHandlers(n *timeline.Node, trouble *problem) []Verdict {
	var lines []Verdict
	say := func(depth int, holds bool, format string, args ...any) {
		lines = append(lines, Verdict{depth, fmt.Sprintf(format, args...), holds})
	}
	if trouble.fatal {
		say(0, false, "%s ends the execution: no Retry or Catch can match it", trouble.Error)
		return lines
	}
	for ; n != nil; n = n.Parent.Visit() {
		v, _ := b.frame(n)
		if v == nil {
			break
		}
		if len(v.state.Retry)+len(v.state.Catch) == 0 {
			say(0, false, "No Retry or Catch on %q", n.Name)
			continue
		}
		say(0, false, "On %q", n.Name)
		heading := len(lines) - 1
		if v.traceOwnHandlers(trouble, say) {
			lines[heading].Holds = true
			return lines
		}
	}
	say(0, false, "Nothing handles it, so the execution fails")
	return lines
}

func (v *visit) traceOwnHandlers(trouble *problem, say func(int, bool, string, ...any)) (handled bool) {
	for i, retrier := range v.state.Retry {
		name := fmt.Sprintf("Retry[%d] %s", i, strings.Join(retrier.Errors, ", "))
		if !trouble.matches(retrier.Errors) {
			say(1, false, "%s: %s", name, trouble.mismatch(retrier.Errors))
			continue
		}
		used := v.retriesOf(i)
		if used >= retrier.MaxAttempts {
			say(1, false, "%s matched, used up: %d of %d", name, used, retrier.MaxAttempts)
			break
		}
		delay := (time.Duration(min(v.backoff(i), standardLifetime)) * time.Millisecond).String()
		if retrier.Jitter {
			delay = "up to " + delay + " (jitter)"
		}
		say(1, true, "%s matched: retry %d of %d in %s, then %d left", name, used+1, retrier.MaxAttempts, delay, retrier.MaxAttempts-used-1)
		return true
	}
	for i, catcher := range v.state.Catch {
		name := fmt.Sprintf("Catch[%d] %s", i, strings.Join(catcher.Errors, ", "))
		if trouble.matches(catcher.Errors) {
			say(1, true, "%s matched → %s", name, nameOf(catcher.Next))
			return true
		}
		say(1, false, "%s: %s", name, trouble.mismatch(catcher.Errors))
	}
	if len(v.state.Catch) == 0 {
		say(1, false, "No Catch")
	}
	return false
}

// mismatch says why an ErrorEquals list does not match.
func (p *problem) mismatch(names []string) string {
	switch {
	case p.byName && (slices.Contains(names, errAll) || slices.Contains(names, errTaskFailed)):
		return "only its own name matches " + p.Error
	case slices.Contains(names, errTaskFailed):
		return errTaskFailed + " matches all but " + errTimeout
	case slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, p.Error) }):
		return "names are case-sensitive, and the error is " + p.Error
	}
	return "does not name " + cmp.Or(p.Error, "an error with no name")
}

// Evaluate gives the value of an expression at the subject. `$` is the visit's
// input, or its output once it has exited; with no visit, the execution's input.
func Evaluate(s Subject, x *asl.Expr) (payload.Value, error) {
	b := s.past()
	n := cmp.Or(s.Visit, s.Timeline.Root())
	v := &visit{thread: &thread{process: b.process}, state: &asl.State{Name: n.Name, Type: asl.Type(n.Type)}, input: s.Timeline.Input(n).Value(), enteredAt: instant(b.events[n.First()].Time)}
	if s.Machine != nil && s.Visit != nil {
		if known, _ := b.frame(n); known != nil {
			v = known
		}
	}
	v.thread.variables, v.input = b.variables(n, s.Cursor), cmp.Or[payload.Value](v.input, payload.Null{})
	e := v.env()
	e.subject = v.input
	if s.Visit != nil {
		e.subject = cmp.Or(s.Timeline.Output(n, s.Cursor).Value(), v.input)
		if try := n.ChildAt(s.Cursor); try != nil {
			e.result = s.Timeline.Output(try, s.Cursor).Value()
		}
		if failure := s.Timeline.Failure(n, s.Cursor); failure != nil {
			e.errorOutput = problemOf(*failure).output()
		}
	}
	value, trouble := e.eval(x, e.subject)
	if trouble != nil {
		_, why, _ := strings.Cut(trouble.plain(), "' failed: ")
		return nil, errors.New(strings.TrimSuffix(cmp.Or(why, trouble.plain()), "."))
	}
	return value, nil
}
