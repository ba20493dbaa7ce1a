package load

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// A stack is a CloudFormation template, with SAM's resources or CDK's assets, being evaluated.
type stack struct {
	*loader
	root       *node
	conditions map[string]*node
	assumed    []string
}

func (l *loader) newStack(root *node) *stack {
	return &stack{loader: l, root: root, conditions: map[string]*node{}}
}

func (l *loader) cloudFormation(root *node) []Definition {
	s := l.newStack(root)
	return s.machines(s.declaredARNs())
}

func (s *stack) machines(arns map[string]string) []Definition {
	var found []Definition
	for _, resource := range s.root.get("Resources").fields() {
		switch resource.value.get("Type").str() {
		case "AWS::StepFunctions::StateMachine", "AWS::Serverless::StateMachine":
			found = append(found, s.machine(resource.key, func(m *machine) {
				m.arns = arns
				s.read(resource, m)
				m.assume(s.assumed, true)
			}))
		}
	}
	return found
}

func (s *stack) read(resource member, m *machine) {
	property := func(names ...string) *node {
		for _, name := range names {
			if value := s.eval(resource.value.get("Properties", name)); value != nil {
				return value
			}
		}
		return nil
	}
	m.name = s.decided(func() *node { return property("StateMachineName", "Name") })
	m.substitutions, m.assumedFor = property("DefinitionSubstitutions"), map[string][]string{}
	if written := resource.value.get("Properties", "DefinitionSubstitutions"); !slices.ContainsFunc(written.fields(), isIntrinsic) {
		for _, entry := range written.fields() {
			s.assumed = nil
			s.eval(entry.value)
			m.assumedFor[entry.key] = s.assumed
		}
		s.assumed = nil
	}
	m.workflow = property("StateMachineType", "Type")
	location := property("DefinitionUri", "DefinitionS3Location")
	if location == nil {
		m.states = s.definitionIn(property("Definition", "DefinitionString"), "definition", resource.at)
		return
	}
	m.states, m.standalone = s.parse(s.open(s.localCopy(location, resource.value.get("Metadata")), location.at)), true
}

func isIntrinsic(m member) bool { return strings.HasPrefix(m.key, "Fn::") }

// decided is what read gives, or nil if that rests on a condition that can't be decided. It clears s.assumed.
func (s *stack) decided(read func() *node) *node {
	s.assumed = nil
	value := read()
	if s.assumed != nil {
		value, s.assumed = nil, nil
	}
	return value
}

// localCopy is the path of the file that a DefinitionUri or a DefinitionS3Location stands for.
func (s *stack) localCopy(location, metadata *node) string {
	if location.is(nullKind) || location.is(stringKind) && location.text == "" {
		s.fail(location.at.problem("the location of this state machine's definition is empty", "give the path of its file"))
	}
	if location.isScalar() && !strings.Contains(location.text, "://") {
		return s.beside(location.text)
	}
	// CDK writes an asset beside the template, or above it for a stage's assembly.
	key := location.get("Key").str()
	asset := "asset." + filepath.Base(key)
	for _, name := range []string{metadata.get("aws:asset:path").str(), asset, filepath.Join("..", asset)} {
		if path := s.beside(name); IsFile(path) {
			return path
		}
	}
	uri := cmp.Or(location.str(), "s3://"+location.get("Bucket").str()+"/"+key)
	s.failAt(location.at, "the definition is on S3, at %s: download it and give stepback that file", uri)
	return ""
}

// declaredARNs has an ARN for each placeholder that the template proves to be a function, an activity or a state machine.
func (s *stack) declaredARNs() map[string]string {
	arns := map[string]string{}
	for _, resource := range s.root.get("Resources").fields() {
		id := resource.key
		name := func(keys ...string) string {
			var value *node
			for _, key := range keys {
				_ = s.try(func() { value = cmp.Or(value, s.eval(resource.value.get("Properties", key))) }) // the ID will do
			}
			return nameOr(value, id)
		}
		var arn string
		switch resource.value.get("Type").str() {
		case "AWS::Lambda::Function", "AWS::Serverless::Function":
			// `sam local start-lambda` serves a function under its logical ID, and knows no alias or version.
			arn = s.arn("lambda", "function:"+id)
			arns["${"+id+".Alias}"], arns["${"+id+".Version}"] = arn, arn
			if alias := cmp.Or(resource.value.get("Properties", "AutoPublishAlias"), s.root.get("Globals", "Function", "AutoPublishAlias")); alias.isScalar() {
				s.declareAlias(arns, arn, id+"Alias"+alias.text)
			}
		case "AWS::Lambda::Alias", "AWS::Lambda::Version":
			var function *node
			_ = s.try(func() { function = s.eval(resource.value.get("Properties", "FunctionName")) }) // the ID will do
			arn = s.arn("lambda", "function:"+cmp.Or(FunctionName(function.str()), id))
			s.declareAlias(arns, arn, id, id+".AliasArn", id+".FunctionArn")
		case "AWS::StepFunctions::Activity":
			arn = s.arn("states", "activity:"+name("Name"))
		case "AWS::StepFunctions::StateMachine", "AWS::Serverless::StateMachine":
			arn = s.arn("states", "stateMachine:"+name("StateMachineName", "Name"))
		default:
			continue
		}
		arns["${"+id+"}"], arns["${"+id+".Arn}"] = arn, arn
	}
	return arns
}

