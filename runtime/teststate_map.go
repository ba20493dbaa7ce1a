package runtime

import (
	"testing/fstest"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime/internal/s3"
)

// iterate evaluates a Map's own fields, and gives its mocked result.
func (t *stateTester) iterate() (payload.Value, *Problem) {
	options := t.visit.state.Map
	m, trouble := t.newMapRun()
	if trouble != nil {
		return nil, trouble
	}
	t.showPath("afterItemsPath", m.items)
	t.out.MaxConcurrency = &m.asked
	if trouble := m.configure(t.env); trouble != nil {
		return nil, trouble
	}
	if options.ToleratedCount != nil {
		t.out.ToleratedCount = &m.count
	}
	if options.ToleratedPercentage != nil {
		t.out.ToleratedPercentage = &m.percent
	}
	m.record = &history.MapRun{}
	if options.Reader == nil || t.ReaderData != nil {
		trouble = t.loadItems(m)
	} else if results, ok := t.Answer.Result.(*payload.Array); ok {
		m.record.Items.Total = results.Len()
	} else {
		m.record.Items.Total = t.Failures // nothing says how many there are
	}
	switch {
	case trouble != nil:
		return nil, trouble
	case t.Failures > m.record.Items.Total:
		return nil, &Problem{Stuck: ErrTooManyFailures}
	// Unlike an execution, a test tolerates every failure if the Map sets no threshold.
	case t.Answer.Failure == nil && (options.ToleratedCount != nil || options.ToleratedPercentage != nil) && m.countFailure(t.Failures):
		return nil, thresholdExceeded()
	}
	return t.answered(*t.Answer)
}

// loadItems makes the children's inputs, and shows them before and after they are batched.
func (t *stateTester) loadItems(m *mapRun) *Problem {
	state := t.visit.state
	var read, selected, batches []payload.Value
	items, trouble := t.items(m)
	if trouble != nil {
		return trouble
	}
	children, trouble := t.newBatcher(m.input, m.record)
	if trouble != nil {
		return trouble
	}
	e := t.visit.env() // with no trace, and so that $$.Map stays out of the later fields
	for i, item := range items {
		value, trouble := e.selectItem(m.input, i, item)
		if trouble != nil {
			return trouble
		}
		read, selected = append(read, item.Value), append(selected, value)
		children.Add(value)
	}
	children.Flush()
	if reader := state.Map.Reader; reader != nil && reader.ItemsPointer != "" {
		t.out.Data["afterItemsPointer"] = payload.NewArray(read...)
	}
	if state.Map.ItemSelector != nil || state.Parameters != nil {
		t.out.Data["afterItemSelector"] = payload.NewArray(selected...)
	}
	if state.Map.Batcher != nil {
		for i := range m.record.Len() {
			batches = append(batches, m.record.Child(i).Input.Value())
		}
		t.out.Data["afterItemBatcher"] = payload.NewArray(batches...)
	}
	return nil
}

// items come from the state's data or from ReaderData, and never from a file.
func (t *stateTester) items(m *mapRun) (items []s3.Item, trouble *Problem) {
	if m.items != nil {
		eachStateItem(m.items, func(item s3.Item) error {
			items = append(items, item)
			return nil
		})
		return items, nil
	}
	request, source := m.request, "s3://"+m.request.Bucket+"/"+m.request.Key
	if request.List || request.ManifestType != "" || request.InputType == "MANIFEST" { // the data can't lead to further objects
		request = s3.Request{InputType: "JSON", MaxItems: request.MaxItems}
	}
	request.Bucket, request.Key = "test", "mapItemReaderData"
	err := s3.FromFS(fstest.MapFS{"test/mapItemReaderData": {Data: []byte(*t.ReaderData)}}).Read(request, func(item s3.Item) error {
		item.Source = source
		items = append(items, item)
		return nil
	})
	if err != nil {
		return nil, ProblemOf(history.Failure{Error: errname.ItemReaderFailed, Cause: err.Error()})
	}
	return items, nil
}
