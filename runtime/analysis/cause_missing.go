package analysis

import (
	"slices"

	"stepback/history/payload"
	"stepback/history/timeline"
)

// whyMissing names the state that dropped a field, or else the one that never supplied it.
func whyMissing(end *Origin, read spot) *RootCause {
	s := end.spot
	if s.part == InResult {
		if _, _, complains := complaint(s); complains {
			return badAnswer(s)
		}
	}
	if end.How == Unmatched && len(s.node.Children) > 0 { // with no definition, the way from the result to the output is not known
		if reports := suspects(s.spot(s.node, InResult, nil)); len(reports) > 0 && reports[0].sign() == failure {
			c, _, _ := whyValue(reports)
			c.Chain[0].Inferred = true
			return c
		}
	}
	link := Link{Kind: NeverSupplied, Place: end.Place, Path: Link{}.about(read).Path}
	visit := s.node.Visit()
	for n := visit; n != nil && read.part != InResult; n = s.before(n) {
		if s.spot(n, InInput, read.path).value() != nil {
			link.Kind, visit = Dropped, n
			if link.Place = s.place(n, s.endOf(n)); n.StatusAt(s.cursor) == timeline.Caught { // the error took the data's place
				return s.whyCaught(n).after(link)
			}
			break
		}
	}
	if visit != nil && visit.StatusAt(s.cursor) == timeline.Caught {
		return s.whyCaught(visit).after(link)
	}
	if visit != nil && len(visit.Children) == 0 && link.Kind == NeverSupplied { // a stand-in for the result of a Task that failed
		if caught := s.caughtJustBefore(visit); caught != nil {
			return s.whyCaught(caught).after(link)
		}
	}
	if c := whyNeverRan(read); c != nil && link.Kind == NeverSupplied && end.How == Given {
		return c
	}
	link.Value = read.elsewhere()
	return &RootCause{Unwrapped: Unwrapped{Message: link.Path + " is missing"}, Chain: []Link{link}}
}

// whyNeverRan explains a missing field by the caught failure of a state that would have put its result there.
func whyNeverRan(read spot) *RootCause {
	for n := read.before(read.node); n != nil && read.part == InInput; n = read.before(n) {
		if n.StatusAt(read.cursor) != timeline.Caught {
			continue
		}
		if state := read.state(n); state != nil && state.ResultPath != nil && state.ResultPath.Path != nil {
			target, _ := state.ResultPath.Path.Lead()
			if _, inside := read.path.CutPrefix(target); !inside {
				continue
			}
		}
		return read.whyCaught(n)
	}
	return nil
}

// elsewhere is the path of a member that has the missing one's name, or "".
func (s spot) elsewhere() (path string) {
	key := normalKey(s.path.LastKey())
	payload.Walk(s.whole(), func(p payload.Path, _ payload.Value) bool {
		if path == "" && key != "" && normalKey(p.LastKey()) == key && len(p) > 0 && !slices.Equal(p, s.path[:min(len(p), len(s.path))]) {
			path = p.String()
		}
		return path == ""
	})
	return path
}
