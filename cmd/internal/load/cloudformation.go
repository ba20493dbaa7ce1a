package load

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// The types of resource that are state machines, and those that are functions.
const (
	machineType, samMachineType   = "AWS::StepFunctions::StateMachine", "AWS::Serverless::StateMachine"
	functionType, samFunctionType = "AWS::Lambda::Function", "AWS::Serverless::Function"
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
	s.declareResources()
	return s.machines()
}

func (s *stack) machines() (found []Definition) {
	for _, resource := range s.root.get("Resources").fields() {
		if kind := resource.value.get("Type").str(); kind == machineType || kind == samMachineType {
			found = append(found, s.machine(resource.key, func(m *machine) {
				s.read(resource, m)
				m.assume(s.assumed, true)
			}))
		}
	}
	return found
}

// property is the first of these properties that a resource has, worked out.
func (s *stack) property(resource member, names ...string) *node {
	for _, name := range names {
		if value := s.eval(resource.value.get("Properties", name)); value != nil {
			return value
		}
	}
	return nil
}

func (s *stack) read(resource member, m *machine) {
	m.name = s.decided(func() *node { return s.property(resource, "StateMachineName", "Name") })
	m.substitutions, m.assumedFor = s.property(resource, "DefinitionSubstitutions"), map[string][]string{}
	if written := resource.value.get("Properties", "DefinitionSubstitutions"); !slices.ContainsFunc(written.fields(), isIntrinsic) {
		for _, entry := range written.fields() {
			s.assumed = nil
			s.eval(entry.value)
			m.assumedFor[entry.key] = s.assumed
		}
		s.assumed = nil
	}
	m.workflow = s.property(resource, "StateMachineType", "Type")
	location := s.property(resource, "DefinitionUri", "DefinitionS3Location")
	if location == nil {
		m.states = s.definitionIn(s.property(resource, "Definition", "DefinitionString"), resource.at)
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

// declareResources notes an ARN for each placeholder that the template proves to be a function, an activity or a state machine.
func (s *stack) declareResources() {
	for _, resource := range s.root.get("Resources").fields() {
		id := resource.key
		name := func(keys ...string) (value *node) {
			_ = s.try(func() { value = s.property(resource, keys...) }) // the ID will do
			return value
		}
		switch resource.value.get("Type").str() {
		case functionType, samFunctionType:
			// `sam local start-lambda` serves a function under its logical ID, and knows no alias or version.
			arn := s.arn("lambda", "function:"+id)
			s.declareARN(arn, id, id+".Arn", id+".Alias", id+".Version")
			if alias := cmp.Or(resource.value.get("Properties", "AutoPublishAlias"), s.root.get("Globals", "Function", "AutoPublishAlias")); alias.isScalar() {
				s.declareAlias(arn, id+"Alias"+alias.text)
			}
		case "AWS::Lambda::Alias", "AWS::Lambda::Version":
			arn := s.arn("lambda", "function:"+cmp.Or(FunctionName(name("FunctionName").str()), id))
			s.declareARN(arn, id+".Arn")
			s.declareAlias(arn, id, id+".AliasArn", id+".FunctionArn")
		case "AWS::StepFunctions::Activity":
			s.declareARN(s.arn("states", "activity:"+nameOr(name("Name"), id)), id, id+".Arn")
		case machineType, samMachineType:
			s.declareARN(s.arn("states", "stateMachine:"+nameOr(name("StateMachineName", "Name"), id)), id, id+".Arn")
		}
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
		return s.pseudoParameter(name, at)
	case parameterType == "CommaDelimitedList" || strings.HasPrefix(parameterType, "List<"):
		return s.split(value, ",").mapped(func(item *node) *node { return computed(strings.TrimSpace(item.text), at) })
	}
	return value
}

// pseudoParameter is the value of a name such as AWS::Region. Any other name gives a placeholder.
func (l *loader) pseudoParameter(name string, at position) *node {
	if given := l.given(at, name); given != nil {
		return given
	}
	switch name {
	case "AWS::NoValue":
		return nil
	case "AWS::Partition":
		return computed("aws", at)
	case "AWS::Region":
		return computed(l.region, at)
	case "AWS::AccountId":
		return computed(defaultAccount, at)
	case "AWS::URLSuffix":
		return computed("amazonaws.com", at)
	}
	return newPlaceholder(name, at)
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

// isSettled reports whether a value is known, and so is each item of a list.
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
