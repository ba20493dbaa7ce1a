package debug

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
	"stepback/runtime/spell"
)

// BreakpointKinds is what Breakpoints.Set takes before the optional "if EXPR", for help texts.
const BreakpointKinds = "STATE [#ITEM] | error [NAME] | $variable"

// Breakpoint is a place where moves stop.
type Breakpoint struct {
	State string // "" for one on errors or on a variable
	Off   bool
	Hits  int

	items     history.ItemPath // the innermost iterations that it is limited to
	variable  string
	errorName string // with onError, "" is any
	onError   bool
	condition *expression
}

// String is the breakpoint as Set reads it.
func (b *Breakpoint) String() string {
	text := b.State
	switch {
	case b.onError:
		text = strings.TrimSpace("error " + b.errorName)
	case b.variable != "":
		text = "$" + b.variable
	case b.items != nil:
		text += " #" + b.items.String()
	}
	if b.condition != nil {
		text += " if " + b.condition.text
	}
	return text
}

// Breakpoints are those of a session. They apply to all its forks.
type Breakpoints struct {
	session *Session
	list    []*Breakpoint
}

// Breakpoints gives the session's breakpoints.
func (s *Session) Breakpoints() *Breakpoints { return &s.breakpoints }

// All are in the order in which they were set. The caller may switch them Off.
func (bs *Breakpoints) All() []*Breakpoint { return bs.list }

// Set sets a breakpoint: "STATE", "STATE #2" for an iteration of that Map or
// of the Map around the state, "error", "error NAME" or "$variable", each with an
// optional "if EXPR". The state's name may be in quotes.
func (bs *Breakpoints) Set(spec string) (*Breakpoint, error) {
	b, err := bs.parse(strings.TrimSpace(spec))
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(bs.list, func(old *Breakpoint) bool { return old.String() == b.String() }); i >= 0 {
		bs.list[i].Off = false
		return bs.list[i], nil
	}
	bs.list = append(bs.list, b)
	return b, nil
}

// Doubt warns of a breakpoint on a variable that no state assigns. It is "" for any other.
func (bs *Breakpoints) Doubt(b *Breakpoint) string {
	if b.variable == "" || bs.session.fork.config.Machine == nil {
		return ""
	}
	var names []string
	add := func(fields []asl.Field) {
		for _, field := range fields {
			names = append(names, field.Name)
		}
	}
	for _, machine := range bs.session.fork.machines() {
		for _, state := range machine.States {
			add(state.Assign)
			for _, rule := range state.Choices {
				add(rule.Assign)
			}
			for _, catcher := range state.Catch {
				add(catcher.Assign)
			}
		}
	}
	if slices.Contains(names, b.variable) {
		return ""
	}
	doubt := fmt.Sprintf("No state assigns $%s, so nothing will stop there.", b.variable)
	if near := spell.Nearest(b.variable, names); near != "" {
		doubt += fmt.Sprintf(" Did you mean $%s?", near)
	}
	return doubt
}

// Toggle sets a breakpoint on a state or removes those that it has, and reports whether it now has one.
func (bs *Breakpoints) Toggle(state string) bool {
	before := len(bs.list)
	bs.list = slices.DeleteFunc(bs.list, func(b *Breakpoint) bool { return b.State == state })
	if len(bs.list) < before {
		return false
	}
	bs.list = append(bs.list, &Breakpoint{State: state})
	return true
}

// Delete removes a breakpoint.
func (bs *Breakpoints) Delete(b *Breakpoint) {
	bs.list = slices.DeleteFunc(bs.list, func(other *Breakpoint) bool { return other == b })
}

func (bs *Breakpoints) parse(spec string) (*Breakpoint, error) {
	if spec == "" {
		return nil, errors.New("break on what? Give a STATE, STATE #ITEM, error or $variable")
	}
	b := &Breakpoint{}
	rest := bs.cutState(spec, b)
	if b.State == "" {
		target, _, _ := strings.Cut(spec, " if ")
		rest = spec[len(target):]
		switch word, name, _ := strings.Cut(target, " "); {
		case word == "error":
			b.onError, b.errorName = true, strings.TrimSpace(name)
		case len(word) > 1 && word[0] == '$' && name == "" && !strings.ContainsAny(word, ".["):
			b.variable = word[1:]
		default:
			name, _, _ = strings.Cut(target, " #")
			return nil, bs.session.unknownState(strings.Trim(name, `"'`))
		}
	}
	rest = strings.TrimSpace(rest)
	if items, ok := strings.CutPrefix(rest, "#"); ok {
		items, rest, _ = strings.Cut(items, " ")
		if b.items, ok = history.ParseItemPath(items); !ok {
			return nil, fmt.Errorf("#%s is no iteration: count from #0, or write #2/0 in nested Maps", items)
		}
	}
	if rest = strings.TrimSpace(rest); rest == "" {
		return b, nil
	}
	condition, ok := strings.CutPrefix(rest+" ", "if ")
	if !ok {
		return nil, fmt.Errorf("expected \"if EXPR\" in place of %q", rest)
	}
	var err error
	b.condition, err = parseExpression(condition)
	return b, err
}

