package intrinsic

import (
	"math"
	"math/bits"
	"slices"

	"stepback/history/payload"
	"stepback/runtime/internal/awsfunc"
)

type function struct {
	name         string
	fewest, most int    // arguments
	takes        string // the same, in words
	run          func(*invocation) payload.Value
}

var functions = []function{
	{"States.Array", 0, math.MaxInt, "any values", array},
	{"States.ArrayContains", 2, 2, "2 arguments (an array and a value)", arrayContains},
	{"States.ArrayGetItem", 2, 2, "2 arguments (an array and an index)", arrayGetItem},
	{"States.ArrayLength", 1, 1, "1 argument (an array)", arrayLength},
	{"States.ArrayPartition", 2, 2, "2 arguments (an array and a chunk size)", arrayPartition},
	{"States.ArrayRange", 3, 3, "3 arguments (first, last and step)", arrayRange},
	{"States.ArrayUnique", 1, 1, "1 argument (an array)", arrayUnique},
	{"States.Base64Decode", 1, 1, "1 argument (a string)", base64Decode},
	{"States.Base64Encode", 1, 1, "1 argument (a string)", base64Encode},
	{"States.Format", 1, math.MaxInt, "at least 1 argument (a template)", format},
	{"States.Hash", 2, 2, "2 arguments (the data and an algorithm)", hash},
	{"States.JsonMerge", 3, 3, "3 arguments (two objects and false)", jsonMerge},
	{"States.JsonToString", 1, 1, "1 argument (a value)", jsonToString},
	{"States.MathAdd", 2, 2, "2 arguments (two numbers)", mathAdd},
	{"States.MathRandom", 2, 3, "2 or 3 arguments (start, end and a seed)", mathRandom},
	{"States.StringSplit", 2, 2, "2 arguments (a string and its separators)", stringSplit},
	{"States.StringToJson", 1, 1, "1 argument (a string)", stringToJSON},
	{"States.UUID", 0, 0, "no arguments", uuid},
}

func functionNamed(name string) *function {
	if i := slices.IndexFunc(functions, func(f function) bool { return f.name == name }); i >= 0 {
		return &functions[i]
	}
	return nil
}

func jsonMerge(in *invocation) payload.Value {
	members := slices.Concat(in.object(0), in.object(1))
	if in.values[2] != payload.Bool(false) {
		return in.reject(2, "false, since AWS merges only shallowly")
	}
	return payload.NewObject(members...)
}

func mathAdd(in *invocation) payload.Value { return payload.Int(in.integer(0) + in.integer(1)) }

// mathRandom includes the start and excludes the end.
func mathRandom(in *invocation) payload.Value {
	start, end := in.integer(0), in.integer(1)
	if start >= end {
		return in.fail("the start, %d, must be below the end, %d", start, end)
	}
	if len(in.values) == 3 {
		const widest = 1 << 62 // beyond an int64, the conversion would differ between processors
		seed := int64(max(-widest, min(in.rounded(2), widest)))
		if end-start > math.MaxInt32 {
			return in.fail("with a seed, the start and the end can be at most %d apart", math.MaxInt32)
		}
		return payload.Int(start + awsfunc.SeededInt(seed, end-start))
	}
	offset, _ := bits.Mul64(in.env.Random(), uint64(end-start))
	return payload.Int(start + int(offset))
}

func uuid(in *invocation) payload.Value { return payload.String(awsfunc.UUID(in.env.Random)) }
