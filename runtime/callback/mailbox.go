// Package callback carries what real code sends for a task token to the run that waits for it.
package callback

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"stepback/history"
	"stepback/history/payload"
)

// ErrClosed refuses a token whose Task has been answered, has timed out or was stopped, or never waited.
var ErrClosed = errors.New("no Task waits under this token")

// Message is a SendTaskSuccess, a SendTaskFailure or, with neither Output nor Failure, a SendTaskHeartbeat.
type Message struct {
	Token   string
	Output  payload.Value
	Failure *history.Failure
	Sent    time.Time // by the real clock
}

// IsHeartbeat reports whether the message leaves its Task waiting.
func (m Message) IsHeartbeat() bool { return m.Output == nil && m.Failure == nil }

// Mailbox keeps messages until a run takes them, so that a sender never waits for the interpreter.
// It is safe for concurrent use.
type Mailbox struct {
	// Secret goes into every token, so that nobody can work one out from the seed.
	Secret string

	mu       sync.Mutex
	open     map[string]bool
	messages []Message
	arrived  chan struct{} // closed and replaced when a message comes
}

// NewMailbox has no open token.
func NewMailbox() *Mailbox {
	return &Mailbox{Secret: rand.Text(), open: map[string]bool{}, arrived: make(chan struct{})}
}

// Open accepts messages for a token, and drops any that an earlier run left.
func (b *Mailbox) Open(token string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.open[token] = true
	b.messages = slices.DeleteFunc(b.messages, func(m Message) bool { return m.Token == token })
}

// Close refuses further messages for a token. It reports whether the token was still open.
func (b *Mailbox) Close(token string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	wasOpen := b.open[token]
	delete(b.open, token)
	return wasOpen
}

// Send delivers a message. All but a heartbeat close the token.
func (b *Mailbox) Send(m Message) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.open[m.Token] {
		return ErrClosed
	}
	if !m.IsHeartbeat() {
		delete(b.open, m.Token)
	}
	m.Sent = time.Now()
	b.messages = append(b.messages, m)
	close(b.arrived)
	b.arrived = make(chan struct{})
	return nil
}

// Take removes and returns the messages whose tokens are wanted, oldest first.
func (b *Mailbox) Take(wanted func(token string) bool) (taken []Message) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.messages = slices.DeleteFunc(b.messages, func(m Message) bool {
		if !wanted(m.Token) {
			return false
		}
		taken = append(taken, m)
		return true
	})
	return taken
}

// Await returns when there is a message for one of the tokens, or when ctx ends.
func (b *Mailbox) Await(ctx context.Context, tokens []string) {
	for {
		b.mu.Lock()
		found, arrived := slices.ContainsFunc(b.messages, func(m Message) bool { return slices.Contains(tokens, m.Token) }), b.arrived
		b.mu.Unlock()
		if found {
			return
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return
		}
	}
}
