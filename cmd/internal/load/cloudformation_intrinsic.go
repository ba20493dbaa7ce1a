package load

import (
	"cmp"
	"encoding/base64"
	"strings"
)

// eval is n with CloudFormation's intrinsic functions worked out. It is nil for AWS::NoValue.
func (s *stack) eval(n *node) *node {
	defer s.enter()()
	if n == nil || n.kind < arrayKind {
		return s.dynamic(n)
	}
	if len(n.members) == 1 {
		if name := n.members[0].key; name == "Ref" && n.members[0].value.isScalar() || strings.HasPrefix(name, "Fn::") {
			return s.dynamic(s.call(strings.TrimPrefix(name, "Fn::"), n.members[0].value, n.at))
		}
	}
	out := n.mapped(s.eval)
	if n.member("Fn::Transform") != nil {
		// Beside other keys, what is included joins them.
		included := s.call("Transform", n.get("Fn::Transform"), n.at)
		if !included.is(objectKind) {
			s.failAt(n.at, "this Fn::Transform adds members that stepback can't work out: give it what `aws cloudformation get-template --template-stage Processed` prints")
		}
		own := out.mapped(func(value *node) *node {
			if value == out.get("Fn::Transform") {
				return nil
			}
			return value
		})
		return merged(n.at, included, own)
	}
	return out
}

// dynamic makes a placeholder of each {{resolve:…}} in a string.
func (s *stack) dynamic(n *node) *node {
	const opening = "{{resolve:"
	if !n.is(stringKind) || !strings.Contains(n.text, opening) {
		return n
	}
	out, done := rope{loader: s.loader}, 0
	for {
		start := strings.Index(n.text[done:], opening)
		if start < 0 {
			break
		}
		start += done
		end := closingBrace(n.text, start)
		if end < 0 {
			break
		}
		name := flatten(n.text[start : end+1])
		out.addSlice(n, done, start)
		out.add(cmp.Or(s.given(n.at, name, n.text[start:end+1]), newPlaceholder(name, n.at)))
		done = end + 1
	}
	out.addSlice(n, done, len(n.text))
	return out.node(n.at)
}

func (s *stack) call(function string, written *node, at position) *node {
	switch function {
	case "If":
		return s.choose(written, at)
	case "Sub":
		return s.sub(written, at)
	}
	argument := s.eval(written)
	first, second := argument.get("0"), argument.get("1")
	switch function {
	case "Ref", "ImportValue":
		return s.ref(flatten(argument.str()), at)
	case "GetAtt":
		return s.ref(flatten(cmp.Or(argument.str(), first.str()+"."+second.str())), at)
	case "Join":
		if second.is(arrayKind) {
			return s.join(second.items, first, at)
		}
	case "Select":
		if item := second.get(first.str()); item != nil {
			return item
		}
	case "Split":
		if second.isKnown() && first.str() != "" {
			return s.split(second, first.text)
		}
	case "FindInMap":
		return s.findInMap(argument, at)
	case "ToJsonString":
		if argument != nil {
			return s.encoded(argument)
		}
	case "Base64":
		if argument.isKnown() {
			s.spend(2 * len(argument.text))
			return computed(base64.StdEncoding.EncodeToString([]byte(argument.text)), at)
		}
	case "Length":
		if argument.is(arrayKind) {
			return newInt(len(argument.items), at)
		}
	case "Transform":
		if location := argument.get("Parameters", "Location"); argument.get("Name").str() == "AWS::Include" && location != nil {
			return s.eval(s.parse(s.open(s.localCopy(location, nil), at)))
		}
	}
	name := "Fn::" + function
	if _, only := placeholderName(second.str()); only && function == "Join" {
		return second
	} else if second != nil && second.unknown {
		// A part of something unknown is named after the whole.
		name = flatten(second.text)
		if function == "Select" {
			name += "." + flatten(first.str())
		}
	}
	return s.ref(name, at)
}

// flatten makes one placeholder's name out of text that may hold others.
func flatten(text string) string {
	if !strings.ContainsAny(text, "{}\"\\\n") {
		return text
	}
	return strings.NewReplacer("${", "", "{", "", "}", "", `"`, "", `\`, "", "\n", " ").Replace(text)
}

// choose takes the first branch of an Fn::If that can't be decided, since a definition needs one.
func (s *stack) choose(written *node, at position) *node {
	name := written.get("0").str()
	holds := s.condition(name, at)
	if holds == nil {
		s.assumed = append(s.assumed, name)
	}
	if holds.str() == "false" {
		return s.eval(written.get("2"))
	}
	return s.eval(written.get("1"))
}

func (s *stack) sub(written *node, at position) *node {
	text, variables := cmp.Or(written.get("0"), written), written.get("1")
	if !text.isScalar() { // a dynamic reference in plain text is read once its variables are in
		text = s.eval(text)
	}
	if !text.isScalar() {
		return newPlaceholder("Fn::Sub", at)
	}
	return s.replace(text, func(name string) *node {
		if literal, escaped := strings.CutPrefix(name, "!"); escaped {
			return computed("${"+literal+"}", at)
		}
		name = strings.TrimSpace(name)
		if variable := variables.get(name); variable != nil {
			return cmp.Or(s.given(at, name), s.eval(variable), newString("", at))
		}
		return cmp.Or(s.ref(name, at), newString("", at))
	})
}

func (s *stack) findInMap(argument *node, at position) *node {
	keys := []string{argument.get("0").str(), argument.get("1").str(), argument.get("2").str()}
	name := flatten(strings.Join(keys, "."))
	value := s.root.get("Mappings").get(keys...)
	if argument.get("1").isKnown() && argument.get("2").isKnown() {
		value = cmp.Or(value, argument.get("3", "DefaultValue"))
	}
	return cmp.Or(s.given(at, name), value, newPlaceholder(name, at))
}

func (l *loader) join(items []*node, separator *node, at position) *node {
	out := rope{loader: l}
	for i, item := range items {
		if i > 0 && separator.str() != "" {
			out.add(separator)
		}
		out.add(item)
	}
	return out.node(at)
}

func (l *loader) split(text *node, separator string) *node {
	parts := newArray(nil, text.at)
	for part := range strings.SplitSeq(text.text, separator) {
		l.spend(2*nodeCost + len(part))
		parts.items = append(parts.items, computed(part, text.at))
	}
	return parts
}
