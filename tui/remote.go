package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"stepback/runtime/debug"
	"stepback/tui/internal/draw"
	"stepback/tui/internal/theme"
)

// withChildren makes an action wait for the children that are still on AWS. Whatever carries on
// from a recording, or saves it, needs their events and their items.
func withChildren(do func(*model) error) func(*model) error {
	return func(m *model) error {
		if !m.session.LacksChildren() {
			return do(m)
		}
		m.loadChildren(do)
		return nil
	}
}

func (m *model) loadChildren(then func(*model) error) {
	const doing = "Loading the children from AWS…"
	var progress atomic.Pointer[string]
	progress.Store(new(""))
	load := m.session.LoadChildren(func(text string) { progress.Store(&text) })
	known := len(m.session.Root().Missing)
	m.away(doing, func(ctx context.Context) func() {
		apply, err := load(ctx)
		cancelled := ctx.Err() != nil
		return func() {
			m.endJob()
			switch {
			case cancelled:
				m.say("Cancelled: the children were not loaded.")
			case err != nil:
				m.open(&pager{
					heading: "The children were not loaded",
					text:    prose(draw.Sentence(err.Error()) + "\n\nWithout them, a saved file lacks their events, and a new run has no recorded answers for them."),
					choices: []choice{{key: "r", label: "try again", do: withChildren(then)}, {key: "w", label: "go on without them", do: then}},
				})
			default:
				apply()
				missing := m.session.Root().Missing[known:]
				m.follow()
				m.report(then(m))
				m.warn(missing...)
			}
		}
	})
	var tick func()
	tick = func() {
		if m.job.doing != cancelling {
			m.job.doing = strings.TrimSpace(doing + " " + *progress.Load())
			m.send(m.after(100*time.Millisecond, resumed{m.job.id, tick}))
		}
	}
	tick()
}

// warn adds warnings to the message.
func (m *model) warn(warnings ...string) {
	if len(warnings) > 0 {
		m.message = message{strings.TrimSpace(strings.Join(slices.Insert(slices.Clone(warnings), 0, m.message.text), "\n")), theme.Warning}
	}
}

// loadChild starts to fetch the child that an error says is not at hand, if that can be done.
func (m *model) loadChild(err error) bool {
	missing, ok := errors.AsType[*debug.NotLoaded](err)
	if !ok {
		return false
	}
	load, parent := m.session.LoadChild(missing), m.session.Run()
	if load == nil || m.settleJob() != nil {
		return false
	}
	m.away(fmt.Sprintf("Loading child #%d from AWS…", missing.Hop.Index), func(ctx context.Context) func() {
		apply, err := load(ctx)
		return func() {
			m.endJob()
			if err != nil {
				m.report(fmt.Errorf("child #%d was not loaded: %w", missing.Hop.Index, err))
				return
			}
			if apply(); m.session.Run() == parent {
				m.report(m.enterChild(missing.Hop))
			}
		}
	})
	return true
}
