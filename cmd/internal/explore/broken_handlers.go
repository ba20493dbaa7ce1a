package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/cmd/internal/probe"
	"stepback/cmd/internal/shape"
	"stepback/history"
	"stepback/history/errname"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/service"
)

// breakage is an error that a state's own fields raised on the data.
type breakage struct {
	state    *asl.State
	failure  *history.Failure
	cause    service.StateCause
	at       time.Time
	handling *handling // the last failure that was handled before it, or nil
	madeUp   bool      // it rests on made-up data, so real data may not raise it
	replaced bool      // a catcher's error output had taken the data's place
}

// handling is a failure that the run got past.
type handling struct {
	state   *asl.State
	catcher int // negative for a Map Run that tolerated it
	error   string
}

// flow is the shape of the data at a point of a run.
type flow struct {
	shape.Frame
	handling *handling
}

// tracer follows the shapes of the data along a run's path, to tell whose fault each breakage is.
type tracer struct {
	*search
	breaks []breakage
}

func (s *search) breakages(top probe.Scope) []breakage {
	t := &tracer{search: s}
	input := shape.Open(s.MadeUpInput || shape.HoldsExample(s.Config.Input.Value()))
	t.branch(top, top.Root(), flow{Frame: shape.Begin(input, s.Config.Variables)})
	slices.SortStableFunc(t.breaks, func(a, b breakage) int { return a.at.Compare(b.at) })
	return t.breaks
}

func (t *tracer) branch(s probe.Scope, parent *timeline.Node, f flow) flow {
	for _, n := range parent.Children {
		if state := t.machine.State(n.Name); state != nil {
			f = t.visit(s, state, n, f)
		}
	}
	return f
}

func (t *tracer) visit(s probe.Scope, state *asl.State, n *timeline.Node, in flow) flow {
	v := shape.Enter(state, in.Frame, shape.Open(t.Config.Files == nil))
	out, result := in, shape.Open(true)
	for _, attempt := range n.Children {
		if state.Type == asl.Task {
			source, _ := s.Source(attempt, s.End())
			result = shape.Open(source == history.FromStub || source == history.FromNested || shape.HoldsExample(s.Output(attempt, s.End()).Value()))
		} else {
			result, out.handling = t.fan(s, state, attempt, flow{v.Inner, in.handling})
		}
	}
	if state.Type == asl.Choice {
		v.ReadRules()
		var taken *asl.Rule
		next := n.Next()
		if at := slices.IndexFunc(state.Choices, func(r *asl.Rule) bool { return next != nil && r.Next.Name == next.Name }); at >= 0 {
			taken = state.Choices[at]
		}
		out.Frame = v.Choose(taken)
	} else {
		out.Frame = v.Leave(result)
	}
	failure, at := s.OwnFailure(n)
	handled := out.handling
	if i := s.Catcher(state, n); i >= 0 {
		caught := s.FailureOf(n).Error
		out = flow{v.Catch(&state.Catch[i], shape.Open(!causeIsPlainText(state, caught))), &handling{state, i, caught}}
	}
	if failure == nil {
		return out
	}
	cause := service.ReadCause(failure.Cause)
	for i := range state.Catch {
		if strings.HasPrefix(cause.Field, fmt.Sprintf("Catch[%d]/", i)) {
			caught := ""
			if attempt := n.ChildAt(s.End()); attempt != nil {
				caught = s.FailureOf(attempt).Error
			}
			v.Catch(&state.Catch[i], shape.Open(!causeIsPlainText(state, caught)))
			handled = &handling{state, i, caught}
		}
	}
	b := breakage{state: state, failure: failure, cause: cause, at: at, handling: handled}
	b.judge(v.Reads)
	t.breaks = append(t.breaks, b)
	return out
}

// causeIsPlainText reports whether the cause would be plain text on AWS too, as the injected one is, and not JSON.
func causeIsPlainText(state *asl.State, caught string) bool {
	return slices.ContainsFunc(append(probe.Inside(state), state), func(task *asl.State) bool {
		return caught == errname.Timeout && (task.Timeout != nil || task.Heartbeat != nil) ||
			strings.HasPrefix(caught, "Lambda.") && task.Type == asl.Task && probe.IsLambda(task)
	})
}

