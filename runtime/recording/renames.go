package recording

import (
	"cmp"
	"strings"

	"stepback/history"
	"stepback/history/lazy"
	"stepback/history/payload"
	"stepback/history/timeline"
)

const uuidLength = 36

// The first release put the Map Run's label into a child's machine name. In Rerun.ids, such a name has this prefix.
const labelled = "labelled:"

var expressARN = lazy.Regexp(`arn:[\w-]+:states:[\w-]+:\d+:express:[^:]+(?::[0-9a-f-]{36}){2}`)

// Rename pairs the ids at the ends of two ARNs, so that a new id counts as no change.
func (r *Rerun) Rename(arn, recorded string) {
	now, _ := history.ParseARN(arn)
	was, _ := history.ParseARN(recorded)
	if r.ids == nil {
		r.ids = map[string]string{}
	}
	for i := 2; i < min(len(now.Resource), len(was.Resource)); i++ {
		r.ids[now.Resource[i]] = was.Resource[i]
	}
	r.ids[labelled+was.Name()], _, _ = strings.Cut(was.Name(), "/")
	if len(now.Resource) > len(was.Resource) && len(was.Resource) > 2 { // the first release gave an Express child a Standard one's ARN
		r.ids[arn] = recorded
	}
}

// RenameChildren is Rename for the children of a Map Run, of which recorded may be nil.
// Their ids are worked out only once a text differs by something else.
func (r *Rerun) RenameChildren(now, recorded *history.MapRun) {
	if recorded != nil {
		r.unpaired = append(r.unpaired, [2]*history.MapRun{now, recorded})
	}
}

// renamed reports whether two texts are the same but for those ids.
func (r *Rerun) renamed(f timeline.Field) bool {
	was, _ := f.A.(payload.String)
	is, _ := f.B.(payload.String)
	if was == "" || is == "" {
		return false
	}
	same := r.withRecordedIDs(string(is)) == string(was) || r.ids[labelled+string(was)] == string(is)
	if same || len(r.unpaired) == 0 {
		return same
	}
	for _, pair := range r.unpaired {
		for i := range min(pair[0].Len(), pair[1].Len()) {
			r.Rename(pair[0].ChildARN(i), pair[1].ChildARN(i))
		}
	}
	r.unpaired = nil
	return r.renamed(f)
}

func (r *Rerun) withRecordedIDs(rest string) string {
	rest = expressARN().ReplaceAllStringFunc(rest, func(arn string) string { return cmp.Or(r.ids[arn], arn) })
	var text strings.Builder
	for rest != "" {
		if recorded, ok := r.ids[rest[:min(uuidLength, len(rest))]]; ok {
			text.WriteString(recorded)
			rest = rest[min(uuidLength, len(rest)):]
		} else {
			text.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return text.String()
}
