package report

import (
	"slices"
	"strings"
	"time"

	"stepback/history"
	"stepback/history/redact"
	"stepback/runtime"
	"stepback/runtime/analysis"
)

// Subject is a run to write about. Without redaction, Shown is Whole.
//
// Masked values would mislead the analysis, so conclusions are drawn from Whole, and only their outline is kept. All data comes from Shown.
type Subject struct {
	Whole, Shown *history.Run
	Today        time.Time
}

func (s Subject) isRedacted() bool { return s.Shown != s.Whole }

// cause is nil if the run succeeded or has not ended.
func (s Subject) cause() *analysis.RootCause {
	whole := analysis.RootCauseOf(s.Whole, nil)
	if whole == nil || !s.isRedacted() {
		return whole
	}
	return s.masked(whole, analysis.RootCauseOf(s.Shown, nil))
}

// masked gives a root cause that is safe to show. That is the redacted run's, if it agrees with the whole
// run's, and otherwise the whole run's with its values masked.
func (s Subject) masked(whole, shown *analysis.RootCause) *analysis.RootCause {
	agree := func(a, b analysis.Link) bool { // what is inside a masked object seems to be missing
		return a.Kind == b.Kind && a.Event == b.Event && a.Path == b.Path && (a.Value == "") == (b.Value == "")
	}
	if shown != nil && shown.Error == whole.Error && slices.EqualFunc(whole.Chain, shown.Chain, agree) {
		return shown
	}
	outline := *whole
	outline.Unwrapped, outline.Chain = analysis.Unwrapped{Error: s.errorName(whole.Error), Message: redact.Masked}, slices.Clone(whole.Chain)
	shows := s.shownPaths()
	for i := range outline.Chain {
		link := &outline.Chain[i]
		if !shows(link.Path) {
			link.Path = redact.Masked
		}
		if link.Error = s.errorName(link.Error); link.Value != "" {
			link.Value = redact.Masked
		}
	}
	if last := len(whole.Chain) - 1; whole.Message == whole.Chain[last].Reading() {
		outline.Message = outline.Chain[last].Reading()
	}
	return &outline
}

// shownPaths gives a test of whether the redacted run has all the keys of a path. A key may repeat a masked value.
func (s Subject) shownPaths() func(path string) bool {
	var text strings.Builder
	_ = s.Shown.Write(&text) // a Builder takes all
	return func(path string) bool {
		keys := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`$.[]*'"`, r) })
		return !slices.ContainsFunc(keys, func(key string) bool { return !strings.Contains(text.String(), key) })
	}
}

// errorName masks a name that the redacted run does not have, since it may have been taken from data.
func (s Subject) errorName(name string) string {
	has := func(e history.Event) bool { return e.Failure != nil && e.Failure.Error == name }
	if !s.isRedacted() || name == "" || strings.HasPrefix(name, "States.") || slices.ContainsFunc(s.Shown.Events, has) {
		return name
	}
	return redact.Masked
}

func (s Subject) prospect() analysis.Prospect {
	p := analysis.JudgeRedrive(s.Whole, runtime.Config{}, s.Today)
	p.Error = s.errorName(p.Error)
	if p.Plan == nil || !s.isRedacted() {
		return p
	}
	for i, step := range p.Plan.Steps {
		p.Plan.Steps[i].Error = s.errorName(step.Error)
	}
	for i, warning := range p.Plan.Warnings {
		if warning.Name != "" {
			p.Plan.Warnings[i].Name = redact.Masked
		}
	}
	return p
}
