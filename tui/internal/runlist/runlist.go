// Package runlist is the screen that lists many runs in groups, with a filter and a search, for the user to open one.
package runlist

import (
	"strings"
	"time"

	"charm.land/bubbles/v2/list"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/runtime/triage"
	"stepback/tui/internal/draw"
)

// Model is the list. It keeps its filter, its search and its selection from one showing to the next.
type Model struct {
	// Chosen is the run that the user opened, or nil if they quit.
	Chosen *triage.Run
	// Message is shown until the next key, such as why a run could not be opened.
	Message string

	live          *live // nil unless it lists a server's executions
	title         string
	groups        []Group
	folds         map[string]fold // by title
	filter        int             // into filters
	counts        []int           // of the runs that the search finds, for each filter
	search        textinput.Model
	searching     bool
	list          list.Model
	nameWidth     int
	width, height int
}

// fold is how much of a group shows.
type fold int

const (
	preview fold = iota // its first few runs, unless there is room for all
	open
	closed
)

// row is a group's heading, one of its runs, or the line that stands for the rest of them.
type row struct {
	group *Group
	run   *Run
	count int  // of a heading, its runs that pass the filter; or else, those that the line stands for
	rest  bool // it stands for the rest
}

// FilterValue is unused: the list's own filter would drop the headings.
func (row) FilterValue() string { return "" }

type filter struct {
	name  string
	takes func(*Run) bool
}

var filters = []filter{
	{"All", func(*Run) bool { return true }},
	{"Failed", func(r *Run) bool { return r.Status != history.Succeeded && r.Status != history.Running }},
	{"Worth a redrive", func(r *Run) bool { return r.Redrive.Worth.IsWorthwhile() }},
	{"Succeeded", func(r *Run) bool { return r.Status == history.Succeeded }},
	{"Running", func(r *Run) bool { return r.Status == history.Running }},
}

// New lists groups in the order given, with the first run selected.
func New(title string, groups []Group) *Model {
	m := &Model{title: title, groups: groups, folds: map[string]fold{}, search: draw.NewInput("/", "")}
	m.list = draw.NewList(painter{m})
	m.arrange()
	return m
}

func (m *Model) selected() row {
	r, _ := m.list.SelectedItem().(row)
	return r
}

// passing are the runs of a group that the search finds and the filter takes. It adds to the counts.
func (m *Model) passing(g *Group, words []string) (runs []*Run) {
	for i := range g.Runs {
		run := &g.Runs[i]
		if len(words) > 0 && !phrase.HasWords(strings.Join([]string{g.Title, run.label, run.Place, string(run.Status), string(run.Redrive.Worth), run.Input}, " "), words) {
			continue
		}
		for f, filter := range filters {
			if filter.takes(run) {
				if m.counts[f]++; f == m.filter {
					runs = append(runs, run)
				}
			}
		}
	}
	return runs
}

// arrange makes the rows, and keeps the selection on the same run, or else on its group, or else on the first run.
func (m *Model) arrange() {
	before, words := m.selected(), strings.Fields(strings.ToLower(m.search.Value()))
	m.counts, m.nameWidth = make([]int, len(filters)), 0
	passing, shown := make([][]*Run, len(m.groups)), 0
	for i := range m.groups {
		passing[i] = m.passing(&m.groups[i], words)
		shown += min(len(passing[i]), 1)
	}
	// A large group must not push the other causes off the screen.
	room := max(m.list.Height()/max(shown, 1)-2, 1)
	var rows []list.Item
	at := 1
	for i, runs := range passing {
		if len(runs) == 0 {
			continue
		}
		g, listed := &m.groups[i], len(runs)
		if fold := m.folds[g.Title]; fold == closed {
			listed = 0
		} else if fold == preview && shown > 1 && listed > room+1 && m.counts[m.filter]+shown > m.list.Height() {
			listed = room
		}
		if before.group != nil && before.group.Title == g.Title && (before.run == nil || listed == 0) {
			at = len(rows)
		}
		rows = append(rows, row{group: g, count: len(runs)})
		for _, run := range runs[:listed] {
			if before.run != nil && before.run.is(run) {
				at = len(rows)
			}
			rows, m.nameWidth = append(rows, row{group: g, run: run}), max(m.nameWidth, draw.Cells(run.label))
		}
		if listed > 0 && listed < len(runs) {
			if before.rest && before.group.Title == g.Title {
				at = len(rows)
			}
			rows = append(rows, row{group: g, count: len(runs) - listed, rest: true})
		}
	}
	m.list.SetItems(rows)
	m.moveTo(at)
}

func (m *Model) moveTo(at int) { m.list.Select(draw.Clamp(at, 0, len(m.list.Items())-1)) }

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd {
	m.Chosen = nil
	return m.poll(0)
}

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case polled:
		m.refresh(msg)
		return m, m.poll(250 * time.Millisecond)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.search.SetWidth(max(m.width-4, 1))
		m.list.SetSize(m.width, max(m.height-chrome-m.detailHeight(), 1))
		m.arrange()
	case tea.PasteMsg:
		return m, m.press(msg)
	case tea.KeyPressMsg:
		m.Message = ""
		if msg.Mod == tea.ModAlt { // a terminal can't tell it from esc followed at once by the key
			m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
			msg.Mod = 0
		}
		return m, m.press(msg)
	}
	return m, nil
}

func (m *Model) press(msg tea.Msg) tea.Cmd {
	key, page, all := draw.KeyName(msg), m.list.Height(), len(m.list.Items())
	moves := map[string]int{"up": -1, "down": 1, "pgup": -page, "pgdown": page}
	letters := map[string]int{"k": -1, "j": 1, "ctrl+u": -page / 2, "ctrl+d": page / 2, "g": -all, "home": -all, "G": all, "end": all}
	switch r := m.selected(); {
	case m.pressLive(msg):
	case key == "ctrl+c", key == "q" && !m.searching:
		return tea.Quit
	case key == "esc":
		if m.search.Value() == "" && !m.searching {
			m.filter = 0
		}
		m.searching = false
		m.search.Reset()
		m.arrange()
	case moves[key] != 0:
		m.moveTo(m.list.Index() + moves[key])
	case m.searching && key == "enter":
		m.searching = false
	case m.searching:
		m.search, _ = m.search.Update(msg)
		m.list.SetItems(nil) // so that the first match is selected
		m.arrange()
	case letters[key] != 0:
		m.moveTo(m.list.Index() + letters[key])
	case key == "/":
		m.searching = true
	case key == "f" || key == "tab":
		m.nextFilter(1)
	case key == "F" || key == "shift+tab":
		m.nextFilter(len(filters) - 1)
	case r.group == nil:
	case key == "enter" && r.run != nil:
		m.Chosen = &r.run.Run
		return tea.Quit
	case key == "left" || key == "h" || key == "enter" && !r.rest && m.folds[r.group.Title] == open:
		m.folds[r.group.Title] = closed
		m.arrange()
	case key == "right" || key == "l" || key == "enter":
		at := m.list.Index()
		m.folds[r.group.Title] = open
		m.arrange()
		m.moveTo(at)
	}
	return nil
}

// nextFilter passes over the filters that would show nothing.
func (m *Model) nextFilter(by int) {
	for m.filter = (m.filter + by) % len(filters); m.filter != 0 && m.counts[m.filter] == 0; {
		m.filter = (m.filter + by) % len(filters)
	}
	m.arrange()
}
