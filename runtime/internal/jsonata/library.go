package jsonata

import (
	"maps"
	"math"
	"slices"
	"sync"

	"stepback/history/payload"
)

// library is filled on first use. The functions refer back to it, which rules out sync.OnceValue.
var library struct {
	once   sync.Once
	byName map[string]*function
}

// builtin is the function of that name, or nil.
func builtin(name string) *function { return builtins()[name] }

// IsBuiltin reports whether a name, without "$", is that of a built-in function.
func IsBuiltin(name string) bool { return builtin(name) != nil }

// Builtins are the names of the built-in functions, sorted and without "$".
func Builtins() []string { return slices.Sorted(maps.Keys(builtins())) }

func builtins() map[string]*function {
	library.once.Do(func() {
		library.byName = map[string]*function{}
		defineStrings()
		defineNumbers()
		defineCollections()
		defineOthers()
	})
	return library.byName
}

type implementation = func(*evaluator, arguments) value

// define adds a function that gives undefined when its first argument is undefined.
func define(name, parameters string, run implementation) *function {
	s := parseSignature(parameters, 0)
	f := &function{name: name, arity: len(s), signature: s, run: run}
	library.byName[name] = f
	return f
}

// defineTotal adds a function that runs whatever its first argument is.
func defineTotal(name, parameters string, run implementation) {
	define(name, parameters, run).total = true
}

func defineStrings() {
	define("string", "x-b?", (*evaluator).string).arity = 1 // so that $map does not pass an index
	define("length", "s-", (*evaluator).length)
	define("substring", "s-nn?", (*evaluator).substring)
	define("substringBefore", "s-s", (*evaluator).substringBefore)
	define("substringAfter", "s-s", (*evaluator).substringAfter)
	define("uppercase", "s-", (*evaluator).uppercase)
	define("lowercase", "s-", (*evaluator).lowercase)
	define("trim", "s-", (*evaluator).trim)
	define("pad", "s-ns?", (*evaluator).pad)
	define("join", "a<s>s?", (*evaluator).join)
	define("contains", "s-(sf)", (*evaluator).contains)
	define("split", "s-(sf)n?", (*evaluator).split)
	define("match", "s-fn?", (*evaluator).match)
	define("replace", "s-(sf)(sf)n?", (*evaluator).replace)
	define("base64encode", "s-", (*evaluator).base64Encode)
	define("base64decode", "s-", (*evaluator).base64Decode)
	define("encodeUrl", "s-", urlEncoder(urlReserved))
	define("encodeUrlComponent", "s-", urlEncoder(""))
	define("decodeUrl", "s-", urlDecoder(urlReserved))
	define("decodeUrlComponent", "s-", urlDecoder(""))
}

func defineNumbers() {
	define("number", "(nsb)-", (*evaluator).number)
	define("abs", "n-", numeric(math.Abs))
	define("floor", "n-", numeric(math.Floor))
	define("ceil", "n-", numeric(math.Ceil))
	define("round", "n-n?", (*evaluator).round)
	define("power", "n-n", (*evaluator).power)
	define("sqrt", "n-", (*evaluator).sqrt)
	define("sum", "a<n>", (*evaluator).sum)
	define("average", "a<n>", (*evaluator).average)
	define("max", "a<n>", extreme(1))
	define("min", "a<n>", extreme(-1))
	define("formatBase", "n-n?", (*evaluator).formatBase)
	define("formatNumber", "n-so?", (*evaluator).formatNumber)
	define("formatInteger", "n-s", (*evaluator).formatInteger)
	define("parseInteger", "s-s", (*evaluator).parseInteger)
}

func defineCollections() {
	defineTotal("count", "a", func(_ *evaluator, args arguments) value { return integer(len(args.items(0))) })
	defineTotal("append", "xx", func(ev *evaluator, args arguments) value { return ev.concatenate(args...) })
	defineTotal("zip", "a+", (*evaluator).zip)
	define("sort", "af?", (*evaluator).sort)
	define("reverse", "a", (*evaluator).reverse)
	define("shuffle", "a", (*evaluator).shuffle)
	define("distinct", "x", (*evaluator).distinct)
	define("map", "af", (*evaluator).mapItems)
	define("filter", "af", (*evaluator).filterItems)
	define("single", "af?", (*evaluator).single)
	define("reduce", "afj?", (*evaluator).reduce)
	define("keys", "x-", (*evaluator).keys)
	define("lookup", "x-s", (*evaluator).lookup)
	define("spread", "x-", (*evaluator).spread)
	define("merge", "a<o>", (*evaluator).merge)
	define("each", "o-f", (*evaluator).each)
	define("sift", "o-f?", (*evaluator).sift)
	define("clone", "(oa)-", func(ev *evaluator, args arguments) value { return ev.freeze(args[0]) })
}

func defineOthers() {
	define("boolean", "x-", func(ev *evaluator, args arguments) value { return payload.Bool(ev.truthy(args[0])) })
	define("not", "x-", func(ev *evaluator, args arguments) value { return payload.Bool(!ev.truthy(args[0])) })
	define("type", "x", func(_ *evaluator, args arguments) value { return payload.String(typeName(args[0])) })
	defineTotal("exists", "x", func(_ *evaluator, args arguments) value { return payload.Bool(args.has(0)) })
	defineTotal("error", "s?", (*evaluator).raise)
	defineTotal("assert", "bs?", (*evaluator).assert)

	defineTotal("now", "s?s?", (*evaluator).now)
	defineTotal("millis", "", (*evaluator).millis)
	define("fromMillis", "n-s?s?", (*evaluator).fromMillis)
	define("toMillis", "s-s?", (*evaluator).toMillis)

	define("partition", "an?", (*evaluator).partition)
	define("range", "nnn?", (*evaluator).numberRange)
	define("hash", "s-s", (*evaluator).hash)
	define("parse", "s-", (*evaluator).parseJSON)
	defineTotal("random", "n?", (*evaluator).random)
	defineTotal("uuid", "", (*evaluator).uuid)
}

func (ev *evaluator) raise(args arguments) value {
	if args.text(0) == "" {
		ev.fail("D3137", "$error() was evaluated")
	}
	ev.fail("D3137", "%s", args.text(0))
	return nil
}

func (ev *evaluator) assert(args arguments) value {
	switch {
	case ev.truthy(args[0]):
	case args.text(1) == "":
		ev.fail("D3141", "$assert() failed")
	default:
		ev.fail("D3141", "%s", args.text(1))
	}
	return nil
}
