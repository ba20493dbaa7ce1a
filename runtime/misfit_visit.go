package runtime

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/recording"
)

var (
	changeable    = regexp.MustCompile(`\$\$|\bcontext\b|States\.(UUID|MathRandom)|\$(now|millis|random|uuid|shuffle)\b|\$states\b([^.]|$)`)
	stableContext = regexp.MustCompile(`(\$\$|\$states\.context)\.(Map\.Item\.(Value|Index)|Execution\.Input)`)
)

// drawsOnChange reports whether expressions draw on the clock, chance or the execution's names.
func drawsOnChange(source string) bool {
	return changeable.MatchString(stableContext.ReplaceAllString(source, ""))
}

// checker holds one visit against the definition.
type checker struct {
	*past
	*env
	node *timeline.Node
	fill recording.Filler
}

// misfits is at most one: the first thing in the visit that the definition can't have produced.
func (s Subject) misfits() []Misfit {
	root, n := cmp.Or(s.Root, s.Timeline.Run()), s.Visit
	meddled := slices.ContainsFunc(s.Timeline.Notes(n), func(note history.Note) bool { return note.Kind == history.NoteInjected })
	if meddled || root.IsRedacted() || root.Setup != nil && root.Setup.Variables != nil {
		return nil
	}
	if end := n.EndAt(s.Cursor); end >= 0 {
		s.Cursor = end
	}
	b := s.past()
	v, _ := b.frame(n)
	if v == nil || v.state.Unfilled != "" {
		return nil
	}
	v.guessed = new(false)
	misfit := checker{b, v.env(), n, recording.NewFiller(s.Machine, &recording.Rerun{})}.check()
	if misfit.Kind == "" || b.lacks != nil {
		return nil
	}
	misfit.State, misfit.Event = n.Name, v.entered
	return []Misfit{misfit}
}

func (c checker) check() Misfit {
	state, try := c.env.visit.state, c.node.ChildAt(c.cursor)
	switch state.Type {
	case asl.Task:
		return c.checkTask(try)
	case asl.Map, asl.Parallel:
		return c.checkFan(try)
	case asl.Wait:
		if _, trouble := c.waitEnd(c.env.now); trouble != nil {
			return c.checkError(trouble)
		}
	}
	return c.checkEnd(c.decide())
}

func (c checker) checkFan(try *timeline.Node) Misfit {
	state := c.env.visit.state
	if state.Type == asl.Map && state.Map.Distributed {
		return Misfit{} // its children are checked as runs of their own
	}
	f, trouble := c.newFan()
	switch {
	case try == nil:
		return c.checkError(trouble)
	case trouble != nil:
		return c.unexpected(trouble)
	}
	for _, scope := range try.Begun(c.cursor) {
		i, input := c.indexOf(scope), f.input
		if i < 0 || i >= len(f.results) {
			return Misfit{Kind: OtherData, Change: fmt.Sprintf("it %d items or branches, and the run had more", len(f.results))}
		}
		if state.Type == asl.Map {
			if input, trouble = c.selectItem(f.input, i, stateItem(f.items[i])); trouble != nil {
				return Misfit{} // on AWS the iteration may have begun before its selector failed
			}
			c.item = nil
		}
		if len(scope.Children) > 0 && scope.Children[0].First() <= c.cursor {
			if misfit := c.checkData("its states another input", c.value(&c.events[scope.Children[0].First()]), input); misfit.Kind != "" {
				return misfit
			}
		}
		f.results[i] = c.line.Output(scope, c.cursor).Value()
	}
	if try.StatusAt(c.cursor) != timeline.Succeeded || slices.Contains(f.results, nil) {
		return Misfit{}
	}
	return c.checkEnd(c.finish(payload.NewArray(f.results...)))
}

