package load

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"stepback/history/lists"
)

func stepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		return asText(step.Key)
	}
	return ""
}

// lookUp is the value of a name that a loop or a template binds, or of an address such as var.stage.
func (v *evaluation) lookUp(traversal hcl.Traversal) result {
	root := traversal.RootName()
	for ctx := v.ctx; ctx != nil; ctx = ctx.Parent() {
		if value, bound := ctx.Variables[root]; bound {
			return v.descend(result{value: value, layout: &node{at: v.at}}, traversal[1:])
		}
		if variables, inTemplate := v.templates[ctx]; inTemplate {
			return v.descend(v.templateVariable(variables, root), traversal[1:])
		}
	}
	path := lists.Map(traversal, stepName)
	if len(path) < 2 || root != "var" && root != "local" {
		return v.deployed(path)
	}
	if len(path) > 2 {
		if given := v.given(v.at, strings.Join(path, ".")); given != nil {
			return v.result(given)
		}
	}
	return v.descend(v.named(root+"."+path[1], path[1]), traversal[2:])
}

func (v *evaluation) templateVariable(variables result, name string) result {
	if given := v.given(v.at, name); given != nil {
		return v.result(given)
	}
	if isMapping(variables.value) {
		if value, diags := hcl.GetAttr(variables.value, name, nil); !diags.HasErrors() {
			return v.part(variables, value, name)
		}
	}
	return v.placeholder(name, v.at)
}

// part is a value that is under a key of another.
func (v *evaluation) part(whole result, value cty.Value, key string) result {
	return result{value: value, layout: cmp.Or(whole.layout.get(key), &node{at: v.at}), assumed: whole.assumed}
}

// descend follows attributes and indexes into a value. A part of what is unknown is named by the longer path.
func (v *evaluation) descend(r result, steps hcl.Traversal) result {
	for i, step := range steps {
		if r.diags.HasErrors() {
			return result{value: cty.DynamicVal, diags: r.diags}
		}
		if name, whole := v.standsFor(r.value); whole {
			path := lists.Map(steps[i:], stepName)
			if needs := v.unknowns[name]; slices.Contains(path, "") || needs[0] != name {
				v.needs = lists.Union(v.needs, needs...)
				return result{value: cty.DynamicVal}
			}
			return v.deployed(append(strings.Split(name, "."), path...))
		}
		value, diags := step.TraversalStep(r.value)
		if diags.HasErrors() && v.hasUnknownKey(r.value) {
			return result{value: cty.DynamicVal}
		}
		r = v.part(r, value, stepName(step))
		r.diags = diags
	}
	return r
}

// named is the value of a variable or a local.
func (v *evaluation) named(name, short string) result {
	if r, done := v.values[name]; done {
		return r
	}
	r, declared := v.placeholder(name, v.at), v.declared[name]
	if declared != nil {
		r = declared()
	}
	declaration := v.blocks["variable."+short]
	if name != "var."+short {
		declaration = nil
	}
	wanted, defaults := v.typeOf(declaration)
	if given := v.given(v.at, name, short); given != nil {
		// As with Terraform's -var, the type says how to read it. With no type, the file's own value does.
		isText := wanted.IsPrimitiveType() || wanted == cty.DynamicPseudoType && (!isJSON(given.text) || declared != nil && isString(r.value) && !v.isPlaceholder(r.value))
		if r = v.result(given); !isText {
			r = v.parseGiven(name, given)
		}
	}
	if declaration != nil && !r.diags.HasErrors() && !v.isPlaceholder(r.value) {
		if r.value.IsNull() && v.setting(declaration, nil, "nullable").str() == "false" {
			if fallback, ok := v.evalAttribute(declaration, nil, "default"); ok {
				r = fallback
			}
		}
		if v.measured(r.value); defaults != nil {
			r.value = defaults.Apply(r.value)
		}
		var err error
		if r.value, err = convert.Convert(r.value, wanted); err != nil {
			v.fail(v.position(declaration.DefRange()).problem(fmt.Sprintf("the value of %s does not fit its type: %v", name, err), ""))
		}
	}
	if declared != nil || !v.isPlaceholder(r.value) { // a placeholder is placed where it is used
		v.values[name] = r
	}
	return r
}

// parseGiven reads a value from the command line as JSON, or as HCL.
func (v *evaluation) parseGiven(name string, given *node) result {
	if isJSON(given.text) {
		return v.result(v.parseJSON(asDocument(given)))
	}
	r := v.renderText(v.result(computed("${"+given.text+"}", v.at)), result{value: cty.EmptyObjectVal})
	if v.needsOf(r.value) != nil {
		v.failAt(v.at, "the value given for %s must be JSON, as its type is a collection", name)
	}
	return r
}

