package history

import (
	"fmt"
	"time"

	"stepback/history/payload"
)

var (
	noon   = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	invoke = &Details{Resource: "invoke", ResourceType: "lambda", Region: "us-east-1"}
)

func value(text string) payload.Value {
	v, err := payload.Parse(text)
	if err != nil {
		panic(err)
	}
	return v
}

func data(text string) payload.Text { return payload.Of(value(text)) }

// extend adds events a millisecond apart. Each links to the one before, unless it says otherwise.
func extend(run *Run, start time.Time, events ...Event) *Run {
	for i, ev := range events {
		ev.ID, ev.Time = len(run.Events)+1, start.Add(time.Duration(i)*time.Millisecond)
		if ev.Previous == 0 && ev.ID > 2 {
			ev.Previous = ev.ID - 1
		}
		run.Events = append(run.Events, ev)
	}
	return run
}

func called(start time.Time, input payload.Text) *Run {
	return extend(&Run{}, start,
		Event{Type: ExecutionStarted, Payload: input, Details: &Details{RoleARN: "arn:aws:iam::123456789012:role/orders"}},
		Event{Type: "TaskStateEntered", Name: "Charge", Payload: input},
		Event{Type: "TaskScheduled", Payload: input, Details: invoke},
		Event{Type: "TaskStarted", Details: invoke, Source: FromMock})
}

func succeed(run *Run, output payload.Text) *Run {
	return extend(run, run.Last().Time.Add(100*time.Millisecond),
		Event{Type: "TaskSucceeded", Payload: output, Details: invoke},
		Event{Type: "TaskStateExited", Name: "Charge", Payload: output},
		Event{Type: ExecutionSucceeded, Payload: output})
}

func fail(run *Run, cause string) *Run {
	failure := &Failure{"Card.Declined", cause}
	return extend(run, run.Last().Time.Add(100*time.Millisecond),
		Event{Type: "TaskFailed", Failure: failure, Details: invoke},
		Event{Type: ExecutionFailed, Failure: failure})
}

func redrive(run *Run) *Run {
	return extend(run, run.Last().Time.Add(time.Second),
		Event{Type: ExecutionRedriven, Number: 1},
		Event{Type: "TaskScheduled", Previous: 2, Payload: run.Events[0].Payload, Details: invoke},
		Event{Type: "TaskStarted", Details: invoke, Source: FromStub})
}

func item(i int) payload.Text {
	return data(fmt.Sprintf(`{"id":%d,"sku":"A-1204","count":2}`, 1_000_000+i))
}

func newMapRun(w Workflow) *MapRun {
	return &MapRun{
		ARN: "arn:aws:states:us-east-1:123456789012:mapRun:orders/Each:1f", State: "Each", Event: 4, Workflow: w,
		Status: Failed, Start: noon, Stop: noon.Add(time.Minute), MaxConcurrency: 3, ToleratedPercentage: 1.5,
	}
}

func addChild(m *MapRun, run *Run) {
	i := m.Len()
	m.Add(run.Events[0].Payload, 1)
	m.Attach(i, run)
	m.SetStatus(i, run.Status())
	m.Pack(i)
}

func parentOf(m *MapRun) *Run {
	failure := &Failure{Error: "States.ExceedToleratedFailureThreshold"}
	return extend(&Run{Workflow: Standard, MapRuns: []*MapRun{m}}, noon,
		Event{Type: ExecutionStarted, Payload: data(`{}`)},
		Event{Type: "MapStateEntered", Name: "Each", Payload: data(`{}`)},
		Event{Type: MapStateStarted},
		Event{Type: MapRunStarted, Details: &Details{MapRunARN: m.ARN}},
		Event{Type: MapRunFailed, Failure: failure},
		Event{Type: "MapStateFailed"},
		Event{Type: ExecutionFailed, Failure: failure})
}

// variedChildren differ in each way that packing must keep.
func variedChildren() []*Run {
	slow := succeed(called(noon.Add(time.Hour), item(2)), data(`"text"`))
	slow.Last().Time = slow.Last().Time.Add(time.Minute)
	assigning := succeed(called(noon.Add(-time.Second), payload.Raw("{ \"spaced\":\n 1.0 }")), data(`null`))
	assigning.Events[5].Details = &Details{Assigned: []Variable{{"a", data(`[1]`)}, {"b", data(`null`)}}}
	noted := fail(called(noon, item(4)), "")
	noted.Notes = []Note{{Kind: NoteLog, Event: 4, After: 5, Time: noon, Text: "line\n", Failure: &Failure{"E", "c"}}}
	again := succeed(called(noon.Add(time.Minute), item(5)), item(6))
	again.Earlier = []*Run{fail(called(noon, item(5)), "first")}
	nesting := succeed(called(noon, item(7)), item(8))
	nesting.Nested = []Nested{{4, succeed(called(noon, item(9)), item(9))}}
	inner := newMapRun(Express)
	inner.standardARNs = true // as in testdata/v1
	addChild(inner, fail(called(noon, item(10)), "inner"))
	mapping := parentOf(inner)
	mapping.Workflow = ""
	return []*Run{
		succeed(called(noon, item(0)), item(1)), succeed(called(noon.Add(time.Second), item(1)), item(2)),
		fail(called(noon, item(3)), `{"why":"a \"quote\""}`), succeed(redrive(fail(called(noon, item(3)), "no")), item(4)),
		slow, assigning, noted, again, nesting, mapping,
	}
}

