package server

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"stepback/cmd/internal/api"
	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/service"
)

type stopped struct {
	Stop float64 `json:"stopDate"`
}

func (s *Server) stopExecution(_ context.Context, in executionRequest) (out stopped, err error) {
	e, at, err := s.findExecution(in.ARN)
	if err = cmp.Or(api.CheckLength("error", &in.Error, 0, service.MaxErrorLength), api.CheckLength("cause", &in.Cause, 0, service.MaxCauseLength), err); err != nil {
		return out, err
	}
	if _, err := parseARN("executionArn", in.ARN, "execution"); err != nil {
		return out, err
	}
	return stopped{history.EpochSeconds(e.stop(&history.Failure{Error: in.Error, Cause: in.Cause}, at.hops...))}, nil
}

// stop aborts the execution, or the child that hops lead to, if that runs. It returns when it ended.
func (e *Execution) stop(why *history.Failure, hops ...history.Hop) (end time.Time) {
	_ = e.Do(func(x *runtime.Execution) error {
		x.Stop(why, hops...)
		end = x.Now()
		if run := x.Run().At(hops...); run != nil {
			end = run.Last().Time
		}
		return nil
	})
	if len(hops) == 0 {
		e.letGo() // what it has started may need steps to end
	}
	return end
}

const reasonDeleting = "State machine is in DELETING status"

// redrive is kept so that a request which is sent again does not redrive again.
type redrive struct {
	Date  float64 `json:"redriveDate"`
	token string
	at    time.Time
}

func (s *Server) redriveExecution(_ context.Context, in executionRequest) (out redrive, err error) {
	const tokensKept, tokenLife = 10, 15 * time.Minute
	if in.ClientToken != nil {
		if err := api.CheckLength("clientToken", in.ClientToken, 1, 64); err != nil {
			return out, err
		}
		out.token = *in.ClientToken
	}
	e, at, err := s.findExecution(in.ARN)
	if err != nil {
		return out, err
	}
	if len(at.hops) > 0 {
		return out, invalid("%s", service.ErrChildRedrive.Reason)
	}
	err = e.Continue(func(old *runtime.Execution) (*runtime.Execution, error) {
		if i := slices.IndexFunc(e.redrives, func(r redrive) bool { return r.token == out.token && time.Since(r.at) < tokenLife }); i >= 0 && out.token != "" {
			out = e.redrives[i]
			return old, nil
		}
		if e.machine.deleting.Load() {
			return nil, &service.Refusal{Reason: reasonDeleting}
		}
		if !old.Done() && old.Run().Status() != history.Running {
			return nil, &service.Refusal{Reason: "Execution has a Map Run whose children are still running"}
		}
		// A fault goes on where it left off, so one that has struck its number of times lets the redrive through.
		c := e.Config
		c.Faults, c.After, c.CrashAt = old.Faults(), e.sinceEnd(), old.Config().CrashAt
		x, err := runtime.Redrive(e.shown(old), c)
		if err == nil {
			out.Date, out.at = history.EpochSeconds(summarise(x.Run()).Redriven), time.Now()
			e.redrives = append(e.redrives[max(len(e.redrives)+1-tokensKept, 0):], out)
		}
		return x, err
	})
	if refusal, ok := errors.AsType[*service.Refusal](err); ok {
		err = refuse(cmp.Or(refusal.Code, "ExecutionNotRedrivable"), "%s", refusal.Reason)
	} else if err != nil {
		err = refuse("ExecutionNotRedrivable", "%s", explain(err))
	}
	return out, err
}
