package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"stepback/tui/internal/capture"
	"stepback/tui/internal/tutor"
)

// RecordOptions say what is recorded of a lesson.
type RecordOptions struct {
	Width, Height int
	LastStep      int // counted from 1; 0 for the whole lesson
}

// Recording is a lesson as an audience would have seen it.
type Recording struct {
	Cast    string // an asciicast
	SVG     string // its last frame
	Length  time.Duration
	Refuted bool // it stopped at a claim that does not hold
}

// Record plays the lesson with no terminal, at the pace of a talk on a clock of its own, so it does not wait.
func (l *Lesson) Record(ctx context.Context, options RecordOptions) (Recording, error) {
	steps := len(l.plan.Steps)
	if options.LastStep < 0 || options.LastStep > steps {
		return Recording{}, fmt.Errorf("there is no step %d: the lesson has steps 1 to %d", options.LastStep, steps)
	}
	m, clock := l.screen(nil), &timers{}
	t, d := m.tutor, drive(m, options.Width, options.Height)
	m.jobs.Instant, m.jobs.Timer, t.Auto = false, clock.set, true
	if err := t.Open(0); err != nil {
		return Recording{}, err
	}
	t.Resume()
	d.feed(nil)
	cast, last := capture.NewCast(l.plan.Title, m.width, m.height), cmp.Or(options.LastStep, steps)-1
	for t.Auto && (t.At < last || t.Phase != tutor.Done) {
		if err := ctx.Err(); err != nil {
			return Recording{}, err
		}
		if clock.waiting[0].due > clock.now { // what takes no time is not seen
			cast.Frame(clock.now, m.frame().lines())
		}
		d.feed(clock.next())
	}
	t.Auto = false
	lines, length := m.frame().lines(), clock.now+t.ReadingTime()
	cast.Frame(clock.now, lines)
	return Recording{cast.End(length), capture.SVG(lines, m.width), length, t.Refuted}, nil
}

// timers is a clock that jumps from one timer to the next.
type timers struct {
	now     time.Duration
	waiting []timer // the earliest first
}

type timer struct {
	due time.Duration
	msg tea.Msg
}

func (c *timers) set(after time.Duration, msg tea.Msg) {
	c.waiting = append(c.waiting, timer{c.now + after, msg})
	slices.SortStableFunc(c.waiting, func(a, b timer) int { return cmp.Compare(a.due, b.due) })
}

func (c *timers) next() tea.Msg {
	first := c.waiting[0]
	c.now, c.waiting = first.due, c.waiting[1:]
	return first.msg
}
