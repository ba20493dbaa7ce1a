package lesson

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/samples"
)

// Start is a run that can be begun any number of times, and always goes the same way.
// It has no Worker and no S3 folder, so it can run no command and write no file.
type Start struct {
	config runtime.Config
	folder fs.FS
	spec   samples.Start
	ended  *history.Run // if set, the run has ended, and config is for its redrive
	// Night is the runs that have ended before the lesson looks, if the start lists any.
	Night *Night
}

// Stage is a run that a lesson has begun.
type Stage struct {
	Session *debug.Session
	objects *objects
}

// Begin starts the run, paused at its first state. Of a night's runs, it opens the first.
func (s *Start) Begin() (*Stage, error) {
	c := s.config
	o := &objects{base: c.Files, folder: s.folder, uploaded: map[string]string{}}
	c.Files = o
	if s.Night != nil {
		return &Stage{s.Night.Runs[0].Open(), o}, nil
	}
	if s.ended != nil {
		return &Stage{debug.Open(s.ended, c), o}, nil
	}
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

// settings are the fields that say how a run goes. A start has them, and a scenario may give them again.
func (r *reader) settings(p *samples.Start, more fields) fields {
	flag := func(name string) func(*yaml.Node) {
		return func(n *yaml.Node) { p.Flags[name] = []string{r.text(n)} }
	}
	list := func(name string) func(*yaml.Node) {
		return func(n *yaml.Node) {
			p.Flags[name] = nil // an empty list clears the sample's
			r.each(func(n *yaml.Node) { p.Flags[name] = append(p.Flags[name], r.text(n)) })(n)
		}
	}
	all := fields{
		"crash": flag("crash-at"),
		"input": func(n *yaml.Node) { p.Flags["input"] = []string{payload.JSON(r.value(n))} },
		"mocks": func(n *yaml.Node) { p.Mocks = r.mocks(n) },
		"case":  flag("case"),
		"name":  flag("name"),
		"fail":  list("fail"),
		"slow":  list("slow"),
		"s3":    func(n *yaml.Node) { p.S3 = r.subfolder(n) },
		"stub":  func(n *yaml.Node) { p.Flags["stub"] = []string{strconv.FormatBool(r.boolean(n))} },
		"type": func(n *yaml.Node) {
			flag("type")(n)
			r.oneOf(n, "type", n.Value, []string{string(history.Standard), string(history.Express), string(history.ExpressSync)})
		},
		"seed": func(n *yaml.Node) {
			seed, err := strconv.ParseUint(n.Value, 10, 64)
			r.require(err == nil, n, "a seed is a whole number")
			p.Flags["seed"] = []string{strconv.FormatInt(int64(seed), 10)}
		},
	}
	maps.Copy(all, more)
	return all
}

// start reads a start. The machine of one that is to be fixed need not be valid, so it is not run.
func (r *reader) start(n *yaml.Node, toFix bool) *Start {
	start, before := &Start{folder: r.Folder, spec: samples.Start{Flags: map[string][]string{}}}, len(r.mistakes)
	p := &start.spec
	var runs, redriveFail *yaml.Node
	r.fields(n, "a start", r.settings(p, fields{
		"sample":  func(n *yaml.Node) { p.Sample = r.sample(n) },
		"machine": func(n *yaml.Node) { r.machine(p, n) },
		"runs":    func(n *yaml.Node) { runs = n },

		"redriveFail": func(n *yaml.Node) { redriveFail = n },
	}))
	if len(r.mistakes) > before || !r.require(p.Sample != nil || p.File != "", n, "a start needs a sample or a machine") {
		return start
	}
	if p.Sample != nil {
		p.MachineName = cmp.Or(p.MachineName, p.Sample.Name)
	}
	p.MachineName = cmp.Or(p.MachineName, "machine")
	if runs != nil {
		start.Night = r.night(runs, *p)
	} else if !toFix {
		r.resolve(n, start)
	}
	if redriveFail != nil && r.require(runs == nil && !toFix, redriveFail, "redriveFail is for a start with one run") && len(r.mistakes) == before {
		r.failRedrive(redriveFail, start)
	}
	return start
}

// failRedrive runs a start to its end, and leaves it faults that strike only in a redrive.
func (r *reader) failRedrive(n *yaml.Node, start *Start) {
	ended, err := runToEnd(start.config, false)
	if !r.accept(n, err) {
		return
	}
	later := variant(start.spec)
	r.settings(&later, nil)["fail"](n)
	start.config, err = r.Resolve(later)
	r.accept(n, err)
	start.ended = ended.Run
}

func (r *reader) resolve(n *yaml.Node, start *Start) {
	var err error
	if start.config, err = r.Resolve(start.spec); err == nil {
		_, err = start.Begin()
	}
	r.accept(n, err)
}

// variant is a start whose flags can be changed without changing the original's.
func variant(start samples.Start) samples.Start {
	start.Flags = maps.Clone(start.Flags)
	return start
}

func (r *reader) sample(n *yaml.Node) *samples.Sample {
	all := samples.All()
	names := lists.Map(all, func(s samples.Sample) string { return s.Name })
	if at := r.oneOf(n, "sample", r.text(n), names); at >= 0 {
		return &all[at]
	}
	return nil
}

func (r *reader) machine(p *samples.Start, n *yaml.Node) {
	if n.Kind == yaml.MappingNode {
		p.File, p.Definition = "machine", payload.Indented(r.value(n))
		return
	}
	p.Definition, _ = r.file(n)
	p.File = r.shown(n.Value)
	p.MachineName, _, _ = strings.Cut(path.Base(n.Value), ".")
}

func (r *reader) mocks(n *yaml.Node) string {
	if n.Kind == yaml.MappingNode {
		return payload.JSON(r.value(n))
	}
	text, ok := r.file(n)
	if _, err := payload.Parse(text); ok && err != nil {
		r.fail(n, "%s: %v", n.Value, err)
	}
	return text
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
