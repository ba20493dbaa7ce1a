package load

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/spell"
)

// ProjectFileIn is the file of a folder that holds a project's flags, or "".
func ProjectFileIn(dir string) string {
	for _, name := range []string{"stepback.yaml", "stepback.yml"} {
		if path := filepath.Join(dir, name); IsFile(path) {
			return path
		}
	}
	return ""
}

// Form is how a setting is written in a project file.
type Form uint8

// The forms. A setting of the last one is known, and refused.
const (
	AsText   Form = iota + 1
	AsPath        // relative to the file
	AsJSON        // any value, or its JSON as text
	AsSwitch      // true or false
	AsNumber      // a whole one
	AsList        // one text or several
	AsPairs       // a mapping, or a list of KEY=VALUE
	AsFlagOnly
)

// Settings has the values of flags, by their names, as a command line would give them.
type Settings map[string][]string

// Project is what a project file holds.
type Project struct {
	Path     string
	Shared   Settings
	Machines []ProjectMachine
}

// ProjectMachine is an entry under "machines".
type ProjectMachine struct {
	Name     string
	Settings Settings
}

// ReadProject reads a project file whose settings have these forms. A mistake in it is asl.Problems.
func ReadProject(path string, forms map[string]Form) (*Project, error) {
	text, err := textUpTo(path, maxYAML)
	if err != nil {
		return nil, err
	}
	p, r := &Project{Path: path}, projectReader{loader: newLoader(path, nil), forms: forms}
	err = r.try(func() {
		root := r.parseYAML(newDocument(path, text))
		p.Shared = r.settings(root, "machines")
		for _, m := range r.mapping(root.get("machines"), "each machine's name, with its flags under it") {
			p.Machines = append(p.Machines, ProjectMachine{m.key, r.settings(m.value)})
		}
	})
	if len(r.problems) > 0 {
		return nil, r.problems
	}
	return p, err
}

type projectReader struct {
	*loader
	forms    map[string]Form
	problems asl.Problems
}

func (r *projectReader) report(at position, message, suggestion string) {
	r.problems = append(r.problems, at.problem(payload.Printable(message), payload.Printable(suggestion))...)
}

func (r *projectReader) mapping(n *node, of string) []member {
	if n != nil && n.kind != nullKind && n.kind != objectKind {
		r.report(n.at, "this must be a mapping of "+of, "")
	}
	seen := map[string]bool{}
	for _, m := range n.fields() {
		if seen[m.key] {
			r.report(m.at, fmt.Sprintf("%q is given twice", m.key), "")
		}
		seen[m.key] = true
	}
	return n.fields()
}

// settings reads a mapping of flags. It passes over the other keys.
func (r *projectReader) settings(n *node, other ...string) Settings {
	settings := Settings{}
	for _, m := range r.mapping(n, "flags, such as mocks: mocks.json") {
		switch form := r.forms[m.key]; {
		case slices.Contains(other, m.key):
		case form == AsFlagOnly:
			r.report(m.at, fmt.Sprintf("%s can't be set by a file, which may be anyone's", m.key), "pass --"+m.key+" on the command line")
		case form != 0:
			settings[m.key] = r.values(m, form)
		default:
			known := append(slices.Sorted(maps.Keys(r.forms)), other...)
			advice := "the keys are flags without their dashes"
			if near := spell.Nearest(strings.TrimLeft(m.key, "-"), known); near != "" {
				advice = fmt.Sprintf("did you mean %q?", near)
			} else if len(other) > 0 && m.value.is(objectKind) {
				advice = `a machine goes under "machines"`
			}
			r.report(m.at, fmt.Sprintf("unknown key %q", m.key), advice)
		}
	}
	return settings
}

func (r *projectReader) values(m member, form Form) (values []string) {
	n := m.value
	need := func(ok bool, at *node, what string) {
		if !ok {
			r.report(at.at, m.key+" must be "+what, "")
		}
	}
	switch {
	case form == AsJSON && n.is(stringKind):
		_, err := payload.Parse(n.text)
		need(err == nil, n, "a YAML value, or JSON in quotes")
	case form == AsJSON:
		return []string{r.encoded(n).text}
	case form == AsSwitch:
		need(n.is(boolKind), n, "true or false")
	case form == AsNumber:
		_, err := strconv.ParseInt(n.str(), 0, 64)
		need(err == nil, n, "a whole number")
	case form == AsPairs && n.is(objectKind):
		for _, pair := range r.mapping(n, "") {
			need(pair.value.isScalar(), pair.value, "a mapping to texts")
			values = append(values, pair.key+"="+pair.value.str())
		}
		return values
	case form == AsPairs || form == AsList:
		items := n.list()
		if !n.is(arrayKind) {
			items = []*node{n}
		}
		for _, item := range items {
			need(item.isScalar(), item, "a text, or a list of texts")
			need(!item.isScalar() || form == AsList || strings.Contains(item.text, "="), item, "KEY=VALUE, or a mapping")
			need(m.key != "break" || !item.beforeNumber, item, "in quotes if it names an item, or YAML reads the # as a comment")
			values = append(values, item.str())
		}
		return values
	default:
		need(n.str() != "", n, "one text")
	}
	if form == AsPath {
		return []string{Beside(r.path, n.str())}
	}
	return []string{n.str()}
}
