package load

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var terraformBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((resource|data|module|variable|output|provider)(\s+("[^"]*"|[\w-]+))+|locals|terraform|moved|import)\s*\{`)
})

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
	// named has the expressions of local.NAME and var.NAME, and values those that were worked out.
	named  map[string]hclsyntax.Expression
	values map[string]*node
	// blocks are the resources and modules, by their address.
	blocks  map[string]*hclsyntax.Block
	arns    map[string]string
	assumed []string
}

func (l *loader) terraform(doc *document) []Definition {
	m := &module{loader: l, named: map[string]hclsyntax.Expression{}, values: map[string]*node{}, blocks: map[string]*hclsyntax.Block{}, arns: map[string]string{}}
	l.files[doc.path] = doc
	body := m.parseConfig(doc)
	m.readFolder(body)
	var found []Definition
	for _, block := range body.Blocks {
		if isMachineBlock(block) {
			found = append(found, m.instances(block)...)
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

// readFolder gathers the declarations of body and of the files beside it. A broken one of those only leaves names unknown.
func (m *module) readFolder(body *hclsyntax.Body) {
	entries, _ := os.ReadDir(filepath.Dir(m.path))
	read := func(wanted func(name string) bool, use func(*hclsyntax.Body)) {
		for _, entry := range entries {
			if m.path != "-" && entry.Name() != filepath.Base(m.path) && wanted(entry.Name()) {
				_ = m.try(func() { use(m.parseConfig(m.open(m.beside(entry.Name()), m.position(body.SrcRange)))) })
			}
		}
	}
	assign := func(values *hclsyntax.Body) {
		for name, attribute := range values.Attributes {
			m.named["var."+name] = attribute.Expr
		}
	}
	read(func(name string) bool { return strings.HasSuffix(name, ".tf") }, m.declare)
	m.declare(body)
	read(func(name string) bool { return name == "terraform.tfvars" }, assign)
	read(func(name string) bool { return strings.HasSuffix(name, ".auto.tfvars") }, assign)
}

func (m *module) declare(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		labels := strings.Join(block.Labels, ".")
		switch block.Type {
		case "locals":
			for name, attribute := range block.Body.Attributes {
				m.named["local."+name] = attribute.Expr
			}
		case "variable":
			if fallback := block.Body.Attributes["default"]; fallback != nil {
				m.named["var."+labels] = fallback.Expr
			}
		case "resource":
			m.blocks[labels] = block
		case "data", "module":
			m.blocks[block.Type+"."+labels] = block
		}
	}
}

// attribute is the value of the first of the names that the block has.
func (m *module) attribute(block *hclsyntax.Block, in *scope, names ...string) *node {
	for _, name := range names {
		if block != nil && block.Body.Attributes[name] != nil {
			return m.eval(block.Body.Attributes[name].Expr, in)
		}
	}
	return nil
}

// instances are the machines of a block: one, or one for each member of its for_each.
func (m *module) instances(block *hclsyntax.Block) []Definition {
	label, at := block.Labels[len(block.Labels)-1], m.position(block.TypeRange)
	read := func(id string, in *scope) Definition {
		return m.machine(id, func(found *machine) {
			m.assumed = nil
			found.name, found.workflow = m.attribute(block, in, "name", "state_machine_name"), m.attribute(block, in, "type", "state_machine_type")
			found.substitutions = m.attribute(block, in, "definition_substitutions")
			found.states = m.definitionIn(m.attribute(block, in, "definition", "definition_string"), "definition", at)
			found.arns, found.assumed = m.arns, m.assumed
		})
	}
	var found []Definition
	each := m.attribute(block, nil, "for_each")
	for _, entry := range m.elements(each) {
		if each.is(arrayKind) {
			entry.key = entry.value
		}
		variable := newObject([]member{{"key", at, entry.key}, {"value", at, entry.value}}, at)
		found = append(found, read(label+"["+entry.key.text+"]", &scope{name: "each", value: variable}))
	}
	if found == nil {
		return []Definition{read(label, &scope{name: "count", value: newObject([]member{{"index", at, newInt(0, at)}}, at)})}
	}
	return found
}

// reference is the value of an address such as var.stage or aws_sqs_queue.jobs.url, and how much of the path it took.
func (m *module) reference(path []string, at position) (*node, int) {
	if value := m.given(at, strings.Join(path, ".")); value != nil {
		return value, len(path)
	}
	if len(path) < 2 {
		return newPlaceholder(path[0], at), 1
	}
	name := path[0] + "." + path[1]
	switch path[0] {
	case "var", "local":
		return m.namedValue(name, path[1], at), 2
	case "path":
		return computed(".", at), 2
	case "terraform":
		return computed("default", at), 2
	}
	return m.deployed(path, at), len(path)
}

func (m *module) namedValue(name, short string, at position) *node {
	if value := m.given(at, name, short); value != nil {
		if declared := m.named[name]; declared != nil && isJSON(value.text) && !m.eval(declared, nil).is(stringKind) {
			return m.parseJSON(asDocument(value))
		}
		return value
	}
	if m.named[name] == nil {
		return newPlaceholder(name, at)
	}
	if m.values[name] == nil {
		m.values[name] = m.eval(m.named[name], nil)
	}
	return m.values[name]
}

// deployed is an attribute of a resource, a data source or a module: known if the block sets it, and otherwise a placeholder.
func (m *module) deployed(path []string, at position) *node {
	address, kind, label := path[0]+"."+path[1], path[0], path[1]
	if kind == "data" && len(path) > 2 {
		address, kind, label = address+"."+path[2], path[1], path[2]
	}
	attribute, block := path[len(path)-1], m.blocks[address]
	pseudo := map[string]string{"aws_region": "AWS::Region", "aws_partition": "AWS::Partition"}[kind]
	switch {
	case attribute == "dns_suffix":
		pseudo = "AWS::URLSuffix"
	case kind == "aws_caller_identity" && attribute == "account_id":
		pseudo = "AWS::AccountId"
	}
	if pseudo != "" {
		return m.newStack(nil).ref(pseudo, at)
	}
	if kind == "template_file" && attribute == "rendered" {
		return m.renderDataSource(block, at)
	}
	full := flatten(strings.Join(path, "."))
	if full == address+"."+attribute && path[0] != "module" && attribute != "definition" {
		if value := known(m.attribute(block, nil, attribute)); value.isScalar() {
			return computed(value.text, at)
		}
	}
	value := newPlaceholder(full, at)
	name := func(key string) string { return nameOr(m.attribute(block, nil, key), label) }
	switch kind + "." + attribute {
	case "aws_lambda_function.arn", "aws_lambda_function.qualified_arn", "aws_lambda_alias.arn", "module.lambda_function_arn", "module.lambda_function_qualified_arn":
		m.arns[value.text] = m.arn("lambda", "function:"+name("function_name"))
	case "aws_sfn_activity.id", "aws_sfn_activity.arn":
		m.arns[value.text] = m.arn("states", "activity:"+name("name"))
	case "aws_sfn_state_machine.id", "aws_sfn_state_machine.arn", "module.state_machine_arn", "module.state_machine_id":
		m.arns[value.text] = m.arn("states", "stateMachine:"+name("name"))
	}
	return value
}

// renderDataSource works out a template_file, which older modules use in the place of templatefile.
func (m *module) renderDataSource(block *hclsyntax.Block, at position) *node {
	template := m.attribute(block, nil, "template")
	if !template.isKnown() {
		return nil
	}
	if doc := template.parts()[0].at.in; doc.text == template.text {
		return m.render(doc, m.attribute(block, nil, "vars"))
	}
	variables := m.attribute(block, nil, "vars")
	return m.replace(template, func(name string) *node { return cmp.Or(m.given(at, name), variables.get(name)) })
}

type element struct{ key, value *node }

// elements are the indexes and items of a list, or the keys and values of a map.
func (m *module) elements(collection *node) []element {
	var all []element
	for i, item := range collection.list() {
		all = append(all, element{newInt(i, item.at), item})
	}
	for _, entry := range collection.fields() {
		all = append(all, element{newString(entry.key, entry.at), entry.value})
	}
	m.spend(nodeCost * len(all))
	return all
}
