package asl

import (
	"cmp"
	"fmt"
	"strings"

	"stepback/history/payload"
)

// stateCompiler compiles one state.
type stateCompiler struct {
	*scopeCompiler
	*State
	node     *node
	speaks   language
	position int // among the states of its scope

	leadsTo, comesFrom []*stateCompiler
	leadsUpTo          *stateCompiler // the latest state that markEarlier found this one to come before
	// unfinished is set if a mistake hides where the state goes. The state written after it is assumed.
	unfinished        bool
	isTarget, reached bool
}

func stateFields(t Type) fieldSet {
	const (
		always   = "Type Comment QueryLanguage"
		passing  = always + " Assign Next End"
		handling = passing + " Retry Catch"
		filters  = "InputPath OutputPath"
		results  = filters + " Parameters ResultSelector ResultPath"
	)
	switch t {
	case Pass:
		return fieldSet{passing, filters + " Parameters Result ResultPath", "Output"}
	case Task:
		return fieldSet{handling + " Resource TimeoutSeconds HeartbeatSeconds Credentials", results + " TimeoutSecondsPath HeartbeatSecondsPath", "Arguments Output"}
	case Choice:
		return fieldSet{always + " Assign Choices Default", filters, "Output"}
	case Wait:
		return fieldSet{passing + " Seconds Timestamp", filters + " SecondsPath TimestampPath", "Output"}
	case Succeed:
		return fieldSet{always, filters, "Output"}
	case Fail:
		return fieldSet{always + " Error Cause", "ErrorPath CausePath", ""}
	case Parallel:
		return fieldSet{handling + " Branches", results, "Arguments Output"}
	}
	return fieldSet{
		handling + " ItemProcessor Iterator ItemSelector MaxConcurrency ItemReader ItemBatcher ResultWriter Label ToleratedFailureCount ToleratedFailurePercentage",
		results + " ItemsPath MaxConcurrencyPath ToleratedFailureCountPath ToleratedFailurePercentagePath",
		"Items Output",
	}
}

func (s *stateCompiler) compileState() {
	if s.Type = s.stateType(); s.Type == "" {
		s.compileUntyped()
		return
	}
	s.chooseLanguage()
	o := s.object(s.node, "a "+string(s.Type)+" state", stateFields(s.Type), s.speaks)
	s.blockOn(o.vague)
	s.dataFlow(o)
	switch s.Type {
	case Task:
		s.task(o)
	case Choice:
		s.choice(o)
	case Wait:
		s.wait(o)
	case Fail:
		s.Error, s.Cause = s.failText(o, "Error"), s.failText(o, "Cause")
	case Parallel:
		s.parallel(o)
	case Map:
		s.mapState(o)
	}
	s.retriers(o.get("Retry"))
	s.catchers(o.get("Catch"))
	switch s.Type {
	case Succeed, Fail:
		s.mayEnd = true
		s.assumeNext()
	case Choice:
		s.assumeNext()
	default:
		s.nextOrEnd(o)
	}
}

// stateType is "" if the type can't be known.
func (s *stateCompiler) stateType() Type {
	if !s.node.isObject() {
		s.mustBe(s.node, "a state, which is an object", "")
		s.blockOn(s.node.placeholder())
		return ""
	}
	n := s.node.child("Type")
	for child := range s.node.each {
		if n == nil && s.nearest(child.key, []string{"Type"}) != "" {
			n = child // the slip is reported with the other fields
		}
	}
	const types = "Task Pass Choice Wait Succeed Fail Parallel Map"
	if n != nil {
		s.blockOn(n.placeholder())
		return Type(s.oneOf(n, strings.Fields(types)...))
	}
	for child := range s.node.each {
		s.blockOn(findPlaceholder(child.key))
	}
	if s.Unfilled == "" {
		s.atKey(s.node, "the state "+quote(s.Name)+` needs "Type"`, "add one of "+list(strings.Fields(types), "and"))
	}
	return ""
}

// compileUntyped keeps what it can of a state whose type is not known: where it leads.
func (s *stateCompiler) compileUntyped() {
	s.Type, s.mayEnd = Pass, true
	s.follow(s.node.child("Next"), &s.Next)
	hidesTransitions := s.node.child("Choices") != nil || s.node.child("Catch") != nil || s.node.placeholder() != ""
	s.open = s.open || hidesTransitions
	s.unfinished = s.node.child("Next") == nil && s.node.child("End") == nil
}

// assumeNext keeps a "Next" that the type of state can't have from making its target unreachable too.
func (s *stateCompiler) assumeNext() {
	if n := s.node.child("Next"); n != nil && s.statesNode.value.(*payload.Object).Get(n.str()) != nil {
		s.follow(n, new(*State))
	}
}

func (s *stateCompiler) chooseLanguage() {
	n := s.node.child("QueryLanguage")
	s.speaks = s.queryLanguage(n, s.language)
	if s.speaks == jsonPath && s.language == jsonataLanguage {
		s.atValue(n, "a state can't use JSONPath in a machine that uses JSONata",
			`remove the machine's "QueryLanguage", and set "JSONata" on each state that uses it`)
	}
	if s.speaks == unknownLanguage {
		s.speaks = s.evidentLanguage()
	}
	s.JSONata = s.speaks == jsonataLanguage
}

