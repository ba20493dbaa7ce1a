package load

import (
	"cmp"
	"slices"
	"strings"
)

func (s *service) functions() (found []Function) {
	for _, entry := range s.entries("functions").members {
		ids := []string{entry.key, logicalID(entry.key) + "LambdaFunction"}
		found = append(found, s.function(ids, func(f *Function) { s.readFunction(f, entry) }))
	}
	return append(found, s.stack.functions()...)
}

func (s *service) readFunction(f *Function, entry member) {
	provider := s.at(s.root, "provider")
	property := func(key string) *node { return cmp.Or(s.value(entry.value, key), s.value(provider, key)) }
	f.setName(newString(s.functionName(entry), entry.at))
	f.setLimits(property("timeout"), property("memorySize"), 6, 1024)
	f.Runtime, f.Handler = cmp.Or(property("runtime").str(), "nodejs20.x"), s.value(entry.value, "handler").str()
	f.Image = s.value(entry.value, "image") != nil
	f.addEnvironment(s.value(provider, "environment"))
	f.addEnvironment(s.value(entry.value, "environment"))
	// `module` is where serverless-python-requirements finds a function that is packaged by itself.
	code := cmp.Or(s.value(entry.value, "package", "artifact"), s.value(s.root, "package", "artifact"), s.value(entry.value, "module"))
	f.Code, f.Remote = s.stack.artifact(code, nil)

	plugins := s.at(s.root, "plugins")
	f.Bundled = s.at(s.root, "build", "esbuild").is(objectKind) || slices.ContainsFunc(cmp.Or(plugins.get("modules"), plugins).list(), func(plugin *node) bool {
		return slices.Contains([]string{"esbuild", "webpack", "bundle"}, strings.TrimPrefix(plugin.str(), "serverless-"))
	})

	layers := s.entries("layers").members
	for _, reference := range property("layers").list() {
		at := slices.IndexFunc(layers, func(layer member) bool { return reference.str() == "${"+logicalID(layer.key)+"LambdaLayer}" })
		if at < 0 {
			s.stack.addLayer(f, reference.str())
			continue
		}
		path := cmp.Or(s.value(layers[at].value, "package", "artifact"), s.value(layers[at].value, "path"))
		f.Layers = append(f.Layers, Layer{Path: s.beside(path.str())})
	}
}

// functionName is the name on AWS of an entry of `functions`.
func (s *service) functionName(f member) string {
	prefix := s.name().str() + "-" + s.stage(s.root.at).text + "-"
	return nameOr(s.at(f.value, "name"), flatten(prefix+f.key))
}
