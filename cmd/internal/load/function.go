package load

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stepback/history"
)

// Function is a Lambda function as a template declares it. Its paths are absolute.
type Function struct {
	Template string
	ID       string // its logical ID, or its key in a Serverless service
	Name     string // its name on AWS if the template settles it, and otherwise its ID
	ARN      string
	Region   string
	// Names are all that a definition may call it: names, and the IDs of its aliases and exports.
	Names []string

	Runtime, Handler string
	Code             string // a folder, a zip archive or a single file
	Inline           string // the code itself, if the template holds it
	Remote           string // where the code is, if it is not on this computer
	Image            bool   // it is a container image
	Built            string // what `sam build` made of Code, if anything
	Bundled          bool   // a bundler builds it, from EntryPoints or from the handler's file
	EntryPoints      []string
	Layers           []Layer
	RemoteLayers     []string
	Environment      map[string]string
	Timeout          time.Duration
	MemoryMB         int

	// Err says why the declaration can't be read. The other functions still can.
	Err error
}

// Layer is a folder or a zip archive whose content Lambda puts at /opt/Mount.
type Layer struct{ Path, Mount string }

// Functions finds the Lambda functions in the text of the template at path. For a stack of a CDK
// assembly, those that the other stacks export follow. A file that is no template has none.
func Functions(path, text string, set map[string]string) ([]Function, error) {
	path, err := filepath.Abs(path)
	if err != nil || isTerraform(text) || filepath.Ext(path) == ".tf" {
		return nil, err
	}
	l := newLoader(path, set)
	var found []Function
	err = l.try(func() {
		root := l.parse(newDocument(path, text))
		if root.get("service") != nil && root.get("provider") != nil {
			found = l.newService(root).functions()
		} else {
			found = append(l.newStack(root).functions(), l.exportedFunctions()...)
		}
	})
	return found, err
}

// FunctionCalled finds the function that a Task's Resource or FunctionName stands for, or nil.
func FunctionCalled(functions []Function, called string) *Function {
	called, _ = history.AfterKind(called, "function")
	// A name may hold a placeholder, which FunctionName would take apart.
	for _, wanted := range []string{called, FunctionName(called)} {
		for i, f := range functions {
			if slices.ContainsFunc(f.Names, func(name string) bool { return name == wanted || strings.HasPrefix(wanted, name+":") }) {
				return &functions[i]
			}
		}
	}
	return nil
}

// function makes the Function of what read finds. Its ids are what a template may refer to it by.
func (l *loader) function(ids []string, read func(*Function)) Function {
	f := Function{Template: l.path, ID: ids[0], Name: ids[0], Region: l.region, Names: ids, Environment: map[string]string{}}
	f.Err = l.try(func() { read(&f) })
	for _, id := range ids {
		for _, key := range []string{id, id + ".Arn"} {
			if given := l.set[key]; given != "" {
				f.Names = append(f.Names, FunctionName(given))
			}
		}
	}
	f.ARN = l.arn("lambda", "function:"+f.Name)
	return f
}

func (f *Function) setName(name *node) {
	if name.str() != "" {
		f.Name, f.Names = nameOr(name, f.Name), append(f.Names, name.str())
	}
}

func (f *Function) setLimits(timeout, memory *node, defaultSeconds, defaultMB int) {
	positive := func(n *node, fallback int) int {
		value, _ := strconv.Atoi(n.str())
		return cmp.Or(max(value, 0), fallback)
	}
	const lambdaMaxSeconds = 900
	f.Timeout, f.MemoryMB = time.Duration(min(positive(timeout, defaultSeconds), lambdaMaxSeconds))*time.Second, positive(memory, defaultMB)
}

func (f *Function) addEnvironment(variables *node) {
	for _, variable := range variables.fields() {
		f.Environment[variable.key] = variable.value.str()
	}
}

func (s *stack) functions() []Function {
	var found []Function
	for _, resource := range s.root.get("Resources").fields() {
		if kind := resource.value.get("Type").str(); kind == functionType || kind == samFunctionType {
			found = append(found, s.function([]string{resource.key}, func(f *Function) {
				s.readFunction(f, resource.value, kind == samFunctionType)
			}))
		}
	}
	s.declareResources()
	for placeholder := range s.aliases {
		if f := FunctionCalled(found, s.arns[placeholder]); f != nil {
			f.Names = append(f.Names, FunctionName(placeholder))
		}
	}
	for _, f := range found {
		slices.Sort(f.Names)
	}
	return found
}