func (m *module) typeOf(variable *hclsyntax.Block) (cty.Type, *typeexpr.Defaults) {
	if variable == nil || variable.Body.Attributes["type"] == nil {
		return cty.DynamicPseudoType, nil
	}
	written := variable.Body.Attributes["type"].Expr
	switch m.written(written) { // as older modules write them
	case "string":
		return cty.String, nil
	case "list":
		return cty.List(cty.DynamicPseudoType), nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	wanted, defaults, diags := typeexpr.TypeConstraintWithDefaults(written)
	m.check(diags)
	return wanted, defaults
}

// pseudoParameterOf is the name that CloudFormation has for an attribute of a data source, or "".
func pseudoParameterOf(kind, attribute string) string {
	switch kind + "." + attribute {
	case "aws_region.name", "aws_region.id", "aws_region.region":
		return "AWS::Region"
	case "aws_partition.partition", "aws_partition.id":
		return "AWS::Partition"
	case "aws_partition.dns_suffix":
		return "AWS::URLSuffix"
	case "aws_caller_identity.account_id", "aws_caller_identity.id":
		return "AWS::AccountId"
	}
	return ""
}

// deployed is an attribute of a resource, a data source or a module: known if the block sets it, and otherwise a placeholder.
func (v *evaluation) deployed(path []string) result {
	full := flatten(strings.Join(path, "."))
	if given := v.given(v.at, full); given != nil {
		if strings.HasPrefix(given.text, "[") && isJSON(given.text) {
			given = v.parseJSON(asDocument(given))
		}
		return v.result(given)
	}
	switch full {
	case "path.module", "path.root":
		return result{value: cty.StringVal(".")}
	case "path.cwd":
		return v.absolute(filepath.Dir(v.path))
	case "terraform.workspace":
		return result{value: cty.StringVal("default")}
	}
	unknown, labels := v.placeholder(full, v.at), 2
	if path[0] == "data" {
		labels = 3
	}
	if len(path) <= labels || len(path) > labels+2 {
		return unknown
	}
	kind, label, attribute := path[labels-2], path[labels-1], path[len(path)-1]
	block := v.blocks[strings.Join(path[:labels], ".")]
	if pseudo := pseudoParameterOf(kind, attribute); pseudo != "" && v.setting(block, nil, "name", "region") == nil {
		return v.result(v.pseudoParameter(pseudo, v.at))
	}
	var ctx *hcl.EvalContext
	if len(path) == labels+2 {
		instances := v.instancesOf(block)
		i := slices.IndexFunc(instances, func(in instance) bool { return in.key == path[labels] })
		if label += "-" + path[labels]; i < 0 {
			block = nil
		} else {
			ctx = instances[i].ctx
		}
	}
	if template, ok := v.evalAttribute(block, ctx, "template"); ok && kind == "template_file" && attribute == "rendered" {
		variables, _ := v.evalAttribute(block, ctx, "vars")
		v.check(slices.Concat(template.diags, variables.diags))
		if isString(template.value) && !v.isPlaceholder(template.value) {
			v.assumed = lists.Union(template.assumed, variables.assumed...)
			return v.renderText(template, variables)
		}
	}
	if kind != "module" && attribute != "definition" {
		if value := v.setting(block, ctx, attribute); value != nil {
			return v.result(value)
		}
	}
	arn := func(service, resource, nameKey string) {
		v.arns[unknown.layout.text] = v.arn(service, resource+nameOr(v.setting(block, ctx, nameKey), label))
	}
	switch kind + "." + attribute {
	case "aws_lambda_function.arn", "aws_lambda_function.qualified_arn", "module.lambda_function_arn", "module.lambda_function_qualified_arn":
		arn("lambda", "function:", "function_name")
	case "aws_lambda_alias.arn":
		function, _ := v.evalAttribute(block, ctx, "function_name")
		name := asText(function.value)
		v.declareAlias(cmp.Or(v.arns[name], v.arn("lambda", "function:"+nameOr(newString(FunctionName(name), v.at), label))), full)
	case "aws_sfn_activity.id", "aws_sfn_activity.arn":
		arn("states", "activity:", "name")
	case "aws_sfn_state_machine.id", "aws_sfn_state_machine.arn", "module.state_machine_arn", "module.state_machine_id":
		arn("states", "stateMachine:", "name")
	}
	return unknown
}

// setting is a plain value that a block gives beyond doubt, or nil.
func (m *module) setting(block *hclsyntax.Block, ctx *hcl.EvalContext, names ...string) *node {
	r, ok := m.evalAttribute(block, ctx, names...)
	if !ok || r.diags.HasErrors() || r.assumed != nil || r.value.IsNull() || !r.value.Type().IsPrimitiveType() || m.needsOf(r.value) != nil {
		return nil
	}
	return m.node(r)
}
