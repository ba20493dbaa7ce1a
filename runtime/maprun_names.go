package runtime

import (
	"cmp"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/internal/random"
)

// arnAt is the ARN that this attempt draws. Each rerun of a recording counts on from 0.
func (v *visit) arnAt(rerun int) string {
	id, at := v.thread.process.identity(), v.draw().Then(v.attempts)
	if rerun > 0 {
		at = at.Named("rerun").Then(rerun)
	}
	label := cmp.Or(v.state.Map.Label, random.Place(0).Named(v.state.Name).UUID())
	return id.With("mapRun", id.Unlabelled()+"/"+label, at.UUID()).String()
}

// newARN names the Map Run. A rerun's is not its recording's, nor one whose results are in the S3 folder.
func (m *mapRun) newARN() string {
	v := m.visit
	x, recorded := v.thread.process.x, cmp.Or(v.recorded.mapRun(v.attempts-1), &history.MapRun{})
	switch {
	case recorded.ARN != "" && !v.recorded.rerun: // a fork keeps its parent's
		return recorded.ARN
	case x.config.Recording == nil:
		return v.arnAt(0)
	}
	for rerun := 1; ; rerun++ {
		if arn := v.arnAt(rerun); arn != recorded.ARN && !m.hasResults(arn) {
			x.departures.renames.add(arn, recorded.ARN)
			return arn
		}
	}
}

// renames gives, for each id of a rerun's Map Runs and children, the one that its recording has.
type renames map[string]string

const uuidLength = 36

// add pairs the ids at the ends of two ARNs.
func (r *renames) add(arn, recorded string) {
	now, _ := history.ParseARN(arn)
	was, _ := history.ParseARN(recorded)
	for i := 2; i < min(len(now.Resource), len(was.Resource)); i++ {
		if *r == nil {
			*r = renames{}
		}
		(*r)[now.Resource[i]] = was.Resource[i]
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
