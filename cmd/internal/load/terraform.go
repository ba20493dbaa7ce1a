package load

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"stepback/history/lazy"
)

var terraformBlock = lazy.Regexp(`^((resource|data|module|variable|output|provider)(\s+("[^"]*"|[\w-]+))+|locals|terraform|moved|import)\s*\{`)

// isTerraform reports whether the text, past any comments, starts with one of Terraform's blocks.
func isTerraform(text string) bool {
	for {
		switch text = strings.TrimSpace(text); {
		case strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text, "*/")
		default:
			return !looksLikeJSON(text) && terraformBlock().MatchString(text[:min(len(text), 1024)])
		}
	}
}

// A module is the Terraform files of one folder.
type module struct {
	*loader
	// declared works out local.NAME and var.NAME, and values has those that were asked for.
	declared map[string]func() result
	values   map[string]result
	// blocks are the resources, data sources, modules and variables, by their address.
	blocks map[string]*hclsyntax.Block
	// unknowns has, for each placeholder made here, the names whose values would settle it.
	unknowns map[string][]string
	// templates has the variables of each template that was rendered.
	templates map[*hcl.EvalContext]result
	exceeded  error // the limit that was passed, after which nothing more is worked out
}

func (l *loader) newModule(doc *document) (*module, *hclsyntax.Body) {
	m := &module{
		loader: l, declared: map[string]func() result{}, values: map[string]result{}, blocks: map[string]*hclsyntax.Block{},
		unknowns: map[string][]string{}, templates: map[*hcl.EvalContext]result{},
	}
	l.files[doc.path] = doc
	body := m.parseConfig(doc)
	m.readFolder(body)
	return m, body
}

func (l *loader) terraform(doc *document) []Definition {
	m, body := l.newModule(doc)
	var found []Definition
	for _, block := range body.Blocks {
		if isMachineBlock(block) {
			found = append(found, m.machines(block)...)
		}
	}
	return found
}

func isMachineBlock(block *hclsyntax.Block) bool {
	if block.Type == "resource" && len(block.Labels) == 2 {
		return block.Labels[0] == "aws_sfn_state_machine" || block.Labels[0] == "awscc_stepfunctions_state_machine"
	}
	return block.Type == "module" && len(block.Labels) == 1 && block.Body.Attributes["definition"] != nil
}

// readFolder gathers the declarations of body and of the files beside it, in Terraform's order.
// A broken .tf file only leaves names unknown. A broken file of values is an error, since defaults would take their place.
func (m *module) readFolder(body *hclsyntax.Body) {
	entries, _ := os.ReadDir(filepath.Dir(m.path))
	matching := func(patterns ...string) (paths []string) {
		for _, entry := range entries {
			name := entry.Name()
			matches := func(pattern string) bool { ok, _ := filepath.Match(pattern, name); return ok }
			if m.path != "-" && name != filepath.Base(m.path) && name[0] != '.' && slices.ContainsFunc(patterns, matches) {
				paths = append(paths, m.beside(name))
			}
		}
		return paths
	}
	open := func(path string) *document { return m.open(path, m.position(body.SrcRange)) }
	overrides := matching("override.tf", "*_override.tf")
	for _, path := range matching("*.tf") {
		if !slices.Contains(overrides, path) {
			_ = m.try(func() { m.declare(m.parseConfig(open(path)), false) })
		}
	}
	m.declare(body, false)
	for _, path := range overrides {
		m.declare(m.parseConfig(open(path)), true)
	}
	for _, path := range slices.Concat(matching("terraform.tfvars", "terraform.tfvars.json"), matching("*.auto.tfvars", "*.auto.tfvars.json")) {
		if filepath.Ext(path) == ".json" {
			for _, entry := range m.parseJSON(open(path)).fields() {
				m.declared["var."+entry.key] = func() result { return m.result(entry.value) }
			}
			continue
		}
		for name, attribute := range m.parseConfig(open(path)).Attributes {
			m.define("var."+name, attribute)
		}
	}
}

func (m *module) define(name string, attribute *hclsyntax.Attribute) {
	m.declared[name] = func() result { return m.eval(attribute.Expr, newContext(nil)) }
}