// checkEnd compares how the definition leaves the state with how the run did.
func (c checker) checkEnd(way exit, trouble *Problem) Misfit {
	if trouble != nil || c.node.StatusAt(c.cursor) != timeline.Succeeded {
		return c.checkError(trouble)
	}
	if c.env.visit.state.Type == asl.Choice && *c.env.visit.guessed {
		return Misfit{}
	}
	visits := c.node.Parent.Children
	if i, _ := slices.BinarySearchFunc(visits, c.node.First()+1, func(n *timeline.Node, at int) int { return n.First() - at }); i < len(visits) &&
		c.env.visit.state.Type == asl.Choice && way.next.Unfilled == "" && way.next.Name != visits[i].Name {
		return Misfit{Kind: OtherChoice, Recorded: visits[i].Name, Defined: way.next.Name}
	}
	at := c.find(c.node, history.Type.Exited)
	if at < 0 {
		return Misfit{}
	}
	exited := &c.events[at]
	if misfit := c.checkData("another output", c.value(exited), way.output); misfit.Kind != "" || exited.Details == nil || way.assigned == nil {
		return misfit
	}
	after := c.env.visit.thread.variables.Inner()
	after.Apply(way.assigned.changed)
	for _, variable := range exited.Details.Assigned {
		if misfit := c.checkData("$"+variable.Name+" another value", variable.Value.Value(), after.Get(variable.Name)); misfit.Kind != "" {
			return misfit
		}
	}
	return Misfit{}
}

func (c checker) checkData(what string, recorded, defined payload.Value) Misfit {
	if change := c.fill.ChangeOf(recorded, defined); change != "" {
		return Misfit{Kind: OtherData, Change: what + ": " + change}
	}
	return Misfit{}
}

// checkError compares an error that the state raises by itself, or none, with the one that it raised in the run.
func (c checker) checkError(trouble *Problem) Misfit {
	status, recorded := c.node.StatusAt(c.cursor), c.line.Failure(c.node, c.cursor)
	if status == timeline.Succeeded && trouble != nil {
		return c.unexpected(trouble)
	}
	if status != timeline.Failed && status != timeline.Caught || recorded == nil || *c.env.visit.guessed || trouble != nil && trouble.Stuck != nil {
		return Misfit{}
	}
	isFail := c.env.visit.state.Type == asl.Fail
	switch {
	case trouble == nil && strings.Contains(recorded.Cause, "'"+c.node.Name+"' (entered at"):
		return Misfit{Kind: OtherError, Recorded: recorded.Error}
	case trouble != nil && !c.hasPathOf(recorded):
		return Misfit{Kind: OtherError, Recorded: recorded.Error + " on a path that the state lacks", Defined: trouble.Error + " on another"}
	case trouble != nil && isFail && trouble.Location == "" && !c.fill.Accepts(recorded.Error, trouble.Recorded().Error, false):
		return Misfit{Kind: OtherError, Recorded: cmp.Or(recorded.Error, unnamedError), Defined: cmp.Or(trouble.Error, unnamedError)}
	}
	return Misfit{}
}

// blamedPath is how the cause of AWS's error names a path that matched nothing.
var blamedPath = regexp.MustCompile(`^An error occurred while executing the state .*?\. The JSONPath '(\$[\w.$]*)' specified`)

func (c checker) hasPathOf(failure *history.Failure) bool {
	match, source := blamedPath.FindStringSubmatch(failure.Cause), payload.JSON(c.env.visit.state.Source)
	return match == nil || strings.Contains(source, match[1]) || strings.Contains(source, "${") || c.env.visit.state.Type == asl.Fail
}

const unnamedError = "an unnamed error"

// unexpected is the misfit of an error that the run went past.
func (c checker) unexpected(trouble *Problem) Misfit {
	if *c.env.visit.guessed || trouble.Stuck != nil || trouble.Error == errname.DataLimitExceeded {
		return Misfit{}
	}
	return Misfit{Kind: OtherError, Defined: cmp.Or(trouble.Error, unnamedError) + ": " + strings.TrimSuffix(trouble.Reason(), ".")}
}
