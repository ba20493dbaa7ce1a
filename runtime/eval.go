package runtime

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/clock"
	"stepback/runtime/integration"
	"stepback/runtime/internal/jsonata"
	"stepback/runtime/internal/placeholder"
	"stepback/runtime/jsonpath"
	"stepback/runtime/outline"
	"stepback/runtime/recording"
	"stepback/runtime/tracing"
)

// env evaluates a state's fields. It writes no events, so a Frame can use it too.
type env struct {
	visit *visit
	now   clock.Millis

	result, errorOutput payload.Value // for $states
	item                payload.Value // $$.Map.Item, in an ItemSelector
	token               string        // the recording's task token, in a rerun
	itemIndex           int
	trace               *tracing.Trace // nil in a run
	subject             payload.Value  // `$` in JSONata, which only the debugger sets

	// Of the expression being evaluated.
	expr  *asl.Expr
	data  payload.Value
	draws int
	watch placeholder.Watch
}

func (v *visit) env() *env {
	p := v.thread.process
	return &env{visit: v, now: p.x.now, watch: placeholder.Watch{Own: p.machine, Run: &p.x.machines}}
}

// lend copies e into the Execution, where the copy lasts until the next call. Giving an evaluator e itself would move every env to the heap.
func (e *env) lend() *env {
	lent := &e.visit.thread.process.x.lent
	*lent = *e
	return lent
}

// eval gives the value of x, in which `$` is data.
func (e *env) eval(x *asl.Expr, data payload.Value) (payload.Value, *Problem) {
	e.expr, e.data, e.draws, e.watch.Needs = x, data, 0, ""
	switch {
	case x.Literal != nil:
		return x.Literal, nil
	case x.Path != nil:
		value, err := e.Resolve(x.Path)
		if missing, ok := errors.AsType[*jsonpath.NotFound](err); ok && missing.PastEnd && x.InTemplate {
			value, err = payload.Null{}, nil
		}
		return e.unlessUnknown(value, e.broken(x, "JSONPath", x.Path.String(), err))
	case x.Call != nil:
		scope := e.lend()
		value, err := x.Call.Eval(scope)
		return scope.unlessUnknown(value, e.broken(x, "intrinsic function", x.Call.String(), err))
	case x.JSONata != nil:
		scope := e.lend()
		value, err := x.JSONata.Eval(jsonata.Env{Input: e.subject, Variable: scope.variable, Now: e.now.Time(), Random: scope.Random, Watcher: scope.watch.IfNeeded()})
		if err == nil && value == nil {
			err = errors.New("it returned nothing (undefined)")
		}
		if err != nil {
			return scope.unlessUnknown(nil, e.broken(x, "JSONata expression", strings.TrimSpace(x.JSONata.String()), fmt.Errorf("%w%s", err, e.readings(x))))
		}
		return scope.unlessUnknown(value, nil)
	case x.Unfilled != "":
		return nil, e.visit.unfilled(x.Unfilled, "the field "+x.Location)
	case x.Items != nil:
		return e.array(x.Items, data)
	}
	members := make([]payload.Member, len(x.Fields))
	for i, field := range x.Fields {
		value, trouble := e.eval(field.Value, data)
		if trouble != nil {
			return nil, trouble
		}
		members[i] = payload.Member{Key: field.Name, Value: value}
	}
	return payload.NewObject(members...), nil
}

func (e *env) array(exprs []*asl.Expr, data payload.Value) (payload.Value, *Problem) {
	items := make([]payload.Value, len(exprs))
	for i, x := range exprs {
		var trouble *Problem
		if items[i], trouble = e.eval(x, data); trouble != nil {
			return nil, trouble
		}
	}
	return payload.NewArray(items...), nil
}

// Resolve reads a path from the data, the context object or a variable.
func (e *env) Resolve(path *jsonpath.Path) (payload.Value, error) {
	e.watch.ExamineText(path.String())
	root := e.data
	if path.Context() {
		root = e.context()
	} else if name := path.Variable(); name != "" {
		if root = e.visit.thread.variables.Get(name); name == "states" && e.subject != nil { // the debugger's
			root = e.variable(name)
		}
		if root == nil {
			return nil, fmt.Errorf("the variable $%s has no value here", name)
		}
	}
	return path.Get(root)
}

