package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
	"stepback/runtime/service"
	"stepback/tui/wording"
)

// Scene is what claims are checked against.
type Scene struct {
	Session *debug.Session
	// What the screen shows: the left pane, the inspector's tab, the dialog's title, and the answer to the last key.
	View, Tab, Dialog, Message string
	Zoomed                     bool
	Night                      *Night // that the run is part of, or nil

	others []*history.Run // the scenario's other executions, whose effects count too
}

// fact is something that can be measured. A nil value is null.
type fact struct {
	usage   string // of its argument; an optional one is in brackets
	measure func(s Scene, argument string) (payload.Value, error)
}

// facts are of the execution in view and all of its events so far, unless they speak of the cursor.
func facts() map[string]fact {
	word := func(of func(Scene) string) fact {
		return fact{measure: func(s Scene, _ string) (payload.Value, error) { return payload.String(of(s)), nil }}
	}
	number := func(of func(Scene) int) fact {
		return fact{measure: func(s Scene, _ string) (payload.Value, error) { return payload.Int(of(s)), nil }}
	}
	return map[string]fact{
		"status":      word(func(s Scene) string { return string(s.run().Status()) }),
		"error":       word(func(s Scene) string { return s.failure().Error }),
		"cause":       word(func(s Scene) string { return s.failure().Cause }),
		"redrives":    number(func(s Scene) int { return s.run().Redrives() }),
		"restarts":    number(func(s Scene) int { return len(s.run().Earlier) }),
		"mapRuns":     number(func(s Scene) int { return len(s.run().MapRuns) }),
		"transitions": number(func(s Scene) int { return s.run().Tally().Transitions }),
		"cost":        {"standard|express", Scene.cost},
		"seconds":     {"", func(s Scene, _ string) (payload.Value, error) { return s.since(s.run().Last().Time), nil }},
		"events":      {"[after TYPE]", Scene.events},
		"count":       {"TYPE", Scene.count},
		"notes":       {"KIND", Scene.notes},
		"mapRun":      {"FIELD", Scene.mapRun},
		"repeats":     {"", Scene.repeats},
		"plan":        {"", Scene.plan},
		"refusal":     {"", Scene.refusal},
		"execution":   word(func(s Scene) string { return s.Session.Root().Name }),
		"rootCause":   word(Scene.rootCause),
		"groups":      {"", Scene.groups},
		"invalidAs":   {"TYPE", Scene.invalidAs},

		"effects":      {"STATE [$.FIELD]", Scene.effects},
		"workersAfter": {"STATE", Scene.workersAfter},

		"requests":   {"STATE", Scene.requests},
		"calls":      {"STATE", Scene.calls},
		"visits":     {"STATE", Scene.visitCount},
		"output":     {"[STATE]", Scene.output},
		"input":      ofVisit(func(s Scene, n *timeline.Node) payload.Value { return s.Session.Timeline().Input(n).Value() }),
		"outcome":    ofVisit(func(s Scene, n *timeline.Node) payload.Value { return payload.String(n.StatusAt(s.last()).String()) }),
		"begins":     ofVisit(func(s Scene, n *timeline.Node) payload.Value { return s.timeAt(n.First()) }),
		"ends":       ofVisit(func(s Scene, n *timeline.Node) payload.Value { return s.timeAt(n.EndAt(s.last())) }),
		"delays":     ofVisit(Scene.delays),
		"workerEnds": ofVisit(Scene.workerEnds),

		"selected": word(Scene.selected),
		"cursor":   word(func(s Scene) string { return string(s.run().Events[s.Session.Cursor()].Type) }),
		"print":    {"EXPR", func(s Scene, text string) (payload.Value, error) { return s.Session.Print(text) }},
		"stage":    {"NAME", Scene.stage},
		"inside":   word(func(s Scene) string { return strings.Join(s.Session.Children().Trail(), " › ") }),
		"faults":   word(Scene.faults),
		"forks":    number(Scene.forks),
		"zoomed":   {"", func(s Scene, _ string) (payload.Value, error) { return payload.Bool(s.Zoomed), nil }},
		"view":     word(func(s Scene) string { return s.View }),
		"tab":      word(func(s Scene) string { return s.Tab }),
		"dialog":   word(func(s Scene) string { return s.Dialog }),
		"message":  word(func(s Scene) string { return s.Message }),
	}
}

func (s Scene) run() *history.Run { return s.Session.Run() }
func (s Scene) last() int         { return len(s.run().Events) - 1 }

