package analysis

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/history/remedy"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/internal/prefix"
	"stepback/runtime/tracing"
)

// Explanation is why a visit did what it did.
type Explanation struct {
	State         *asl.State       // nil if it could not be evaluated
	tracing.Trace                  // its data flow, and a Choice's rules
	Error         *runtime.Problem // its latest, or nil
	Handlers      []Handling       // the states that Error met, innermost first
	Misfits       []Misfit         // where the definition can't have produced what the visit recorded
	Lacks         []error          // what keeps the explanation from being whole
}

var (
	errNoDefinition = remedy.ExplainWith.Errorf("there is no definition, so only what the events hold is shown")
	errOtherOutput  = errors.New("evaluated here, the state gives another output than the recorded one: it draws on the clock, the context or chance, or the definition has changed")
	errBranchOutput = errors.New("the history lacks the output of a branch or an iteration")
)

// Explain evaluates the visit's state again, with tracing on.
func Explain(ref runtime.VisitRef) Explanation {
	var out Explanation
	if ref.Visit == nil || ref.Visit.First() > ref.Cursor {
		return out
	}
	ref = untilItEnded(ref)
	if ref.Machine == nil || ref.Machine.Source == nil {
		return recordedOnly(ref, errNoDefinition)
	}
	untraced, err := ref.Frame()
	if err != nil {
		return recordedOnly(ref, err)
	}
	if run := ref.Timeline.Run(); !ranHere(ref.Machine, cmp.Or(ref.Root, run)) && prefix.IsWhole(run) {
		out.Misfits = misfitsOf(ref)
	}
	t := &tracer{untraced: untraced}
	t.Frame = untraced.Traced(&t.Trace)
	t.add("Input", t.Input)
	end := t.flow()
	status := ref.Visit.StatusAt(ref.Cursor)
	_, trouble := t.Errors()
	if failure := ref.Timeline.Failure(ref.Visit, ref.Cursor); trouble == nil && failure != nil && (ref.Visit.HasFailed(ref.Cursor) || status == timeline.Caught) {
		trouble = runtime.ProblemOf(*failure)
	}
	if trouble != nil {
		out.Error, out.Handlers = trouble, followError(untraced, trouble)
		if i := trouble.Catcher(t.State); i >= 0 && status == timeline.Caught {
			t.add("Error", trouble.Output())
			end = new(t.Catch(i, trouble))
		}
	}
	if output := ref.Timeline.Output(ref.Visit, ref.Cursor).Value(); output != nil {
		if end != nil && len(out.Misfits) == 0 && !payload.Equal(end.Output, output) {
			out.Lacks = append(out.Lacks, errOtherOutput)
		}
		if last := t.lastStage(); strings.HasSuffix(last.Name, "Output") {
			last.After = output
		} else {
			t.Stages = append(t.Stages, tracing.Stage{Name: "Output", Before: t.Input, After: output})
		}
	}
	if missing := cmp.Or(t.missing, t.Missing()); missing != nil {
		out.Lacks = append(out.Lacks, missing)
	}
	out.State, out.Trace = t.State, t.Trace
	return out
}

// untilItEnded moves the cursor back to the visit's end, so that later redrives do not count.
func untilItEnded(ref runtime.VisitRef) runtime.VisitRef {
	if end := ref.Visit.EndAt(ref.Cursor); end >= 0 {
		ref.Cursor = end
	}
	return ref
}

// recordedOnly is the explanation of a visit that can't be evaluated again.
func recordedOnly(ref runtime.VisitRef, why error) Explanation {
	out := Explanation{Lacks: []error{why}}
	add := func(name string, text payload.Text) {
		if value := text.Value(); value != nil {
			out.Stages = append(out.Stages, tracing.Stage{Name: name, After: value})
		}
	}
	add("Input", ref.Timeline.Input(ref.Visit))
	if try := ref.Visit.ChildAt(ref.Cursor); try != nil && try.Type == string(asl.Task) {
		add("Parameters", ref.Timeline.Input(try))
		add("Result", ref.Timeline.Output(try, ref.Cursor))
	}
	add("Output", ref.Timeline.Output(ref.Visit, ref.Cursor))
	return out
}

// tracer takes a visit's data through its state, with the recorded results in place of calls and branches.
type tracer struct {
	*runtime.Frame
	tracing.Trace
	untraced *runtime.Frame
	missing  error
}

func (t *tracer) add(name string, value payload.Value) {
	t.Stages = append(t.Stages, tracing.Stage{Name: name, After: value})
}

func (t *tracer) lastStage() *tracing.Stage { return &t.Stages[len(t.Stages)-1] }

// flow goes as far as the events allow. It returns nil unless that is the state's output.
func (t *tracer) flow() *runtime.Outcome {
	var end runtime.Outcome
	var result payload.Value
	switch {
	case t.State.Type == asl.Task:
		result = t.call()
	case isDistributed(t.State):
		result = t.MapRunResult()
	case t.State.Type == asl.Map || t.State.Type == asl.Parallel:
		result = t.branches()
	default:
		if end = t.Decide(); end.Problem == nil && t.State.Type == asl.Wait {
			_, end.Problem = t.Wait()
		}
	}
	if result != nil {
		t.add("Result", result)
		end = t.Finish(result)
	}
	if end.Problem != nil || end.Output == nil {
		return nil
	}
	return &end
}

func (t *tracer) call() payload.Value {
	t.Request() // for its stages
	if t.Attempt == nil {
		return nil
	}
	if sent, last := t.Timeline.Input(t.Attempt).Value(), t.lastStage(); sent != nil && t.State.Parameters != nil && last.Problem == nil {
		last.After = sent
	}
	return t.Result()
}

func (t *tracer) branches() payload.Value {
	count, trouble := t.Branches()
	if trouble != nil {
		return nil
	}
	if count > 0 {
		t.BranchInput(t.itemToShow(count))
	}
	if t.Attempt == nil || t.Attempt.StatusAt(t.Cursor) != timeline.Succeeded {
		return nil
	}
	result := branchOutputs(t.Frame, count)
	if result == nil {
		t.missing = errBranchOutput
	}
	return result
}

// branchOutputs is the raw result of a Parallel or an inline Map with so many branches. It is nil if the events lack a part.
func branchOutputs(f *runtime.Frame, count int) payload.Value {
	outputs := make([]payload.Value, count)
	for _, branch := range f.Attempt.Begun(f.Cursor) {
		if i := f.BranchIndex(branch); i >= 0 && i < count {
			outputs[i] = f.Timeline.Output(branch, f.Cursor).Value()
		}
	}
	if slices.Contains(outputs, nil) {
		return nil
	}
	return payload.NewArray(outputs...)
}

// itemToShow is the item whose ItemSelector failed the Map, if one did, and otherwise the first.
func (t *tracer) itemToShow(count int) int {
	if t.Attempt == nil || t.Attempt.StatusAt(t.Cursor) != timeline.Failed || len(t.Attempt.Children) >= count {
		return 0
	}
	next := len(t.Attempt.Children)
	if _, trouble := t.untraced.Branches(); trouble == nil {
		if _, trouble = t.untraced.BranchInput(next); trouble != nil {
			return next
		}
	}
	return 0
}
