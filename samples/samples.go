// Package samples holds the example machines and the lessons that are built into stepback.
//
// A sample is a folder with machine.asl.json and sample.json, and perhaps
// input.json, mocks.json, an s3 folder, handlers and lessons.
// sam-checkout is not one of these, but a project to run from its folder.
// The folder lessons has the lessons that use no sample, and their files.
package samples

import (
	"embed"
	"io/fs"
	"slices"

	"github.com/go-json-experiment/json"
)

//go:embed */*
var files embed.FS

// Sample is a machine that runs with no flags.
type Sample struct {
	Name  string `json:"-"`
	Title string `json:"title"`
	// Flags are the values of the flags that the user does not give, by the flag's name.
	Flags map[string][]string `json:"flags"`
	// Handlers name the shell script that answers a Task, by the state's name.
	Handlers map[string]string `json:"handlers"`
	Files    fs.FS             `json:"-"`
}

// All lists the samples: the order workflow first, and the rest by name.
func All() []Sample {
	folders, _ := files.ReadDir(".") // an embedded root is always there
	var all []Sample
	for _, folder := range folders {
		if sample, ok := Find(folder.Name()); ok && sample.Name == "orders" {
			all = slices.Insert(all, 0, sample)
		} else if ok {
			all = append(all, sample)
		}
	}
	return all
}

// Find is the sample of that name.
func Find(name string) (Sample, bool) {
	sample := Sample{Name: name}
	text, err := files.ReadFile(name + "/sample.json")
	if err == nil {
		err = json.Unmarshal(text, &sample, json.RejectUnknownMembers(true))
	}
	if err == nil {
		sample.Files, err = fs.Sub(files, name)
	}
	return sample, err == nil
}
