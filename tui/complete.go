package tui

import (
	"os"
	"path/filepath"
	"strings"

	"stepback/runtime"
)

// completion is a word to offer, and the whole line once it is taken.
type completion struct{ word, line string }

// completer offers ends for a command's argument. It gives the part that stays, and the words that may follow it.
type completer func(m *model, argument string) (kept string, words []string)

func (m *model) complete(line string) (found []completion) {
	name, argument, named := strings.Cut(line, " ")
	if !named {
		for _, c := range commandTable() {
			if strings.HasPrefix(c.name, name) {
				found = append(found, completion{c.name, c.name + " "})
			}
		}
		return found
	}
	c, err := commandNamed(name)
	if err != nil || c.complete == nil {
		return nil
	}
	kept, words := c.complete(m, argument)
	typed := strings.ToLower(argument[len(kept):])
	// What begins so comes before what merely holds it.
	for _, begins := range [...]bool{true, false} {
		for _, word := range words {
			if at := strings.Index(strings.TrimPrefix(strings.ToLower(word), `"`), strings.TrimPrefix(typed, `"`)); at >= 0 && (at == 0) == begins {
				found = append(found, completion{word, name + " " + kept + word})
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func completeState(m *model, _ string) (string, []string) { return "", m.session.States() }

func completeBreak(m *model, _ string) (string, []string) {
	words := append(m.session.States(), "error")
	return "", append(words, m.variableNames()...)
}

func (m *model) variableNames() (names []string) {
	for _, v := range m.session.Variables() {
		names = append(names, "$"+v.Name)
	}
	return names
}

func completeVariable(m *model, _ string) (string, []string) { return "", m.variableNames() }

func completeWatch(m *model, _ string) (string, []string) { return "", m.session.Watching() }

// completeFault completes a field of a fault's spec.
func completeFault(fields ...string) completer {
	return func(m *model, spec string) (string, []string) {
		start := lastFieldStart(spec)
		switch key, _, hasValue := strings.Cut(strings.TrimPrefix(spec[start:], `"`), "="); {
		case !hasValue && start == 0, key == "state":
			return completeField(spec, start, "state=", m.session.States())
		case !hasValue:
			return spec[:start], fields
		case key == "stage":
			return completeField(spec, start, "stage=", runtime.Stages)
		case key == "error":
			fault, _ := runtime.ParseFail(strings.TrimSuffix(spec[:start], ",")) // with no state, the usual errors are offered
			machine, _ := m.session.Machine()
			return completeField(spec, start, "error=", errorNames(machine.State(fault.State)))
		}
		return spec, nil
	}
}

// lastFieldStart is the place after the last comma that is not in quotes.
func lastFieldStart(spec string) (start int) {
	quoted := false
	for i, r := range spec {
		if r == '"' {
			quoted = !quoted
		} else if r == ',' && !quoted {
			start = i + 1
		}
	}
	return start
}

// completeField offers the values of the field at start: whole fields, if one needs quotes or the key is not yet typed.
func completeField(spec string, start int, key string, values []string) (kept string, words []string) {
	whole := !strings.HasPrefix(spec[start:], key)
	for _, value := range values {
		words = append(words, csvField(key+value))
		whole = whole || csvField(value) != value
	}
	if whole {
		return spec[:start], words
	}
	return spec[:start] + key, values
}

func completeFile(_ *model, path string) (folder string, names []string) {
	folder, typed := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Join(expandHome(folder), ".")) // what can't be read offers nothing
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !strings.HasPrefix(name, typed), name[0] == '.' && typed == "":
		case entry.IsDir():
			names = append(names, name+"/")
		default:
			names = append(names, name)
		}
	}
	return folder, names
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
