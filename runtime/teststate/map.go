package teststate

import (
	"errors"
	"testing/fstest"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/internal/s3"
	"stepback/runtime/service"
)

// ErrTooManyFailures refuses a test in which more iterations fail than there are.
var ErrTooManyFailures = errors.New("more iterations fail than the Map has")

// iterate evaluates a Map's own fields, and gives its mocked result.
func (t *tester) iterate() (payload.Value, *runtime.Problem) {
	fields, trouble := t.traced.MapFields()
	if fields != nil {
		t.showPath("afterItemsPath", fields.Items)
		t.out.MapSettings = fields.Settings
	}
	if trouble != nil {
		return nil, trouble
	}
	total := t.Failures // unless something says how many there are
	if fields.Items != nil || t.ReaderData != nil {
		total, trouble = t.showItems(fields)
	} else if results, ok := t.Answer.Result.(*payload.Array); ok {
		total = results.Len()
	}
	var limits service.MapLimits
	limits.Set(fields.Settings)
	// Unlike an execution, a test tolerates every failure if the Map sets no threshold.
	hasThreshold := fields.Settings.ToleratedCount != nil || fields.Settings.ToleratedPercentage != nil
	switch {
	case trouble != nil:
		return nil, trouble
	case t.Failures > total:
		return nil, &runtime.Problem{Stuck: ErrTooManyFailures}
	case t.Answer.Failure == nil && hasThreshold && limits.Exceeded(t.Failures, total):
		return nil, runtime.ProblemOf(service.ThresholdExceeded)
	}
	return t.answered(*t.Answer)
}

// showItems makes the children's inputs, and shows them before and after they are batched.
func (t *tester) showItems(fields *runtime.MapFields) (count int, trouble *runtime.Problem) {
	items, err := t.items(fields)
	if err != nil {
		return 0, runtime.ProblemOf(history.Failure{Error: errname.ItemReaderFailed, Cause: err.Error()})
	}
	record := &history.MapRun{}
	children, trouble := t.untraced.Batcher(fields.Input, record)
	if trouble != nil {
		return 0, trouble
	}
	var read, selected, batches []payload.Value
	for i, item := range items {
		value, trouble := t.untraced.SelectItem(fields.Input, i, item)
		if trouble != nil {
			return 0, trouble
		}
		read, selected = append(read, item.Value), append(selected, value)
		children.Add(value)
	}
	children.Flush()
	options := t.state.Map
	if options.Reader != nil && options.Reader.ItemsPointer != "" {
		t.out.Data["afterItemsPointer"] = payload.NewArray(read...)
	}
	if options.ItemSelector != nil {
		t.out.Data["afterItemSelector"] = payload.NewArray(selected...)
	}
	if options.Batcher != nil {
		for i := range record.Len() {
			batches = append(batches, record.Child(i).Input.Value())
		}
		t.out.Data["afterItemBatcher"] = payload.NewArray(batches...)
	}
	return len(items), nil
}

// items come from the state's data or from ReaderData, and never from a file.
func (t *tester) items(fields *runtime.MapFields) (items []s3.Item, err error) {
	keep := func(item s3.Item) error {
		items = append(items, item)
		return nil
	}
	if fields.Items != nil {
		s3.EachStateItem(fields.Items, keep)
		return items, nil
	}
	request := fields.Reader
	if request.List || request.ManifestType != "" || request.InputType == "MANIFEST" { // the data can't lead to further objects
		request = s3.Request{InputType: "JSON", MaxItems: request.MaxItems}
	}
	request.Bucket, request.Key = "test", "mapItemReaderData"
	err = s3.FromFS(fstest.MapFS{"test/mapItemReaderData": {Data: []byte(*t.ReaderData)}}).Read(request, keep)
	for i := range items {
		items[i].Source = "s3://" + fields.Reader.Bucket + "/" + fields.Reader.Key
	}
	return items, err
}
