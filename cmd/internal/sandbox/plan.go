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

// A plan is what starts a function.
type plan struct {
	language       Language
	code           string // a folder or an archive; "" for inline code
	file           string // what to load or start, from the top of the code; or absolute, for a layer's bootstrap
	module, export string
	esbuild        string // the package that bundles file
}

// LanguageOf is 0 for a runtime that can't be run.
func LanguageOf(f *load.Function) Language {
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
	p, obstacle := planFor(f)
	if obstacle == nil {
		if name := p.missingImport(f); name != "" {
			return &Obstacle{MissingPackage, name}
		}
	}
	return obstacle
}

// planFor prefers the source to what `sam build` made of it, which may be out of date.
func planFor(f *load.Function) (plan, *Obstacle) {
	language := LanguageOf(f)
	switch {
	case f.Err != nil:
		return plan{}, &Obstacle{Unreadable, f.Err.Error()}
	case f.Image:
		return plan{}, &Obstacle{Kind: ContainerImage}
	case language == 0:
		return plan{}, &Obstacle{OtherRuntime, f.Runtime}
	case f.Remote != "":
		return plan{}, &Obstacle{RemoteCode, f.Remote}
	case language == Node && node() == nil:
		return plan{}, &Obstacle{MissingProgram, "node"}
	case language == Python && python() == nil:
		return plan{}, &Obstacle{MissingProgram, "python3"}
	}
	for _, layer := range f.Layers {
		if _, err := os.Stat(layer.Path); err != nil {
			return plan{}, &Obstacle{MissingCode, layer.Path}
		}
	}
	p := plan{language: language, code: f.Code}
	obstacle := p.locate(f)
	if built := (plan{language: language, code: f.Built}); obstacle != nil && f.Built != "" && built.locate(f) == nil {
		return built, nil
	}
	return p, obstacle
}

func isArchive(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// openCode gives the files of a folder or an archive.
func openCode(name string) (files fs.FS, done func() error, err error) {
	if !isArchive(name) {
		return os.DirFS(name), func() error { return nil }, nil
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		return nil, nil, err
	}
	return archive, archive.Close, nil
}

// inlineName is the file that CloudFormation puts inline code in.
func (p *plan) inlineName() string {
	return map[Language]string{Node: "index.js", Python: "index.py", Bootstrap: "bootstrap"}[p.language]
}

// locate finds the file that the Handler names.
func (p *plan) locate(f *load.Function) *Obstacle {
	var files fs.FS = fstest.MapFS{p.inlineName(): {Mode: 0o755}}
	if p.code != "" {
		info, err := os.Stat(p.code)
		if err != nil {
			return &Obstacle{MissingCode, p.code}
		}
		if !info.IsDir() && !isArchive(p.code) {
			p.code = filepath.Dir(p.code)
		}
		var done func() error
		if files, done, err = openCode(p.code); err != nil {
			return &Obstacle{Unreadable, p.code + ": " + err.Error()}
		}
		defer func() { _ = done() }() // it was only read
	}
	if p.language == Bootstrap {
		return p.locateBootstrap(f, files)
	}
	// Python's module may have dots in its name, and Node's export may.
	folder, name := path.Split(path.Clean(f.Handler))
	dot := strings.Index(name, ".")
	if p.language == Python {
		dot = strings.LastIndex(name, ".")
	}
	if dot <= 0 || dot == len(name)-1 {
		return &Obstacle{MalformedHandler, f.Handler}
	}
	p.module, p.export = folder+name[:dot], name[dot+1:]

	var candidates []string
	if stem := strings.ReplaceAll(p.module, ".", "/"); p.language == Python {
		candidates = []string{stem + ".py", stem + "/__init__.py"}
	} else {
		candidates = []string{p.module + ".js", p.module + ".mjs", p.module + ".cjs", p.module + ".ts", p.module + ".mts", p.module + "/index.js"}
		for _, entry := range f.EntryPoints {
			if entry = path.Clean(entry); strings.TrimSuffix(path.Base(entry), path.Ext(entry)) == path.Base(p.module) {
				candidates = slices.Insert(candidates, 0, entry)
			}
		}
	}
	at := slices.IndexFunc(candidates, func(name string) bool { _, err := fs.Stat(files, name); return err == nil })
	if at < 0 {
		return &Obstacle{MissingFile, filepath.Join(p.code, candidates[0])}
	}
	p.file = candidates[at]
	isTypeScript := strings.HasSuffix(p.file, "ts")
	if isTypeScript || f.Bundled && p.code != f.Built {
		p.esbuild = findPackage(filepath.Join(p.code, path.Dir(p.file)), "esbuild")
	}
	if isTypeScript && p.esbuild == "" {
		return &Obstacle{NeedsBuild, filepath.Join(p.code, p.file)}
	}
	return nil
}

func (p *plan) locateBootstrap(f *load.Function, files fs.FS) *Obstacle {
	p.file = "bootstrap"
	full := filepath.Join(p.code, p.file)
	info, err := fs.Stat(files, p.file)
	for _, layer := range slices.Backward(f.Layers) {
		if inLayer := filepath.Join(layer.Path, "bootstrap"); err != nil {
			if info, err = os.Stat(inLayer); err == nil {
				p.file, full = inLayer, inLayer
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
	if _, err := os.Stat(found); err == nil {
		return found
	}
	if above := filepath.Dir(folder); above != folder {
		return findPackage(above, name)
	}
	return ""
}
