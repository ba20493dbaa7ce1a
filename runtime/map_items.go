package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"stepback/history"
	"stepback/history/errname"
	"stepback/history/payload"
	"stepback/history/remedy"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
	"stepback/runtime/internal/distmap"
	"stepback/runtime/internal/s3"
	"stepback/runtime/service"
)

// stateItems is the array that a Map takes from its input. A Distributed Map takes an object too.
func (e *env) stateItems(input payload.Value) (payload.Value, *Problem) {
	state := e.visit.state
	items, trouble := e.stage(state.Map.Items, input)
	if trouble != nil {
		if trouble.Error == errname.Runtime {
			trouble.Error, trouble.Fatal = errname.ReferencePathConflict, false
		}
		return nil, trouble
	}
	if kind := payload.Kind(items); kind == "array" || kind == "object" && state.Map.Distributed {
		return items, nil
	}
	if state.Map.Items != nil {
		return nil, e.unsuitable(state.Map.Items, items, "an array")
	}
	field := "ItemsPath"
	if state.JSONata {
		field = "Items"
	}
	return nil, e.fieldProblem("", fmt.Sprintf("Map state input must be an array but was: %s. There is no '%s' to pick one.", payload.Brief(items, briefLength), field))
}

// concurrency is how many iterations of an inline Map run at once.
func (e *env) concurrency(input payload.Value) (int, *Problem) {
	quota := service.MaxIterations
	limit, trouble := e.integer(e.visit.state.Map.MaxConcurrency, input, 0)
	if e.visit.thread.process.x.setup.NoLimits {
		quota = math.MaxInt
	}
	return min(cmp.Or(limit, quota), quota), trouble
}

// selectItem applies ItemSelector.
func (e *env) selectItem(input payload.Value, index int, item s3.Item) (payload.Value, *Problem) {
	selected := item.Value
	if selector := e.visit.state.Map.ItemSelector; selector != nil {
		var key, source payload.Value
		if e.visit.state.Map.Distributed {
			source = payload.String(item.Source)
		}
		if item.Keyed {
			key = payload.String(item.Key)
		}
		e.itemIndex, e.item = index, payload.NewObject([]payload.Member{
			{Key: "Index", Value: payload.Int(index)},
			{Key: "Key", Value: key},
			{Key: "Value", Value: item.Value},
			{Key: "Source", Value: source},
		}...)
		var trouble *Problem
		if selected, trouble = e.stage(selector, input); trouble != nil {
			return nil, trouble
		}
	} else if item.Keyed {
		selected = payload.ObjectOf("Key", payload.String(item.Key)).With("Value", item.Value)
	}
	return selected, e.checkSize(selected, "item")
}

// errSelector ends a read early, when an item can't be given to a child.
var errSelector = errors.New("an item could not be selected")

// loadItems gives the Map Run its children, from the state's data or its ItemReader.
func (m *mapRun) loadItems() *Problem {
	e := m.visit.env()
	children, trouble := e.newBatcher(m.Input, m.record)
	if trouble != nil {
		return trouble
	}
	index := 0
	each := func(item s3.Item) error {
		var selected payload.Value
		if selected, trouble = e.selectItem(m.Input, index, item); trouble != nil {
			return errSelector
		}
		index++
		children.Add(selected)
		if trouble = e.checkLimit(children.Size, service.MaxPayload, "batch of one item with its BatchInput"); trouble != nil {
			return errSelector
		}
		return nil
	}
	var unread *Problem
	if m.Items != nil {
		s3.EachStateItem(m.Items, each)
	} else {
		unread = m.readItems(each)
	}
	children.Flush()
	return cmp.Or(trouble, unread)
}

// setItemsSource marks the Map Run's first event, as a Task's is marked with who answered it.
func (m *mapRun) setItemsSource(source history.Source) {
	startOf(m.visit.thread.process.run, m.record).Source = source
}

func startOf(run *history.Run, record *history.MapRun) *history.Event {
	at, _ := run.Index(record.Event)
	return &run.Events[at]
}

