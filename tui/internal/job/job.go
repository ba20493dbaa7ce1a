// Package job runs the long work that goes on between keys, such as a move or a real call.
package job

import (
	"context"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"stepback/runtime/debug"
)

// Slice is how long to work before looking at the keys again.
const Slice = 30 * time.Millisecond

// Runner runs one job at a time, and collects the commands that Update returns.
type Runner struct {
	Doing   string // for the message line; "" when there is no job
	Moving  bool   // the job is a move, not a load
	Playing bool

	Activity *Activity
	Instant  bool // timers fire at once, as when there is no terminal
	// Timer, if set, takes the place of the real clock.
	Timer func(time.Duration, tea.Msg)

	id      int                // tags the job's messages, so that those of an earlier job are dropped
	cancel  context.CancelFunc // set while work is on another goroutine
	done    chan struct{}      // closed when that work has returned
	pending []tea.Cmd
}

// Activity says what the screen is slow over. Another goroutine reads it meanwhile, to show progress.
type Activity struct {
	Doing    atomic.Pointer[string]
	Moving   atomic.Bool
	Searched atomic.Int64 // rows
	Unwanted atomic.Bool  // the user has pressed esc
}

// Announce names work that may take long, in case it does.
func (r *Runner) Announce(doing string) { r.Activity.Doing.Store(&doing) }

// Searching counts a row, and reports whether the search is still wanted.
func (r *Runner) Searching() bool {
	r.Activity.Searched.Add(1)
	return !r.Activity.Unwanted.Load()
}

// Active reports whether there is a job.
func (r *Runner) Active() bool { return r.Doing != "" }

// IsAway reports whether the job has work on another goroutine.
func (r *Runner) IsAway() bool { return r.cancel != nil }

// Send queues a command for Flush.
func (r *Runner) Send(cmd tea.Cmd) { r.pending = append(r.pending, cmd) }

// Flush takes the queued commands.
func (r *Runner) Flush() tea.Cmd {
	cmd := tea.Batch(r.pending...)
	r.pending = nil
	return cmd
}

// SendAfter has a message arrive after a time.
func (r *Runner) SendAfter(d time.Duration, msg tea.Msg) {
	if r.Instant {
		d = 0
	} else if r.Timer != nil {
		r.Timer(d, msg)
		return
	}
	r.Send(tea.Tick(d, func(time.Time) tea.Msg { return msg }))
}

// Next is the message that carries a job's next part. Give it to Resume.
type Next struct {
	job  int
	then func()
}

// Resume does the next part, unless its job has ended.
func (r *Runner) Resume(next Next) {
	if next.job == r.id {
		next.then()
	}
}

// After goes on with the job after a time. With 0, that is once the waiting keys have been seen.
func (r *Runner) After(d time.Duration, doing string, then func()) {
	r.Doing = doing
	r.SendAfter(d, Next{r.id, then})
}

// Result is what came of work on another goroutine.
type Result struct {
	Apply     func() // gives it to the session
	Err       error
	Cancelled bool
}

// Away runs blocking work on another goroutine. then is the job's next part.
func (r *Runner) Away(doing string, work debug.Job, then func(Result)) {
	ctx, cancel := context.WithCancel(context.Background())
	id, done := r.id, make(chan struct{})
	r.Doing, r.cancel, r.done = doing, cancel, done
	var result Result
	go func() {
		defer close(done)
		result.Apply, result.Err = work(ctx)
		result.Cancelled = ctx.Err() != nil
	}()
	r.Send(func() tea.Msg {
		<-done
		return Next{id, func() {
			r.cancel, r.done = nil, nil
			cancel()
			then(result)
		}}
	})
}

// Cancelling is Doing from Cancel until the work returns.
const Cancelling = "Cancelling…"

// Cancel asks the work that is away to return.
func (r *Runner) Cancel() {
	r.cancel()
	r.Doing, r.Moving, r.Playing = Cancelling, false, false
}

// End drops the job. Work that is away is cancelled and waited for, so that no handler outlives the program.
func (r *Runner) End() {
	if r.IsAway() {
		r.cancel()
		<-r.done
	}
	*r = Runner{Activity: r.Activity, Instant: r.Instant, Timer: r.Timer, id: r.id + 1, pending: r.pending}
}

// GaveUp is the message after slow work during which the user pressed esc.
type GaveUp struct {
	Dialogs int // how many were open before the work
}
