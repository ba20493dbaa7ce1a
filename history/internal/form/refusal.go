package form

import (
	"strings"

	"stepback/history/payload"
)

// NoEvents is the error for a file without events. Each value names what the file holds instead.
type NoEvents string

func (e NoEvents) Error() string { return string(e) }

const looksLike = "this is not a history: it looks like "

// The things that people give in place of a history.
const (
	Unknown       NoEvents = "this is not a history: it has no events with an id and a type"
	Blank         NoEvents = "the file is empty"
	BrokenEvents  NoEvents = "no event can be read: each needs an id and a type"
	EmptyList     NoEvents = "the list of events is empty"
	MockFile      NoEvents = looksLike + "a mock file"
	Template      NoEvents = looksLike + "a template"
	PackedLog     NoEvents = looksLike + "a log subscription's event, still packed: decode its data with base64 and gunzip"
	ExecutionList NoEvents = looksLike + "the output of list-executions, which has no events; use get-execution-history"
	Definition    NoEvents = looksLike + "a state machine's definition"
	Description   NoEvents = looksLike + "the output of describe-execution, which has no events; use get-execution-history"
	OtherLog      NoEvents = "this is not a history: no message of this log is a record of Step Functions"
)

func (r *finder[E]) whyNoEvents(top facts) NoEvents {
	switch {
	case strings.TrimSpace(r.Text) == "":
		return Blank
	case r.glimpsed:
		return BrokenEvents
	case top.emptyList:
		return EmptyList
	case top.looksLike != "":
		return top.looksLike
	case top.Definition != "":
		return Definition
	case top.ARN != "":
		return Description
	case r.unreadable > 0 || top.messages:
		return OtherLog
	}
	return Unknown
}

func (r *finder[E]) isPython() bool {
	return r.Fault != nil && strings.HasPrefix(r.Text[r.Fault.At:], "'") && r.found == 0
}

func (r *finder[E]) syntaxError() error {
	reason := r.Fault.Reason
	switch start := strings.TrimSpace(r.Text[:min(len(r.Text), 200)]); {
	case r.isPython():
		reason = "this is a printed Python dict, not JSON: write it with json.dumps(response, default=str)"
	case strings.HasPrefix(start, "\x1f\x8b"):
		reason = "this is compressed with gzip: unpack it first"
	case strings.HasPrefix(start, "EVENTS\t") || strings.HasPrefix(start, "events:") || strings.HasPrefix(start, "-----"):
		reason = "this is not JSON: get the history from the AWS CLI with --output json"
	case r.found == 0 && !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "["):
		reason = "this is not a history, since it is not JSON: " + reason
	}
	return payload.ErrorAt(r.Text, r.Fault.At, reason)
}
