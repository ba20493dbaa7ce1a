package recording

import (
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
)

const uuidLength = 36

// Rename pairs the ids at the ends of two ARNs, so that a new id counts as no change.
func (r *Rerun) Rename(arn, recorded string) {
	now, _ := history.ParseARN(arn)
	was, _ := history.ParseARN(recorded)
	for i := 2; i < min(len(now.Resource), len(was.Resource)); i++ {
		if r.ids == nil {
			r.ids = map[string]string{}
		}
		r.ids[now.Resource[i]] = was.Resource[i]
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
	if was == "" || len(is) < uuidLength {
		return false
	}
	same := r.withRecordedIDs(string(is)) == string(was)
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
