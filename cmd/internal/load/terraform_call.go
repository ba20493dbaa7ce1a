package load

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"stepback/history/lists"
)

// call works out a function. One that is not in the table, such as timestamp, is unknown.
func (v *evaluation) call(e *hclsyntax.FunctionCallExpr) result {
	c := *e
	c.Name = strings.TrimPrefix(e.Name, "core::")
	switch c.Name {
	case "can":
		c.Args = v.wrapAll(e.Args, v.hidden)
		return v.byHCL(&c)
	case "try":
		c.Args = v.wrapAll(e.Args, v.measured)
		r := v.byHCL(&c)
		for _, arg := range e.Args {
			if tried := v.operands[arg]; tried != nil {
				r.layout = tried[0].layout
			}
		}
		return r
	}
	var args []result
	for i, arg := range e.Args {
		r := v.operand(arg, v.ctx)
		if r.diags.HasErrors() {
			return result{value: cty.DynamicVal, diags: r.diags}
		}
		v.needs = lists.Union(v.needs, v.needsOf(r.value)...)
		if !c.ExpandFinal || i < len(e.Args)-1 || !isCollection(r.value) || isMapping(r.value) {
			args = append(args, r)
			continue
		}
		c.ExpandFinal = false
		for j, item := range r.value.AsValueSlice() {
			args = append(args, v.part(r, item, strconv.Itoa(j)))
		}
	}
	if r, ok := v.fileFunction(c.Name, args); ok {
		return r
	}
	if _, ok := terraformFunctions()[c.Name]; !ok {
		v.needs = nil
		return result{value: cty.DynamicVal}
	}
	return v.apply(c, args)
}

func (v *evaluation) apply(c hclsyntax.FunctionCallExpr, args []result) result {
	var decoded *node
	if len(args) == 1 && isString(args[0].value) && strings.HasSuffix(c.Name, "decode") && !v.isPlaceholder(args[0].value) {
		// Our parsers come first: they have limits, and say where in the file a mistake is.
		switch doc := asDocument(v.node(args[0])); c.Name {
		case "jsondecode":
			if decoded = v.parseJSON(doc); !isJSON(doc.text) { // it has placeholders without quotes
				return v.result(decoded)
			}
			args[0].value = cty.StringVal(doc.text)
		case "yamldecode":
			decoded, args[0].value = v.parseYAML(doc), cty.StringVal(doc.text)
		}
	}
	if c.Name == "replace" && len(args) == 3 && v.isDocument(args[0].value) && v.needsOf(args[1].value) == nil {
		if old := asText(args[1].value); old != "" && !isPattern(old) && isString(args[2].value) {
			return v.result(v.replaceText(v.node(args[0]), old, v.node(args[2])))
		}
	}
	if c.Name == "lookup" && len(args) > 1 && v.hasUnknownKey(args[0].value) {
		if _, found := args[0].value.AsValueMap()[asText(args[1].value)]; !found {
			return result{value: cty.DynamicVal}
		}
	}
	c.Args = nil
	for i, arg := range args {
		if !v.carries(c.Name, i, args) {
			arg.value = v.hidden(arg.value)
		}
		c.Args = append(c.Args, literal(arg.value, v.expr))
	}
	v.spend(int(min(growth(c.Name, args), maxWork)))
	r := v.byHCL(&c)
	if r.diags.HasErrors() && v.needs == nil {
		return r
	}
	// A placeholder is text to HCL, which refuses it where it stands for a list or a number.
	if r.diags.HasErrors() || !v.measured(r.value).IsWhollyKnown() || c.Name == "flatten" && slices.ContainsFunc(r.value.AsValueSlice(), v.isPlaceholder) {
		return result{value: cty.DynamicVal}
	}
	if r.layout = decoded; decoded == nil && len(args) > 0 {
		r.layout = v.layoutOfCall(c.Name, args, r.value)
	}
	return r
}

// isDocument reports whether text is JSON or YAML, which is edited as a whole whatever placeholders it holds.
func (m *module) isDocument(v cty.Value) bool {
	return isString(v) && strings.ContainsAny(v.AsString(), "\"\n")
}

// carries reports whether a function passes on the placeholders in an argument without computing with them.
func (m *module) carries(function string, i int, args []result) bool {
	arg := args[i].value
	switch function {
	case "merge", "concat", "coalescelist", "flatten", "keys", "values", "reverse", "one", "tolist", "tomap", "tostring",
		"sensitive", "nonsensitive", "jsonencode", "yamlencode", "join", "zipmap", "setproduct":
		return true
	case "lookup":
		return i != 1
	case "element", "slice", "chunklist", "length":
		return i == 0 && isCollection(arg)
	case "jsondecode", "yamldecode", "trimspace", "chomp", "indent":
		return m.isDocument(arg)
	case "format", "formatlist":
		verbs := strings.NewReplacer("%%", "", "%s", "", "%v", "", "%d", "").Replace(asText(args[0].value))
		return !strings.Contains(verbs, "%") && !m.isPlaceholder(args[0].value) && (function == "format" || !m.isPlaceholder(arg))
	}
	return false
}

