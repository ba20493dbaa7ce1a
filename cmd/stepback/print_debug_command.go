package main

import (
	"slices"
	"strings"

	"stepback/cmd/internal/app"
	"stepback/history/payload"
	"stepback/history/phrase"
)

// debugWords are a Spec's settings as quoted flags, to be given again to debug. input, if not nil, takes the place of the Spec's.
func debugWords(spec app.Spec, input payload.Value, without ...string) (words []string) {
	if spec = spec.Pinned(); input != nil {
		words, without = []string{"--input", phrase.ShellWord(payload.JSON(input))}, append(without, "input", "input-file")
	}
	for _, setting := range spec.Settings() {
		if setting.Name == "break" || slices.Contains(without, setting.Name) {
			continue
		}
		values, isSwitch := spec.Values(setting.Name)
		for _, value := range values {
			if !isSwitch {
				words = append(words, "--"+setting.Name, phrase.ShellWord(value))
			} else if value == "true" {
				words = append(words, "--"+setting.Name)
			}
		}
	}
	return words
}

func debugLine(definition string, words ...string) string {
	if strings.HasPrefix(definition, "-") && definition != "-" {
		definition = "./" + definition
	}
	return "stepback debug " + phrase.ShellWord(definition) + " " + strings.Join(words, " ")
}
