package server

import (
	"cmp"
	"container/list"
	"context"
	"maps"
	"slices"
	"time"

	"stepback/cmd/internal/api"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
)

// longPoll is how long GetActivityTask waits for a task.
const longPoll = time.Minute

type activity struct {
	ActivityDescription
	tags    []tag
	queue   list.List     // of offer, oldest first
	offered chan struct{} // wakes one worker, which wakes the next if tasks are left
}

// ActivityDescription is DescribeActivity's response.
type ActivityDescription struct {
	ARN        string      `json:"activityArn"`
	Name       string      `json:"name,omitzero"`
	Created    float64     `json:"creationDate"`
	Encryption *encryption `json:"encryptionConfiguration,omitzero"`
}

// offer is a task that no worker has taken.
type offer struct {
	execution *Execution
	token     string
	input     payload.Value
}

func (s *Server) newActivity(name string) *activity {
	description := ActivityDescription{s.home.With("activity", name).String(), name, history.EpochSeconds(time.Now()), &encryption{Type: awsOwnedKey}}
	return &activity{ActivityDescription: description, offered: make(chan struct{}, 1)}
}

func (a *activity) wake() {
	if a.queue.Len() > 0 {
		select {
		case a.offered <- struct{}{}:
		default:
		}
	}
}

type activityRequest struct {
	ARN        *string     `json:"activityArn"`
	Name       *string     `json:"name"`
	Tags       []tag       `json:"tags"`
	Encryption *encryption `json:"encryptionConfiguration"`
	Worker     *string     `json:"workerName"`
}

func (s *Server) createActivity(in activityRequest) (out ActivityDescription, err error) {
	tags, err := withTags(nil, in.Tags)
	if err = cmp.Or(checkName(in.Name), in.Encryption.check(), err); err != nil {
		return out, err
	}
	a := s.activities[*in.Name]
	switch {
	case a == nil && len(s.activities) >= MaxMachines:
		return out, refuse("ActivityLimitExceeded", "stepback keeps at most %d activities.", MaxMachines)
	case a == nil:
		a = s.newActivity(*in.Name)
		s.activities[a.Name], a.tags, a.Encryption = a, tags, in.Encryption.orDefault()
	case *a.Encryption != *in.Encryption.orDefault():
		return out, refuse("ActivityAlreadyExists", "Activity Already Exists: '%s'", a.ARN)
	}
	return ActivityDescription{ARN: a.ARN, Created: a.Created}, nil
}

func (s *Server) findActivity(text *string) (*activity, error) {
	arn, err := parseARN("activityArn", text, "activity")
	if err != nil {
		return nil, err
	}
	if a := s.activities[arn.Name()]; a != nil && a.ARN == *text {
		return a, nil
	}
	return nil, refuse("ActivityDoesNotExist", "Activity Does Not Exist: '%s'", *text)
}

func (s *Server) describeActivity(in activityRequest) (ActivityDescription, error) {
	a, err := s.findActivity(in.ARN)
	if err != nil {
		return ActivityDescription{}, err
	}
	return a.ActivityDescription, nil
}

func (s *Server) deleteActivity(in activityRequest) (empty, error) {
	if a, _ := s.findActivity(in.ARN); a != nil {
		delete(s.activities, a.Name)
	}
	_, err := parseARN("activityArn", in.ARN, "activity")
	return empty{}, err
}

func (s *Server) listActivities(in Paging) (out struct {
	Activities []ActivityDescription `json:"activities"`
	Next       string                `json:"nextToken,omitzero"`
}, err error) {
	out.Activities, out.Next, err = page(in, maxPageToken, slices.Collect(maps.Values(s.activities)), func(a *activity) string { return a.Name },
		func(a *activity) ActivityDescription {
			return ActivityDescription{ARN: a.ARN, Name: a.Name, Created: a.Created}
		})
	return out, err
}

type activityTask struct {
	Token string `json:"taskToken,omitzero"`
	Input string `json:"input,omitzero"`
}

func (s *Server) getActivityTask(ctx context.Context, in activityRequest) (none activityTask, err error) {
	s.mu.Lock()
	a, err := s.findActivity(in.ARN)
	s.mu.Unlock()
	if err = cmp.Or(err, api.CheckLength("workerName", in.Worker, 0, maxName)); err != nil {
		return none, err
	}
	ctx, stop := context.WithTimeout(ctx, longPoll)
	defer stop()
	for {
		select {
		case <-a.offered:
		case <-ctx.Done():
			return none, nil
		case <-s.ctx.Done():
			return none, nil
		}
		s.mu.Lock()
		var next offer
		if first := a.queue.Front(); first != nil && ctx.Err() == nil {
			next = a.queue.Remove(first).(offer)
		}
		a.wake()
		s.mu.Unlock()
		pickUp := func(x *runtime.Execution) error {
			return x.PickUp(next.token, runtime.Pickup{Worker: *cmp.Or(in.Worker, new(string))})
		}
		if next.execution != nil && next.execution.Do(pickUp) == nil { // else it has just been stopped
			return activityTask{next.token, payload.JSON(next.input)}, nil
		}
	}
}
