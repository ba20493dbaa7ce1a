package pane

import (
	"fmt"
	"testing"
	"time"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
)

// serial is a run of about so many events: a Map that calls a Task for one item after another.
func serial(events int) *timeline.Timeline {
	run, input := &history.Run{}, payload.Raw(`{"sku":"tea","price":4.5}`)
	add := func(kind history.Type, name string, number int) {
		id := len(run.Events) + 1
		run.Events = append(run.Events, history.Event{ID: id, Previous: id - 1, Time: time.UnixMilli(int64(id) * 20), Type: kind, Name: name, Number: number, Payload: input})
	}
	add(history.ExecutionStarted, "", 0)
	add("MapStateEntered", "Each item", 0)
	add(history.MapStateStarted, "", 0)
	for i := 0; len(run.Events) < events; i++ {
		add(history.MapIterationStarted, "Each item", i)
		for _, kind := range []history.Type{"TaskStateEntered", "TaskScheduled", "TaskStarted", "TaskSucceeded", "TaskStateExited"} {
			add(kind, "Charge card", 0)
		}
		add(history.MapIterationSucceeded, "Each item", i)
	}
	return timeline.New(run)
}

// keyAndFrame uses a pane so low that the small run fills it too.
func keyAndFrame(b *testing.B, name string, p Pane, f Frame) {
	b.Run(name, func(b *testing.B) {
		f.Width, f.Height, f.Focused = 95, max(f.Height, 8), true
		p.In(f).Move(Bottom)
		for m := Up; b.Loop(); m = Up + Down - m {
			p.In(f).Move(m)
			p.In(f).View()
		}
	})
}

func BenchmarkKeyAndFrame(b *testing.B) {
	for _, events := range []int{50, 25_000} {
		f := Frame{Timeline: serial(events), Cursor: events}
		keyAndFrame(b, fmt.Sprint("Events/", events), new(Events), f)
		keyAndFrame(b, fmt.Sprint("Table/", events), new(Table), f)
		keyAndFrame(b, fmt.Sprint("Calls/", events), new(Calls), f)
	}
	for _, children := range []int{50, 1_000_000} {
		m := &history.MapRun{ARN: "arn:aws:states:us-east-1:123456789012:mapRun:m/Rows:1", State: "Rows"}
		for i := range children {
			if m.Add(payload.Of(payload.Int(i)), 1); i%(children/50) == 0 {
				m.SetStatus(i, history.Failed)
			}
		}
		for _, filter := range []history.Status{"", history.Failed} {
			p := NewMapRun(m, nil)
			p.filter.status = filter
			keyAndFrame(b, fmt.Sprint("MapRun", filter, "/", children), p, Frame{Height: 19})
		}
	}
	for _, count := range []int{50, 10_000} {
		items := make([]payload.Value, count)
		for i := range items {
			items[i] = value(`{"sku":"tea","price":4.5}`)
		}
		d, data := new(Document), payload.NewArray(items...)
		d.Set(JSON("Input", data))
		keyAndFrame(b, fmt.Sprint("Document/", data.Size(), "B"), d, Frame{Height: 19})
	}
}
