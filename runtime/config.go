// Package runtime is the interpreter: a deterministic simulation of Step
// Functions that writes the history AWS would.
//
// It runs on one goroutine, with explicit frames and a queue ordered by
// simulated time. The same Config and answers give the same history, however
// the steps are spread out. A redrive or a fork rebuilds the frames from events.
package runtime

import (
	"cmp"
	"context"
	"io/fs"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/runtime/callback"
	"stepback/runtime/fault"
	"stepback/runtime/internal/reuse"
	"stepback/runtime/mock"
	"stepback/runtime/recording"
)

// Config says what to run and who answers its Tasks. For each call, the first
// of these that applies answers: Faults, Worker, Recording, Mocks, Machines, Typed, Lender, Fake, Stub.
// A call that starts one of Machines is not answered from the Recording.
type Config struct {
	Machine     *asl.Machine
	MachineName string
	Name        string           // of the execution; by default, drawn from the seed
	ARN         string           // of the execution; by default, in the account that AWS's documentation uses
	Started     *history.Details // what ExecutionStarted says beside the input, such as the role; may be nil
	Workflow    history.Workflow
	Input       payload.Text // by default, {}
	Seed        uint64
	SeedGiven   bool // the user chose Seed, so a saved run's does not replace it
	StartTime   time.Time

	Faults    []fault.Fault
	Worker    Worker
	Callbacks Callbacks
	// Recording answers by state, iteration and attempt. Departures from it become notes.
	Recording *history.Run
	Mocks     *mock.Case
	Machines  map[string]*asl.Machine // what states:startExecution can run, by name
	Typed     Typed
	Lender    *recording.Lender // with one, a rerun also borrows from the other iterations of its Recording
	Fake      *history.Fake
	Stub      bool

	S3    string // the folder that holds bucket/key
	Files fs.FS  // stands in for S3 when that is empty

	CrashAt   string // interrupts the service once, after that state
	StartAt   string
	StopAt    string // halts the run with a *Stopped, after that state
	Variables *payload.Object
	NoLimits  bool
	MaxMemory int64 // the bytes that the history may hold, if not stepback's own limit

	// After is the time between a run's end and its redrive.
	After time.Duration
	// From is the execution that wrote the run which a fork or a redrive carries on. It is nil for a recording.
	From *Execution

	inherited inherited
}

// Worker is real code that answers Tasks.
type Worker interface {
	// Takes reports whether the call is for this worker.
	Takes(call *Call) bool
	// Do makes the call. An error means that it could not be made, not that the Task failed.
	Do(ctx context.Context, call *Call) (Answer, error)
}

// Typed are answers that the user gave by hand, for a restart to use again.
type Typed = reuse.Typed[reply]

// settleInput gives a new execution its input. If that is not the made-up input, the made-up one is forgotten.
func (c *Config) settleInput() {
	fake := *cmp.Or(c.Fake, &history.Fake{})
	if c.Input.IsZero() {
		c.Input = payload.Of(cmp.Or[payload.Value](fake.Input, payload.NewObject()))
	}
	if fake.Input != nil && !payload.Equal(fake.Input, c.Input.Value()) {
		fake.Input = nil
		c.Fake = &fake
	}
}

// Callbacks says how real code answers a .waitForTaskToken Task. With no Mailbox, the Worker's answer is the callback.
type Callbacks struct {
	Mailbox  *callback.Mailbox
	Patience time.Duration
	Untimed  bool // the time inside the Worker does not count, since a person may hold it in a debugger
}
