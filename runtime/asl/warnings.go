package asl

import (
	"slices"
	"strings"

	"stepback/history/lazy"
	"stepback/runtime/internal/jsonata"
	"stepback/runtime/jsonpath"
)

// Warnings are what AWS is likely to refuse, to fail on or to wait on for ever, in a definition that Parse accepts.
// None is a mistake: there is no complete list of AWS's integrations, a failing state may never be reached,
// and a run that starts midway can be given variables.
func Warnings(source Source) Problems {
	c := examine(source)
	c.warnOfVariables()
	warnings := c.warnings.problems()
	for i := range warnings {
		if warnings[i].Warning = true; warnings[i].Code == BadSchema {
			warnings[i].Code = OwnWarning
		}
	}
	return warnings
}

// examine compiles a definition, and also notes its warnings and the variables that it reads. Its mistakes are Parse's to report.
func examine(source Source) *compiler {
	c := &compiler{report: report{source: source}, warnings: &report{source: source}}
	if root, _ := c.read(source.JSON); root != nil {
		c.compile(root)
	}
	return c
}

// reading is a variable, or a JSONata function, that an expression takes from outside itself.
type reading struct {
	name    string
	state   string
	node    *node
	jsonata bool
}

// warnOfExpr notes the warnings of a path, an intrinsic call or a JSONata expression.
func (s *stateCompiler) warnOfExpr(n *node, e *Expr) {
	if s.warnings == nil || n.placeholder() != "" {
		return
	}
	var paths []*jsonpath.Path
	var names []string
	switch {
	case e.Path != nil:
		paths = append(paths, e.Path)
	case e.Call != nil:
		paths = e.Call.Paths()
		if err := e.Call.SureFailure(); err != nil {
			s.warnings.atValue(n, "this fails whenever it is reached: "+clip(err.Error(), maxReason), "")
		}
	default:
		for _, reference := range e.JSONata.References() {
			if reference.Name != "states" && !jsonata.IsBuiltin(reference.Name) {
				names = append(names, reference.Name)
			}
		}
	}
	for _, path := range paths {
		for _, pitfall := range path.Pitfalls() {
			s.warnings.atValue(n, pitfall.Problem, clip(pitfall.Advice, maxReason))
		}
		if name := path.Variable(); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		s.readings = append(s.readings, reading{name, s.Name, n, e.JSONata != nil})
	}
}

var likeAPath = lazy.Regexp(`^(\$\$?[.[]|States\.\w+\()`)

// warnOfText warns of each text in n that looks like a path or an intrinsic call, in a place where nothing is evaluated.
func (s *stateCompiler) warnOfText(n *node, code Code, advice string) {
	if s.warnings == nil || s.JSONata {
		return
	}
	if likeAPath().MatchString(n.str()) && !strings.HasSuffix(n.key, "Path") { // other services have paths of their own
		s.warnings.atValue(n, "this is not evaluated, and stays the text "+quote(n.str()), advice)
		s.warnings.classifyLast(code)
	}
	for child := range n.each {
		s.warnOfText(child, code, advice)
	}
}

// warnOfVariables warns of each reading of a variable that no state in reach assigns.
func (c *compiler) warnOfVariables() {
	var names []string
	assigners := map[string]*stateCompiler{}
	for _, scope := range c.scopes {
		for _, a := range scope.assigned {
			if assigners[a.name] == nil {
				assigners[a.name] = scope.assigners[a.name][0]
				names = append(names, a.name)
			}
		}
	}
	withBuiltins := slices.Concat(names, []string{"states"}, jsonata.Builtins())
	for _, scope := range c.scopes {
		for _, r := range scope.readings {
			variable := "$" + clip(r.name, maxName)
			switch by := assigners[r.name]; {
			case scope.mayHave(r.name):
			case by != nil:
				c.warnings.atValue(r.node, "the variable "+variable+" is out of reach here: "+quote(by.Name)+" assigns it "+whereIs(by.Scope),
					"pass the value as input or output: a branch's variables end with it, and a Distributed Map's children see no outer ones")
			case r.jsonata:
				c.warnings.atValue(r.node, "nothing assigns the variable "+variable, c.variableAdvice(r, withBuiltins))
			default:
				c.warnings.atValue(r.node, "nothing assigns the variable "+variable, c.variableAdvice(r, names))
			}
		}
	}
}

// mayHave reports whether the scope, or one around it that it can see, may assign the variable.
func (sc *scopeCompiler) mayHave(name string) bool {
	return sc.vagueAssign || len(sc.assigners[name]) > 0 || sc.container != nil && sc.container.mayHave(name)
}

func (c *compiler) variableAdvice(r reading, known []string) string {
	if near := c.warnings.nearest(r.name, known); near != "" {
		return didYouMean("$" + near)
	}
	switch {
	case r.name == "states":
		return `only JSONata has it: in JSONPath the input is "$", and the context object is "$$"`
	case r.name == "eval" && r.jsonata:
		return "AWS has no $eval: $parse reads JSON"
	}
	input := "$."
	if r.jsonata {
		input = "$states.input."
	}
	return `set it in an earlier state's "Assign", or write ` + input + clip(r.name, maxName) + " for a field of the input"
}
