package load

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"stepback/runtime/spell"
)

type yamlReader struct {
	*loader
	doc *document
	// anchors are shared, not copied; cost is what copying them would add up to.
	anchors map[*yaml.Node]anchor
	cost    int
}

type anchor struct {
	value *node
	cost  int
}

// parseYAML reads the first document that holds anything. It walks the parser's
// tree, since decoding would drop tags, key order and the spelling of numbers.
func (l *loader) parseYAML(doc *document) *node {
	l.checkSize(doc, "YAML", maxYAML)
	if strings.Count(doc.text, ",")+strings.Count(doc.text, "[")+strings.Count(doc.text, "{") > maxFlow {
		l.failLimit("its YAML has more than %d commas and opening brackets", maxFlow)
	}
	r := &yamlReader{loader: l, doc: doc, anchors: map[*yaml.Node]anchor{}}
	decoder := yaml.NewDecoder(strings.NewReader(doc.text))
	for {
		var tree yaml.Node
		switch err := decoder.Decode(&tree); {
		case errors.Is(err, io.EOF):
			return &node{at: position{in: doc}}
		case err != nil:
			r.refuse(err)
		}
		for _, content := range tree.Content {
			if root := r.value(content); root.kind != nullKind {
				return root
			}
		}
	}
}

func (r *yamlReader) refuse(err error) {
	at, message := position{in: r.doc}, err.Error()
	if located, ok := errors.AsType[*yaml.LoadError](err); ok {
		at.line, at.offset, message = located.Mark.Line, located.Mark.Column, located.Message
		if located.ContextMsg != "" && located.ContextMark.Line > 0 {
			message += fmt.Sprintf(", %s that starts on line %d", located.ContextMsg, located.ContextMark.Line)
		}
	}
	if strings.Contains(message, "exceeded max depth") {
		r.failTooDeep()
	}
	r.fail(at.problem("invalid YAML: "+message, spell.YAMLAdvice(r.doc.text, at.line)))
}

func (r *yamlReader) position(y *yaml.Node) position {
	return position{in: r.doc, line: y.Line, offset: y.Column}
}

func (r *yamlReader) value(y *yaml.Node) *node {
	defer r.enter()()
	before := r.cost
	r.cost += nodeCost + len(y.Value)
	var n *node
	switch y.Kind {
	case yaml.AliasNode:
		return r.alias(y)
	case yaml.MappingNode:
		n = r.mapping(y)
	case yaml.SequenceNode:
		n = newArray(nil, r.position(y))
		for _, item := range y.Content {
			n.items = append(n.items, r.value(item))
		}
	default:
		n = r.scalar(y)
	}
	if name, local := strings.CutPrefix(y.Tag, "!"); local && name != "" && name[0] != '!' {
		n = longForm(name, n)
	}
	if y.Anchor != "" {
		r.anchors[y] = anchor{n, r.cost - before}
	}
	return n
}

// longForm spells out one of CloudFormation's short tags, such as !Sub.
func longForm(tag string, argument *node) *node {
	if tag != "Ref" && tag != "Condition" {
		tag = "Fn::" + tag
	}
	return newObject([]member{{tag, argument.at, argument}}, argument.at)
}

func (r *yamlReader) alias(y *yaml.Node) *node {
	target, complete := r.anchors[y.Alias]
	if !complete {
		r.fail(r.position(y).problem("invalid YAML: the alias *"+y.Value+" is inside its own anchor", ""))
	}
	if r.cost += target.cost; r.cost > maxWork {
		r.failLimit("its YAML aliases expand to more than %d MiB", maxWork>>20)
	}
	return target.value
}

func (r *yamlReader) mapping(y *yaml.Node) *node {
	object := newObject(nil, r.position(y))
	var inherited []member
	for i := 0; i+1 < len(y.Content); i += 2 {
		written := y.Content[i]
		key, value := r.value(written), r.value(y.Content[i+1])
		switch {
		case written.Tag == "!!merge":
			for _, source := range append([]*node{value}, value.items...) {
				inherited = append(inherited, source.members...)
			}
		case written.Kind == yaml.ScalarNode:
			object.members = append(object.members, member{written.Value, key.at, value})
		case key.isScalar():
			object.members = append(object.members, member{key.text, r.position(written), value})
		default:
			r.fail(r.position(written).problem("invalid YAML: a key must be text", "put a value that starts with {{ in quotes"))
		}
	}
	if inherited != nil {
		object.members = append(notOverridden(inherited, object.members), object.members...)
	}
	return object
}

// notOverridden applies the rule of merge keys: a mapping's own keys win, then those of earlier sources.
func notOverridden(inherited, own []member) []member {
	taken := map[string]bool{}
	for _, m := range own {
		taken[m.key] = true
	}
	var kept []member
	for _, m := range inherited {
		if !taken[m.key] {
			taken[m.key] = true
			kept = append(kept, m)
		}
	}
	return kept
}

func (r *yamlReader) scalar(y *yaml.Node) *node {
	n := newString(y.Value, r.position(y))
	typed := y.Tag == "!!int" || y.Tag == "!!float" || y.Tag == "!!bool" || y.Tag == "!!null"
	if y.Style != 0 && !typed {
		return n
	}
	switch y.Value {
	case "", "~", "null", "Null", "NULL":
		return &node{at: n.at}
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return newBool(strings.EqualFold(y.Value, "true"), n.at)
	}
	if number, ok := yamlNumber(y.Value); ok {
		n.kind, n.text = numberKind, number
	}
	_, n.bare = placeholderName(y.Value)
	n.beforeNumber = len(y.LineComment) > 1 && '0' <= y.LineComment[1] && y.LineComment[1] <= '9'
	return n
}

// yamlNumber spells a number as JSON does. Digits after a leading zero are no
// number: they are an account, a postcode or a month, and never octal.
func yamlNumber(text string) (string, bool) {
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		n, err := strconv.ParseUint(text, 0, 64)
		return strconv.FormatUint(n, 10), err == nil
	}
	if !strings.ContainsAny(text, "0123456789") {
		return "", false
	}
	digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	if strings.HasPrefix(digits, ".") {
		digits = "0" + digits
	}
	if strings.HasSuffix(digits, ".") {
		digits += "0"
	}
	if negative {
		digits = "-" + digits
	}
	return digits, isNumber(digits)
}
