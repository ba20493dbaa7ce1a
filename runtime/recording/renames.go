package recording

import (
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
)

// renames gives, for each id of a rerun's Map Runs and children, the one that its recording has.
type renames map[string]string

const uuidLength = 36

// Rename pairs the ids at the ends of two ARNs, so that a new id counts as no change.
func (r *Rerun) Rename(arn, recorded string) {
	now, _ := history.ParseARN(arn)
	was, _ := history.ParseARN(recorded)
	for i := 2; i < min(len(now.Resource), len(was.Resource)); i++ {
		if r.renames == nil {
			r.renames = renames{}
		}
		r.renames[now.Resource[i]] = was.Resource[i]
	}
}

// explain reports whether two texts are the same but for those ids.
func (r renames) explain(f timeline.Field) bool {
	was, _ := f.A.(payload.String)
	is, _ := f.B.(payload.String)
	var text strings.Builder
	for rest := string(is); rest != "" && len(r) > 0; {
		if recorded, ok := r[rest[:min(uuidLength, len(rest))]]; ok {
			text.WriteString(recorded)
			rest = rest[min(uuidLength, len(rest)):]
		} else {
			text.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return was != "" && text.String() == string(was)
}
