package load

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Definition is one state machine of a file.
type Definition struct {
	// Name is the machine's name on AWS if the file settles it, and otherwise its ID.
	Name string
	// ID is what the file calls it: a logical ID, a key or a label, or the file's base name.
	ID       string
	Workflow history.Workflow // "" if the file does not say
	Path     string           // the file that holds the states
	Source   asl.Source
	Unfilled []string // the names of the placeholders that remain, in order
	// Fillable are the keys that a value could be set for, anywhere in the file. Its machines share them.
	Fillable map[string]bool
	// InTemplate is false of a machine that has a file to itself.
	InTemplate bool
	// Err says why this machine can't be had. The others in the file still can.
	Err error
}

// Is reports whether name is the machine's Name or its ID.
func (d Definition) Is(name string) bool { return name == d.Name || name == d.ID }

// Resembles reports whether the machine's ID is name, with the hash that CDK puts after a construct's name.
func (d Definition) Resembles(name string) bool {
	hash, ok := strings.CutPrefix(d.ID, name)
	return ok && name != "" && len(hash) == 8 && strings.Trim(hash, "0123456789ABCDEF") == ""
}

// ErrNoMachine matches the error for a template that declares none.
var ErrNoMachine = errors.New("this file declares no state machine")

type noMachine struct{ asl.Problems }

func (e noMachine) Unwrap() []error { return []error{e.Problems, ErrNoMachine} }

// Definitions finds every machine in the text of the file at path, in order, and
// at least one. The values in set fill placeholders, and outrank the file's own.
//
// A syntax mistake is asl.Problems, and a file past stepback's limits wraps
// asl.ErrLimit. A plain JSON file is handed on as it is, however broken, for
// asl.Parse to report.
func Definitions(path, text string, set map[string]string) ([]Definition, error) {
	doc := newDocument(path, text)
	l := newLoader(path, set)
	var found []Definition
	if err := l.try(func() { found = l.definitions(doc) }); err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, noMachine{position{in: doc}.problem(ErrNoMachine.Error(), "")}
	}
	for i := range found {
		found[i].Fillable = l.fillable
		for key, value := range set {
			if value == "${"+key+"}" {
				found[i].Source.Verbatim = append(found[i].Source.Verbatim, value)
			}
		}
	}
	return found, nil
}

func (l *loader) definitions(doc *document) []Definition {
	if isTerraform(doc.text) || filepath.Ext(doc.path) == ".tf" {
		return inTemplate(l.terraform(doc))
	}
	name := baseName(doc.path)
	asItIs := []Definition{{Name: name, ID: name, Path: doc.path, Source: asl.Source{File: shownPath(doc.path), JSON: doc.text}}}
	plainJSON := looksLikeJSON(doc.text) && !hasYAMLName(doc.path) || strings.TrimSpace(doc.text) == ""

	var root *node
	if err := l.try(func() { root = l.parse(doc) }); err != nil {
		if plainJSON || !errors.Is(err, asl.ErrLimit) && strings.EqualFold(filepath.Ext(doc.path), ".json") {
			return asItIs
		}
		l.fail(err)
	}
	if body := root.get("TemplateBody"); body.is(stringKind) || body.is(objectKind) {
		return inTemplate(l.cloudFormation(l.unwrap(body))) // what `cloudformation get-template` prints
	}
	switch {
	case root.is(stringKind) && strings.HasPrefix(root.text, "{"):
		// What `describe-state-machine --query definition` prints.
		return []Definition{l.machine(name, func(m *machine) { m.states = l.unwrap(root) })}
	case root.get("States") != nil || root.get("StartAt") != nil:
	case root.get("stepFunctions") != nil || root.get("service") != nil && root.get("provider") != nil:
		return inTemplate(l.newService(root).machines())
	case root.get("Resources") != nil || root.get("AWSTemplateFormatVersion") != nil,
		root.get("Parameters", "BootstrapVersion") != nil: // all that CDK writes for an empty stack
		return inTemplate(l.cloudFormation(root))
	default:
		if described := l.described(root, name); described != nil {
			return described
		}
	}
	if !root.is(objectKind) && !hasYAMLName(doc.path) || plainJSON && !strings.Contains(doc.text, "${") {
		return asItIs
	}
	filled := l.machine(name, func(m *machine) { m.states, m.standalone = root, true })
	if plainJSON && len(l.set) == 0 {
		asItIs[0].Unfilled = filled.Unfilled
		return asItIs
	}
	return []Definition{filled}
}

