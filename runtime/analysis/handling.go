package analysis

import (
	"time"

	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/service"
)

// Handling is what one state's Retry and Catch make of an error.
type Handling struct {
	State            *asl.State
	Retrier, Catcher int           // the first of each that matches, or -1
	Used             int           // how often the retrier has been used
	Wait             time.Duration // before its next retry, without jitter
}

// Retries reports whether a retrier matches and has attempts left.
func (h Handling) Retries() bool {
	return h.Retrier >= 0 && h.Used < h.State.Retry[h.Retrier].MaxAttempts
}

// Handles reports whether the state retries or catches the error.
func (h Handling) Handles() bool { return h.Retries() || h.Catcher >= 0 }

// followError follows an error up from a visit, through the Maps and Parallels around it, until one handles it.
func followError(f *runtime.Frame, trouble *runtime.Problem) (way []Handling) {
	for ; f != nil; f = f.Outer() {
		h := Handling{State: f.State, Retrier: trouble.Retrier(f.State), Catcher: trouble.Catcher(f.State)}
		if h.Retrier >= 0 {
			used, wait := f.Retries(h.Retrier)
			h.Used, h.Wait = used, time.Duration(min(wait, service.StandardLifetime))*time.Millisecond
		}
		if way = append(way, h); h.Handles() {
			break
		}
	}
	return way
}
