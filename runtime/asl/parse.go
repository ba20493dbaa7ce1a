package asl

import (
	"errors"
	"fmt"

	"stepback/history"
	"stepback/history/payload"
)

// ErrLimit is wrapped by the error for a definition past stepback's own limits of size or nesting.
var ErrLimit = errors.New("the definition is past stepback's limits")

const (
	maxBytes  = 16 << 20
	maxDepth  = 1000
	maxValues = 1_000_000
	// An expression that nests deeper and does not parse has met its parser's limit.
	maxExprDepth = 100

	quotaBytes = 1 << 20 // AWS's
)

// Source is a definition as the user keeps it.
type Source struct {
	File string // for messages
	JSON string // the definition; a ${placeholder} may stand unquoted where a value belongs

	// Text is the file that the definition was taken out of, if that is YAML or a
	// template. Locate gives the byte offset in it of a member's key or value,
	// or of its nearest parent; path holds keys and decimal indexes.
	Text   string
	Locate func(path []string, key bool) int

	// Verbatim are the ${…} that are meant as text, and stand for nothing.
	Verbatim []string
	// Declared has, by placeholder, the ARNs that were made up for a template's functions, activities and machines.
	Declared map[string]string

	Undecided Undecided

	Workflow history.Workflow // "" is standard
	// SizeQuota makes it a mistake to exceed AWS's 1 MiB, white space apart.
	SizeQuota bool

	saved bool // JSON was written from a value, so its lines are those of no file
}

// Parse compiles and validates a definition. The error is Problems, or wraps ErrLimit.
func Parse(source Source) (*Machine, error) {
	c := &compiler{report: report{source: source}}
	root, err := c.read(source.JSON)
	if err != nil {
		return nil, inFile(source.File, err)
	}
	if root != nil {
		c.compile(root)
	}
	if c.pastLimit != nil {
		return nil, inFile(source.File, c.pastLimit)
	}
	if problems := c.problems(); len(problems) > 0 {
		return nil, problems
	}
	return c.machine, nil
}

// FromValue compiles a saved definition, such as a Machine's Source.
func FromValue(definition payload.Value, w history.Workflow) (*Machine, error) {
	if definition != nil && definition.Size() > maxBytes {
		return nil, errTooLarge()
	}
	return Parse(Source{File: "definition", JSON: payload.JSON(definition), Workflow: w, saved: true})
}

func errTooLarge() error { return fmt.Errorf("%w: it is larger than %d MiB", ErrLimit, maxBytes>>20) }

func inFile(file string, err error) error {
	if file == "" {
		return err
	}
	return fmt.Errorf("%s: %w", payload.Printable(file), err)
}

// compiler builds a Machine and notes its mistakes, in one pass over the JSON.
type compiler struct {
	report
	warnings  *report // nil unless they are asked for
	machine   *Machine
	language  language // the machine's
	scopes    []*scopeCompiler
	labels    map[string]*State
	pastLimit error
	searched  int // steps spent on finding what comes before a state
}

func (c *compiler) compile(root *node) {
	c.machine = &Machine{Source: root.value, Declared: c.source.Declared, Undecided: c.source.Undecided, byName: map[string]*State{}}
	c.machine.Placeholders = placeholdersIn(root, c.source.Verbatim)
	c.labels = map[string]*State{}
	if !root.isObject() {
		c.atValue(root, "a definition must be a JSON object, not "+describe(root.value), `it needs "StartAt" and "States"`)
		return
	}
	if size := root.value.Size(); c.source.SizeQuota && size > quotaBytes {
		c.atValue(root, fmt.Sprintf("the definition has %d bytes, and AWS allows %d", size, quotaBytes), "move a part of it into a nested state machine")
	}
	top := &scopeCompiler{compiler: c, scope: &Scope{}}
	top.express = c.source.Workflow.IsExpress()
	fields := "StartAt States Comment Version TimeoutSeconds QueryLanguage"
	if c.keepUndecided(root.value.(*payload.Object)); c.machine.Undecided != nil {
		fields += " " + undecidedField
	}
	o := c.object(root, "the definition", fieldSet{both: fields}, jsonPath)
	if misplaced := o.get("States").child("QueryLanguage"); o.get("QueryLanguage") == nil && misplaced.isString() {
		c.language = c.queryLanguage(misplaced, jsonPath)
	} else {
		c.language = c.queryLanguage(o.get("QueryLanguage"), jsonPath)
	}
	c.text(o.get("Version"))
	if n := o.get("TimeoutSeconds"); n != nil {
		c.machine.Timeout = c.number(n, bounds{0, maxSeconds, true})
	}
	c.machine.Root = top.compile(o)
	for _, scope := range c.scopes {
		scope.link()
		scope.checkFlow()
		scope.checkShadowing()
	}
}

// collect lists the states of a scope, at any depth, as the machine's.
func (m *Machine) collect(scope *Scope) {
	for _, s := range scope.States {
		m.add(s)
		for _, branch := range s.Branches {
			m.collect(branch)
		}
	}
}

func (m *Machine) add(s *State) {
	m.States = append(m.States, s)
	if m.byName[s.Name] == nil {
		m.byName[s.Name] = s
	}
}