// kinds has a run of each kind that a file can hold.
func kinds() map[string]*Run {
	definition := value(`{"StartAt":"Charge","States":{"Charge":{"Type":"Task","Resource":"arn:aws:states:::lambda:invoke","End":true}}}`)
	plain := succeed(called(noon, item(0)), item(1))
	plain.Name, plain.Machine, plain.ARN = "one", "orders", "arn:aws:states:us-east-1:123456789012:execution:orders:one"
	plain.Definition, plain.Workflow = definition, Standard
	plain.Setup = &Setup{
		Seed: 1<<64 - 1, Stub: true, NoLimits: true, S3: "data", StartAt: "Charge", Used: map[string]int{"Charge": 1, "A": 2},
		Mocks:     value(`{"StateMachines":{"orders":{"TestCases":{"Happy":{"Charge":"Paid"}}}},"MockedResponses":{"Paid":{"0":{"Return":1.0}}}}`),
		Variables: value(`{"limit":3}`).(*payload.Object), Machines: payload.NewObject(payload.Member{Key: "inner", Value: definition}),
	}
	plain.Nested, plain.Missing = []Nested{{4, fail(called(noon, item(2)), "nested")}}, Lacks{{Text: "Something is missing."}}

	redriven := succeed(redrive(fail(called(noon, item(0)), "no funds")), item(1))
	redriven.Definition, redriven.Workflow, redriven.Setup = definition, Standard, &Setup{}

	express := succeed(called(noon.Add(time.Second), item(0)), item(1))
	express.Definition, express.Workflow, express.Setup = definition, Express, &Setup{Seed: 7}
	express.Earlier = []*Run{called(noon, item(0))}
	express.Earlier[0].Notes = []Note{{Kind: NoteCrash, Event: 4, After: 4, Time: noon}}

	m := newMapRun(Standard)
	for _, child := range variedChildren() {
		addChild(m, child)
	}
	m.SetStatus(2, PendingRedrive)
	m.Add(data(`null`), 5)
	m.Add(item(11), 1)
	m.Attach(m.Len()-1, called(noon, item(11)))
	m.SetStatus(m.Len()-1, Running)
	m.AddRemote("arn:aws:states:us-east-1:123456789012:execution:orders/Each:far",
		Child{Status: TimedOut, Items: 2, Start: noon, Stop: noon.Add(time.Second), Redrives: 1, Failure: &Failure{Error: "States.Timeout"}})
	m.Items.ResultsWritten = 8
	return map[string]*Run{"plain": plain, "redriven": redriven, "express": express, "maprun": parentOf(m)}
}

// dump spells out all that a run holds, by other means than Write.
func dump(run *Run) string {
	if run == nil {
		return "none\n"
	}
	out := fmt.Sprintln(run.Name, run.ARN, run.Machine, run.Workflow, payload.JSON(run.Definition), run.Missing)
	if s := run.Setup; s != nil {
		out += fmt.Sprintln(s.Seed, s.Stub, s.NoLimits, s.S3, s.StartAt, s.Used, payload.JSON(s.Mocks), s.Variables.Len(), s.Machines.Len())
	}
	for _, ev := range run.Events {
		out += fmt.Sprintln(ev.ID, ev.Previous, ev.Time, ev.Type, ev.Name, ev.Number, ev.Payload, ev.Failure, ev.Truncated, ev.Source, ev.describe().Len())
		if ev.Details != nil {
			out += fmt.Sprintln(ev.Details.Resource, ev.Details.RoleARN, ev.Details.MapRunARN, ev.Details.Assigned)
		}
	}
	for _, n := range run.Notes {
		out += fmt.Sprintln(n.Kind, n.Event, n.After, n.Time, n.Text, n.Failure)
	}
	for _, earlier := range run.Earlier {
		out += "earlier " + dump(earlier)
	}
	for _, n := range run.Nested {
		out += fmt.Sprint("nested ", n.Event, dump(n.Run))
	}
	for _, m := range run.MapRuns {
		out += fmt.Sprintln(m.State, m.Event, m.Workflow, payload.JSON(m.Describe("")))
		for i := range m.Len() {
			out += dumpChild(m.Child(i)) + m.ChildARN(i) + dump(m.Open(i))
		}
	}
	return out
}

func dumpChild(c Child) string {
	return fmt.Sprintln(c.Status, c.Items, c.Input, c.Output, c.Failure, c.Start, c.Stop, c.Events, c.Redrives)
}
