package lesson

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/runtime/mock"
	"stepback/samples"
)

// Start is a run that can be begun any number of times, and always goes the same way.
// It has no Worker and no S3 folder, so it can run no command and write no file.
type Start struct {
	config runtime.Config
	folder fs.FS
}

// Stage is a run that a lesson has begun.
type Stage struct {
	Session *debug.Session
	objects *objects
}

// Begin starts the run, paused at its first state.
func (s *Start) Begin() (*Stage, error) {
	c := s.config
	o := &objects{base: c.Files, folder: s.folder, uploaded: map[string]string{}}
	c.Files = o
	session, err := debug.Start(c)
	return &Stage{session, o}, err
}

// Upload changes S3 objects, in memory.
func (s *Stage) Upload(files map[string]string) { maps.Copy(s.objects.uploaded, files) }

// objects is what S3 holds: the start's folder, under what the steps have uploaded.
type objects struct {
	base, folder fs.FS
	uploaded     map[string]string
}

func (o *objects) Open(name string) (fs.File, error) {
	if file, ok := o.uploaded[name]; ok {
		return o.folder.Open(file)
	}
	if o.base == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return o.base.Open(name)
}

func (r *reader) upload(n *yaml.Node) map[string]string {
	files := map[string]string{}
	r.members(n, "bucket/key: FILE", func(key, value *yaml.Node) {
		files[key.Value] = path.Clean(r.text(value))
		r.file(value)
	})
	return files
}

// file is the text of the file that a node names.
func (r *reader) file(n *yaml.Node) (string, bool) {
	text, err := readText(r.Folder, r.text(n))
	if err != nil {
		r.fail(n, "%s: %v", n.Value, err)
	}
	return text, err == nil
}

// recipe is a start as it is written, over the defaults of its sample.
type recipe struct {
	runtime.Config
	file, definition string
	mocks            payload.Value
	testCase         string
	fail, slow       []string
}

func (r *reader) start(n *yaml.Node) *Start {
	p := &recipe{Config: runtime.Config{Seed: 1, StartTime: time.Date(2026, time.January, 1, 9, 0, 0, 0, time.UTC)}}
	before := len(r.mistakes)
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == "sample" {
			r.sample(p, n.Content[i+1])
		}
	}
	specs := func(list *[]string) func(*yaml.Node) {
		return func(n *yaml.Node) {
			*list = nil
			r.each(func(n *yaml.Node) { *list = append(*list, r.text(n)) })(n)
		}
	}
	r.fields(n, "a start", fields{
		"sample":  func(*yaml.Node) {}, // read first, so that the rest overrides it
		"machine": func(n *yaml.Node) { r.machine(p, n) },
		"input":   func(n *yaml.Node) { p.Input = payload.Of(r.value(n)) },
		"mocks":   func(n *yaml.Node) { p.mocks = r.mocks(n) },
		"case":    r.into(&p.testCase),
		"name":    r.into(&p.Name),
		"fail":    specs(&p.fail),
		"slow":    specs(&p.slow),
		"s3":      func(n *yaml.Node) { p.Files = r.subfolder(n) },
		"stub":    func(n *yaml.Node) { p.Stub = r.oneOf(n, "boolean", r.text(n), []string{"false", "true"}) == 1 },
		"type": func(n *yaml.Node) {
			p.Workflow = history.Workflow(r.text(n))
			r.oneOf(n, "type", n.Value, []string{string(history.Standard), string(history.Express), string(history.ExpressSync)})
		},
		"seed": func(n *yaml.Node) {
			var err error
			p.Seed, err = strconv.ParseUint(n.Value, 10, 64)
			r.require(err == nil, n, "a seed is a whole number")
		},
	})
	start := &Start{folder: r.Folder}
	if len(r.mistakes) == before && r.require(p.file != "", n, "a start needs a sample or a machine") && r.accept(n, r.compile(p)) {
		start.config = p.Config
		_, err := start.Begin()
		r.accept(n, err)
	}
	return start
}

func (r *reader) sample(p *recipe, n *yaml.Node) {
	all := samples.All()
	names := make([]string, len(all))
	for i, sample := range all {
		names[i] = sample.Name
	}
	at := r.oneOf(n, "sample", r.text(n), names)
	if at < 0 {
		return
	}
	sample := all[at]
	// A sample's own files are sound, and those that it lacks are left empty.
	optional := func(name string) payload.Value {
		text, _ := readText(sample.Files, name)
		value, _ := payload.Parse(text)
		return value
	}
	p.file, p.MachineName = sample.Name, sample.Name
	p.definition, _ = readText(sample.Files, "machine.asl.json")
	p.Files, _ = fs.Sub(sample.Files, "s3")
	p.Input, p.mocks = payload.Of(optional("input.json")), optional("mocks.json")
	p.Stub, p.testCase = len(sample.Flags["stub"]) > 0, strings.Join(sample.Flags["case"], "")
	p.fail, p.slow = sample.Flags["fail"], sample.Flags["slow"]
}

func (r *reader) machine(p *recipe, n *yaml.Node) {
	if n.Kind == yaml.MappingNode {
		p.file, p.definition, p.MachineName = "machine", payload.Indented(r.value(n)), cmp.Or(p.MachineName, "machine")
		return
	}
	p.definition, _ = r.file(n)
	p.file = r.shown(n.Value)
	p.MachineName, _, _ = strings.Cut(path.Base(n.Value), ".")
}

func (r *reader) mocks(n *yaml.Node) payload.Value {
	if n.Kind == yaml.MappingNode {
		return r.value(n)
	}
	text, ok := r.file(n)
	value, err := payload.Parse(text)
	if ok && err != nil {
		r.fail(n, "%s: %v", n.Value, err)
	}
	return value
}

func (r *reader) subfolder(n *yaml.Node) fs.FS {
	name := path.Clean(r.text(n))
	if info, err := stat(r.Folder, name); err != nil || !info.IsDir() {
		r.fail(n, "%s is no folder beside the lesson", n.Value)
		return nil
	}
	folder, _ := fs.Sub(r.Folder, name) // stat took the name
	return folder
}

func (r *reader) compile(p *recipe) (err error) {
	if r.Define != nil {
		p.Machine, p.Workflow, err = r.Define(p.file, p.definition, p.Workflow)
	} else {
		p.Machine, err = asl.Parse(asl.Source{File: p.file, JSON: p.definition, Workflow: p.Workflow})
	}
	if err != nil {
		return fmt.Errorf("the machine can't be loaded:\n%w", err)
	}
	if p.mocks != nil {
		if p.Mocks, err = mock.Parse(p.mocks, p.MachineName, p.testCase); err != nil {
			return err
		}
	}
	return cmp.Or(p.inject(p.fail, runtime.ParseFail), p.inject(p.slow, runtime.ParseSlow))
}

func (p *recipe) inject(specs []string, parse func(string) (runtime.Fault, error)) error {
	for _, spec := range specs {
		fault, err := parse(spec)
		if err == nil {
			err = fault.Check(p.Machine)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", spec, err)
		}
		p.Faults = append(p.Faults, fault)
	}
	return nil
}
