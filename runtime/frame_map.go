package runtime

import (
	"cmp"
	"slices"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/timeline"
	"stepback/runtime/asl"
	"stepback/runtime/internal/distmap"
	"stepback/runtime/internal/s3"
)

// The methods of a Frame for a Parallel or a Map.

// Branches evaluates how many branches a Parallel has, or items an inline Map.
func (f *Frame) Branches() (count int, trouble *Problem) {
	if f.fan, trouble = f.env.newFan(); trouble != nil {
		return 0, f.failed(trouble)
	}
	return len(f.fan.results), nil
}

// BranchInput evaluates the input of one of the Branches.
func (f *Frame) BranchInput(i int) (payload.Value, *Problem) {
	if f.State.Type == asl.Parallel {
		return f.fan.input, nil
	}
	return f.SelectItem(f.fan.input, i, s3.StateItem(f.fan.items[i]))
}

// SelectItem applies a Map's ItemSelector, in which `$` is input, to item i.
func (f *Frame) SelectItem(input payload.Value, i int, item s3.Item) (payload.Value, *Problem) {
	selected, trouble := f.env.selectItem(input, i, item)
	f.env.item, f.env.itemIndex = nil, 0
	return selected, f.failed(trouble)
}

// BranchIndex is the index, by the definition, of a branch or an iteration in the timeline.
func (f *Frame) BranchIndex(branch *timeline.Node) int { return f.reader.indexOf(branch) }

// StartMapRun evaluates the fields that a Distributed Map needs in order to start.
func (f *Frame) StartMapRun() *Problem {
	_, trouble := f.env.newMapRun()
	return trouble
}

// MapFields evaluates a Map's own fields. With a problem, they are nil or have only what StartMapRun evaluates.
func (f *Frame) MapFields() (*MapFields, *Problem) {
	m, trouble := f.env.newMapRun()
	if trouble != nil {
		return nil, f.failed(trouble)
	}
	return &m.MapFields, f.failed(m.configure(f.env))
}

// Batcher evaluates a Map's ItemBatcher, which is to add children to a record.
func (f *Frame) Batcher(input payload.Value, record *history.MapRun) (*distmap.Batcher, *Problem) {
	return f.env.newBatcher(input, record)
}

// MapRunResult evaluates a Distributed Map's fields, and gives its raw result if its Map Run has succeeded.
func (f *Frame) MapRunResult() payload.Value {
	b, e := f.reader, f.env
	fields, trouble := f.MapFields()
	if trouble != nil || f.Attempt == nil || b.find(f.Attempt, timeline.Is(history.MapRunSucceeded)) < 0 {
		return nil
	}
	started := b.events[max(b.find(f.Attempt, timeline.Is(history.MapRunStarted)), 0)].ID
	index := slices.IndexFunc(b.process.run.MapRuns, func(r *history.MapRun) bool { return r.Event == started })
	if index < 0 {
		b.lack("the history does not have the Map Run's children, so not its raw result")
		return nil
	}
	m := &mapRun{visit: e.visit, MapFields: *fields, record: b.process.run.MapRuns[index]}
	writer := cmp.Or(e.visit.state.Map.Writer, &asl.ResultWriter{})
	if writer.Parameters == nil {
		return m.gather(e, writer).value
	}
	folder, _ := m.destination(e, m.record.ARN)
	return m.outcomes().Location(folder)
}