func newContext(variables map[string]cty.Value) *hcl.EvalContext {
	return &hcl.EvalContext{Variables: variables, Functions: terraformFunctions()}
}

func (m *module) declare(body *hclsyntax.Body, overriding bool) {
	for _, block := range body.Blocks {
		labels := strings.Join(block.Labels, ".")
		switch fallback := block.Body.Attributes["default"]; {
		case block.Type == "locals":
			for name, attribute := range block.Body.Attributes {
				m.define("local."+name, attribute)
			}
		case block.Type == "variable" && fallback != nil:
			m.define("var."+labels, fallback)
		}
		address := strings.TrimPrefix(block.Type+"."+labels, "resource.")
		if earlier := m.blocks[address]; earlier != nil && overriding {
			maps.Copy(earlier.Body.Attributes, block.Body.Attributes)
		} else {
			m.blocks[address] = block
		}
	}
}

// evalAttribute works out the first of the names that the block has. Without one, the value is null.
func (m *module) evalAttribute(block *hclsyntax.Block, ctx *hcl.EvalContext, names ...string) (result, bool) {
	for _, name := range names {
		if block != nil && block.Body.Attributes[name] != nil {
			r := m.eval(block.Body.Attributes[name].Expr, cmp.Or(ctx, newContext(nil)))
			if m.exceeded != nil {
				m.fail(m.exceeded)
			}
			return r, true
		}
	}
	return result{value: cty.NullVal(cty.DynamicPseudoType)}, false
}

// An instance is one of the copies that count or for_each makes of a block.
type instance struct {
	key     string
	ctx     *hcl.EvalContext
	assumed []string
}

// instancesOf is nil for a block that has neither count nor for_each, or where they are unknown.
func (m *module) instancesOf(block *hclsyntax.Block) (all []instance) {
	add := func(key, name string, attributes map[string]cty.Value, assumed []string) {
		m.spend(nodeCost)
		all = append(all, instance{key, newContext(map[string]cty.Value{name: cty.ObjectVal(attributes)}), assumed})
	}
	each, _ := m.evalAttribute(block, nil, "for_each")
	if m.check(each.diags); isCollection(each.value) {
		for key, value := range each.value.Elements() {
			if !isMapping(each.value) {
				key = value
			}
			add(asText(key), "each", map[string]cty.Value{"key": key, "value": value}, each.assumed)
		}
	}
	count, _ := strconv.Atoi(m.setting(block, nil, "count").str())
	for i := range min(count, maxMachines+1) {
		add(strconv.Itoa(i), "count", map[string]cty.Value{"index": cty.NumberIntVal(int64(i))}, nil)
	}
	return all
}

// machines are those of a block. One that is switched off, or whose instances are unknown, still gives one.
func (m *module) machines(block *hclsyntax.Block) (found []Definition) {
	label, at := block.Labels[len(block.Labels)-1], m.position(block.TypeRange)
	var instances []instance
	err := m.try(func() { instances = m.instancesOf(block) })
	single := len(instances) == 0 || len(instances) == 1 && block.Body.Attributes["count"] != nil
	if single {
		instances = []instance{{ctx: newContext(map[string]cty.Value{"count": cty.ObjectVal(map[string]cty.Value{"index": cty.Zero})})}}
	}
	for _, in := range instances {
		id := label
		if !single {
			id += "[" + in.key + "]"
		}
		found = append(found, m.machine(id, func(found *machine) {
			if err != nil {
				m.fail(err)
			}
			found.assume(in.assumed, false)
			attribute := func(names ...string) *node {
				r, ok := m.evalAttribute(block, in.ctx, names...)
				if !ok {
					return nil
				}
				m.check(r.diags)
				found.assume(r.assumed, false)
				return m.node(r)
			}
			found.name = m.setting(block, in.ctx, "name", "state_machine_name")
			found.workflow, found.substitutions = attribute("type", "state_machine_type"), attribute("definition_substitutions")
			found.states = m.definitionIn(attribute("definition", "definition_string"), at)
		}))
	}
	return found
}
