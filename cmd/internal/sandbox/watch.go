package sandbox

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stepback/cmd/internal/load"
)

// A codeWatch tells when a function's files have changed.
type codeWatch struct {
	roots []string
	sum   uint64
	due   time.Time
}

func watch(f *load.Function) codeWatch {
	roots := []string{f.Code, f.Built}
	for _, layer := range f.Layers {
		roots = append(roots, layer.Path)
	}
	return codeWatch{roots: nonEmpty(roots...)}
}

// sourceEndings leave out the logs and the like that a handler may write beside its code. A bootstrap has no ending.
var sourceEndings = []string{
	"", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".py", ".sh", ".zip", ".json", ".yaml", ".yml", ".toml", ".ini", ".env", ".sql", ".graphql", ".html", ".j2",
}

// version is a hash that changes with the files. It keeps its answer for up to a second, so that looking takes at most a twentieth of the time.
func (w *codeWatch) version() uint64 {
	began := time.Now()
	if began.Before(w.due) {
		return w.sum
	}
	sum := fnv.New64a()
	for _, root := range w.roots {
		root, _ = filepath.EvalSymlinks(root) // code that is gone has no files
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && path != root && isNotSource(entry.Name()):
				return fs.SkipDir
			case !entry.IsDir() && slices.Contains(sourceEndings, filepath.Ext(path)):
				if info, err := os.Stat(path); err == nil {
					fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
				}
			}
			return nil
		})
	}
	w.sum, w.due = sum.Sum64(), began.Add(min(20*time.Since(began), time.Second))
	return w.sum
}

func isNotSource(folder string) bool {
	return strings.HasPrefix(folder, ".") || slices.Contains([]string{"node_modules", "site-packages", "__pycache__", "venv", "cdk.out"}, folder)
}