// layoutOfCall follows positions through the functions that a definition is commonly put together with.
func (v *evaluation) layoutOfCall(function string, args []result, value cty.Value) *node {
	switch function {
	case "jsonencode", "yamlencode":
		text := computed(value.AsString(), args[0].layout.at)
		text.encodes = v.node(args[0])
		return text
	case "merge":
		return merged(v.at, layouts(args)...)
	case "concat":
		all := newArray(nil, v.at)
		for _, list := range v.nodes(args) {
			all.items = append(all.items, list.items...)
		}
		return all
	case "join":
		return v.join(v.node(args[1]).items, v.node(args[0]), v.at)
	case "lookup":
		return args[0].layout.get(asText(args[1].value))
	case "trimspace", "chomp":
		text, out := v.node(args[0]), rope{loader: v.loader}
		start := strings.Index(text.text, value.AsString())
		out.addSlice(text, start, start+len(value.AsString()))
		return out.node(v.at)
	case "tolist", "tomap", "tostring", "sensitive", "nonsensitive":
		return args[0].layout
	}
	return nil
}

// replaceText is replace for a document, which keeps its positions and the names of its placeholders.
func (v *evaluation) replaceText(text *node, old string, with *node) *node {
	out, done := rope{loader: v.loader}, 0
	start, end := nextPlaceholder(text.text, 0)
	for i := 0; i < len(text.text); i++ {
		for start >= 0 && start < i {
			start, end = nextPlaceholder(text.text, end)
		}
		if i == start && v.unknowns[text.text[start+2:end-1]] != nil {
			i = end - 1
		} else if strings.HasPrefix(text.text[i:], old) {
			out.addSlice(text, done, i)
			out.add(with)
			done, i = i+len(old), i+len(old)-1
		}
	}
	out.addSlice(text, done, len(text.text))
	return out.node(v.at)
}

// fileFunction works out the functions that read files or render templates.
func (v *evaluation) fileFunction(function string, args []result) (r result, ok bool) {
	arity := map[string]int{"file": 1, "fileexists": 1, "abspath": 1, "templatefile": 2, "templatestring": 2}[function]
	if arity == 0 {
		return r, false
	}
	if len(args) != arity || !isString(args[0].value) {
		v.fail(v.at.problem("invalid Terraform: wrong arguments in the call to "+function, ""))
	}
	if v.needsOf(args[0].value) != nil {
		return result{value: cty.DynamicVal}, true
	}
	path := v.beside(args[0].value.AsString())
	switch function {
	case "fileexists":
		return result{value: cty.BoolVal(IsFile(path))}, true
	case "abspath":
		return v.absolute(path), true
	case "templatestring":
		return v.renderText(args[0], args[1]), true
	}
	doc := v.open(path, v.at)
	if function == "file" {
		return v.result(newString(doc.text, position{in: doc})), true
	}
	return v.render(doc.path, doc, args[1]), true
}

func (m *module) absolute(path string) result {
	path, err := filepath.Abs(path)
	if err != nil {
		m.fail(err)
	}
	return result{value: cty.StringVal(filepath.ToSlash(path))}
}

// renderText renders a string as a template. It goes by a name of its own, which HCL's ranges lead back to.
func (v *evaluation) renderText(template, variables result) result {
	doc, name := asDocument(v.node(template)), "\x00"+strconv.Itoa(len(v.files))
	v.files[name] = doc
	return v.render(name, doc, variables)
}

func (v *evaluation) render(name string, doc *document, variables result) result {
	ctx := newContext(nil)
	v.templates[ctx] = variables
	return v.operand(v.parseTemplate(name, doc), ctx)
}

// growth bounds the bytes that a function makes, for those whose result can be far larger than their arguments.
func growth(function string, args []result) float64 {
	if len(args) == 0 {
		return 0 // HCL reports the missing arguments
	}
	size := func(i int) float64 {
		switch {
		case i >= len(args):
			return 0
		case isCollection(args[i].value):
			return float64(args[i].value.LengthInt())
		}
		return float64(len(asText(args[i].value)))
	}
	switch function {
	case "format", "formatlist":
		times := 1.0
		for i, arg := range args {
			if function == "formatlist" && isCollection(arg.value) {
				times = max(times, size(i))
			}
		}
		return times * (size(0) + paddingOf(asText(args[0].value)))
	case "join":
		return size(0) * size(1)
	case "replace":
		return size(0) * size(2)
	case "indent":
		spaces, _ := strconv.ParseFloat(asText(args[0].value), 64) // HCL reports what is no number
		return max(spaces, 0) * (1 + float64(strings.Count(asText(args[len(args)-1].value), "\n")))
	case "setproduct":
		product := float64(nodeCost)
		for i := range args {
			product *= size(i)
		}
		return product
	}
	return 0
}

// paddingOf bounds the characters that the widths in a format string ask for.
func paddingOf(format string) (total float64) {
	for _, verb := range strings.Split(format, "%")[1:] {
		flags := verb[:len(verb)-len(strings.TrimLeft(verb, "0123456789#+-. "))]
		for _, digits := range strings.FieldsFunc(flags, func(r rune) bool { return r < '0' }) {
			width, _ := strconv.Atoi(digits) // too large a number gives the largest
			total += float64(width)
		}
	}
	return total
}
