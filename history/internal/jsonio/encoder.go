package jsonio

import (
	"io"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"stepback/history/payload"
)

// Encoder appends JSON to Buf. If W is set, Buf is emptied into it as it fills.
// The methods that take a key write a member, and leave out a zero value unless they say otherwise.
type Encoder struct {
	Buf []byte
	W   io.Writer
	Err error
}

const flushSize = 64 << 10

// Raw appends text that is JSON already.
func (e *Encoder) Raw(text string) { e.Buf = append(e.Buf, text...) }

// Quote appends a string.
func (e *Encoder) Quote(text string) {
	e.Buf, _ = jsontext.AppendQuote(e.Buf, text) // invalid UTF-8 is reported, and written as U+FFFD
}

// Integer appends a number.
func (e *Encoder) Integer(n int64) { e.Buf = strconv.AppendInt(e.Buf, n, 10) }

// Comma separates what comes next from the member or element before it, if there is one.
func (e *Encoder) Comma() {
	if last := e.Buf[len(e.Buf)-1]; last != '{' && last != '[' && last != ',' && last != '\n' {
		e.Buf = append(e.Buf, ',')
	}
}

// Line puts what comes next on a line of its own. Text for memory stays on one line.
func (e *Encoder) Line() {
	e.Comma()
	if e.W == nil {
		return
	}
	if len(e.Buf) >= flushSize {
		e.Flush()
	}
	e.Raw("\n")
}

// Flush empties Buf into W.
func (e *Encoder) Flush() {
	if e.Err == nil {
		_, e.Err = e.W.Write(e.Buf)
	}
	e.Buf = e.Buf[:0]
}

// Key starts a member whose key needs no escapes.
func (e *Encoder) Key(key string) {
	e.Comma()
	e.Buf = append(append(append(e.Buf, '"'), key...), '"', ':')
}

// AnyKey starts a member whose key may need escapes.
func (e *Encoder) AnyKey(key string) {
	e.Comma()
	e.Quote(key)
	e.Raw(":")
}

// Text writes a string member.
func (e *Encoder) Text(key, text string) {
	if text != "" {
		e.Key(key)
		e.Quote(text)
	}
}

// Count writes a number member, even if it is zero.
func (e *Encoder) Count(key string, n int) {
	e.Key(key)
	e.Integer(int64(n))
}

// Number writes a number member.
func (e *Encoder) Number(key string, n int) {
	if n != 0 {
		e.Count(key, n)
	}
}

// Flag writes a member that is true.
func (e *Encoder) Flag(key string, set bool) {
	if set {
		e.Key(key)
		e.Raw("true")
	}
}

// Value writes a member with any JSON value.
func (e *Encoder) Value(key string, v payload.Value) {
	if v != nil {
		e.Key(key)
		e.Buf = payload.Append(e.Buf, v)
	}
}

// Object writes an object member.
func (e *Encoder) Object(key string, o *payload.Object) {
	if o != nil {
		e.Value(key, o)
	}
}

// Members writes an object's members into the object that is open.
func (e *Encoder) Members(o *payload.Object) {
	for _, m := range o.Members() {
		e.AnyKey(m.Key)
		e.Buf = payload.Append(e.Buf, m.Value)
	}
}

// Time writes a timestamp member.
func (e *Encoder) Time(key string, t time.Time) {
	if !t.IsZero() {
		e.Key(key)
		e.Buf = append(AppendTime(append(e.Buf, '"'), t), '"')
	}
}

// List writes an array of n elements, one a line.
func (e *Encoder) List(key string, n int, element func(i int)) {
	if n == 0 {
		return
	}
	e.Line()
	e.Key(key)
	e.Raw("[")
	for i := 0; i < n && e.Err == nil; i++ {
		e.Line()
		element(i)
	}
	e.Raw("]")
}

// AppendTime adds the milliseconds by hand, since only the plain RFC 3339 layout has a fast path.
func AppendTime(dst []byte, t time.Time) []byte {
	dst = t.UTC().AppendFormat(dst, time.RFC3339)
	ms := t.Nanosecond() / 1e6
	return append(dst[:len(dst)-1], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z')
}
