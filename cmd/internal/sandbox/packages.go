package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stepback/cmd/internal/load"
	"stepback/history/lazy"
	"stepback/history/payload"
)

// A package that a deployment would have may not be installed here. That is this computer's
// fault and not the function's, so it must not become an error that a Catch of the machine hides.

const packageName = `((?:@[\w.-]+/)?\w[\w-]*)`

var (
	notFound = lazy.Regexp(`(?:Cannot find (?:module|package)|No module named) '` + packageName)
	// An import that is not indented is made whenever the file is loaded.
	topImports = map[Language]func() *regexp.Regexp{
		Node:   lazy.Regexp(`(?m)^(?:import|const|let|var|\})[\w\s{},*:$]*?(?:\bfrom |= require\()['"]` + packageName + `['"/]`),
		Python: lazy.Regexp(`(?m)^(?:import|from) (\w+)`),
	}
)

// inLambda are the packages that Lambda's runtimes bring, besides those of @aws-sdk and @smithy.
var inLambda = []string{"boto3", "botocore", "s3transfer", "urllib3", "jmespath", "dateutil", "six", "cfnresponse", "cfn-response"}

// isDeployed reports whether Lambda, or a build of the function, would supply a package.
func (l *launch) isDeployed(name string) bool {
	if strings.HasPrefix(name, "@aws-sdk/") || strings.HasPrefix(name, "@smithy/") || slices.Contains(inLambda, name) {
		return true
	}
	folders := []string{l.root}
	for _, layer := range l.layers {
		folders = append(folders, layer.Path, filepath.Join(layer.Path, "nodejs"))
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		if l.language == Node {
			text, _ := os.ReadFile(filepath.Join(folder, "package.json"))
			manifest, _ := payload.Parse(string(text))
			return payload.Field(manifest, "dependencies", name) != nil
		}
		// A distribution is often named after its module, as PyYAML and python-dotenv are.
		requirements, _ := os.ReadFile(filepath.Join(folder, "requirements.txt"))
		module := strings.ReplaceAll(regexp.QuoteMeta(name), "_", "[-_.]")
		return regexp.MustCompile(`(?im)^(?:py|python-)?` + module + `\b`).Match(requirements)
	})
}

// missingPackage names the deployed package that an error is about, or is "".
func (l *launch) missingPackage(posted report) string {
	if !posted.failed {
		return ""
	}
	document, _ := payload.Parse(posted.body)
	match := notFound().FindStringSubmatch(payload.StringOf(payload.Field(document, "errorMessage")))
	if match == nil || len(l.function.RemoteLayers) == 0 && !l.isDeployed(match[1]) {
		return ""
	}
	return match[1]
}

// missingImport finds, without running it, a deployed package that the handler's own file imports and that is not here.
func (p plan) missingImport(f *load.Function) string {
	packed := isArchive(p.code) || slices.ContainsFunc(f.Layers, func(layer load.Layer) bool { return isArchive(layer.Path) })
	if p.language == Bootstrap || packed {
		return ""
	}
	l, source := launch{plan: p, function: f, root: p.code, layers: f.Layers}, []byte(f.Inline)
	if p.code != "" {
		source, _ = os.ReadFile(filepath.Join(p.code, p.file))
	}
	if strings.HasSuffix(p.file, "ts") {
		return "" // a bundler drops the imports that are only types
	}
	for _, match := range topImports[p.language]().FindAllSubmatch(source, -1) {
		if name := string(match[1]); l.isDeployed(name) && !l.isInstalled(name) {
			return name
		}
	}
	return ""
}

func (l *launch) isInstalled(name string) bool {
	inAny := func(folders []string, names ...string) bool {
		for _, folder := range nonEmpty(folders...) {
			for _, name := range names {
				if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
					return true
				}
			}
		}
		return false
	}
	asked := func(variable string) []string { return filepath.SplitList(l.variables()[variable]) }
	if l.language == Node {
		return slices.Contains(node().builtIn, name) || inAny(append(l.nodePath(), asked("NODE_PATH")...), name) ||
			l.code != "" && findPackage(filepath.Dir(filepath.Join(l.code, l.file)), name) != ""
	}
	return inAny(append(l.pythonPath(), asked("PYTHONPATH")...), name, name+".py") || pythonHas(name)
}

var pythonModules sync.Map

func pythonHas(name string) bool {
	has, asked := pythonModules.Load(name)
	if !asked {
		has = exec.Command(python().path, "-c", pythonPreamble+"sys.exit(not importlib.util.find_spec(sys.argv[1]))", name).Run() == nil
		pythonModules.Store(name, has)
	}
	return has == true
}
