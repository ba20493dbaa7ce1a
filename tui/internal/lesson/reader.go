package lesson

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/spell"
)

const (
	maxFile     = 4 << 20
	maxMistakes = 20
)

// reader walks a lesson's YAML or JSON, and collects the mistakes in it.
type reader struct {
	Source
	mistakes []error
	latest   *Start // of the steps read so far
}

func (r *reader) shown(file string) string { return filepath.Join(r.Dir, file) }

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	r.mistakes = append(r.mistakes, fmt.Errorf("%s: %s", r.place(n), fmt.Sprintf(format, args...)))
}

func (r *reader) place(n *yaml.Node) string {
	return fmt.Sprintf("%s:%d:%d", r.shown(r.Name), n.Line, n.Column)
}

func (r *reader) require(ok bool, n *yaml.Node, mistake string) bool {
	if !ok {
		r.fail(n, "%s", mistake)
	}
	return ok
}

// accept notes an error, and reports whether there was none.
func (r *reader) accept(n *yaml.Node, err error) bool {
	if err != nil {
		r.fail(n, "%v", err)
	}
	return err == nil
}

func (r *reader) err() error { return errors.Join(r.mistakes[:min(len(r.mistakes), maxMistakes)]...) }

func stat(folder fs.FS, name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, errors.New("it is outside the lesson's folder")
	}
	info, err := fs.Stat(folder, name)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return info, err
}

func readText(folder fs.FS, name string) (string, error) {
	name = path.Clean(name)
	info, err := stat(folder, name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return "", fmt.Errorf("it must be a file of at most %d MiB", maxFile>>20)
	}
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return payload.ReadText(file, int(info.Size()))
}

func (r *reader) document() (*yaml.Node, error) {
	text, err := readText(r.Folder, r.Name)
	var tree yaml.Node
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &tree)
	}
	if located, ok := errors.AsType[*yaml.LoadError](err); ok {
		mistake := strings.TrimSuffix("invalid YAML: "+located.Message+"; "+spell.YAMLAdvice(text, located.Mark.Line), "; ")
		return nil, fmt.Errorf("%s:%d:%d: %s", r.shown(r.Name), max(located.Mark.Line, 1), max(located.Mark.Column, 1), mistake)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", r.shown(r.Name), err)
	case len(tree.Content) == 0:
		return nil, fmt.Errorf("%s:1:1: the file is empty; a lesson has a title and steps", r.shown(r.Name))
	}
	return tree.Content[0], nil
}

func (r *reader) is(n *yaml.Node, kind yaml.Kind, wanted string) bool {
	if n.Kind == yaml.AliasNode {
		return r.require(false, n, "a lesson can't use YAML aliases")
	}
	return r.require(n.Kind == kind, n, "expected "+wanted)
}

func (r *reader) members(n *yaml.Node, what string, visit func(key, value *yaml.Node)) {
	if !r.is(n, yaml.MappingNode, what+", as a mapping") {
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		if key := pair[0]; seen[key.Value] {
			r.fail(key, "%q is given twice", key.Value)
		} else if r.is(key, yaml.ScalarNode, "a name") {
			seen[key.Value] = true
			visit(key, pair[1])
		}
	}
}

// fields read the members of a mapping, by name.
type fields map[string]func(*yaml.Node)

func (r *reader) fields(n *yaml.Node, what string, known fields) {
	names := slices.Sorted(maps.Keys(known))
	r.members(n, what, func(key, value *yaml.Node) {
		if r.oneOf(key, "field of "+what, key.Value, names) >= 0 {
			known[key.Value](value)
		}
	})
}

// oneOf is the index of a word among those allowed, or -1.
func (r *reader) oneOf(n *yaml.Node, what, word string, allowed []string) int {
	at := slices.Index(allowed, word)
	if at >= 0 {
		return at
	}
	if meant := spell.Nearest(word, allowed); meant != "" && len(word) > 1 {
		r.fail(n, "%q is no %s; did you mean %q?", word, what, meant)
	} else {
		r.fail(n, "%q is no %s; use one of: %s", word, what, strings.Join(allowed, ", "))
	}
	return -1
}

// boolean takes True and TRUE as well, as YAML does.
func (r *reader) boolean(n *yaml.Node) bool {
	return r.oneOf(n, "boolean", strings.ToLower(r.text(n)), []string{"false", "true"}) == 1
}

// each reads a list. A scalar is a list of one.
func (r *reader) each(visit func(*yaml.Node)) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if n.Kind == yaml.ScalarNode {
			visit(n)
		} else if r.is(n, yaml.SequenceNode, "a list") {
			for _, item := range n.Content {
				visit(item)
			}
		}
	}
}

func (r *reader) text(n *yaml.Node) string {
	r.is(n, yaml.ScalarNode, "text (put it in quotes if it holds a colon or brackets)")
	return strings.TrimSpace(n.Value)
}

func (r *reader) into(text *string) func(*yaml.Node) {
	return func(n *yaml.Node) { *text = r.text(n) }
}

// value is a node as JSON. Whatever JSON would not read as a number, a boolean or null is a string.
func (r *reader) value(n *yaml.Node) payload.Value {
	switch n.Kind {
	case yaml.MappingNode:
		var members []payload.Member
		r.members(n, "an object", func(key, value *yaml.Node) {
			members = append(members, payload.Member{Key: key.Value, Value: r.value(value)})
		})
		return payload.NewObject(members...)
	case yaml.SequenceNode:
		return payload.NewArray(lists.Map(n.Content, r.value)...)
	}
	if r.is(n, yaml.ScalarNode, "a value") && n.Style == 0 {
		if value, err := payload.Parse(n.Value); err == nil {
			return value
		}
	}
	return payload.String(n.Value)
}
