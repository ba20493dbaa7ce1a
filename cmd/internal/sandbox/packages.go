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
	topImports = [...]func() *regexp.Regexp{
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

// missingPackage is the deployed package that a function's error is about, or nil.
func (l *launch) missingPackage(posted report) *Obstacle {
	if !posted.failed {
		return nil
	}
	document, _ := payload.Parse(posted.body)
	match := notFound().FindStringSubmatch(payload.StringOf(payload.Field(document, "errorMessage")))
	if match == nil || len(l.function.RemoteLayers) == 0 && !l.isDeployed(match[1]) {
		return nil
	}
	return &Obstacle{MissingPackage, match[1]}
}

// missingImport finds, without running it, a deployed package that the handler's own file imports and that is not here.
func (l *launch) missingImport() *Obstacle {
	packed := isArchive(l.code) || slices.ContainsFunc(l.layers, func(layer load.Layer) bool { return isArchive(layer.Path) })
	isTypeScript := strings.HasSuffix(l.file, "ts") // a bundler drops the imports that are only types
	if l.language == Bootstrap || packed || isTypeScript {
		return nil
	}
	source := []byte(l.function.Inline)
	if l.code != "" {
		source, _ = os.ReadFile(filepath.Join(l.code, l.file))
	}
	for _, match := range topImports[l.language]().FindAllSubmatch(source, -1) {
		if name := string(match[1]); l.isDeployed(name) && !l.isInstalled(name) {
			return &Obstacle{MissingPackage, name}
		}
	}
	return nil
}

func (l *launch) isInstalled(name string) bool {
	inAny := func(folders []string, file string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return folder != "" && exists(filepath.Join(folder, file)) })
	}
	asked := func(variable string) []string { return filepath.SplitList(l.variables()[variable]) }
	if l.language == Node {
		return slices.Contains(node().builtIn, name) || inAny(append(l.nodePath(), asked("NODE_PATH")...), name) ||
			l.code != "" && findPackage(filepath.Dir(filepath.Join(l.code, l.file)), name) != ""
	}
	folders := append(l.pythonPath(), asked("PYTHONPATH")...)
	return inAny(folders, name) || inAny(folders, name+".py") || pythonHas(name)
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