// fan follows the branches, iterations or children of an attempt, and gives its result.
func (t *tracer) fan(s probe.Scope, state *asl.State, attempt *timeline.Node, in flow) (*shape.Shape, *handling) {
	handled, element := in.handling, shape.Open(true)
	results := slices.Repeat([]*shape.Shape{element}, len(state.Branches))
	take := func(out flow) {
		// If an item went through a handler, use its shape: that is the one which later states may not expect.
		if out.handling != in.handling || handled == in.handling {
			handled, element = out.handling, out.Data
		}
	}
	for _, branch := range attempt.Children {
		out := t.branch(s, branch, in)
		take(out)
		if len(branch.Children) > 0 {
			if first := t.machine.State(branch.Children[0].Name); first != nil && first.Scope.Parent == state {
				results[first.Scope.Index] = out.Data
			}
		}
	}
	for child := range s.Children(attempt) {
		out := t.branch(child, child.Root(), in)
		if failure := child.Run().Last().Failure; failure != nil && attempt.StatusAt(s.End()) == timeline.Succeeded {
			out.handling = &handling{state, -1, failure.Error}
		}
		take(out)
	}
	if state.Type == asl.Parallel {
		return shape.Array(results...), handled
	}
	return shape.ArrayOf(element), handled
}

// judge decides, from what the failing field had read, whether made-up data or a catcher is to blame.
func (b *breakage) judge(reads []shape.Read) {
	named := slices.DeleteFunc(slices.Clone(reads), func(r shape.Read) bool { return r.Location != b.cause.Field })
	if len(named) == 0 {
		named = reads
	}
	gone := false
	for _, r := range named {
		gone, b.replaced, b.madeUp = gone || r.Gone, b.replaced || r.Replaced, b.madeUp || r.MadeUp
	}
	// JSONata can do without a missing field, so there the made-up operand may be to blame.
	if b.replaced || gone && !b.state.JSONata {
		b.madeUp = false
	}
	// A Resource that is still a placeholder may well be one that has a token.
	b.madeUp = b.madeUp || strings.Contains(b.cause.Reason, "$$.Task") && b.state.Resource.Kind == asl.Function && strings.Contains(b.state.Resource.ARN, "${")
}

func (b *breakage) finding() Finding {
	f := Finding{States: []string{b.state.Name}, Detail: b.failure.Error + ": " + b.cause.Reason, about: b.state.Name}
	h := b.handling
	switch {
	case b.madeUp:
		f.Kind, f.Message = madeUpData, fmt.Sprintf(`"%s" fails on made-up data, so what follows it is not explored. A real input and mocks would tell; "stepback mocks" writes some.`, b.state.Name)
	case h == nil:
		f.Kind, f.Message = failsAsItIs, fmt.Sprintf(`"%s" fails on its data, though no handler has run.`, b.state.Name)
	case h.catcher < 0:
		f.Kind, f.Message = BrokenHandler, fmt.Sprintf(`"%s" breaks after "%s" has tolerated a failed child.`, b.state.Name, h.state.Name)
	case h.state == b.state && strings.HasPrefix(b.cause.Field, "Catch["):
		f.Kind, f.Message = BrokenHandler, fmt.Sprintf(`Catch[%d] of "%s" breaks as it takes %s.`, h.catcher, h.state.Name, cmp.Or(h.error, "an error"))
	default:
		f.Kind, f.Message = BrokenHandler, fmt.Sprintf(`"%s" breaks after Catch[%d] of "%s" has taken %s.`, b.state.Name, h.catcher, h.state.Name, cmp.Or(h.error, "an error"))
		if catcher := h.state.Catch[h.catcher]; b.replaced && catcher.ResultPath == nil && catcher.Output == nil {
			field := "ResultPath"
			if h.state.JSONata {
				field = "Output"
			}
			f.Message += " The catcher has no " + field + ", so the error replaces the data."
		}
	}
	if f.Kind == BrokenHandler {
		f.about = fmt.Sprintf("%q %q %d", b.state.Name, h.state.Name, h.catcher)
	}
	return f
}
