package sandbox

import (
	"archive/zip"
	"cmp"
	_ "embed"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"stepback/cmd/internal/load"
)

var (
	//go:embed runtime.cjs
	nodeRuntime []byte
	//go:embed runtime.py
	pythonRuntime []byte
)

// DummyKey is the access key and the secret that stand in for credentials.
const DummyKey = "stepback"

// inherited are the only variables of the user's that a handler gets unasked: those that find programs and packages.
var inherited = []string{"PATH", "NODE_PATH", "PYTHONPATH", "TMPDIR", "TEMP", "TMP", "SystemRoot", "PATHEXT", "ComSpec"}

// unpack puts in the scratch folder whatever is not a folder already.
func (l *launch) unpack() (err error) {
	if l.code == "" {
		l.root = filepath.Join(l.scratch, "task")
		if err = os.Mkdir(l.root, 0o700); err == nil {
			err = os.WriteFile(filepath.Join(l.root, l.inlineName()), []byte(l.function.Inline), 0o700)
		}
	} else {
		l.root, err = l.folderOf(l.code, "task")
	}
	for i := 0; i < len(l.layers) && err == nil; i++ {
		l.layers[i].Path, err = l.folderOf(l.layers[i].Path, "layer"+strconv.Itoa(i))
	}
	return err
}

func (l *launch) folderOf(code, name string) (string, error) {
	if !isArchive(code) {
		return filepath.EvalSymlinks(code) // as Node.js names its modules
	}
	archive, err := zip.OpenReader(code)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	folder := filepath.Join(l.scratch, name)
	return folder, os.CopyFS(folder, archive)
}

// underOpt lists the folders that stand for paths under /opt, those of the last layer first.
func (l *launch) underOpt(paths ...string) (folders []string) {
	for _, layer := range slices.Backward(l.layers) {
		for _, path := range paths {
			if rest, mounted := strings.CutPrefix(path, layer.Mount); mounted {
				folders = append(folders, filepath.Join(layer.Path, rest))
			}
		}
	}
	return folders
}

// nodePath and pythonPath are where packages are looked for. The built folder follows the layers, for what `sam build` installed.
func (l *launch) nodePath() []string {
	f := l.function
	folders := l.underOpt("nodejs/node"+strings.Trim(f.Runtime, "nodejs.x")+"/node_modules", "nodejs/node_modules")
	if f.Built != "" {
		folders = append(folders, filepath.Join(f.Built, "node_modules"))
	}
	if l.code == "" || isArchive(l.code) { // it runs away from the project, where the AWS SDK is installed
		folders = append(folders, findPackage(filepath.Dir(f.Template), ""))
	}
	return folders
}

func (l *launch) pythonPath() []string {
	return nonEmpty(slices.Concat([]string{l.root}, l.underOpt("python/lib/"+l.function.Runtime+"/site-packages", "python"), []string{l.function.Built})...)
}

// command is the program to start, and its arguments.
func (l *launch) command() ([]string, error) {
	file := l.file
	if !filepath.IsAbs(file) {
		file = filepath.Join(l.root, file)
	}
	if l.language == Bootstrap {
		return []string{file}, nil
	}
	name, source := "runtime.cjs", nodeRuntime
	if l.language == Python {
		name, source = "runtime.py", pythonRuntime
	}
	script := filepath.Join(l.scratch, name)
	settings, err := json.Marshal(struct {
		File      string       `json:"file"`
		Module    string       `json:"module"`
		Export    string       `json:"export"`
		Path      []string     `json:"path"`
		Layers    []load.Layer `json:"layers"`
		Bundled   bool         `json:"bundled"`
		Esbuild   string       `json:"esbuild"`
		DebugPort int          `json:"debugPort"`
		Debugpy   bool         `json:"debugpy"`
		Barred    string       `json:"barred"`
	}{file, l.module, l.export, l.pythonPath(), l.layers, l.function.Bundled, l.esbuild, l.options.DebugPort, l.options.Debug && l.language == Python && pythonHas("debugpy"), l.barredHosts()})
	return []string{l.language.interpreter().path, script, string(settings)}, cmp.Or(err, os.WriteFile(script, source, 0o600))
}

