package history

import (
	"stepback/history/internal/pack"
	"stepback/history/payload"
)

// Rewriter has a function for each kind of thing that a Map Run holds.
type Rewriter struct {
	ARN     func(string) string
	Text    func(payload.Text) payload.Text
	Failure func(*Failure) *Failure
	Run     func(*Run) *Run
	// DryRun calls the functions and keeps no children, which is faster.
	DryRun bool
}

// Rewritten is a copy of the Map Run in which everything has been through the rewriter.
func (m *MapRun) Rewritten(w Rewriter) *MapRun {
	out := *m
	out.ARN = w.ARN(m.ARN)
	out.children, out.attached, out.remote, out.packer, out.packed = pack.Children{}, nil, nil, packer{}, Tally{}
	for i := range m.Len() {
		summary := m.Child(i)
		if remote := m.remote[i]; remote != nil {
			kept := remoteChild{w.ARN(remote.arn), remote.Child}
			kept.Input, kept.Output, kept.Failure = w.Text(kept.Input), w.Text(kept.Output), w.Failure(kept.Failure)
			put(&out.remote, i, &kept)
		}
		input, run := w.Text(summary.Input), w.Run(m.Load(i))
		if w.DryRun {
			continue
		}
		out.Add(input, summary.Items)
		out.SetStatus(i, summary.Status)
		if out.Attach(i, run); m.attached[i] == nil {
			out.Pack(i)
		}
	}
	out.Items, out.Executions = m.Items, m.Executions
	return &out
}
