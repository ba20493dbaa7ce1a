package load

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"stepback/history/lists"
)

// terraformFunctions are those that Terraform takes from cty, and the common ones that it keeps to itself.
var terraformFunctions = sync.OnceValue(func() map[string]function.Function {
	anything := cty.DynamicPseudoType
	identity := newFunction(func(args []cty.Value) (cty.Value, error) { return args[0], nil }, anything)
	return map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "can": tryfunc.CanFunc, "ceil": stdlib.CeilFunc, "chomp": stdlib.ChompFunc, "chunklist": stdlib.ChunklistFunc,
		"coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc,
		"csvdecode": stdlib.CSVDecodeFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc,
		"floor": stdlib.FloorFunc, "format": stdlib.FormatFunc, "formatdate": stdlib.FormatDateFunc, "formatlist": stdlib.FormatListFunc,
		"indent": stdlib.IndentFunc, "join": stdlib.JoinFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"keys": stdlib.KeysFunc, "log": stdlib.LogFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc, "merge": stdlib.MergeFunc,
		"min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc, "range": stdlib.RangeFunc, "regex": stdlib.RegexFunc,
		"regexall": stdlib.RegexAllFunc, "reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc,
		"setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "signum": stdlib.SignumFunc,
		"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc,
		"timeadd": stdlib.TimeAddFunc, "title": stdlib.TitleFunc, "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc,
		"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "try": tryfunc.TryFunc, "upper": stdlib.UpperFunc,
		"values": stdlib.ValuesFunc, "yamldecode": ctyyaml.YAMLDecodeFunc, "yamlencode": ctyyaml.YAMLEncodeFunc, "zipmap": stdlib.ZipmapFunc,

		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": stdlib.MakeToFunc(cty.List(anything)), "tomap": stdlib.MakeToFunc(cty.Map(anything)), "toset": stdlib.MakeToFunc(cty.Set(anything)),

		"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix), "strcontains": textTest(strings.Contains),
		"basename": textFunction(path.Base), "dirname": textFunction(path.Dir), "urlencode": textFunction(url.QueryEscape),
		"base64encode": textFunction(func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }),
		"md5":          textFunction(func(s string) string { return fmt.Sprintf("%x", md5.Sum([]byte(s))) }),
		"sha1":         textFunction(func(s string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(s))) }),
		"sha256":       textFunction(func(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }),
		"sha512":       textFunction(func(s string) string { return fmt.Sprintf("%x", sha512.Sum512([]byte(s))) }),
		"base64decode": newFunction(base64Decode, cty.String),
		"replace":      newFunction(replaceAll, cty.String, cty.String, cty.String),
		"length":       newFunction(length, anything),
		"index":        newFunction(indexOf, anything, anything),
		"one":          newFunction(one, cty.List(anything)),
		"sum":          newFunction(fold(cty.NullVal(cty.Number), cty.Value.Add), cty.List(cty.Number)),
		"alltrue":      newFunction(fold(cty.True, cty.Value.And), cty.List(cty.Bool)),
		"anytrue":      newFunction(fold(cty.False, cty.Value.Or), cty.List(cty.Bool)),
		"lookup":       newFunction(lookUpKey),
		"coalesce":     newFunction(coalesce),
		"sensitive":    identity, "nonsensitive": identity,
	}
})

// newFunction makes a function with parameters of these types or, with none, one that checks its own arguments.
func newFunction(do func(args []cty.Value) (cty.Value, error), types ...cty.Type) function.Function {
	spec := &function.Spec{
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return do(args) },
	}
	for _, t := range types {
		spec.Params = append(spec.Params, function.Parameter{Name: "value", Type: t})
	}
	if types == nil {
		spec.VarParam = &function.Parameter{Name: "value", Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true}
	}
	return function.New(spec)
}

func textFunction(f func(string) string) function.Function {
	return newFunction(func(args []cty.Value) (cty.Value, error) { return cty.StringVal(f(args[0].AsString())), nil }, cty.String)
}

func textTest(f func(a, b string) bool) function.Function {
	return newFunction(func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(f(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

func base64Decode(args []cty.Value) (cty.Value, error) {
	text, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil || !utf8.Valid(text) {
		return cty.NilVal, errors.New("it is not UTF-8 text in Base64")
	}
	return cty.StringVal(string(text)), nil
}

func isPattern(text string) bool { return len(text) > 1 && text[0] == '/' && text[len(text)-1] == '/' }

func replaceAll(args []cty.Value) (cty.Value, error) {
	if old := args[1].AsString(); isPattern(old) {
		return stdlib.RegexReplace(args[0], cty.StringVal(old[1:len(old)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func length(args []cty.Value) (cty.Value, error) {
	switch {
	case isString(args[0]):
		return stdlib.Strlen(args[0])
	case isCollection(args[0]):
		return args[0].Length(), nil
	}
	return cty.NilVal, errors.New("it takes a string or a collection")
}

func indexOf(args []cty.Value) (cty.Value, error) {
	if t := args[0].Type(); !t.IsListType() && !t.IsTupleType() {
		return cty.NilVal, errors.New("it takes a list")
	}
	for i, item := range args[0].Elements() {
		if equal := item.Equals(args[1]); !equal.IsKnown() {
			return cty.DynamicVal, nil
		} else if equal.True() {
			return i, nil
		}
	}
	return cty.NilVal, errors.New("the list has no such item")
}

func one(args []cty.Value) (cty.Value, error) {
	items := append(args[0].AsValueSlice(), cty.NullVal(args[0].Type().ElementType()))
	if len(items) > 2 {
		return cty.NilVal, errors.New("the list has more than one item")
	}
	return items[0], nil
}

// fold combines the items of a list. A null start means that it must have some.
func fold(start cty.Value, combine func(a, b cty.Value) cty.Value) func([]cty.Value) (cty.Value, error) {
	return func(args []cty.Value) (cty.Value, error) {
		total := start
		for _, item := range args[0].Elements() {
			switch {
			case item.IsNull() && start.IsNull():
				return cty.NilVal, errors.New("an item is null")
			case item.IsNull():
				total = combine(total, cty.False)
			case total.IsNull():
				total = item
			default:
				total = combine(total, item)
			}
		}
		if total.IsNull() {
			return cty.NilVal, errors.New("the list is empty")
		}
		return total, nil
	}
}

// lookUpKey differs from cty's in that the default may be null, or be left out.
func lookUpKey(args []cty.Value) (cty.Value, error) {
	if len(args) < 2 || len(args) > 3 || !isMapping(args[0]) || !args[1].IsKnown() || args[1].IsNull() {
		return cty.NilVal, errors.New("it takes a map, a key and a default")
	}
	value, found := args[0].AsValueMap()[asText(args[1])]
	switch {
	case found:
		return value, nil
	case len(args) == 2:
		return cty.NilVal, fmt.Errorf("the map has no key %q", asText(args[1]))
	case args[0].Type().IsMapType():
		return convert.Convert(args[2], args[0].Type().ElementType())
	}
	return args[2], nil
}

// coalesce differs from cty's in that it passes over empty strings too.
func coalesce(args []cty.Value) (cty.Value, error) {
	common, _ := convert.UnifyUnsafe(lists.Map(args, cty.Value.Type))
	if common == cty.NilType {
		return cty.NilVal, errors.New("all arguments must have the same type")
	}
	for _, arg := range args {
		if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
			return convert.Convert(arg, common)
		}
	}
	return cty.NilVal, errors.New("every argument is null or empty")
}
