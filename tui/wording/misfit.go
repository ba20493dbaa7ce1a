package wording

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/analysis"
)

var misfits = map[analysis.MisfitKind]string{
	analysis.OtherCall:           "the definition calls it {detail}",
	analysis.OtherOutput:         "the definition gives another output: {detail}",
	analysis.OtherVariable:       "the definition gives ${variable} another value: {detail}",
	analysis.OtherBranchInput:    "the definition gives its states another input: {detail}",
	analysis.FewerBranches:       "the definition gives it {count} items or branches, and the run had more",
	analysis.OtherChoice:         "the run chose {recorded state}, but the definition chooses {defined state}",
	analysis.OtherError:          "the run failed with {recorded}, but the definition fails with {defined}",
	analysis.OtherPath:           "the run failed with {recorded} on a path that the state lacks, but the definition fails with {defined} on another",
	analysis.OnlyRunFails:        "the run failed with {recorded}, but the definition evaluates without an error",
	analysis.OnlyDefinitionFails: "the run went on, but the definition fails with {defined}: {detail}",
	analysis.TooManyRetries:      "the run retried {recorded} more often than the definition allows",
	analysis.NotRetried:          "the run gave up on {recorded}, which the definition would retry",
	analysis.NotCaught:           "the run gave up on {recorded}, which the definition would catch",
}

// Misfit says where and how a definition does not fit a run.
func Misfit(m analysis.Misfit) string {
	const unnamed = "an unnamed error"
	how := strings.NewReplacer(
		"{recorded}", cmp.Or(m.Recorded, unnamed), "{defined}", cmp.Or(m.Defined, unnamed),
		"{recorded state}", strconv.Quote(m.Recorded), "{defined state}", strconv.Quote(m.Defined),
		"{variable}", m.Variable, "{count}", strconv.Itoa(m.Count), "{detail}", m.Detail,
	).Replace(misfits[m.Kind])
	return payload.Printable(fmt.Sprintf("the definition does not fit the run at %q (event %d): %s", m.State, m.Event, how))
}
