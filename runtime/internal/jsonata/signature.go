package jsonata

import (
	"slices"
	"strings"

	"stepback/history/payload"
)

// signature is the parameters of a function, as in <s-n?:s>. The return type is not checked.
type signature []parameter

// parameter lists types by their letters in a signature, with "m" for a missing value.
type parameter struct {
	accepts     string
	array       bool // anything else is wrapped in one
	itemType    byte // 0 for any
	optional    bool
	repeats     bool
	fromContext bool
}

const (
	anyType  = "asnblofm"
	jsonType = "asnblom"
)

// bracketedLength measures the <…> that starts text, or is -1 if it does not close.
func bracketedLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

func parseSignature(text string, position int) signature {
	parameters := signature{}
	last := new(parameter)
	add := func(p parameter) {
		parameters = append(parameters, p)
		last = &parameters[len(parameters)-1]
	}
	for i := 0; i < len(text) && text[i] != ':'; i++ {
		switch c := text[i]; c {
		case 's', 'n', 'b', 'l', 'o':
			add(parameter{accepts: string(c) + "m"})
		case 'a', 'x':
			add(parameter{accepts: anyType, array: c == 'a'})
		case 'j':
			add(parameter{accepts: jsonType})
		case 'f':
			add(parameter{accepts: "f"})
		case '-':
			last.optional, last.fromContext = true, true
		case '?':
			last.optional = true
		case '+':
			last.repeats = true
		case '(':
			choice, _, _ := strings.Cut(text[i+1:], ")")
			if strings.Contains(choice, "<") {
				failAt(position, "S0402", "a choice of types in a signature cannot hold type parameters, as %s does", quote(choice))
			}
			letters := slices.Compact(slices.Sorted(slices.Values([]byte(choice))))
			add(parameter{accepts: string(letters) + "m"})
			i += len(choice) + 1
		case '<':
			length := bracketedLength(text[i:])
			if !last.array && last.accepts != "f" || length < 0 {
				failAt(position, "S0401", "in a signature only arrays and functions take type parameters")
			}
			last.itemType = text[i+1]
			i += length - 1
		}
	}
	if len(parameters) > maxNesting {
		failAt(position, codeLimit, "the signature has more than %d parameters", maxNesting)
	}
	return parameters
}

func typeLetter(v value) byte {
	switch v.(type) {
	case nil:
		return 'm'
	case payload.Null:
		return 'l'
	}
	return typeName(v)[0]
}

func (p parameter) takes(v value) bool { return strings.IndexByte(p.accepts, typeLetter(v)) >= 0 }

// String says in words what the parameter takes.
func (p parameter) String() string {
	switch p.accepts {
	case anyType:
		return "a value"
	case jsonType:
		return "a JSON value"
	}
	var words []string
	for _, letter := range []byte(p.accepts) {
		if word := typeWord(letter); word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " or ")
}

func typeWord(letter byte) string {
	return [...]string{"", "an array", "a string", "a number", "a boolean", "null", "an object", "a function", ""}[1+strings.IndexByte(anyType, letter)]
}

// share finds how many of the arguments each parameter takes, the earlier ones as many as they can.
func (ev *evaluator) share(s signature, args arguments, counts []int) bool {
	if len(s) == 0 {
		return len(args) == 0
	}
	most, least := 0, 1
	for most < len(args) && (most == 0 || s[0].repeats) && s[0].takes(args[most]) {
		most++
	}
	ev.spend(max(most, 1))
	if s[0].optional {
		least = 0
	}
	for counts[0] = most; counts[0] >= least; counts[0]-- {
		if ev.share(s[1:], args[counts[0]:], counts[1:]) {
			return true
		}
	}
	return false
}

// conform checks arguments against the signature, fills in the context and wraps what must be an array.
func (ev *evaluator) conform(f *function, args arguments, context value) arguments {
	counts := make([]int, len(f.signature))
	if !ev.share(f.signature, args, counts) {
		ev.mismatch(f, args)
	}
	conformed := make(arguments, 0, max(len(args), len(counts)))
	next := 0
	for i, p := range f.signature {
		if counts[i] == 0 && p.fromContext {
			if context = unwrapInput(context); !p.takes(context) {
				ev.fail("T0411", "argument %d of %v comes from the context and must be %v, but is %s", i+1, f, p, describe(context))
			}
			conformed = append(conformed, context)
			continue
		}
		for range max(counts[i], 1) {
			argument := args.at(next)
			if next++; p.array && argument != nil {
				argument = ev.conformArray(f, p, argument, next)
			}
			conformed = append(conformed, argument)
		}
	}
	return conformed
}

func (ev *evaluator) conformArray(f *function, p parameter, argument value, ordinal int) value {
	if !isArray(argument) {
		argument = arrayOf([]value{argument})
	}
	if p.itemType != 0 {
		items := itemsOf(argument)
		ev.spend(len(items))
		for _, item := range items {
			if ev.spendOn(item); typeLetter(item) != p.itemType {
				ev.fail("T0412", "each item of argument %d of %v must be %s, but one is %s", ordinal, f, typeWord(p.itemType), describe(item))
			}
		}
	}
	return argument
}

// mismatch blames the first argument that does not fit.
func (ev *evaluator) mismatch(f *function, args arguments) {
	next := 0
	for _, p := range f.signature {
		switch {
		case next >= len(args) && p.optional:
		case next >= len(args):
			ev.fail("T0410", "argument %d of %v must be %v, but is missing", next+1, f, p)
		case !p.takes(args[next]):
			ev.fail("T0410", "argument %d of %v must be %v, but is %s", next+1, f, p, describe(args[next]))
		default:
			for next++; p.repeats && next < len(args) && p.takes(args[next]); {
				next++
			}
		}
	}
	ev.fail("T0410", "%v has no place for argument %d, which is %s", f, next+1, describe(args.at(next)))
}