func (m *mapRun) readItems(each func(s3.Item) error) *Problem {
	v, x := m.visit, m.visit.thread.process.x
	if failure := v.fault(fault.StageReader); failure != nil {
		return ProblemOf(*failure)
	}
	request, recorded := m.Reader, v.recorded.MapRun(v.attempts-1)
	var err error
	switch {
	case request.MaxItems < 0:
		err = fmt.Errorf("field MaxItems must be positive, and in the ItemReader of '%s' it is %d", v.state.Name, request.MaxItems)
	case x.store != nil:
		err = m.readStore(each)
	case recorded != nil && recorded.Len() > 0:
		m.addChildrenOf(recorded)
		m.setItemsSource(startOf(v.thread.process.recording.Run(), recorded).Source)
	case x.madeUp().Has(v.state):
		m.setItemsSource(history.FromStub)
		for _, value := range x.madeUp().Items(v.state, request.MaxItems) {
			err = cmp.Or(err, each(s3.Item{Value: value, Source: "s3://" + request.Bucket}))
		}
	case x.setup.Stub:
		m.setItemsSource(history.FromStub)
		err = each(s3.Item{Value: payload.ObjectOf("Bucket", payload.OptionalString(request.Bucket)).With("Key", payload.String(request.Key+request.Prefix)), Source: "s3://" + request.Bucket})
	default:
		return &Problem{Stuck: remedy.ReaderFolder.Errorf("the Map %q reads s3://%s/%s", v.state.Name, request.Bucket, request.Key+request.Prefix).About(request.Bucket)}
	}
	if errors.Is(err, s3.ErrLimit) {
		return &Problem{Stuck: err}
	}
	if err != nil {
		return ProblemOf(history.Failure{Error: errname.ItemReaderFailed, Cause: err.Error()})
	}
	return nil
}

// readStore reads the items from the S3 folder. A step that is taken again gets the children that it had the first time.
func (m *mapRun) readStore(each func(s3.Item) error) error {
	p := m.visit.thread.process
	x := p.x
	read := x.useFolder("items of "+m.record.ARN, func() folderResult {
		found, request := folderResult{children: m.record}, m.Reader
		request.OneColumn = func(source, delimiter string) {
			found.doubt = fmt.Sprintf("warning: the Map %q reads %s as one column, as AWS would. If it has several, set CSVDelimiter to %s.", m.visit.state.Name, source, delimiter)
		}
		found.err = x.store.Read(request, each)
		return found
	})
	if read.doubt != "" {
		p.note(history.Note{Kind: history.NoteLog, Event: m.opened, Text: read.doubt})
		p.noteInRoot(history.Note{Kind: history.NoteLog, Text: read.doubt})
	}
	switch {
	case read.children == m.record:
	case errors.Is(read.err, errSelector):
		return x.store.Read(m.Reader, each) // to meet the item that could not be selected
	case read.err == nil:
		m.addChildrenOf(read.children)
	}
	return read.err
}

func (m *mapRun) addChildrenOf(other *history.MapRun) {
	for i := range other.Len() {
		child := other.Child(i)
		m.record.Add(child.Input, child.Items)
	}
}

func (e *env) readerRequest(reader *asl.ItemReader, input payload.Value) (s3.Request, *Problem) {
	bucket, key, prefix, trouble := e.location(reader.Parameters, input)
	if trouble != nil {
		return s3.Request{}, trouble
	}
	maxItems, trouble := e.integer(reader.MaxItems, input, anyInteger)
	return s3.Request{
		List: reader.List, Bucket: bucket, Key: key, Prefix: prefix,
		InputType: reader.InputType, ManifestType: reader.ManifestType, Transformation: reader.Transformation, ItemsPointer: reader.ItemsPointer,
		CSVHeaderLocation: reader.CSVHeaderLocation, CSVDelimiter: reader.CSVDelimiter, CSVHeaders: reader.CSVHeaders, MaxItems: maxItems,
	}, trouble
}

func (e *env) newBatcher(input payload.Value, record *history.MapRun) (*distmap.Batcher, *Problem) {
	b := &distmap.Batcher{Record: record}
	options := e.visit.state.Map.Batcher
	if options == nil {
		return b, nil
	}
	var items, bytes, shared *Problem
	b.MaxItems, items = e.integer(options.MaxItems, input, 1)
	b.MaxBytes, bytes = e.integer(options.MaxBytes, input, 1)
	if options.Input != nil {
		b.Shared, shared = e.eval(options.Input, input)
	}
	b.MaxBytes = min(cmp.Or(b.MaxBytes, service.MaxPayload), service.MaxPayload)
	return b, cmp.Or(items, bytes, shared)
}
