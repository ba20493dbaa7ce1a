package jsonpath

import (
	"fmt"
	"strings"
)

// Pitfall is a step that newer dialects of JSONPath understand. AWS accepts it, and then finds nothing with it.
type Pitfall struct {
	Problem string
	Advice  string // what to write instead
}

func (p *Pitfall) String() string { return p.Problem + "; " + p.Advice }

// Pitfalls are those of the path and of the paths in its filters, in the order written.
func (p *Path) Pitfalls() []*Pitfall { return p.pitfalls }

// negativeIndex is the pitfall of an index below 0 in the array at the path before.
func negativeIndex(before string, index int) *Pitfall {
	return &Pitfall{"AWS's JSONPath has no negative index", fmt.Sprintf("write %s[(@.length%d)]", before, index)}
}

// functionCall is the pitfall of a key such as length() after the path before. It is nil for a key such as price(usd).
func functionCall(before, key string) *Pitfall {
	name, arguments, isCall := strings.Cut(key, "(")
	if !isCall {
		return nil
	}
	advice := "use a JSONata state"
	switch name {
	case "length", "size":
		advice = fmt.Sprintf(`write States.ArrayLength(%s) as the value of a key that ends in ".$"`, before)
		if strings.HasPrefix(before, "@") {
			advice = "filter in a JSONata state, with $count"
		}
	case "first":
		advice = "write " + before + "[0]"
	case "last":
		advice = "write " + before + "[(@.length-1)]"
	case "index":
		advice = "write the index in [ ]"
	case "concat":
		advice = "use States.Format, or $join in a JSONata state"
	case "avg":
		advice = "use $average in a JSONata state"
	case "sum", "min", "max", "keys", "append":
		advice = "use $" + name + " in a JSONata state"
	default:
		if arguments != ")" && !strings.HasPrefix(name, "$") {
			return nil
		}
	}
	return &Pitfall{"AWS's JSONPath has no functions, and reads " + quoted(key) + " as a key", advice}
}