// evidentLanguage is the language that the state's own fields are written in.
func (s *stateCompiler) evidentLanguage() language {
	var showsJSONata func(n *node) bool
	showsJSONata = func(n *node) bool {
		for child := range n.each {
			ownField := n.isState || n.parent.parent.isState && hasWord("Choices Catch", n.parent.key)
			if ownField && hasWord("Arguments Output Items Condition", child.key) || !child.isState && child.key != "States" && showsJSONata(child) {
				return true
			}
		}
		return isJSONata(n.str())
	}
	if showsJSONata(s.node) {
		return jsonataLanguage
	}
	return jsonPath
}

// blockOn notes a placeholder, if there is one, that the state can't run without.
func (s *stateCompiler) blockOn(placeholder string) { s.Unfilled = cmp.Or(s.Unfilled, placeholder) }

// part checks an object within the state. It is nil if n is absent or no object.
func (s *stateCompiler) part(n *node, what string, set fieldSet) *object {
	if n == nil {
		return nil
	}
	if !n.isObject() {
		s.mustBe(n, "an object", "")
		return nil
	}
	o := s.object(n, what, set, s.speaks)
	s.blockOn(o.vague)
	return o
}

// vitalPart is a part that the state can't run without.
func (s *stateCompiler) vitalPart(n *node, what string, set fieldSet) *object {
	s.blockOn(n.placeholder())
	return s.part(n, what, set)
}

func (s *stateCompiler) follow(n *node, target **State) {
	if n != nil {
		s.transitions = append(s.transitions, transition{s, n, target})
	}
}

func (s *stateCompiler) nextOrEnd(o *object) {
	next, end := o.get("Next"), o.get("End")
	s.follow(next, &s.Next)
	ends := end != nil && s.ofKind(end, "boolean").Literal != payload.Bool(false)
	s.mayEnd = s.mayEnd || ends
	switch {
	case next == nil && !ends:
		o.missing(`"Next" or "End": true`, s.nextAdvice())
		s.unfinished, s.mayEnd = true, true
		s.open = s.open || o.vague != ""
	case next != nil && ends && end.value == payload.Bool(true):
		o.one("Next", "End")
	}
}

func (s *stateCompiler) nextAdvice() string {
	if after := s.node.index + 1; after < len(s.statesNode.children) {
		return `add "Next": ` + quote(s.statesNode.children[after].key) + ", if that comes next"
	}
	return `add "End": true, if this is the last state`
}

// dataFlow compiles the fields that shape input and output.
func (s *stateCompiler) dataFlow(o *object) {
	after := beforeResult
	if s.Type == Task || s.Type == Parallel || s.Type == Map {
		after = withResult
	}
	s.InputPath = s.pathOrNull(o.get("InputPath"))
	if s.Type != Map {
		s.Parameters = s.template(o.one("Parameters", "Arguments"), beforeResult)
	}
	if n := o.get("Result"); n != nil {
		s.Result = literal(n)
		s.warnOfText(n, StaticResult, `"Result" is constant: use "Parameters", with ".$" after the key`)
	}
	s.ResultSelector = s.template(o.get("ResultSelector"), after)
	s.ResultPath = s.resultPath(o.get("ResultPath"))
	s.Output = cmp.Or(s.pathOrNull(o.get("OutputPath")), s.template(o.get("Output"), after))
	s.Assign = s.assign(o.get("Assign"), after)
}

func (s *stateCompiler) wait(o *object) {
	keys := []string{"Seconds", "Timestamp", "SecondsPath", "TimestampPath"}
	if s.JSONata {
		keys = keys[:2]
	}
	o.need(keys...)
	s.Seconds = s.dynamic(cmp.Or(o.get("Seconds"), o.get("SecondsPath")), s.within(bounds{0, maxSeconds, true}))
	s.Timestamp = s.dynamic(cmp.Or(o.get("Timestamp"), o.get("TimestampPath")), s.timestamp)
}

func (s *stateCompiler) failText(o *object, key string) *Expr {
	n := o.one(key, key+"Path")
	switch {
	case n == nil:
		return nil
	case n.key != key:
		return s.pathOrCall(n)
	case s.JSONata && n.isString():
		return s.template(n, beforeResult)
	}
	s.warnOfText(n, NoPath, `use "`+key+`Path"`)
	return s.ofKind(n, "string")
}

func (s *stateCompiler) parallel(o *object) {
	branches := o.need("Branches")
	s.blockOn(branches.placeholder())
	if !s.filledArray(branches, "branch") {
		return
	}
	for n := range branches.each {
		branch := s.innerScope()
		s.compileInner(branch, n, s.part(n, "a branch", fieldSet{both: "StartAt States Comment"}))
	}
}

func (s *stateCompiler) innerScope() *scopeCompiler {
	scope := &Scope{Parent: s.State, Index: len(s.Branches)}
	s.Branches = append(s.Branches, scope)
	return &scopeCompiler{compiler: s.compiler, scope: scope, container: s, express: s.express}
}

// compileInner compiles a branch or processor n, whose fields are o if it is an object.
func (s *stateCompiler) compileInner(inner *scopeCompiler, n *node, o *object) {
	if o == nil {
		inner.unknown(cmp.Or(n.placeholder(), s.Unfilled))
	} else {
		inner.compile(o)
	}
}

func (s *stateCompiler) refuseInExpress(n *node, feature string) {
	if !s.express {
		return
	}
	suggestion := "use a Standard state machine"
	for scope := s.scope; scope.Parent != nil; scope = scope.Parent.Scope {
		if m := scope.Parent.Map; m != nil && m.ExpressChildren {
			suggestion = fmt.Sprintf(`the children of %s are Express: set its "ExecutionType" to "STANDARD"`, quote(scope.Parent.Name))
			break
		}
	}
	s.atValue(n, "Express state machine does not support "+feature, suggestion)
}