// Random is the expression's next draw.
func (e *env) Random() uint64 {
	e.draws++
	return uint64(e.visit.draw().Named(e.expr.Location).Then(e.itemIndex).Then(e.draws))
}

func (e *env) variable(name string) payload.Value {
	if name != "states" {
		return e.visit.thread.variables.Get(name)
	}
	var context payload.Value
	if e.expr.JSONata == nil || mayReadContext(e.expr.JSONata.String()) {
		context = e.context()
	}
	return payload.NewObject(
		payload.Member{Key: "input", Value: e.visit.input},
		payload.Member{Key: "result", Value: e.result},
		payload.Member{Key: "errorOutput", Value: e.errorOutput},
		payload.Member{Key: "context", Value: context},
	)
}

// mayReadContext spares most expressions the cost of the context object.
func mayReadContext(expression string) bool {
	count := func(text string) int { return strings.Count(expression, text) }
	return count("$states") > count("$states.input")+count("$states.result")+count("$states.errorOutput") || count("context") > 0
}

// readings lists what a JSONata expression reads. For a field that is absent, it gives what should have held it.
func (e *env) readings(x *asl.Expr) string {
	if x.JSONata == nil {
		return ""
	}
	const most = 5
	var readings []string
	for _, reference := range x.JSONata.References() {
		name, value := "$"+reference.Name, e.variable(reference.Name)
		for _, field := range reference.Fields {
			inner := payload.Field(value, field)
			if inner == nil {
				break
			}
			name, value = name+"."+field, inner
		}
		reading := fmt.Sprintf("; %s is %s", name, payload.Brief(value, briefLength))
		if value != nil && len(readings) < most && !slices.Contains(readings, reading) {
			readings = append(readings, reading)
		}
	}
	return strings.Join(readings, "")
}

func timestamp(v payload.Value) (time.Time, bool) {
	text := payload.StringOf(v)
	if before, found := strings.CutSuffix(text, "z"); found {
		text = before + "Z"
	}
	at, err := time.Parse(time.RFC3339, text)
	return at, err == nil
}

// Examined and Compared pass on what an intrinsic function tests.
func (e *env) Examined(v payload.Value)    { e.watch.Examined(v) }
func (e *env) Compared(a, b payload.Value) { e.watch.Compared(a, b) }

// unlessUnknown returns the outcome of the expression just evaluated. If that depends on an unfilled ${placeholder},
// and failed or may decide a Choice, the run stops instead: going on could take a way that AWS would not.
func (e *env) unlessUnknown(value payload.Value, trouble *Problem) (payload.Value, *Problem) {
	if guessed := e.visit.guessed; guessed != nil && (e.watch.Needs != "" || outline.DrawsOnChange(payload.StringOf(e.expr.Source))) {
		*guessed = true
		return payload.String(recording.AnyValue), nil
	}
	if e.watch.Needs == "" || e.subject != nil { // the debugger's own expressions see the text
		return value, trouble
	}
	switch at := e.expr.Location; {
	case strings.HasPrefix(at, "Choices") && !strings.Contains(at, "/Output") && !strings.Contains(at, "/Assign"):
		return nil, e.visit.unfilled(e.watch.Needs, "the Choice")
	case trouble != nil || e.mayReachChoice():
		return nil, e.visit.unfilled(e.watch.Needs, "the field "+at)
	}
	return value, trouble
}

// mayReachChoice reports whether a Choice may read what the expression gives. When in doubt, it may.
func (e *env) mayReachChoice() bool {
	v, p := e.visit, e.visit.thread.process
	field, _, _ := strings.Cut(e.expr.Location, "/")
	nests := func(s *asl.State) bool {
		return len(p.x.config.Machines) > 0 && integration.StartsExecution(s.Resource)
	}
	if v.state.Type == asl.Task && (field == "Parameters" || field == "Arguments") && !nests(v.state) {
		return false // it leaves the run
	}
	decides := func(s *asl.State) bool { return s.Type == asl.Choice || nests(s) }
	inNested := p.caller != nil && p.machine != p.x.config.Machine
	return (inNested || v.state.LeadsTo(decides)) && e.watch.NamesAgain(e.expr.Location)
}