func (s Scene) failure() *history.Failure {
	if s.run().Status() == history.Running {
		return &history.Failure{}
	}
	return cmp.Or(s.run().Last().Failure, &history.Failure{})
}

func (s Scene) since(t time.Time) payload.Value {
	return payload.Float(t.Sub(s.run().Events[0].Time).Seconds())
}

func (s Scene) timeAt(position int) payload.Value {
	if position < 0 {
		return nil
	}
	return s.since(s.run().Events[position].Time)
}

func (s Scene) cost(as string) (payload.Value, error) {
	cost := analysis.EstimateCost(s.run())
	if history.Workflow(as) == history.Standard {
		return payload.Float(cost.Standard), nil
	}
	return payload.Float(cost.Express), nil
}

func (s Scene) events(argument string) (payload.Value, error) {
	after := history.Type(strings.TrimPrefix(argument, "after "))
	types, found := []payload.Value{}, after == ""
	for _, e := range s.run().Events {
		if types = append(types, payload.String(e.Type)); e.Type == after {
			types, found = nil, true
		}
	}
	if !found {
		return nil, fmt.Errorf("there is no %s event", after)
	}
	return payload.NewArray(types...), nil
}

func (s Scene) count(kind string) (payload.Value, error) {
	n := 0
	for i := range s.run().Events {
		if string(s.run().Events[i].Type) == kind {
			n++
		}
	}
	return payload.Int(n), nil
}

func (s Scene) notes(kind string) (payload.Value, error) {
	var texts []payload.Value
	for _, note := range s.run().Notes {
		if string(note.Kind) == kind {
			texts = append(texts, payload.String(note.Text))
		}
	}
	return payload.NewArray(texts...), nil
}

// mapRun is a field of DescribeMapRun for the root's latest Map Run, so that it can be asked from inside a child.
func (s Scene) mapRun(field string) (payload.Value, error) {
	root := s.Session.Root()
	if len(root.MapRuns) == 0 {
		return nil, errors.New("there is no Map Run")
	}
	value := payload.Field(root.MapRuns[len(root.MapRuns)-1].Describe(root.ARN), strings.Split(field, ".")...)
	if value == nil {
		return nil, fmt.Errorf("the Map Run has no %s", field)
	}
	return value, nil
}

func (s Scene) repeats(string) (payload.Value, error) {
	var reasons []payload.Value
	for _, call := range s.Session.Timeline().Calls() {
		if call.Repeat != timeline.NoRepeat {
			reasons = append(reasons, payload.String(label(call.Node)+": "+call.Repeat.String()))
		}
	}
	return payload.NewArray(reasons...), nil
}

func (s Scene) plan(string) (payload.Value, error) {
	plan, err := s.Session.Plan()
	if err != nil {
		return nil, err
	}
	return payload.String(strings.Join(strings.Fields(wording.Plan(plan)), " ")), nil
}

func (s Scene) refusal(string) (payload.Value, error) {
	_, err := s.Session.Plan()
	if refusal, ok := errors.AsType[*service.Refusal](err); ok {
		return payload.String(refusal.Reason), nil
	}
	return nil, err
}

func (s Scene) rootCause() string {
	if cause := analysis.RootCauseOf(s.Session.Root(), s.Session.Definition()); cause != nil {
		return wording.RootCause(cause)
	}
	return ""
}

// invalidAs lists why AWS would not create the machine as a workflow of a type.
func (s Scene) invalidAs(workflow string) (payload.Value, error) {
	_, err := asl.Parse(asl.Source{JSON: payload.JSON(s.Session.Definition().Source), Workflow: history.Workflow(workflow)})
	problems, _ := errors.AsType[asl.Problems](err)
	return payload.NewArray(lists.Map(problems, func(p asl.Problem) payload.Value { return payload.String(p.Message) })...), nil
}

func (s Scene) selected() string {
	if visit := s.Session.Selection().Visit; visit != nil {
		return label(visit)
	}
	return s.Session.Selection().State
}

func (s Scene) stage(name string) (payload.Value, error) {
	var names []string
	for _, stage := range analysis.Explain(s.Session.VisitRef()).Stages {
		if stage.Name == name {
			return stage.After, nil
		}
		names = append(names, stage.Name)
	}
	return nil, fmt.Errorf("the stages of %s are: %s", s.selected(), strings.Join(names, ", "))
}

func (s Scene) faults() string {
	return strings.Join(lists.Map(s.Session.Faults(), fault.Fault.String), "; ")
}

func (s Scene) forks() int {
	forks, _ := s.Session.Forks()
	return len(forks)
}
