package inspector

import (
	"errors"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/analysis"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
	"stepback/tui/wording"
)

// ErrNoValue is Origin's error on a row that holds no value.
var ErrNoValue = errors.New("O follows a value: press tab, and select one in the inspector") //nolint:staticcheck // O is the key

// parts say which payload a section shows, by its title. The other titles are those of stages.
var parts = map[string]analysis.Part{
	"Input": analysis.InInput, "Item": analysis.InInput, "Applied to": analysis.InInput, "Sent": analysis.InRequest, "Result": analysis.InResult,
	"Output": analysis.InOutput, "OutputPath": analysis.InOutput, "Error": analysis.InError, "Cause": analysis.InError, "Assign": analysis.InVariables,
}

// Origin follows the selected value back.
func (in *Pane) Origin() (*analysis.Origin, error) {
	in.content() // brings the document up to date
	section, path := in.document.SelectedPart()
	if section == nil {
		return nil, ErrNoValue
	}
	now, ref, title := in.subject(), in.session.VisitRef(), section.Title
	if now.tab == Definition || title == "Definition" || title == "as written" {
		return nil, errors.New("this is written in the definition")
	}
	title = title[strings.LastIndex(title, "/")+1:] // a rule's or a catcher's own field
	part, known := parts[title]
	switch attempt := in.session.Selector().Inspect().Attempt; {
	case section.Path != "":
		part, path = analysis.InVariables, payload.Path{}.Key(section.Path[len("$"):]).Then(path)
	case now.tab == Run:
		ref.Visit = nil
	case now.tab == Data && now.Child >= 0:
		hop := history.ChildHop(slices.Index(in.session.Run().MapRuns, now.MapRun), now.Child)
		child := in.session.Run().At(hop)
		if child == nil || len(child.Events) == 0 {
			return nil, errors.New("the child's events are not loaded: enter opens it")
		}
		ref.Hops, ref.Timeline, ref.Visit, ref.Cursor = append(slices.Clip(ref.Hops), hop), timeline.New(child), nil, len(child.Events)-1
	case now.tab == Data && now.Earlier.Timeline != nil:
		ref.Timeline, ref.Visit, ref.Cursor = now.Earlier.Timeline, now.Earlier.Call, now.Earlier.Timeline.Len()-1
	case now.tab == Data && now.Event >= 0:
		ref.Visit, ref.Cursor = now.timeline.Owner(now.Event), max(ref.Cursor, now.Event)
		if title == "Parameters" {
			part = analysis.InRequest
		} else if ref.Visit.Kind == timeline.Attempt && title != "Cause" {
			part = analysis.InResult
		}
	case title == "Item":
		ref.Visit = in.session.Selector().Iteration()
	case !known || title == "Result" && attempt == nil:
		part = analysis.Part(section.Title)
	case attempt != nil && attempt.Type == "Task" && (part == analysis.InRequest || part == analysis.InResult):
		ref.Visit = attempt
	}
	if title == "Cause" {
		path = payload.Path{}.Key(title).Then(path)
	}
	if origin := analysis.OriginOf(ref, part, path); origin != nil {
		return origin, nil
	}
	return nil, errors.New("this value can't be followed")
}

// describeRootCause leads the page of a state that is on the way to the root cause, unless that state's own error says it all.
func (in *Pane) describeRootCause(p *sections) {
	s := in.session
	cause, visit := s.Selector().RootCause(), s.Selection().Visit
	if cause == nil || !slices.ContainsFunc(cause.Chain, func(link analysis.Link) bool { return s.Selector().NodeAt(link.Place).Visit() == visit }) {
		return
	}
	if !slices.ContainsFunc(cause.Chain[:len(cause.Chain)-1], func(link analysis.Link) bool { return link.Kind != analysis.PassedUp }) && len(cause.MadeUp) == 0 {
		return
	}
	p.add(pane.Section{Title: "Root cause", Note: "O visits each step"}, pane.Text(theme.Bad, wording.RootCause(cause)))
	for _, caveat := range wording.Caveats(cause) {
		p.warn(caveat)
	}
	for i := 0; s.Selector().CauseInView(cause) == visit && i < len(cause.Chain); i++ {
		p.add(pane.Item(pane.Span{Text: "← ", Style: theme.Faint}, wording.Place(cause.Chain[i].Place)+" "+wording.Why(cause.Chain[i])))
	}
	p.add(pane.Section{})
}
