package jsonata

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"stepback/history/payload"
)

// library has the built-in functions, which work within one evaluation.
type library struct{ *evaluator }

// defined is filled on first use. The functions refer back to it, which rules out sync.OnceValue.
var defined struct {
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
	defined.once.Do(func() {
		defined.byName = map[string]*function{}
		defineStrings()
		defineNumbers()
		defineCollections()
		defineOthers()
	})
	return defined.byName
}

type implementation = func(library, arguments) value

// define adds a function that gives undefined when its first argument is undefined.
func define(name, parameters string, run implementation) *function {
	s := parseSignature(parameters, 0)
	f := &function{name: name, arity: len(s), signature: s, run: func(ev *evaluator, args arguments) value { return run(library{ev}, args) }}
	defined.byName[name] = f
	return f
}

// defineAlways adds a function that runs even if its first argument is undefined.
func defineAlways(name, parameters string, run implementation) {
	define(name, parameters, run).takesUndefined = true
}

func defineStrings() {
	define("string", "x-b?", library.string).arity = 1 // so that $map does not pass an index
	define("length", "s-", library.length)
	define("substring", "s-nn?", library.substring)
	define("substringBefore", "s-s", library.substringBefore)
	define("substringAfter", "s-s", library.substringAfter)
	define("uppercase", "s-", library.uppercase)
	define("lowercase", "s-", library.lowercase)
	define("trim", "s-", library.trim)
	define("pad", "s-ns?", library.pad)
	define("join", "a<s>s?", library.join)
	define("contains", "s-(sf)", library.contains)
	define("split", "s-(sf)n?", library.split)
	define("match", "s-fn?", library.match)
	define("replace", "s-(sf)(sf)n?", library.replace)
	define("base64encode", "s-", library.base64Encode)
	define("base64decode", "s-", library.base64Decode)
	define("encodeUrl", "s-", urlEncoder(urlReserved))
	define("encodeUrlComponent", "s-", urlEncoder(""))
	define("decodeUrl", "s-", urlDecoder(urlReserved))
	define("decodeUrlComponent", "s-", urlDecoder(""))
}

func defineNumbers() {
	define("number", "(nsb)-", library.number)
	define("abs", "n-", numeric(math.Abs))
	define("floor", "n-", numeric(math.Floor))
	define("ceil", "n-", numeric(math.Ceil))
	define("round", "n-n?", library.round)
	define("power", "n-n", library.power)
	define("sqrt", "n-", library.sqrt)
	define("sum", "a<n>", library.sum)
	define("average", "a<n>", library.average)
	define("max", "a<n>", extreme(1))
	define("min", "a<n>", extreme(-1))
	define("formatBase", "n-n?", library.formatBase)
	define("formatNumber", "n-so?", library.formatNumber)
	define("formatInteger", "n-s", library.formatInteger)
	define("parseInteger", "s-s", library.parseInteger)
}

func defineCollections() {
	defineAlways("count", "a", func(_ library, args arguments) value { return integer(len(args.items(0))) })
	defineAlways("append", "xx", func(lib library, args arguments) value { return lib.concatenate(args...) })
	defineAlways("zip", "a+", library.zip)
	define("sort", "af?", library.sort)
	define("reverse", "a", library.reverse)
	define("shuffle", "a", library.shuffle)
	define("distinct", "x", library.distinct)
	define("map", "af", library.mapItems)
	define("filter", "af", library.filterItems)
	define("single", "af?", library.single)
	define("reduce", "afj?", library.reduce)
	define("keys", "x-", library.keys)
	define("lookup", "x-s", library.lookup)
	define("spread", "x-", library.spread)
	define("merge", "a<o>", library.merge)
	define("each", "o-f", library.each)
	define("sift", "o-f?", library.sift)
	define("clone", "(oa)-", func(lib library, args arguments) value { return lib.freeze(args[0]) })
}

func defineOthers() {
	define("boolean", "x-", func(lib library, args arguments) value { return payload.Bool(lib.truthy(args[0])) })
	define("not", "x-", func(lib library, args arguments) value { return payload.Bool(!lib.truthy(args[0])) })
	define("type", "x", func(_ library, args arguments) value { return payload.String(typeName(args[0])) })
	defineAlways("exists", "x", func(_ library, args arguments) value { return payload.Bool(args.has(0)) })
	defineAlways("error", "s?", library.raise)
	defineAlways("assert", "bs?", library.assert)

	defineAlways("now", "s?s?", library.now)
	defineAlways("millis", "", library.millis)
	define("fromMillis", "n-s?s?", library.fromMillis)
	define("toMillis", "s-s?", library.toMillis)

	define("partition", "an?", library.partition)
	define("range", "nnn?", library.numberRange)
	define("hash", "s-s", library.hash)
	define("parse", "s-", library.parseJSON)
	defineAlways("random", "n?", library.random)
	defineAlways("uuid", "", library.uuid)
}

func (lib library) raise(args arguments) value {
	lib.fail("D3137", "%s", cmp.Or(args.text(0), "$error() was evaluated"))
	return nil
}

func (lib library) assert(args arguments) value {
	if !lib.truthy(args[0]) {
		lib.fail("D3141", "%s", cmp.Or(args.text(1), "$assert() failed"))
	}
	return nil
}
