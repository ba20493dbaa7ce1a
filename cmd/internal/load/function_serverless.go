package load

import (
	"cmp"
	"slices"
	"strings"
)

func (l *loader) serverlessFunctions(root *node) []Function {
	s := &service{loader: l, root: root, resolving: map[*node]bool{}}
	l.region = s.providerRegion(root.at).text
	stack := l.newStack(s.resources())
	var found []Function
	for _, entry := range s.entries("functions").members {
		found = append(found, l.function([]string{entry.key, logicalID(entry.key) + "LambdaFunction"}, func(f *Function) {
			s.readFunction(f, entry, stack)
		}))
	}
	return append(found, stack.functions()...)
}

func (s *service) readFunction(f *Function, entry member, stack *stack) {
	value := func(holder *node, path ...string) *node { return stack.eval(s.expand(s.at(holder, path...))) }
	provider := s.at(s.root, "provider")
	property := func(key string) *node { return cmp.Or(value(entry.value, key), value(provider, key)) }
	f.setName(newString(s.functionName(entry), entry.at))
	f.setLimits(property("timeout"), property("memorySize"), 6, 1024)
	f.Runtime, f.Handler = cmp.Or(property("runtime").str(), "nodejs20.x"), value(entry.value, "handler").str()
	f.Image = value(entry.value, "image") != nil
	f.addEnvironment(value(provider, "environment"))
	f.addEnvironment(value(entry.value, "environment"))
	// `module` is where serverless-python-requirements finds a function that is packaged by itself.
	code := cmp.Or(value(entry.value, "package", "artifact"), value(s.root, "package", "artifact"), value(entry.value, "module"))
	f.Code, f.Remote = stack.artifact(code, nil)

	plugins := s.at(s.root, "plugins")
	f.Bundled = s.at(s.root, "build", "esbuild").is(objectKind) || slices.ContainsFunc(cmp.Or(plugins.get("modules"), plugins).list(), func(plugin *node) bool {
		return slices.Contains([]string{"esbuild", "webpack", "bundle"}, strings.TrimPrefix(plugin.str(), "serverless-"))
	})

	layers := s.entries("layers").members
	for _, reference := range property("layers").list() {
		at := slices.IndexFunc(layers, func(layer member) bool { return reference.str() == "${"+logicalID(layer.key)+"LambdaLayer}" })
		if at < 0 {
			stack.addLayer(f, reference.str())
			continue
		}
		path := cmp.Or(value(layers[at].value, "package", "artifact"), value(layers[at].value, "path"))
		f.Layers = append(f.Layers, Layer{Path: s.beside(path.str())})
	}
}

// functionName is the name on AWS of an entry of `functions`.
func (s *service) functionName(f member) string {
	prefix := cmp.Or(s.at(s.root, "service", "name"), s.at(s.root, "service")).str() + "-" + s.stage(s.root.at).text + "-"
	return nameOr(s.at(f.value, "name"), flatten(prefix+f.key))
}
