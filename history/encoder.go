package history

import (
	"io"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"stepback/history/payload"
)

// encoder appends JSON to a buffer, which it empties into w, if there is one, as it fills.
// The methods that take a key write a member, and leave out a zero value unless they say otherwise.
type encoder struct {
	buf []byte
	w   io.Writer
	err error
}

const flushSize = 64 << 10

func (e *encoder) raw(text string) { e.buf = append(e.buf, text...) }

func (e *encoder) quote(text string) {
	e.buf, _ = jsontext.AppendQuote(e.buf, text) // invalid UTF-8 is reported, and written as U+FFFD
}

func (e *encoder) integer(n int64) { e.buf = strconv.AppendInt(e.buf, n, 10) }

// comma separates what comes next from the member or element before it, if there is one.
func (e *encoder) comma() {
	if last := e.buf[len(e.buf)-1]; last != '{' && last != '[' && last != ',' && last != '\n' {
		e.buf = append(e.buf, ',')
	}
}

// line puts what comes next on a line of its own. Text for memory stays on one line.
func (e *encoder) line() {
	e.comma()
	if e.w == nil {
		return
	}
	if len(e.buf) >= flushSize {
		e.flush()
	}
	e.raw("\n")
}

func (e *encoder) flush() {
	if e.err == nil {
		_, e.err = e.w.Write(e.buf)
	}
	e.buf = e.buf[:0]
}

// key starts a member whose key needs no escapes.
func (e *encoder) key(key string) {
	e.comma()
	e.buf = append(append(append(e.buf, '"'), key...), '"', ':')
}

func (e *encoder) anyKey(key string) {
	e.comma()
	e.quote(key)
	e.raw(":")
}

func (e *encoder) text(key, text string) {
	if text != "" {
		e.key(key)
		e.quote(text)
	}
}

// count writes zero too.
func (e *encoder) count(key string, n int) {
	e.key(key)
	e.integer(int64(n))
}

func (e *encoder) number(key string, n int) {
	if n != 0 {
		e.count(key, n)
	}
}

func (e *encoder) flag(key string, set bool) {
	if set {
		e.key(key)
		e.raw("true")
	}
}

func (e *encoder) value(key string, v payload.Value) {
	if v != nil {
		e.key(key)
		e.buf = payload.Append(e.buf, v)
	}
}

func (e *encoder) object(key string, o *payload.Object) {
	if o != nil {
		e.value(key, o)
	}
}

// members writes an object's members into the object that is open.
func (e *encoder) members(o *payload.Object) {
	for _, m := range o.Members() {
		e.anyKey(m.Key)
		e.buf = payload.Append(e.buf, m.Value)
	}
}

func (e *encoder) failure(f *Failure) {
	if f != nil {
		e.text("error", f.Error)
		e.text("cause", f.Cause)
	}
}

func (e *encoder) time(key string, t time.Time) {
	if !t.IsZero() {
		e.key(key)
		e.buf = append(appendTime(append(e.buf, '"'), t), '"')
	}
}

// list writes an array of n elements, one a line.
func (e *encoder) list(key string, n int, element func(i int)) {
	if n == 0 {
		return
	}
	e.line()
	e.key(key)
	e.raw("[")
	for i := 0; i < n && e.err == nil; i++ {
		e.line()
		element(i)
	}
	e.raw("]")
}

// appendTime adds the milliseconds by hand, since only the plain RFC 3339 layout has a fast path.
func appendTime(dst []byte, t time.Time) []byte {
	dst = t.UTC().AppendFormat(dst, time.RFC3339)
	ms := t.Nanosecond() / 1e6
	return append(dst[:len(dst)-1], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z')
}
