package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
	"stepback/tui/wording"
)

// A call is one row of the table of calls.
type call struct {
	stage
	timeline.Call
	within string
}

func (s stage) calls(cause *analysis.RootCause, within string) (calls []call) {
	for _, c := range slices.Concat(s.Calls(), s.MapRuns()) {
		if c.Node.Type == "Task" {
			calls = append(calls, call{s, c, within})
		}
		if inner, label := s.inner(c.Node, cause); label != "" {
			calls = append(calls, inner.calls(cause, "in "+label)...)
		}
	}
	return calls
}

func (c call) start() time.Duration { return c.offset + c.Elapsed(0, c.Node.First()) }

func (d *Document) calls(t *timeline.Timeline, cause *analysis.RootCause) {
	const most = 60
	all := stage{Timeline: t, end: t.Len() - 1}.calls(cause, "")
	if len(all) == 0 {
		return
	}
	var telling, unsuccessful, others []call
	for _, c := range all {
		switch {
		case c.onChain(c.Node.Parent, cause) && c.Node.Next() == nil:
			telling = append(telling, c)
		case c.Node.StatusAt(c.end) != timeline.Succeeded:
			unsuccessful = append(unsuccessful, c)
		default:
			others = append(others, c)
		}
	}
	listed := slices.Concat(telling, unsuccessful, others)[:min(len(all), most)]
	slices.SortStableFunc(listed, func(a, b call) int {
		return cmp.Or(cmp.Compare(a.start(), b.start()), len(a.hops)-len(b.hops), a.Node.First()-b.Node.First())
	})
	table := &Table{Head: []string{"Task", "Called", "Took", "Outcome"}}
	for _, c := range listed {
		table.Rows = append(table.Rows, c.row())
	}
	d.section("Calls")
	d.table(table, len(all), "calls, with those that did not succeed first")
	if len(t.Run().MapRuns) > 0 {
		d.add(Block{Paragraph: "Of a Map Run's children, only the one with the root cause has its calls here."})
	}
	for _, c := range telling {
		if cause.State != c.Node.Name || !slices.Equal(cause.Hops, c.hops) {
			continue
		}
		d.part("The call of " + c.Node.Name + c.Node.Items().Label())
		for _, code := range c.details() {
			if code.Language != "sh" {
				d.add(Block{Paragraph: code.Title + ":"}, Block{Code: &Code{Language: code.Language, Text: phrase.Clip(code.Text, 1500)}})
			}
		}
	}
}

func (c call) row() Row {
	n := c.Node
	mark := marks[n.StatusAt(c.end)]
	outcome, asides := Cell{Text: mark.Word}, []string{c.within}
	if failure := c.Failure(n, c.end); failure != nil {
		outcome.Text = cmp.Or(short(wording.Failure(analysis.Unwrap(*failure))), mark.Word)
	}
	if n.Index > 0 {
		asides = append(asides, "attempt "+fmt.Sprint(n.Index+1))
	}
	if source, _ := c.Source(n, c.end); source != history.FromAWS {
		outcome.Aside = source.String()
	}
	if c.Repeat != timeline.NoRepeat {
		outcome.Aside = strings.TrimPrefix(outcome.Aside+"; had succeeded, and was called again by "+c.Repeat.String(), "; ")
	}
	return Row{Details: c.details(), Cells: []Cell{
		{Text: n.Name + n.Items().Label(), Mark: mark, Aside: strings.Trim(strings.Join(asides, ", "), ", ")},
		{Text: c.callee(), Kind: Name}, {Text: length(c.took(n)), Kind: Figure}, outcome,
	}}
}

// callee is the resource, with the function or the machine that it was asked for.
func (c call) callee() string {
	scheduled := c.Run().Events[c.Node.First()]
	if scheduled.Details == nil {
		return ""
	}
	request := scheduled.Payload.Value()
	target := payload.StringOf(cmp.Or(payload.Field(request, "FunctionName"), payload.Field(request, "StateMachineArn")))
	if scheduled.Details.ResourceType == "" {
		return history.ResourceName(scheduled.Details.Resource)
	}
	return strings.TrimSpace(scheduled.Details.ResourceType + ":" + scheduled.Details.Resource + " " + history.ResourceName(target))
}

func (c call) details() (codes []Code) {
	if sent := c.Input(c.Node); !sent.IsZero() {
		codes = append(codes, data("Sent", sent))
	}
	if answer := c.Output(c.Node, c.end); !answer.IsZero() {
		codes = append(codes, data("Answer", answer))
	} else if failure := c.Failure(c.Node, c.end); failure != nil && failure.Cause != "" {
		codes = append(codes, data("Cause", payload.Raw(failure.Cause)))
	}
	if in, ok := c.Invocation(c.Node, c.end); ok {
		codes = append(codes, Code{"Logs", "sh", wording.LogCommand(in)})
	}
	if arn := c.MissingNested(c.Node, c.end); arn != "" {
		codes = append(codes, Code{"The nested execution, which the history lacks", "text", arn})
	}
	return codes
}
