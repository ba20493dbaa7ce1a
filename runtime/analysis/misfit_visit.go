package analysis

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/lazy"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/recording"
	"stepback/runtime/service"
)

// checker compares one visit with the definition. Each check gives nil if it finds no misfit.
type checker struct {
	*runtime.Frame
	fill   recording.Filler
	status timeline.Status
}

// misfitsOf returns at most one: the first thing in the visit that the definition can't have produced.
func misfitsOf(ref runtime.VisitRef) []Misfit {
	root, n := cmp.Or(ref.Root, ref.Timeline.Run()), ref.Visit
	injected := slices.ContainsFunc(ref.Timeline.Notes(n), func(note history.Note) bool { return note.Kind == history.NoteInjected })
	if injected || root.IsRedacted() || root.Setup != nil && root.Setup.Variables != nil {
		return nil
	}
	f, err := untilItEnded(ref).Frame()
	if err != nil || f.State.Unfilled != "" {
		return nil
	}
	misfit := checker{f.Guessing(), recording.NewFiller(ref.Machine, &recording.Rerun{}), n.StatusAt(f.Cursor)}.check()
	if misfit == nil || f.Missing() != nil {
		return nil
	}
	misfit.State, misfit.Event = n.Name, ref.Timeline.Run().Events[n.First()].ID
	return []Misfit{*misfit}
}

func (c checker) check() *Misfit {
	switch c.State.Type {
	case asl.Task:
		return c.checkTask()
	case asl.Map, asl.Parallel:
		return c.checkBranches()
	case asl.Wait:
		if _, trouble := c.Wait(); trouble != nil {
			return c.checkError(trouble)
		}
	}
	return c.checkEnd(c.Decide())
}

func (c checker) checkBranches() *Misfit {
	if isDistributed(c.State) {
		return nil // its children are checked as runs of their own
	}
	count, trouble := c.Branches()
	switch {
	case c.Attempt == nil:
		return c.checkError(trouble)
	case trouble != nil:
		return c.unexpected(trouble)
	}
	for _, branch := range c.Attempt.Begun(c.Cursor) {
		i := c.BranchIndex(branch)
		if i < 0 || i >= count {
			return &Misfit{Kind: FewerBranches, Count: count}
		}
		input, trouble := c.BranchInput(i)
		if trouble != nil {
			return nil // on AWS the iteration may have begun before its selector failed
		}
		if len(branch.Children) > 0 && branch.Children[0].First() <= c.Cursor {
			if misfit := c.checkData(OtherBranchInput, c.Payload(branch.Children[0].First()), input); misfit != nil {
				return misfit
			}
		}
	}
	result := branchOutputs(c.Frame, count)
	if result == nil || c.Attempt.StatusAt(c.Cursor) != timeline.Succeeded {
		return nil
	}
	return c.checkEnd(c.Finish(result))
}

// checkEnd compares how the definition leaves the state with how the run did.
func (c checker) checkEnd(end runtime.Outcome) *Misfit {
	if end.Problem != nil || c.status != timeline.Succeeded {
		return c.checkError(end.Problem)
	}
	if c.State.Type == asl.Choice {
		if c.Guessed() {
			return nil
		}
		if went := c.Visit.Next(); went != nil && end.Next.Unfilled == "" && end.Next.Name != went.Name {
			return &Misfit{Kind: OtherChoice, Recorded: went.Name, Defined: end.Next.Name}
		}
	}
	at := c.Timeline.Find(c.Visit, c.Cursor, history.Type.Exited)
	if at < 0 {
		return nil
	}
	details := c.Timeline.Run().Events[at].Details
	if misfit := c.checkData(OtherOutput, c.Payload(at), end.Output); misfit != nil || details == nil || end.Assigned == nil {
		return misfit
	}
	assigned := map[string]payload.Value{}
	for _, variable := range end.Assigned {
		assigned[variable.Name] = variable.Value.Value()
	}
	for _, variable := range details.Assigned {
		defined := cmp.Or(assigned[variable.Name], c.Variable(variable.Name))
		if misfit := c.checkData(OtherVariable, variable.Value.Value(), defined); misfit != nil {
			misfit.Variable = variable.Name
			return misfit
		}
	}
	return nil
}

func (c checker) checkData(kind MisfitKind, recorded, defined payload.Value) *Misfit {
	if change := c.fill.ChangeOf(recorded, defined); change != "" {
		return &Misfit{Kind: kind, Detail: change}
	}
	return nil
}

// checkError compares an error that the state raises by itself, or none, with the one that it raised in the run.
func (c checker) checkError(trouble *runtime.Problem) *Misfit {
	if c.status == timeline.Succeeded && trouble != nil {
		return c.unexpected(trouble)
	}
	recorded := c.Timeline.Failure(c.Visit, c.Cursor)
	if c.status != timeline.Failed && c.status != timeline.Caught || recorded == nil || c.Guessed() || trouble != nil && trouble.Stuck != nil {
		return nil
	}
	switch {
	case trouble == nil && service.ReadCause(recorded.Cause).State == c.State.Name:
		return &Misfit{Kind: OnlyRunFails, Recorded: recorded.Error}
	case trouble != nil && !c.hasPathOf(recorded):
		return &Misfit{Kind: OtherPath, Recorded: recorded.Error, Defined: trouble.Error}
	case trouble != nil && c.State.Type == asl.Fail && trouble.Location == "" && !c.fill.Accepts(recorded.Error, trouble.Recorded().Error, false):
		return &Misfit{Kind: OtherError, Recorded: recorded.Error, Defined: trouble.Error}
	}
	return nil
}

// blamedPath is how the cause of AWS's error names a path that matched nothing.
var blamedPath = lazy.Regexp(`^The JSONPath '(\$[\w.$]*)' specified`)

func (c checker) hasPathOf(failure *history.Failure) bool {
	match, source := blamedPath().FindStringSubmatch(service.ReadCause(failure.Cause).Reason), payload.JSON(c.State.Source)
	return match == nil || strings.Contains(source, match[1]) || strings.Contains(source, "${") || c.State.Type == asl.Fail
}

// unexpected is the misfit of an error that the definition raises and the run did not.
func (c checker) unexpected(trouble *runtime.Problem) *Misfit {
	if c.Guessed() || trouble.Stuck != nil || trouble.Error == errname.DataLimitExceeded {
		return nil
	}
	return &Misfit{Kind: OnlyDefinitionFails, Defined: trouble.Error, Detail: strings.TrimSuffix(trouble.Reason(), ".")}
}
