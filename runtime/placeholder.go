package runtime

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/integration"
	"stepback/runtime/internal/jsonata"
	"stepback/runtime/recording"
)

// An unfilled ${placeholder} travels through a run as text. That does no harm until something tests it or
// takes it apart, after which it can't be recognised. If a Choice may rest on the outcome, the run stops there.

// machines yields the definitions that the run's data can have come from.
func (p *process) machines(yield func(*asl.Machine) bool) {
	more := func(m *asl.Machine) bool { return m == nil || yield(m) }
	if more(p.machine) && (p.x.config.Machine == p.machine || more(p.x.config.Machine)) {
		for _, m := range p.x.config.Machines {
			if m != p.machine && !more(m) {
				return
			}
		}
	}
}

// placeholderIn is the first placeholder of a definition that the text holds, in any case of letters, or "".
func (p *process) placeholderIn(text string) string {
	for found := range asl.EachPlaceholder(text) {
		for m := range p.machines {
			if i := slices.IndexFunc(m.Placeholders, func(own string) bool { return strings.EqualFold(own, found) }); i >= 0 {
				return m.Placeholders[i]
			}
		}
	}
	return ""
}

// watcher is nil where there is nothing to watch for, so that most runs pay nothing.
func (e *env) watcher() jsonata.Watcher {
	for m := range e.visit.thread.process.machines {
		if len(m.Placeholders) > 0 {
			return e
		}
	}
	return nil
}

func (e *env) examineText(text string) {
	if e.needs == "" && strings.IndexByte(text, '{') >= 0 {
		e.needs = e.visit.thread.process.placeholderIn(text)
	}
}

// Examined notes a placeholder in a text on which a result depends.
func (e *env) Examined(v payload.Value) { e.examineText(payload.StringOf(v)) }

// Compared notes a placeholder whose value decides whether a equals b.
func (e *env) Compared(a, b payload.Value) {
	for _, pair := range [...][2]payload.Value{{a, b}, {b, a}} {
		pattern, other := payload.StringOf(pair[0]), pair[1]
		if !strings.Contains(pattern, "${") || other == nil || other == (payload.Null{}) {
			continue
		}
		// A placeholder that stands alone may have had no quotes, and become any type.
		if text := payload.StringOf(other); text != pattern && (recording.CouldFill(text, pattern) || strings.Contains(text, "${")) {
			e.examineText(pattern)
		}
	}
}

// unknownComparison stops a JSONPath rule that a placeholder decides.
func (e *env) unknownComparison(rule *asl.Rule, left, right payload.Value) *Problem {
	e.needs = ""
	switch rule.Operator {
	case "IsPresent", "IsNull", "IsString":
	case "StringEquals":
		e.Compared(left, right)
	default:
		e.Examined(left)
		e.Examined(right)
	}
	if e.needs == "" {
		return nil
	}
	return e.visit.unfilled(e.needs, "the Choice")
}

// unlessUnknown passes on the outcome of the expression just evaluated, unless it rests on a placeholder and a Choice may rest on it.
func (e *env) unlessUnknown(value payload.Value, trouble *Problem) (payload.Value, *Problem) {
	if guessed := e.visit.guessed; guessed != nil && (e.needs != "" || DrawsOnChange(payload.StringOf(e.expr.Source))) {
		*guessed = true
		return payload.String(recording.AnyValue), nil
	}
	if e.needs == "" || e.subject != nil { // the debugger's own expressions see the text
		return value, trouble
	}
	switch at := e.expr.Location; {
	case strings.HasPrefix(at, "Choices") && !strings.Contains(at, "/Output") && !strings.Contains(at, "/Assign"):
		return nil, e.visit.unfilled(e.needs, "the Choice")
	case trouble != nil || e.mayReachChoice():
		return nil, e.visit.unfilled(e.needs, "the field "+at)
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
	return (inNested || v.state.LeadsTo(decides)) && p.namesAgain(e.expr.Location)
}

// namesAgain reports whether the definitions mention, a second time, the key that a field's value is put under.
func (p *process) namesAgain(location string) bool {
	key := strings.TrimSuffix(location[strings.LastIndexByte(location, '/')+1:], ".$")
	if _, err := strconv.Atoi(key); err == nil || !strings.Contains(location, "/") {
		return true
	}
	mentions := 0
	for m := range p.machines {
		for word := range strings.FieldsFuncSeq(payload.JSON(m.Source), isNotWord) {
			if word == key {
				mentions++
			}
		}
	}
	return mentions != 1
}

func isNotWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

var (
	changeable    = regexp.MustCompile(`\$\$|\bcontext\b|States\.(UUID|MathRandom)|\$(now|millis|random|uuid|shuffle)\b|\$states\b([^.]|$)`)
	stableContext = regexp.MustCompile(`(\$\$|\$states\.context)\.(Map\.Item\.(Value|Index)|Execution\.Input)`)
)

// DrawsOnChange reports whether expressions draw on the clock, chance or the execution's names.
func DrawsOnChange(source string) bool {
	return changeable.MatchString(stableContext.ReplaceAllString(source, ""))
}
