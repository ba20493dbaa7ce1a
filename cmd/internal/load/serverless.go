package load

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"stepback/history/lists"
)

// A service is a Serverless Framework configuration, whose variables are resolved as they are needed.
type service struct {
	*loader
	root  *node
	stack *stack // the CloudFormation template under `resources`
	// resolving holds the strings under way, so that one that depends on itself gets its fallback.
	resolving map[*node]bool
}

func (l *loader) newService(root *node) *service {
	s := &service{loader: l, root: root, resolving: map[*node]bool{}}
	l.region = s.providerRegion(root.at).text
	s.stack = l.newStack(s.resources())
	return s
}

func (s *service) machines() (found []Definition) {
	machines := s.entries("stepFunctions", "stateMachines")
	s.stack.declareResources()
	s.declare(machines)
	for _, entry := range machines.members {
		found = append(found, s.machine(entry.key, func(m *machine) {
			m.name = s.stack.decided(func() *node { return s.value(entry.value, "name") })
			m.workflow = s.value(entry.value, "type")
			m.states = s.definitionIn(s.value(entry.value, "definition"), entry.at)
			m.assume(s.stack.assumed, true)
		}))
	}
	return append(found, s.stack.machines()...)
}

// value is what is at a path down from n, with its variables and CloudFormation's functions worked out.
func (s *service) value(n *node, path ...string) *node {
	return s.stack.eval(s.expand(s.at(n, path...)))
}

func (s *service) name() *node {
	return cmp.Or(s.at(s.root, "service", "name"), s.at(s.root, "service"))
}

// entries is the object at a path, which may be written as a list of objects, one for each file.
func (s *service) entries(path ...string) *node {
	section := s.at(s.root, path...)
	parts := []*node{section}
	for _, part := range section.list() {
		parts = append(parts, s.resolve(part))
	}
	return merged(s.root.at, parts...)
}

// resources is the CloudFormation template that the service carries. What can't be read of it is left out.
func (s *service) resources() *node {
	var parts []*node
	_ = s.try(func() {
		section := s.at(s.root, "resources")
		for _, part := range append([]*node{section}, section.list()...) {
			if !part.is(arrayKind) {
				_ = s.try(func() { parts = append(parts, s.expand(part)) })
			}
		}
	})
	template := newObject(nil, s.root.at)
	for _, key := range []string{"Parameters", "Mappings", "Conditions", "Resources"} {
		sections := lists.Map(parts, func(part *node) *node { return part.get(key) })
		template.members = append(template.members, member{key, s.root.at, merged(s.root.at, sections...)})
	}
	return template
}

// declare adds the ARNs of the service's functions, activities and machines, under their keys and their logical IDs.
func (s *service) declare(machines *node) {
	add := func(arn string, ids ...string) {
		for _, id := range ids {
			s.declareARN(arn, id, id+".Arn")
		}
	}
	// Without these, a Resource is only a placeholder, which runs all the same.
	_ = s.try(func() {
		for _, activity := range s.at(s.root, "stepFunctions", "activities").list() {
			name := cmp.Or(s.at(activity, "name"), s.resolve(activity)).str()
			add(s.arn("states", "activity:"+name), logicalID(name)+"StepFunctionsActivity")
		}
		for _, m := range machines.members {
			name := nameOr(s.at(m.value, "name"), m.key)
			add(s.arn("states", "stateMachine:"+name), logicalID(name), logicalID(m.key)+"StepFunctionsStateMachine", cmp.Or(s.at(m.value, "id").str(), logicalID(name)))
		}
		for _, f := range s.entries("functions").members {
			add(s.arn("lambda", "function:"+s.functionName(f)), f.key, logicalID(f.key)+"LambdaFunction")
		}
	})
}

// logicalID spells a name as the framework does in CloudFormation.
func logicalID(name string) string {
	name = strings.NewReplacer("-", "Dash", "_", "Underscore").Replace(name)
	first := min(1, len(name))
	return strings.ToUpper(name[:first]) + name[first:]
}

func (s *service) stage(at position) *node { return s.setting("stage", "dev", at) }

func (s *service) providerRegion(at position) *node {
	return cmp.Or(s.given(at, "AWS::Region"), s.setting("region", defaultRegion, at))
}

func (s *service) setting(name, fallback string, at position) *node {
	value := cmp.Or(s.given(at, "opt:"+name, name), s.at(s.root, "provider", name))
	return cmp.Or(known(value), computed(fallback, at))
}

// known is n if it has a value, or else nil.
func known(n *node) *node {
	if !n.isKnown() || n.kind == nullKind {
		return nil
	}
	return n
}

// at follows a path down from n, through any variables on the way.
func (s *service) at(n *node, path ...string) *node {
	n = s.resolve(n)
	for _, key := range path {
		n = s.resolve(n.get(key))
	}
	return n
}

