package tui

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"stepback/history"
	"stepback/history/phrase"
	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/tui/internal/pane"
	"stepback/tui/internal/theme"
)

const (
	slice    = 30 * time.Millisecond // of work between two looks at the keys
	playPace = 600 * time.Millisecond

	cancelling = "Cancelling…"
)

// job is long work that goes on between keys. There is one at a time.
type job struct {
	id      int    // tags its messages, so that those of a job that was given up are dropped
	doing   string // for the message line; "" when there is no job
	moving  bool   // it is a move, and no search or load
	playing bool
	cancel  context.CancelFunc // set while a call is out on another goroutine
	done    chan struct{}      // closed when that call has returned
}

func (j *job) active() bool { return j.doing != "" }

// resumed carries a job on, in Update.
type resumed struct {
	job  int
	then func()
}

func (m *model) resume(msg resumed) {
	if msg.job == m.job.id {
		msg.then()
	}
}

// later goes on with the job once waiting keys have been seen.
func (m *model) later(doing string, then func()) {
	m.job.doing = doing
	msg := resumed{m.job.id, then}
	m.send(func() tea.Msg { return msg })
}

// away runs blocking work on another goroutine, and what it returns in Update.
func (m *model) away(doing string, work func(context.Context) func()) {
	ctx, cancel := context.WithCancel(context.Background())
	id, done := m.job.id, make(chan struct{})
	m.job.doing, m.job.cancel, m.job.done = doing, cancel, done
	var then func()
	go func() {
		defer close(done)
		then = work(ctx)
	}()
	m.send(func() tea.Msg {
		<-done
		return resumed{id, func() {
			m.job.cancel, m.job.done = nil, nil
			cancel()
			then()
		}}
	})
}

func (m *model) endJob() { m.job = job{id: m.job.id + 1} }

// cancelJob stops a call that is out, and waits for it, so that no handler outlives the program.
func (m *model) cancelJob() {
	if m.job.cancel != nil {
		m.job.cancel()
		<-m.job.done
	}
}

// pause stops the job. A call that is out is cancelled, and ends the job when it returns.
func (m *model) pause() {
	m.session.Pause()
	if m.job.cancel != nil {
		m.job.cancel()
		m.job.doing, m.job.moving, m.job.playing = cancelling, false, false
		return
	}
	m.endJob()
	m.say("Paused.")
}

// settleJob makes way for an action. Only a call that is out can't be dropped.
func (m *model) settleJob() error {
	if m.job.cancel != nil {
		return errors.New("a call is under way: wait for it, or cancel it with esc")
	}
	m.session.Pause()
	m.endJob()
	return nil
}

func (m *model) begin(move debug.Move) error {
	if m.session.CarriesOn(move) {
		return withChildren(func(m *model) error { return m.beginNow(move) })(m)
	}
	return m.beginNow(move)
}

func (m *model) play() error {
	if m.job.active() {
		m.pause()
		return nil
	}
	if m.session.CarriesOn(debug.Play) {
		return withChildren((*model).playNow)(m)
	}
	return m.playNow()
}

func (m *model) playNow() error {
	m.job.playing = true
	err := m.beginNow(debug.Play)
	if err != nil {
		m.endJob()
	}
	return err
}

// advance takes the move under way on for a slice of time.
func (m *model) advance() { _ = m.beginNow(debug.Resume) } // only a new move can be refused

// beginNow makes a move for a slice of time, and acts on how it stopped.
func (m *model) beginNow(move debug.Move) error {
	m.announce("Running…")
	m.activity.moving.Store(true)
	ctx, cancel := context.WithTimeout(context.Background(), slice)
	defer cancel()
	stop := m.session.Move(ctx, move)
	if stop.Reason == debug.Refused {
		return stop.Err
	}
	m.job.moving = true
	m.follow()
	switch {
	case stop.Reason == debug.Moving:
		m.later("Running…"+m.mapRunProgress(), m.advance)
	case stop.Reason == debug.Calling:
		m.call(stop.Call, stop.Job)
	case stop.Reason == debug.Asking:
		playing := m.job.playing
		m.endJob()
		m.open(m.askForAnswer(stop.Call, playing))
	case stop.Reason == debug.Arrived && m.job.playing:
		m.job.doing = "Playing…" + m.mapRunProgress()
		m.send(m.after(playPace, resumed{m.job.id, func() {
			if err := m.begin(debug.Play); err != nil {
				m.endJob()
			}
		}}))
	default:
		m.endJob()
		m.stopped(stop)
	}
	return nil
}

func (m *model) stopped(stop debug.Stop) {
	switch stop.Reason {
	case debug.Stuck:
		m.message = message{"The run can't go on: " + stop.Text, theme.Bad}
	case debug.Hit:
		m.message = message{stop.Text, theme.Accent}
	default:
		m.say(stop.Text)
		if disruption := m.session.Notices().DisruptionAt(&m.session.Run().Events[m.session.Cursor()]); stop.Text == "" {
			m.message = message{disruption, theme.Warning}
		}
	}
	if stop.Reason == debug.Ended && m.session.Cursor() == m.session.Timeline().Len()-1 {
		m.warnOfUnstruck()
	}
}

func (m *model) warnOfUnstruck() {
	if specs := m.session.Unstruck(); len(specs) > 0 {
		m.warn(fmt.Sprintf("The run has ended, and %s never struck: %s", phrase.Count(len(specs), "fault"), strings.Join(specs, "; ")))
	}
}

func (m *model) mapRunProgress() string {
	runs := m.session.Root().MapRuns
	if len(runs) == 0 || runs[len(runs)-1].Status != history.Running {
		return ""
	}
	c := runs[len(runs)-1].Executions
	return fmt.Sprintf(" %s: %s of %s children done, %s failed", runs[len(runs)-1].State,
		pane.Number(c.Total-c.Pending-c.PendingRedrive-c.Running), pane.Number(c.Total), pane.Number(c.Failed+c.TimedOut))
}

// call has real code answer a Task. An answer that comes is kept, even if the user has just cancelled.
func (m *model) call(call *runtime.Call, do debug.Job) {
	m.away(fmt.Sprintf("Calling %s…", call.State.Name), func(ctx context.Context) func() {
		apply, err := do(ctx)
		cancelled := ctx.Err() != nil
		return func() {
			switch {
			case err == nil:
				apply()
				m.advance()
				return
			case cancelled:
				m.say(fmt.Sprintf("The call of %s was cancelled. The next step makes it again.", call.State.Name))
			default:
				m.message = message{fmt.Sprintf("%s could not be called: %v", call.State.Name, err), theme.Bad}
			}
			m.session.Pause()
			m.endJob()
		}
	})
}
