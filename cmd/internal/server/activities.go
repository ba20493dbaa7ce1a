package server

import (
	"cmp"
	"container/list"
	"context"
	"maps"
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
	deleted chan struct{} // closed to end its workers' polls, so that they find a new activity of its name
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

func (c *catalog) newActivity(name string) *activity {
	description := ActivityDescription{c.home.With("activity", name).String(), name, history.EpochSeconds(time.Now()), &encryption{Type: awsOwnedKey}}
	return &activity{ActivityDescription: description, offered: make(chan struct{}, 1), deleted: make(chan struct{})}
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

func (c *catalog) createActivity(in activityRequest) (out ActivityDescription, err error) {
	tags, err := withTags(nil, in.Tags)
	if err = cmp.Or(checkName(in.Name), in.Encryption.check(), err); err != nil {
		return out, err
	}
	a := c.activities[*in.Name]
	switch {
	case a == nil && len(c.activities) >= maxMachines:
		return out, refuse("ActivityLimitExceeded", "stepback keeps at most %d activities.", maxMachines)
	case a == nil:
		a = c.newActivity(*in.Name)
		c.activities[a.Name], a.tags, a.Encryption = a, tags, in.Encryption.orDefault()
	case *a.Encryption != *in.Encryption.orDefault():
		return out, refuse("ActivityAlreadyExists", "Activity Already Exists: '%s'", a.ARN)
	}
	return ActivityDescription{ARN: a.ARN, Created: a.Created}, nil
}

func (c *catalog) findActivity(text *string) (*activity, error) {
	arn, err := parseARN("activityArn", text, "activity")
	if err != nil {
		return nil, err
	}
	if a := c.activities[arn.Name()]; a != nil && a.ARN == *text {
		return a, nil
	}
	return nil, refuse("ActivityDoesNotExist", "Activity Does Not Exist: '%s'", *text)
}

func (c *catalog) describeActivity(in activityRequest) (ActivityDescription, error) {
	a, err := c.findActivity(in.ARN)
	if err != nil {
		return ActivityDescription{}, err
	}
	return a.ActivityDescription, nil
}

func (c *catalog) deleteActivity(in activityRequest) (empty, error) {
	if a, _ := c.findActivity(in.ARN); a != nil {
		delete(c.activities, a.Name)
		close(a.deleted)
	}
	_, err := parseARN("activityArn", in.ARN, "activity")
	return empty{}, err
}

func (a *activity) listed() ActivityDescription {
	return ActivityDescription{ARN: a.ARN, Name: a.Name, Created: a.Created}
}

func (c *catalog) listActivities(in Paging) (listing[ActivityDescription], error) {
	return page("activities", in, maps.Values(c.activities), func(a *activity) string { return a.Name }, (*activity).listed)
}

type activityTask struct {
	Token string `json:"taskToken,omitzero"`
	Input string `json:"input,omitzero"`
}

func (s *Server) getActivityTask(ctx context.Context, in activityRequest) (none activityTask, err error) {
	s.mu.Lock()
	a, err := s.catalog.findActivity(in.ARN)
	s.mu.Unlock()
	if err = cmp.Or(err, api.CheckLength("workerName", in.Worker, 0, maxName)); err != nil {
		return none, err
	}
	ctx, stop := context.WithTimeout(ctx, longPoll)
	defer stop()
	for {
		select {
		case <-a.offered:
		case <-a.deleted:
			return none, nil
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