// expand is n with the variables resolved at every depth.
func (s *service) expand(n *node) *node {
	defer s.enter()()
	if n = s.resolve(n); n == nil || n.kind < arrayKind {
		return n
	}
	return n.mapped(s.expand)
}

// resolve is a string with its variables resolved. One that is a single variable takes that value's type.
func (s *service) resolve(n *node) *node {
	if !n.is(stringKind) || n.pieces != nil || !strings.Contains(n.text, "{") {
		return n
	}
	if s.resolving[n] {
		return nil
	}
	defer s.enter()()
	s.spend(len(n.text))
	s.resolving[n] = true
	defer delete(s.resolving, n)

	out, done := rope{loader: s.loader}, 0
	for i := 0; i+1 < len(n.text); i++ {
		if n.text[i+1] != '{' || n.text[i] != '$' && n.text[i] != '#' {
			continue
		}
		end := closingBrace(n.text, i+1)
		if end < 0 {
			break
		}
		var value *node
		if inner := n.text[i+2 : end]; n.text[i] == '$' {
			value = s.variable(inner, n.at)
		} else if inner == "AWS::Region" {
			value = s.providerRegion(n.at)
		} else if strings.HasPrefix(inner, "AWS::") {
			value = s.pseudoParameter(inner, n.at)
		}
		if value != nil && i == 0 && end == len(n.text)-1 {
			return value
		} else if value != nil {
			out.addSlice(n, done, i)
			out.add(value)
			done, i = end+1, end
		} else {
			s.spend(end - i)
		}
	}
	if done == 0 {
		return n
	}
	out.addSlice(n, done, len(n.text))
	return out.node(n.at)
}

func closingBrace(text string, open int) int {
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// alternatives splits the inside of a variable at the commas that are in no quotes or brackets.
func alternatives(text string) []string {
	var parts []string
	var quote byte
	depth, start := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '{' || c == '(':
			depth++
		case c == '}' || c == ')':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

// variable is the value of the first alternative that has one. It is nil for what is not the framework's, such as Fn::Sub's ${Name}.
func (s *service) variable(text string, at position) *node {
	if !strings.ContainsAny(text, ":(") || strings.HasPrefix(text, "AWS::") {
		return nil
	}
	var unknown *node
	choices := alternatives(text)
	for i, choice := range choices {
		if choice == "" {
			continue
		}
		value := s.resolve(newString(choice, at))
		switch {
		case choice[0] == '\'' || choice[0] == '"':
			value = computed(strings.Trim(value.str(), choice[:1]), at)
		case isNumber(choice) || choice == "true" || choice == "false":
			value = s.parseJSON(asDocument(computed(choice, at)))
		case !strings.HasPrefix(choice, "${"):
			name := flatten(value.str())
			value = cmp.Or(s.given(at, name), s.source(name, i < len(choices)-1, at), newPlaceholder(name, at))
			if isDeployed(name) { // it may well have a value, so its fallback would be a guess
				return value
			}
		}
		if known(value) != nil {
			return value
		}
		unknown = cmp.Or(unknown, value)
	}
	return unknown
}

// isDeployed reports whether an address is looked up on AWS.
func isDeployed(address string) bool {
	end := strings.IndexAny(address, ":(.")
	return end > 0 && slices.Contains([]string{"ssm", "cf", "s3"}, address[:end])
}

// source looks up one address, such as self:custom.table. The environment is never read: a run must not depend on it.
func (s *service) source(text string, hasFallback bool, at position) *node {
	if rest, isFile := strings.CutPrefix(text, "file("); isFile {
		name, address, _ := strings.Cut(rest, ")")
		path := s.beside(strings.Trim(name, `'" `))
		isCode := slices.Contains([]string{".js", ".cjs", ".mjs", ".ts"}, filepath.Ext(path))
		if isCode || hasFallback && !IsFile(path) {
			return nil
		}
		return s.at(s.parse(s.open(path, at)), addressPath(strings.TrimPrefix(address, ":"))...)
	}
	source, address, _ := strings.Cut(text, ":")
	switch text {
	case "sls:stage", "self:provider.stage":
		return s.stage(at)
	case "aws:region", "self:provider.region":
		return s.providerRegion(at)
	case "aws:accountId":
		return s.pseudoParameter("AWS::AccountId", at)
	case "aws:partition":
		return s.pseudoParameter("AWS::Partition", at)
	case "self:service.name":
		return s.name()
	}
	switch source {
	case "self":
		return s.at(s.root, addressPath(address)...)
	case "opt", "env":
		return s.given(at, address)
	case "param":
		stage := s.stage(at).text
		return cmp.Or(s.given(at, address), s.at(s.root, "stages", stage, "params", address), s.at(s.root, "params", stage, address),
			s.at(s.root, "stages", "default", "params", address), s.at(s.root, "params", "default", address))
	}
	return nil
}

func addressPath(address string) []string {
	return strings.FieldsFunc(address, func(r rune) bool { return r == '.' })
}