// cutState takes the longest state name off the front of spec, since names may hold " if " themselves.
func (bs *Breakpoints) cutState(spec string, b *Breakpoint) (rest string) {
	for _, name := range bs.session.States() {
		for _, quote := range [...]string{"", `"`, `'`} {
			after, ok := strings.CutPrefix(spec, quote+name+quote)
			whole := after == "" || after == " if" || strings.HasPrefix(after, " if ") || strings.HasPrefix(strings.TrimPrefix(after, " "), "#")
			if ok && whole && len(name) > len(b.State) {
				b.State, rest = name, after
			}
		}
	}
	return rest
}

func (s *Session) unknownState(name string) error {
	machine, _ := s.Machine()
	if err := (fault.Fault{State: name}).Check(machine); err != nil {
		return err
	}
	return fmt.Errorf("there is no state %q", name)
}

// hitAt is a Hit if a breakpoint holds at an event.
func (bs *Breakpoints) hitAt(p *place, position int) Stop {
	b := bs.holdingAt(p, position)
	if b == nil {
		return Stop{}
	}
	return b.hit()
}

func (b *Breakpoint) hit() Stop {
	b.Hits++
	return Stop{Reason: Hit, Text: "Breakpoint: " + b.String()}
}

// holdingAt is the first breakpoint that holds at an event, or nil.
func (bs *Breakpoints) holdingAt(p *place, position int) *Breakpoint {
	for _, b := range bs.list {
		if b.Off || !b.matches(p, position) {
			continue
		}
		if b.condition == nil || b.condition.holds(p.visitAt(position, bs.session.fork.config.Machine)) {
			return b
		}
	}
	return nil
}

func (b *Breakpoint) matches(p *place, position int) bool {
	e := &p.run.Events[position]
	switch {
	case b.onError:
		failure := raisedAt(p, position)
		return failure != nil && (b.errorName == "" || runtime.ErrorMatches([]string{b.errorName}, failure.Error))
	case b.variable != "":
		return changes(p, position, b.variable)
	case b.items == nil:
		return e.Name == b.State && e.Type.Entered()
	case !e.Type.Entered():
		return false
	case e.Name == b.State && e.Type != "MapStateEntered", beginsIterationOf(p, position) == b.State:
		items := itemsAt(p, position)
		return len(items) >= len(b.items) && slices.Equal(items[len(items)-len(b.items):], b.items)
	}
	return false
}

// beginsIterationOf is the name of the Map whose iteration or child enters its first state at a position, or "".
func beginsIterationOf(p *place, position int) string {
	if last := len(p.hops) - 1; last >= 0 && position == 1 && p.hops[last].Kind == history.ToChild {
		return p.root.At(p.hops[:last]...).MapRuns[p.hops[last].MapRun].State
	}
	if previous, ok := p.run.Index(p.run.Events[position].Previous); ok && p.run.Events[previous].Type == history.MapIterationStarted {
		return p.run.Events[previous].Name
	}
	return ""
}

// itemsAt are the indexes of the children and iterations around an event, outermost first.
func itemsAt(p *place, position int) history.ItemPath {
	var items history.ItemPath
	for _, hop := range p.hops {
		if hop.Kind == history.ToChild {
			items = append(items, hop.Index)
		}
	}
	return append(items, p.timeline().Owner(position).Items()...)
}

// raisedAt is the error that first shows at an event, or nil. Later events that only pass it on do not count.
func raisedAt(p *place, position int) *history.Failure {
	e := &p.run.Events[position]
	switch {
	case failedCall(e), e.Type == history.EvaluationFailed, e.Type == history.MapRunFailed, e.Type == history.ExecutionTimedOut:
		return cmp.Or(e.Failure, &history.Failure{})
	case e.Type == "FailStateEntered":
		t := p.timeline()
		return cmp.Or(t.Failure(t.Owner(position), len(p.run.Events)-1), &history.Failure{})
	}
	notes := p.run.Notes
	for i := sort.Search(len(notes), func(i int) bool { return notes[i].After >= e.ID-1 }); i < len(notes) && notes[i].After == e.ID-1; i++ {
		if notes[i].Kind == history.NoteError || notes[i].Kind == history.NoteInjected {
			return cmp.Or(notes[i].Failure, &history.Failure{})
		}
	}
	// AWS's own histories have no notes: an error with no event of its own shows as a failure straight after the entry.
	if e.Type == history.ExecutionFailed && position > 0 && p.root.Setup == nil {
		if before := &p.run.Events[position-1]; before.Type.Entered() && before.Type != "FailStateEntered" {
			return cmp.Or(e.Failure, &history.Failure{})
		}
	}
	return nil
}

// changes reports whether an event gives a variable a value that it did not have.
func changes(p *place, position int, name string) bool {
	details := p.run.Events[position].Details
	if details == nil {
		return false
	}
	i := slices.IndexFunc(details.Assigned, func(v history.Variable) bool { return v.Name == name })
	if i < 0 {
		return false
	}
	if t := p.timeline(); position > 0 {
		for _, old := range t.Variables(t.Owner(position), position-1) {
			if old.Name == name {
				return !payload.Equal(old.Value.Value(), details.Assigned[i].Value.Value())
			}
		}
	}
	return true
}
