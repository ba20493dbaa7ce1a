package form

import (
	"errors"
	"iter"
	"strings"

	"stepback/history/internal/jsonio"
	"stepback/history/payload"
)

// Reader is a place in JSON text, with what is needed to read the events there.
type Reader struct {
	jsonio.Scanner
	Problem error // the first thing that is valid JSON but no valid history

	inner, outer []Field           // stacks of the members of the objects that are open
	keys         map[string]string // canonical's cache
	inMessage    bool              // the text is a log message, whose offsets are not the file's
	inLog        bool              // a line has begun with a time
}

// Refuse records a problem. Reading goes on, because the file may turn out to be of a newer version, which is the better message.
func (r *Reader) Refuse(at int, reason string) {
	switch {
	case r.Problem != nil || r.Fault != nil:
	case r.inMessage:
		r.Problem = errors.New(reason)
	default:
		r.Problem = payload.ErrorAt(r.Text, at, reason)
	}
}

// Record is one event, whatever form it had. Its texts are JSON, and its slices are valid until the next is read.
type Record struct {
	At                      int    // its offset in the text
	Type                    string // the bare name
	ID, Previous, Timestamp string
	DetailsKey              string  // "" if the details are not in a member of their own
	Details, Others         []Field // the members inside the details, and beside them
	Respelled               bool    // its keys are not as the API spells them
}

// Field is a member of an object, as slices of the text.
type Field struct {
	Key     string // in lowerCamelCase
	Written string // the key as the file has it
	Raw     string
}

// candidate is an object that may turn out to be an event. Its type can come
// after its details, so the members are gathered first and interpreted at the end.
type candidate struct {
	id, previous, typ, timestamp string // raw
	arn                          string // of the execution, in a log record
	detailsKey                   string
	respelled                    bool // its keys are not as the API spells them
	inner, outer                 int  // where its members start in Reader.inner and Reader.outer
}

// canonical spells a PascalCase or snake_case key in lowerCamelCase.
func (r *Reader) canonical(key string) string {
	if key == "" || key[0] >= 'a' && strings.IndexByte(key, '_') < 0 {
		return key
	}
	spelled, ok := r.keys[key]
	if !ok {
		words := strings.Split(key, "_")
		for i, word := range words {
			if word != "" {
				words[i] = strings.ToUpper(word[:1]) + word[1:]
			}
		}
		spelled = LowerFirst(strings.Join(words, ""))
		if r.keys == nil {
			r.keys = map[string]string{}
		}
		if len(r.keys) < CacheLimit {
			r.keys[key] = spelled
		}
	}
	return spelled
}

// eventMember reads a member that only an event has, and reports whether it was one.
func (r *Reader) eventMember(c *candidate, key, written string) bool {
	switch key {
	case "id":
		c.id = r.Skip()
	case "type":
		c.typ, c.respelled = r.Skip(), key != written
	case "previousEventId":
		c.previous = r.Skip()
	case "timestamp", "eventTimestamp":
		c.timestamp = r.Skip()
	default:
		if key != "details" && !strings.HasSuffix(key, DetailsSuffix) || c.detailsKey != "" || r.Peek() != '{' {
			return false
		}
		c.detailsKey = key
		for more := r.Enter('{'); more; more = r.More('}') {
			written := r.Key()
			if raw := r.Skip(); raw != "null" {
				r.inner = append(r.inner, Field{r.canonical(written), written, raw})
			}
		}
	}
	return true
}

// CacheLimit bounds the tables of things that usually repeat, for a file in which they do not.
const CacheLimit = 1 << 14

// DetailsSuffix ends the key of an event's details member.
const DetailsSuffix = "EventDetails"

// LowerFirst turns "TaskFailed" into "taskFailed".
func LowerFirst(s string) string {
	if s == "" || s[0] < 'A' || s[0] > 'Z' {
		return s
	}
	return strings.ToLower(s[:1]) + s[1:]
}

func (c *candidate) typeName() string {
	if strings.HasPrefix(c.typ, "{") { // .NET's {"Value":…}
		return stringOf(jsonio.Member(c.typ, "Value"))
	}
	return jsonio.Unquote(c.typ)
}

func (r *Reader) record(c *candidate, name string, at int) Record {
	return Record{at, name, c.id, c.previous, c.timestamp, c.detailsKey, r.inner[c.inner:], r.outer[c.outer:], c.respelled}
}

// Record reads an object that is known to be an event. keys stops at the value of each of its members.
func (r *Reader) Record(keys iter.Seq[string]) Record {
	start := r.Pos
	c := candidate{inner: len(r.inner), outer: len(r.outer)}
	for key := range keys {
		if !r.eventMember(&c, key, key) {
			r.outer = append(r.outer, Field{key, key, r.Skip()})
		}
	}
	record := r.record(&c, c.typeName(), start)
	r.inner, r.outer = r.inner[:c.inner], r.outer[:c.outer]
	return record
}
