package load

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Limits on what is taken apart here. AWS's own, for a template or a definition, is 1 MB.
const (
	maxJSON      = 16 << 20
	maxYAML      = 4 << 20
	maxTerraform = 1 << 20
	maxMachines  = 1000
	maxDepth     = 1000
	// maxFlow is for the YAML parser, which takes up to 2 kB for each entry of a [list] or {mapping}.
	maxFlow = 300_000
	// maxWork bounds the bytes of all values and text that reading and expanding one file makes.
	maxWork  = 512 << 20
	nodeCost = 256
)

// A loader holds what the readers of one file share. They recurse deeply, and
// leave by a panic that try turns into an error.
type loader struct {
	path                      string
	set                       map[string]string
	fillable                  map[string]bool   // the keys that set was asked for
	region                    string            // that the template is taken to be deployed in
	arns                      map[string]string // by placeholder, of the functions, activities and machines that the template declares
	aliases                   map[string]bool   // the placeholders that stand for a function's alias or version
	files                     map[string]*document
	trees                     map[*document]*node
	depth, work, machinesRead int
}

func newLoader(path string, set map[string]string) *loader {
	return &loader{
		path: path, set: set, region: cmp.Or(set["AWS::Region"], defaultRegion), fillable: map[string]bool{},
		arns: map[string]string{}, aliases: map[string]bool{}, files: map[string]*document{}, trees: map[*document]*node{},
	}
}

type failure struct{ err error }

func (l *loader) fail(err error) { panic(failure{err}) }

func (l *loader) try(read func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.err
		default:
			panic(r)
		}
	}()
	read()
	return nil
}

func (l *loader) failLimit(format string, limit int) {
	l.fail(fmt.Errorf("%s: %w: %s", payload.Printable(shownPath(l.path)), asl.ErrLimit, fmt.Sprintf(format, limit)))
}

func (l *loader) failTooDeep() {
	l.failLimit("values or references are nested more than %d deep, or refer to themselves", maxDepth)
}

// failAt reports a machine that may be valid, but that stepback can't get at.
func (l *loader) failAt(at position, format string, args ...any) {
	p := at.problem("", "")[0]
	l.fail(errors.New(payload.Printable(fmt.Sprintf("%s:%d:%d: ", p.File, p.Line, p.Column) + fmt.Sprintf(format, args...))))
}

// enter counts one value and one level of recursion, until the result is called.
func (l *loader) enter() (leave func()) {
	if l.depth >= maxDepth {
		l.failTooDeep()
	}
	l.spend(nodeCost)
	l.depth++
	return func() { l.depth-- }
}

func (l *loader) spend(bytes int) {
	if l.work += bytes; l.work > maxWork {
		l.failLimit("it expands to more than %d MiB", maxWork>>20)
	}
}

func (l *loader) checkSize(doc *document, format string, limit int) {
	if len(doc.text) > limit {
		l.failLimit("it has more than %d MiB of "+format, limit>>20)
	}
}

// given is the value that the command line sets for the first of the names that it has, or nil.
func (l *loader) given(at position, names ...string) *node {
	for _, name := range names {
		l.fillable[name] = true
	}
	for _, name := range names {
		if text, ok := l.set[name]; ok {
			return &node{kind: stringKind, text: text, at: at, pieces: []piece{{text: text, at: at, given: true}}}
		}
	}
	return nil
}

func (l *loader) beside(name string) string { return Beside(l.path, name) }

// open reads a file that a template names at a position.
func (l *loader) open(path string, at position) *document {
	if doc := l.files[path]; doc != nil {
		return doc
	}
	if !IsFile(path) {
		l.failAt(at, "there is no file %s%s", path, OtherCase(path))
	}
	noteInput(path)
	text, err := readText(path, maxJSON)
	if err != nil {
		l.failAt(at, "%s: %v", path, err)
	}
	l.spend(len(text))
	l.files[path] = newDocument(path, text)
	return l.files[path]
}

func newDocument(path, text string) *document {
	return &document{path: path, text: strings.ReplaceAll(text, "\r\n", "\n")}
}

// parse reads JSON or YAML.
func (l *loader) parse(doc *document) *node {
	root := l.trees[doc]
	switch {
	case root != nil:
	case !looksLikeJSON(doc.text):
		root = l.parseYAML(doc)
	default:
		// Under a YAML name, what starts with a bracket may be in flow style.
		if err := l.try(func() { root = l.parseJSON(doc) }); err != nil {
			if doc.pieces != nil || !hasYAMLName(doc.path) || errors.Is(err, asl.ErrLimit) {
				l.fail(err)
			}
			root = l.parseYAML(doc)
		}
	}
	l.trees[doc] = root
	return root
}

func hasYAMLName(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml"
}

// unwrap is the value that a string holds as JSON or YAML text. Any other value is itself.
func (l *loader) unwrap(n *node) *node {
	switch {
	case !n.is(stringKind):
		return n
	case n.encodes != nil:
		return n.encodes
	}
	return l.parse(asDocument(n))
}
