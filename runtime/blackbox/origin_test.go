package blackbox

import (
	"testing"

	"pgregory.net/rapid"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	. "stepback/runtime"
	"stepback/runtime/analysis"
)

// With the definition, nothing is inferred. With or without it, every run that did not succeed has a root cause, at one of its events.
func TestEveryValueHasAnOriginAndEveryFailureACause(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, run := drawUnsuccessful(t)
		eachRun(run, nil, func(inner *history.Run, hops []history.Hop) {
			line := timeline.New(inner)
			for visit := range line.Root().AllVisits() {
				ref := VisitRef{Machine: c.Machine, Root: run, Hops: hops, Timeline: line, Visit: visit, Cursor: line.Len() - 1}
				for _, hop := range analysis.OriginOf(ref, analysis.InInput, nil).All() {
					if hop.Inferred {
						t.Fatalf("the input of %s (event %d) is inferred at %+v", visit.Name, inner.Events[visit.First()].ID, hop)
					}
					if hop.How == analysis.Copied && hop.Value != nil && hop.From[0].Value != nil && !payload.Equal(payload.Opened(hop.Value), payload.Opened(hop.From[0].Value)) {
						t.Fatalf("%+v is no copy of %+v", hop, hop.From[0])
					}
				}
			}
		})
		blind := *run
		blind.Definition = nil
		for _, run := range []*history.Run{run, &blind} {
			cause := analysis.RootCauseOf(run, nil)
			if cause == nil {
				t.Fatalf("a run that is %s has no root cause", run.Status())
				return
			}
			for _, link := range cause.Chain {
				if _, found := run.At(link.Hops...).Index(link.Event); !found {
					t.Fatalf("no event for %+v", link)
				}
			}
		}
	})
}
