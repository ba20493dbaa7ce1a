package lesson

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// These facts are what the world outside sees of a run. They go by what a Task calls, so they hold whichever way a fix is written.

// idempotencyKey is the member of a request by which a lesson's services know a repeat.
const idempotencyKey = "idempotencyKey"

// function is the name of the function or the activity that a Task calls, by its ARN or through lambda:invoke. For any other Task it is "".
func function(task *asl.State) string {
	if task.Resource.Kind != asl.Integration {
		return history.ResourceName(task.Resource.ARN)
	} else if task.Resource.Service != "lambda" {
		return ""
	}
	return history.ResourceName(payload.StringOf(cmp.Or(payload.Field(task.Source, "Parameters", "FunctionName"), payload.Field(task.Source, "Arguments", "FunctionName"))))
}

func callee(task *asl.State) string { return cmp.Or(function(task), task.Resource.ARN) }

func isTask(state *asl.State) bool { return state != nil && state.Type == asl.Task }

// sameCallee goes by name too for the Tasks of a service integration, since two of those may do unrelated things.
func sameCallee(a, b *asl.State) bool {
	return isTask(a) && isTask(b) && callee(a) == callee(b) && (function(a) != "" || a.Name == b.Name)
}

// work is a call as its worker sees it.
type work struct {
	state        string
	request      payload.Value
	begins, ends time.Time
	done         bool // it succeeded, or ran on when it was abandoned
}

func workOf(run *history.Run) (all []work) {
	for _, earlier := range run.Earlier {
		all = append(all, workIn(earlier)...)
	}
	all = append(all, workIn(run)...)
	for m, mapRun := range run.MapRuns {
		for i := range mapRun.Len() {
			if child := run.At(history.ChildHop(m, i)); child != nil && len(child.Events) > 0 {
				all = append(all, workOf(child)...)
			}
		}
	}
	return all
}

func workIn(run *history.Run) (all []work) {
	line, last := timeline.New(run), len(run.Events)-1
	for _, call := range line.Calls() {
		n := call.Node
		w := work{state: n.Name, request: line.Input(n).Value(), begins: run.Events[n.First()].Time, ends: run.Last().Time, done: n.StatusAt(last) == timeline.Succeeded}
		if end := n.EndAt(last); end >= 0 {
			w.ends = run.Events[end].Time
		}
		for _, note := range line.Notes(n) {
			if note.Kind == history.NoteAbandoned {
				w.ends, w.done = note.Time, true
			}
		}
		all = append(all, w)
	}
	return all
}

// effects are the requests, or a field of each, that the Task's function carried out, sorted.
// One that repeats an earlier one's idempotency key has no effect.
func (s Scene) effects(argument string) (payload.Value, error) {
	name, field, narrowed := strings.Cut(argument, " $.")
	t, err := s.task(name)
	if err != nil {
		return nil, err
	} else if t.item >= 0 {
		return nil, fmt.Errorf("effects are of all items, so write %s without [%d]", t.state, t.item)
	}
	machine, keys := s.Session.Definition(), map[string]bool{}
	var effects []payload.Value
	for _, run := range append(slices.Clip(s.others), s.run()) {
		for _, w := range workOf(run) {
			task := machine.State(w.state)
			if !w.done || !sameCallee(task, machine.State(name)) {
				continue
			}
			if task.Resource.Service == "lambda" { // the function gets only this
				w.request = payload.Field(w.request, "Payload")
			}
			if key := payload.Field(w.request, idempotencyKey); key != nil && keys[payload.JSON(key)] {
				continue
			} else if key != nil {
				keys[payload.JSON(key)] = true
			}
			if narrowed {
				w.request = payload.Field(w.request, strings.Split(field, ".")...)
			}
			effects = append(effects, orNull(w.request))
		}
	}
	slices.SortStableFunc(effects, func(a, b payload.Value) int {
		if x, ok := a.(payload.Number); ok {
			if y, ok := b.(payload.Number); ok {
				return x.Compare(y)
			}
		}
		return strings.Compare(payload.JSON(a), payload.JSON(b))
	})
	return payload.NewArray(effects...), nil
}

// workersAfter names the other Tasks whose workers ended after the Task's last success began; all of them, if it had none.
func (s Scene) workersAfter(name string) (payload.Value, error) {
	t, err := s.task(name)
	machine, all := s.Session.Definition(), workOf(s.run())
	isIt := func(w work) bool { return sameCallee(machine.State(w.state), machine.State(t.state)) }
	var began time.Time
	for _, w := range all {
		if isIt(w) && w.done && w.begins.After(began) {
			began = w.begins
		}
	}
	var late []payload.Value
	for _, w := range all {
		if !isIt(w) && w.ends.After(began) {
			late = append(late, payload.String(w.state))
		}
	}
	return payload.NewArray(late...), err
}
