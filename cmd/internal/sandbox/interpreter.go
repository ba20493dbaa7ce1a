package sandbox

import (
	"os/exec"
	"runtime"
	"strings"
	"sync"

	"stepback/cmd/internal/load"
)

// An interpreter is a Node.js or a Python on this computer. It is asked for these facts with the user's whole environment,
// because the shim of a version manager such as pyenv needs that. Handlers get less.
type interpreter struct {
	path, version string
	userBase      string   // where `pip install --user` puts packages
	builtIn       []string // Node's own modules
}

var node = sync.OnceValue(func() *interpreter {
	return askInterpreter("node", "-p", `[process.execPath, "nodejs" + parseInt(process.versions.node) + ".x", "", require("module").builtinModules.join(" ")].join("\n")`)
})

// pythonPreamble keeps the current folder's files from being imported.
const pythonPreamble = "import sys; sys.path[:] = filter(None, sys.path); import importlib.util, site; "

var python = sync.OnceValue(func() *interpreter {
	const script = pythonPreamble + `print(sys.executable, "python%d.%d" % sys.version_info[:2], site.getuserbase(), "", sep="\n")`
	name := "python3"
	if runtime.GOOS == "windows" {
		name = "python"
	}
	return askInterpreter(name, "-c", script)
})

func askInterpreter(name string, arguments ...string) *interpreter {
	out, err := exec.Command(name, arguments...).Output()
	lines := strings.Split(strings.ReplaceAll(string(out), "\r", ""), "\n")
	if err != nil || len(lines) < 4 {
		return nil
	}
	return &interpreter{path: lines[0], version: lines[1], userBase: lines[2], builtIn: strings.Fields(lines[3])}
}

func (l Language) interpreter() *interpreter {
	switch l {
	case Node:
		return node()
	case Python:
		return python()
	}
	return nil
}

// Debugger is a program that can attach to a function.
type Debugger string

// The debuggers.
const (
	NodeInspector Debugger = "Node's inspector"
	Debugpy       Debugger = "debugpy"
	Pdb           Debugger = "pdb"
)

// DebuggerFor gives the debugger of a function that can be run, and its usual port. A bootstrap has none.
func DebuggerFor(f *load.Function) (Debugger, int) {
	switch language := languageOf(f); {
	case language == Node:
		return NodeInspector, 9229
	case language != Python:
		return "", 0
	case pythonHas("debugpy"):
		return Debugpy, 5678
	}
	return Pdb, 5678
}
