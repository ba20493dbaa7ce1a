package runtime

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/internal/prefix"
)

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
	if run := s.Timeline.Run(); !ranHere(s.Machine, cmp.Or(s.Root, run)) && prefix.IsWhole(run) {
		out.Misfits = s.misfits()
	}
	e := &env{visit: v, now: max(v.enteredAt, b.process.redriven) + clock.TransitionTime, trace: &out}
	e.addStage(Stage{Name: "Input", After: v.input}, nil)
	way, ended := b.traceFlow(e, s.Visit)
	if status := s.Visit.StatusAt(s.Cursor); status == timeline.Failed || status == timeline.TimedOut || status == timeline.Caught {
		if failure := s.Timeline.Failure(s.Visit, s.Cursor); trouble == nil && failure != nil {
			trouble = problemOf(*failure)
		}
	}
	if trouble != nil {
		out.Handlers = b.traceHandlers(s.Visit, trouble)
		if i := trouble.Catcher(v.state); i >= 0 && s.Visit.StatusAt(s.Cursor) == timeline.Caught {
			e.addStage(Stage{Name: "Error", After: trouble.Output()}, nil)
			way, _ = e.catch(&v.state.Catch[i], trouble)
			ended = true
		}
	}
	if output := s.Timeline.Output(s.Visit, s.Cursor).Value(); output != nil {
		if ended && len(out.Misfits) == 0 && !payload.Equal(way.output, output) {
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
		_, _, trouble := e.request()
		e.traceProblem(trouble)
		if try == nil {
			break
		}
		if sent, last := b.line.Input(try).Value(), &e.trace.Stages[len(e.trace.Stages)-1]; sent != nil && state.Parameters != nil && last.Problem == "" {
			last.After = sent
		}
		if at := b.find(try, isStep("Succeeded")); at >= 0 {
			result, e.now = b.value(&b.events[at]), clock.At(b.events[at].Time)
		}
	case state.Type == asl.Map && state.Map.Distributed:
		result = b.traceMapRun(e, try)
	case state.Type == asl.Map || state.Type == asl.Parallel:
		result = b.traceFan(e, try)
	default:
		way, trouble := e.decide()
		if state.Type == asl.Wait && trouble == nil {
			quiet := &env{visit: e.visit, now: e.now}
			_, trouble = quiet.waitEnd(e.now)
			e.data = quiet.data
		}
		if trouble != nil && (state.Type != asl.Fail || trouble.Location != "") {
			e.traceProblem(trouble)
		}
		return way, trouble == nil
	}
	if result == nil {
		return exit{}, false
	}
	e.addStage(Stage{Name: "Result", After: result}, nil)
	way, trouble := e.finish(result)
	e.traceProblem(trouble)
	return way, trouble == nil
}

func (b *past) traceFan(e *env, try *timeline.Node) payload.Value {
	f, trouble := e.newFan()
	if trouble != nil {
		e.traceProblem(trouble)
		return nil
	}
	if len(f.items) > 0 {
		shown := 0
		if try != nil && try.StatusAt(b.cursor) == timeline.Failed && len(try.Children) < len(f.items) {
			next := len(try.Children) // the item whose selector failed, if one did
			if _, trouble := (&env{visit: e.visit, now: e.now}).selectItem(f.input, next, stateItem(f.items[next])); trouble != nil {
				shown = next
			}
		}
		_, trouble = e.selectItem(f.input, shown, stateItem(f.items[shown]))
		e.traceProblem(trouble)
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
	if trouble == nil {
		trouble = m.configure(e)
	}
	e.traceProblem(trouble)
	if trouble != nil || try == nil || b.find(try, is(history.MapRunSucceeded)) < 0 {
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
	folder, _ := m.destination(e, m.record.ARN)
	return m.outcomes().Location(folder)
}