func inTemplate(found []Definition) []Definition {
	for i := range found {
		found[i].InTemplate = true
	}
	return found
}

// described reads what DescribeStateMachine returns, as the CLI or an SDK prints it, or a file that wraps it.
func (l *loader) described(root *node, fileName string) []Definition {
	for _, holder := range []*node{root, root.get("stepback"), root.get("stateMachine"), root.get("StateMachine")} {
		field := func(key string) *node { return cmp.Or(holder.get(key), holder.get(strings.ToUpper(key[:1])+key[1:])) }
		if definition := field("definition"); definition.is(stringKind) || definition.is(objectKind) {
			return []Definition{l.machine(fileName, func(m *machine) {
				m.name, m.workflow = field("name"), cmp.Or(field("type").get("Value"), field("type"))
				m.states = l.unwrap(definition)
			})}
		}
	}
	return nil
}

// baseName is a file's name without the endings that tell its format.
func baseName(path string) string {
	name := filepath.Base(shownPath(path))
	for {
		extension := filepath.Ext(name)
		if extension == name || !slices.Contains([]string{".json", ".yaml", ".yml", ".asl", ".tpl", ".tftpl", ".tmpl", ".template"}, strings.ToLower(extension)) {
			return name
		}
		name = strings.TrimSuffix(name, extension)
	}
}

// A machine is what the reader of a format finds out about one state machine.
type machine struct {
	name, workflow *node
	states         *node
	substitutions  *node
	// standalone is set if the states are a file's own, in which placeholders are filled before it is parsed.
	standalone bool
	undecided  asl.Undecided
	// assumedFor has the conditions that were taken to hold for a substitution. They count only if it is used.
	assumedFor map[string][]string
}

func (m *machine) assume(keys []string, areConditions bool) {
	for _, key := range keys {
		m.undecided = lists.Union(m.undecided, asl.OpenKey{Key: key, Condition: areConditions})
	}
}

// machine makes the Definition of what read finds, or of why it could not.
func (l *loader) machine(id string, read func(*machine)) Definition {
	if l.machinesRead++; l.machinesRead > maxMachines {
		l.failLimit("it declares more than %d state machines", maxMachines)
	}
	d, m := Definition{ID: id, Path: l.path}, new(machine)
	var states *node
	var json strings.Builder
	f := filler{loader: l, machine: m, seen: map[string]bool{}}
	d.Err = l.try(func() {
		read(m)
		states = f.fill(m.states, "", inStates)
		l.encode(&json, states, true)
	})
	d.Name = nameOr(m.name, id)
	switch strings.ToUpper(m.workflow.str()) {
	case "STANDARD":
		d.Workflow = history.Standard
	case "EXPRESS":
		d.Workflow = history.Express
	}
	if d.Err != nil {
		return d
	}
	file := states.at.inFile().in
	d.Path, d.Unfilled = file.path, f.unfilled
	d.Source = asl.Source{
		File: shownPath(file.path), JSON: json.String(), Text: file.text, Workflow: d.Workflow, Declared: l.arns, Undecided: m.undecided,
		Locate: func(path []string, key bool) int { return locate(states, file, path, key) },
	}
	return d
}

// definitionIn is the definition that a template's property gives as text or as an object.
func (l *loader) definitionIn(value *node, at position) *node {
	if value == nil || value.kind == nullKind {
		l.fail(at.problem("this state machine has no definition", ""))
	}
	if name, only := placeholderName(strings.TrimSpace(value.str())); only {
		l.failAt(value.at, "the definition comes from %s, which stepback can't work out from this file: give it the definition's own file, or what `aws stepfunctions describe-state-machine` prints", payload.Printable(name))
	}
	return l.unwrap(value)
}