// barredHosts is a pattern for the names that a handler may not look up, or "" if the user has given it credentials.
// It stops an SDK that is too old to know AWS_ENDPOINT_URL, and a client that has an endpoint of its own.
func (l *launch) barredHosts() string {
	if l.options.OwnCredentials || l.options.Environment["AWS_ACCESS_KEY_ID"] != "" {
		return ""
	}
	allowed := ""
	if emulator, err := url.Parse(l.options.ServiceEndpoint); err == nil {
		allowed = emulator.Hostname() // it may run on AWS
	}
	return `^(?!` + regexp.QuoteMeta(allowed) + `$).*\.(amazonaws\.com(\.cn)?|api\.aws|on\.aws)\.?$`
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// variables are the user's and the template's, before Lambda's own.
func (l *launch) variables() map[string]string {
	env := map[string]string{"LANG": "en_US.UTF-8", "TZ": "UTC"}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env[name] = value
		}
	}
	maps.Copy(env, l.function.Environment)
	return env
}

// environment is all that the process gets. api is the host and port of its Runtime API.
func (l *launch) environment(api string) []string {
	f, env, path := l.function, l.variables(), os.Getenv("PATH")
	search := func(name string, folders ...string) {
		env[name] = strings.Join(nonEmpty(append(folders, env[name])...), string(os.PathListSeparator))
	}
	if env["PATH"] != path {
		search("PATH", path)
	}
	search("PATH", l.underOpt("bin")...)
	switch l.language {
	case Node:
		search("NODE_PATH", l.nodePath()...)
	case Python:
		maps.Copy(env, map[string]string{"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONUSERBASE": python().userBase})
	case Bootstrap:
		search("LD_LIBRARY_PATH", append([]string{filepath.Join(l.root, "lib")}, l.underOpt("lib")...)...)
	}
	maps.Copy(env, map[string]string{
		"_HANDLER":                        f.Handler,
		"AWS_DEFAULT_REGION":              f.Region,
		"AWS_EXECUTION_ENV":               "AWS_Lambda_" + f.Runtime,
		"AWS_LAMBDA_FUNCTION_MEMORY_SIZE": strconv.Itoa(f.MemoryMB),
		"AWS_LAMBDA_FUNCTION_NAME":        f.Name,
		"AWS_LAMBDA_FUNCTION_VERSION":     "$LATEST",
		"AWS_LAMBDA_INITIALIZATION_TYPE":  "on-demand",
		"AWS_LAMBDA_LOG_GROUP_NAME":       "/aws/lambda/" + f.Name,
		"AWS_LAMBDA_LOG_STREAM_NAME":      "[$LATEST]stepback",
		"AWS_LAMBDA_RUNTIME_API":          api,
		"AWS_REGION":                      f.Region,
		"LAMBDA_TASK_ROOT":                l.root,
	})
	l.addAccess(env, api)
	maps.Copy(env, l.options.Environment)

	var list []string
	for name, value := range env {
		list = append(list, name+"="+value)
	}
	return list
}

// addAccess says who the handler's SDK is, and where its calls go.
func (l *launch) addAccess(env map[string]string, api string) {
	endpoint := l.options.ServiceEndpoint
	if l.options.OwnCredentials {
		for _, entry := range os.Environ() {
			name, value, _ := strings.Cut(entry, "=")
			if strings.HasPrefix(name, "AWS_") && !strings.HasPrefix(name, "AWS_LAMBDA_") || name == "HOME" || name == "USERPROFILE" {
				env[name] = value
			}
		}
	} else {
		// A template's own settings would lead past the endpoint, or to the user's files.
		maps.DeleteFunc(env, func(name, _ string) bool {
			return strings.HasPrefix(name, "AWS_ENDPOINT_URL") || slices.Contains([]string{"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"}, name)
		})
		maps.Copy(env, map[string]string{
			"HOME": l.scratch, "USERPROFILE": l.scratch,
			"AWS_ACCESS_KEY_ID": DummyKey, "AWS_SECRET_ACCESS_KEY": DummyKey, "AWS_SESSION_TOKEN": DummyKey,
			"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_EC2_METADATA_DISABLED": "true",
		})
		endpoint = cmp.Or(endpoint, "http://"+api)
	}
	if endpoint != "" {
		env["AWS_ENDPOINT_URL"] = endpoint
	}
	if l.options.CallbackEndpoint != "" {
		env["AWS_ENDPOINT_URL_SFN"] = l.options.CallbackEndpoint
	}
}
