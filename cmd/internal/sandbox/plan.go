package sandbox

import (
	"archive/zip"
	"debug/elf"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing/fstest"

	"stepback/cmd/internal/load"
)

// Language is how a function is started.
type Language int

// The languages.
const (
	Node Language = iota + 1
	Python
	Bootstrap // any program that speaks Lambda's Runtime API
)

// A launch is how a function is started. planFor finds its code, and start adds the rest.
type launch struct {
	function       *load.Function
	language       Language
	code           string // a folder or an archive; "" for inline code
	file           string // what to load or start, from the top of the code; or absolute, for a layer's bootstrap
	module, export string
	esbuild        string // the package that bundles file
	root           string // the folder that stands for /var/task
	layers         []load.Layer

	options Options
	scratch string // the process's own folder
}

// languageOf is 0 for a runtime that can't be run.
func languageOf(f *load.Function) Language {
	switch {
	case strings.HasPrefix(f.Runtime, "nodejs"):
		return Node
	case strings.HasPrefix(f.Runtime, "python"):
		return Python
	case strings.HasPrefix(f.Runtime, "provided"):
		return Bootstrap
	}
	return 0
}

// Check says why a function can't be run, or is nil. It runs none of the function's code.
func Check(f *load.Function) *Obstacle {
	l, obstacle := planFor(f)
	if obstacle != nil {
		return obstacle
	}
	return l.missingImport()
}

// planFor prefers the source to what `sam build` made of it, which may be out of date.
func planFor(f *load.Function) (*launch, *Obstacle) {
	language := languageOf(f)
	switch {
	case f.Err != nil:
		return nil, &Obstacle{Unreadable, f.Err.Error()}
	case f.Image:
		return nil, &Obstacle{Kind: ContainerImage}
	case language == 0:
		return nil, &Obstacle{OtherRuntime, f.Runtime}
	case f.Remote != "":
		return nil, &Obstacle{RemoteCode, f.Remote}
	case language == Node && node() == nil:
		return nil, &Obstacle{MissingProgram, "node"}
	case language == Python && python() == nil:
		return nil, &Obstacle{MissingProgram, "python3"}
	}
	for _, layer := range f.Layers {
		if !exists(layer.Path) {
			return nil, &Obstacle{MissingCode, layer.Path}
		}
	}
	source, built := &launch{function: f, language: language, code: f.Code}, &launch{function: f, language: language, code: f.Built}
	obstacle := source.locate()
	if obstacle != nil && f.Built != "" && built.locate() == nil {
		return built, nil
	}
	return source, obstacle
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isArchive(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// inlineName is the file that CloudFormation puts inline code in.
func (l *launch) inlineName() string {
	return map[Language]string{Node: "index.js", Python: "index.py", Bootstrap: "bootstrap"}[l.language]
}

// locate finds the file that the Handler names.
func (l *launch) locate() *Obstacle {
	f := l.function
	var files fs.FS = fstest.MapFS{l.inlineName(): {Mode: 0o755}}
	if l.code != "" {
		info, err := os.Stat(l.code)
		if err != nil {
			return &Obstacle{MissingCode, l.code}
		}
		if !info.IsDir() && !isArchive(l.code) {
			l.code = filepath.Dir(l.code)
		}
		if files = os.DirFS(l.code); isArchive(l.code) {
			archive, err := zip.OpenReader(l.code)
			if err != nil {
				return &Obstacle{Unreadable, l.code + ": " + err.Error()}
			}
			defer archive.Close()
			files = archive
		}
	}
	l.root, l.layers = l.code, slices.Clone(f.Layers) // until unpack replaces what is no folder
	if l.language == Bootstrap {
		return l.locateBootstrap(files)
	}
	// Python's module may have dots in its name, and Node's export may.
	folder, name := path.Split(path.Clean(f.Handler))
	dot := strings.Index(name, ".")
	if l.language == Python {
		dot = strings.LastIndex(name, ".")
	}
	if dot <= 0 || dot == len(name)-1 {
		return &Obstacle{MalformedHandler, f.Handler}
	}
	l.module, l.export = folder+name[:dot], name[dot+1:]

	var candidates []string
	if stem := strings.ReplaceAll(l.module, ".", "/"); l.language == Python {
		candidates = []string{stem + ".py", stem + "/__init__.py"}
	} else {
		candidates = []string{l.module + ".js", l.module + ".mjs", l.module + ".cjs", l.module + ".ts", l.module + ".mts", l.module + "/index.js"}
		for _, entry := range f.EntryPoints {
			if entry = path.Clean(entry); strings.TrimSuffix(path.Base(entry), path.Ext(entry)) == path.Base(l.module) {
				candidates = slices.Insert(candidates, 0, entry)
			}
		}
	}
	at := slices.IndexFunc(candidates, func(name string) bool { _, err := fs.Stat(files, name); return err == nil })
	if at < 0 {
		return &Obstacle{MissingFile, filepath.Join(l.code, candidates[0])}
	}
	l.file = candidates[at]
	isTypeScript := strings.HasSuffix(l.file, "ts")
	if isTypeScript || f.Bundled && l.code != f.Built {
		l.esbuild = findPackage(filepath.Join(l.code, path.Dir(l.file)), "esbuild")
	}
	if isTypeScript && l.esbuild == "" {
		return &Obstacle{NeedsBuild, filepath.Join(l.code, l.file)}
	}
	return nil
}

func (l *launch) locateBootstrap(files fs.FS) *Obstacle {
	l.file = "bootstrap"
	full := filepath.Join(l.code, l.file)
	info, err := fs.Stat(files, l.file)
	for _, layer := range slices.Backward(l.layers) {
		if inLayer := filepath.Join(layer.Path, "bootstrap"); err != nil {
			if info, err = os.Stat(inLayer); err == nil {
				l.file, full = inLayer, inLayer
			}
		}
	}
	switch {
	case err != nil:
		return &Obstacle{MissingFile, full}
	case runtime.GOOS == "windows" || !suitsThisComputer(full):
		return &Obstacle{OtherPlatform, full}
	case info.Mode()&0o111 == 0:
		return &Obstacle{NotExecutable, full}
	}
	return nil
}

// suitsThisComputer is false for a Linux program that can't start here. Anything else gets its try.
func suitsThisComputer(program string) bool {
	file, err := elf.Open(program)
	if err != nil {
		return true
	}
	defer file.Close()
	return runtime.GOOS == "linux" && file.Machine == map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[runtime.GOARCH]
}

// findPackage searches as Node.js does, and gives the package's folder or "".
func findPackage(folder, name string) string {
	found := filepath.Join(folder, "node_modules", name)
	if exists(found) {
		return found
	}
	if above := filepath.Dir(folder); above != folder {
		return findPackage(above, name)
	}
	return ""
}
