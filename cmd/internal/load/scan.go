package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stepback/history"
)

// Bounds on a Scan, so that it is quick even in a home folder.
const (
	maxScanEntries = 20000
	maxScanFiles   = 2000
	maxScanDepth   = 8
	maxScanFound   = 500
	maxScanBytes   = 128 << 20
	headSize       = 64 << 10
	// templateSize is how far into a template its state machine is looked for.
	templateSize = 1 << 20
)

// Found is a file that holds a definition or a history.
type Found struct {
	Path     string // starts with the root that was scanned
	History  bool
	Size     int64
	Modified time.Time
}

// Scan lists the definitions and histories under a folder, the shallowest first
// and then by name. It leaves out hidden folders, those that tools fill, links to
// folders and whatever can't be read, and it stops early in a very large tree.
func Scan(root string) []Found {
	var s scanner
	folders := []string{root}
	for depth := 0; depth <= maxScanDepth; depth++ {
		var below []string
		for _, folder := range folders {
			below = append(below, s.folder(folder)...)
		}
		folders = below
	}
	return s.found
}

type scanner struct {
	found                 []Found
	entries, files, bytes int
}

func (s *scanner) exhausted() bool {
	return s.entries >= maxScanEntries || s.files >= maxScanFiles || s.bytes >= maxScanBytes || len(s.found) >= maxScanFound
}

// folder scans the files of one folder, and gives the folders in it.
func (s *scanner) folder(path string) (folders []string) {
	if s.exhausted() {
		return nil
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		name := entry.Name()
		switch s.entries++; {
		case s.exhausted():
			return nil
		case strings.HasPrefix(name, "."):
		case entry.IsDir():
			if !slices.Contains([]string{"node_modules", "vendor", "venv", "__pycache__", "site-packages", "target", "bower_components"}, name) && !strings.HasPrefix(name, "asset.") {
				folders = append(folders, filepath.Join(path, name))
			}
		case slices.Contains([]string{".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".tf", ".tftpl", ".tpl", ".asl", ".template", ".log", ".csv", ".txt", ""}, strings.ToLower(filepath.Ext(name))):
			s.file(filepath.Join(path, name))
		}
	}
	return folders
}

func (s *scanner) file(path string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	head := peek(path, headSize)
	isHistory := history.Recognise(head)
	if !isHistory && (strings.Contains(head, "Resources") || isTerraform(head)) {
		head = peek(path, headSize+templateSize)
	}
	s.files, s.bytes = s.files+1, s.bytes+len(head)
	if isHistory || holdsDefinition(head) {
		s.found = append(s.found, Found{Path: path, History: isHistory, Size: info.Size(), Modified: info.ModTime()})
	}
}

// holdsDefinition judges by the words that each format must have, since parsing every file would be slow.
func holdsDefinition(text string) bool {
	has := func(word string) bool { return strings.Contains(text, word) }
	hasKey := func(key string) bool { return has(key+":") || has(key+`"`) || has(key+`\"`) }
	switch {
	case has("\x00"):
		return false
	case isTerraform(text):
		return has(`resource "aws_sfn_state_machine"`) || has(`resource "awscc_stepfunctions_state_machine"`) || has("/step-functions/aws")
	case has(machineType) || has(samMachineType):
		return hasKey("Resources") || hasKey("resources")
	}
	return hasKey("States") && (hasKey("StartAt") || hasKey("Type")) || hasKey("stepFunctions") && hasKey("service")
}