func (s *stack) readFunction(f *Function, resource *node, isSAM bool) {
	own, metadata := resource.get("Properties"), resource.get("Metadata")
	var globals *node
	if isSAM {
		globals = s.root.get("Globals", "Function")
	}
	property := func(path ...string) *node { return cmp.Or(s.eval(own.get(path...)), s.eval(globals.get(path...))) }
	f.setName(property("FunctionName"))
	f.setLimits(property("Timeout"), property("MemorySize"), 3, 128)
	f.Runtime, f.Handler = property("Runtime").str(), property("Handler").str()
	for _, holder := range []*node{globals, own} {
		f.addEnvironment(s.eval(holder.get("Environment")).get("Variables"))
		for _, layer := range s.eval(holder.get("Layers")).list() {
			s.addLayer(f, layer.str())
		}
	}
	code := property("Code")
	f.Image = property("PackageType").str() == "Image" || code.get("ImageUri") != nil
	if f.Inline = cmp.Or(property("InlineCode"), code.get("ZipFile")).str(); f.Inline == "" {
		f.Code, f.Remote = s.artifact(cmp.Or(property("CodeUri"), code), metadata)
	}
	f.Built = s.samBuild(f.ID)
	f.Bundled = metadata.get("BuildMethod").str() == "esbuild"
	for _, entry := range metadata.get("BuildProperties", "EntryPoints").list() {
		f.EntryPoints = append(f.EntryPoints, entry.str())
	}
}

// samBuild is the folder that `sam build` made for a resource, or "".
func (l *loader) samBuild(id string) string {
	return firstExisting(l.beside(filepath.Join(".aws-sam", "build", id)))
}

// artifact finds the code of a function or a layer. With no location, it is the template's folder, as for SAM.
func (s *stack) artifact(location, metadata *node) (local, remote string) {
	key := cmp.Or(location.get("S3Key"), location.get("Key")).str()
	var assets []string
	if path := metadata.get("aws:asset:path").str(); path != "" {
		assets = append(assets, s.beside(path))
	}
	if key != "" {
		// CDK writes an asset beside the template, or above it for a stage's assembly.
		name := "asset." + strings.TrimSuffix(filepath.Base(key), ".zip")
		assets = append(assets, s.beside(name), s.beside(name+".zip"), s.beside("../"+name), s.beside("../"+name+".zip"))
	}
	switch asset := firstExisting(assets...); {
	case asset != "":
		return asset, ""
	case location.is(objectKind):
		return "", "s3://" + cmp.Or(location.get("S3Bucket"), location.get("Bucket")).str() + "/" + key
	case strings.Contains(location.str(), "://"):
		return "", location.str()
	}
	return s.beside(location.str()), ""
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// addLayer takes a layer's ARN, or the placeholder that a Ref to one gives.
func (s *stack) addLayer(f *Function, reference string) {
	id, _ := placeholderName(reference)
	id, _, _ = strings.Cut(id, ".")
	resource := s.root.get("Resources", id)
	var layer Layer
	if content := cmp.Or(resource.get("Properties", "ContentUri"), resource.get("Properties", "Content")); content != nil {
		layer.Path, _ = s.artifact(s.eval(content), resource.get("Metadata"))
	}
	if layer.Path == "" {
		f.RemoteLayers = append(f.RemoteLayers, reference)
		return
	}
	// `sam build` moves a layer's source into the folder that its runtime searches.
	for _, family := range []string{"nodejs", "python"} {
		if strings.HasPrefix(resource.get("Metadata", "BuildMethod").str(), family) && firstExisting(filepath.Join(layer.Path, family)) == "" {
			layer.Mount = family
		}
	}
	if built := s.samBuild(id); built != "" {
		f.Layers = append(f.Layers, Layer{Path: built}) // for its dependencies: the source follows, and so outranks it
	}
	f.Layers = append(f.Layers, layer)
}

// exportedFunctions are the functions that the other stacks of a CDK assembly export, by the names of their exports.
func (l *loader) exportedFunctions() []Function {
	if !IsFile(l.beside("manifest.json")) {
		return nil
	}
	var found []Function
	entries, _ := os.ReadDir(filepath.Dir(l.path)) // the template was read from there
	for _, entry := range entries {
		path := l.beside(entry.Name())
		if path == l.path || !strings.HasSuffix(path, ".template.json") {
			continue
		}
		other := newLoader(path, l.set)
		_ = other.try(func() { // a broken stack exports nothing
			s := other.newStack(other.parse(other.open(path, position{in: newDocument(path, "")})))
			functions := s.functions()
			for _, output := range s.root.get("Outputs").fields() {
				export := s.eval(output.value.get("Export", "Name")).str()
				if f := FunctionCalled(functions, s.eval(output.value.get("Value")).str()); f != nil && export != "" {
					exported := *f
					exported.Names = []string{"${" + flatten(export) + "}"}
					found = append(found, exported)
				}
			}
		})
	}
	return found
}