func (l *loader) declareAlias(arns map[string]string, function string, names ...string) {
	for _, name := range names {
		arns["${"+name+"}"], l.aliases["${"+name+"}"] = function, true
	}
}

// ref is the value of a parameter, a pseudo parameter, a resource or a resource's attribute. It is nil for AWS::NoValue.
func (s *stack) ref(name string, at position) *node {
	parameter := s.root.get("Parameters", name)
	parameterType := parameter.get("Type").str()
	value := s.given(at, name)
	// The default of a parameter from Systems Manager is where the value is kept.
	if fallback := parameter.get("Default"); value == nil && fallback.isScalar() && !strings.HasPrefix(parameterType, "AWS::SSM::") {
		value = s.dynamic(computed(fallback.text, at))
	}
	switch {
	case value == nil:
	case parameterType == "CommaDelimitedList" || strings.HasPrefix(parameterType, "List<"):
		return s.split(value, ",").mapped(func(item *node) *node { return computed(strings.TrimSpace(item.text), at) })
	default:
		return value
	}
	switch name {
	case "AWS::NoValue":
		return nil
	case "AWS::Partition":
		return computed("aws", at)
	case "AWS::Region":
		return computed(s.region, at)
	case "AWS::AccountId":
		return computed(defaultAccount, at)
	case "AWS::URLSuffix":
		return computed("amazonaws.com", at)
	}
	return newPlaceholder(name, at)
}

// computed is a string that an expression at a position gave.
func computed(text string, at position) *node {
	return &node{kind: stringKind, text: text, at: at, pieces: []piece{{text: text, at: at}}}
}

// condition is the value of a named condition: a boolean, or nil if it can't be decided.
func (s *stack) condition(name string, at position) *node {
	if value := s.given(at, name); value != nil {
		holds := strings.EqualFold(value.text, "true")
		if !holds && !strings.EqualFold(value.text, "false") {
			s.failAt(at, "%s is a condition, so it must be set to true or false", name)
		}
		return newBool(holds, at)
	}
	value, done := s.conditions[name]
	if !done {
		value = s.test(s.root.get("Conditions", name))
		s.conditions[name] = value
	}
	return value
}

// isSettled reports whether a value is known through and through.
func isSettled(n *node) bool {
	return n.isKnown() && !slices.ContainsFunc(n.items, func(item *node) bool { return !isSettled(item) })
}

func (s *stack) asCompared(n *node) string {
	if n.kind < arrayKind {
		return n.text
	}
	return s.encoded(n).text
}

func (s *stack) test(n *node) *node {
	defer s.enter()()
	if n.is(boolKind) {
		return n
	}
	if len(n.fields()) != 1 {
		return nil
	}
	function, argument := n.members[0].key, n.members[0].value
	switch function {
	case "Condition":
		return s.condition(argument.str(), n.at)
	case "Fn::Equals":
		if a, b := s.eval(argument.get("0")), s.eval(argument.get("1")); isSettled(a) && isSettled(b) {
			return newBool(s.asCompared(a) == s.asCompared(b), n.at)
		}
	case "Fn::Not":
		if value := s.test(argument.get("0")); value != nil {
			return newBool(value.text == "false", n.at)
		}
	case "Fn::And", "Fn::Or":
		decisive := newBool(function == "Fn::Or", n.at)
		result := newBool(function != "Fn::Or", n.at)
		for _, operand := range argument.items {
			if value := s.test(operand); value == nil {
				result = nil
			} else if value.text == decisive.text {
				return decisive
			}
		}
		return result
	}
	return nil
}
