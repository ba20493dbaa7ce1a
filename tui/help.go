package tui

import (
	"errors"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/timeline"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/graph"
	"stepback/tui/internal/keymap"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/scrub"
	"stepback/tui/internal/status"
	"stepback/tui/internal/theme"
)

// legend explains every glyph on the screen.
func legend() []keymap.Glyphs {
	var statuses []theme.Look
	for status := timeline.NotReached; status <= timeline.Aborted; status++ {
		statuses = append(statuses, theme.Of(status))
	}
	return []keymap.Glyphs{
		{Title: "Statuses", Looks: statuses}, {Title: "The timeline", Looks: scrub.Legend()},
		{Title: "The graph", Looks: graph.Legend()}, {Title: "The lists", Looks: pane.Legend()},
	}
}

// showHelp opens the help. A topic is a command to explain, or else words to search for.
func (m *model) showHelp(topic string) error {
	help := keymap.Help{Keys: m.keymap, Commands: m.prompt.Commands, Legend: legend()}
	if c := help.Commands.Find(strings.TrimPrefix(topic, ":")); c != nil && c.Name != "legend" {
		m.dialogs.Open(&dialog.Pager{Heading: ":" + c.Name, Text: func(width int) []string { return keymap.Explain(c, commandNotes[c.Name], width) }})
	} else {
		m.dialogs.Open(&dialog.Pager{Heading: "Keys, commands and glyphs", Width: 170, Search: help.Lines, Query: topic})
	}
	return nil
}

// showMessage opens the last message, and what the line says when it has none. Either may have been too long for it.
func (m *model) showMessage() error {
	const longest = 32 << 10 // AWS's limit on a cause
	text := strings.TrimSpace(m.lastMessage + "\n\n" + ansi.Strip(status.Idle(m.session, status.Screen{}, longest)))
	if text == "" {
		return errors.New("there has been no message")
	}
	m.dialogs.Open(&dialog.Pager{Heading: "The last message", Text: dialog.Prose(text)})
	return nil
}

const aboutExpressions = "An expression is a path, an intrinsic call or JSONata. $ is the selected visit's input, or its output once it has exited. " +
	"Variables, $$ and $states are in scope."

// commandNotes are what :help says of a command beyond its one line.
var commandNotes = map[string]keymap.Notes{
	"break": {About: "c and C stop at breakpoints, in a Map Run's children too. B switches them off or deletes them. They are kept for the next start.", Examples: [][2]string{
		{":break Charge card", "On entering the state"},
		{":break Charge card if $.total > 100", "Only if the condition holds"},
		{":break Charge card #2", "In iteration 2 only; #2/0 in nested Maps"},
		{":break error", "On any error, caught or not"},
		{":break error Card.Declined", "On one that ErrorEquals would match"},
		{":break $total", "Where the variable gets a new value"},
	}},
	"fail": {About: "Behind the run's end, it forks. f offers the same as a form, and :clear lifts it.", Examples: [][2]string{
		{":fail state=Charge,error=Declined", "Every call fails with that error"},
		{":fail state=Charge,times=2", "Only the first two calls fail"},
		{":fail state=Charge,item=3", "Only for item 3 of the Map around it"},
		{":fail state=Charge,chance=0.1", "One call in ten, by the seed"},
	}},
	"slow": {About: "The time is simulated, so nobody waits for it.", Examples: [][2]string{
		{":slow state=Charge,seconds=90", "Each call takes 90 seconds"},
		{":slow state=Charge,seconds=90,item=3", "Only for item 3"},
	}},
	"print": {About: aboutExpressions, Examples: [][2]string{
		{":print $.items[0]", "A path"}, {":print States.ArrayLength($.items)", "An intrinsic call"}, {":print $sum($states.input.items.price)", "JSONata"},
	}},
	"watch":   {About: aboutExpressions + " Watches stand under the inspector, and are kept for the next start.", Examples: [][2]string{{":watch $.total", "Shows it at every stop"}}},
	"wait":    {About: "AWS refuses a redrive 14 days after the run's end.", Examples: [][2]string{{":wait 15d", "Then R shows the refusal"}}},
	"save":    {About: "stepback replay FILE opens it again, with its children and its definition.", Examples: [][2]string{{":save failed.json", "Writes the run in view"}}},
	"crash":   {About: "A Standard execution carries on where it was. An asynchronous Express one begins again from its first state."},
	"redrive": {About: "It runs here, never on AWS. It drops the injected faults, and leaves the run paused."},
	"restart": {About: "The injected faults are in force again, and the old run stays under F."},
	"item":    {Examples: [][2]string{{":item 0", "The first iteration or child"}}},
	"help":    {Examples: [][2]string{{":help break", "Explains that command"}, {":help R", "Says what that key or glyph means"}, {":help retry", "Lists the keys, commands and glyphs that mention it"}}},
}
