package history

import (
	"errors"
	"fmt"
	"strings"

	"stepback/history/payload"
)

// Read gives the runs in a file's text, in the order in which they first appear: one, unless the file
// mixes several executions, as a log does. It takes stepback's own files and all the forms that
// docs/file-format.md lists. What the text lacks is in each run's Missing. Payloads are slices of text.
func Read(text string) ([]*Run, error) {
	text = jsonOfCSV(text)
	r := reader{scanner: scanner{text: text}}
	top := r.values()
	switch {
	case r.newer != "":
		return nil, fmt.Errorf("it is in version %s of stepback's file format, and this stepback reads version %d: upgrade stepback", r.newer, version)
	case r.fault != nil && !r.fault.cut:
		return nil, r.syntaxError()
	case r.problem != nil:
		return nil, r.problem
	case r.found == 0 && r.fault != nil:
		return nil, payload.ErrorAt(text, r.fault.at, "the file is cut off before the end of any event")
	case r.found == 0:
		return nil, errors.New(r.whyNoEvents(top))
	}
	return r.runs()
}

// Recognise reports whether a file that starts with head looks like a history. Its first 64 kB will do.
func Recognise(head string) bool {
	r := reader{scanner: scanner{text: jsonOfCSV(head)}}
	top := r.values()
	if r.found > 0 || r.glimpsed || top.emptyList {
		return true
	}
	return r.isPython() && strings.Contains(head, "'previousEventId': ")
}

// reader finds events in JSON text of any layout, in one pass.
type reader struct {
	scanner
	problem error  // the first thing that is sound JSON and no sound history
	newer   string // a version that is past ours

	events []Event // those that do not name their execution
	parts  []part
	logs   []*logGroup // those that do
	byARN  map[string]*logGroup

	found      int    // events, of both kinds
	glimpsed   bool   // something only an event has was seen
	unreadable int    // entries among the events that are not events
	badTime    string // a timestamp in no known form
	moreLogs   bool   // a log's listing has a further page

	inner, outer []field // stacks of the members of the objects that are open
	keys         map[string]string
	shared       map[string]*Details
	scratch      []byte
	inMessage    bool
	inLog        bool // a line has begun with a time
	runDepth     int
}

// refuse notes a problem. Reading goes on, since a newer version would explain it.
func (r *reader) refuse(at int, reason string) {
	switch {
	case r.problem != nil || r.fault != nil:
	case r.inMessage:
		r.problem = errors.New(reason)
	default:
		r.problem = payload.ErrorAt(r.text, at, reason)
	}
}

func (r *reader) isPython() bool {
	return r.fault != nil && strings.HasPrefix(r.text[r.fault.at:], "'") && r.found == 0
}

func (r *reader) syntaxError() error {
	reason := r.fault.reason
	switch start := strings.TrimSpace(r.text[:min(len(r.text), 200)]); {
	case r.isPython():
		reason = "this is a printed Python dict, not JSON: write it with json.dumps(response, default=str)"
	case strings.HasPrefix(start, "\x1f\x8b"):
		reason = "this is compressed with gzip: unpack it first"
	case strings.HasPrefix(start, "EVENTS\t") || strings.HasPrefix(start, "events:") || strings.HasPrefix(start, "-----"):
		reason = "this is not JSON: get the history from the AWS CLI with --output json"
	case r.found == 0 && !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "["):
		reason = "this is not a history, since it is not JSON: " + reason
	}
	return payload.ErrorAt(r.text, r.fault.at, reason)
}

func (r *reader) whyNoEvents(top facts) string {
	switch {
	case strings.TrimSpace(r.text) == "":
		return "the file is empty"
	case r.glimpsed:
		return "no event can be read: each needs an id and a type"
	case top.emptyList:
		return "the list of events is empty"
	case top.looksLike != "":
		return "this is not a history: it looks like " + top.looksLike
	case top.definition != "":
		return "this is not a history: it looks like a state machine's definition"
	case top.arn != "":
		return "this is not a history: it looks like the output of describe-execution, which has no events; use get-execution-history"
	case r.unreadable > 0 || top.messages:
		return "this is not a history: no message of this log is a record of Step Functions"
	}
	return "this is not a history: it has no events with an id and a type"
}
