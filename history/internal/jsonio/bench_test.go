package jsonio

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	events = 1000
	input  = `{"id":1000000,"sku":"A-1204","count":2}`
)

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func writeEvents(e *Encoder) {
	e.Raw("[")
	for id := range events {
		e.Line()
		e.Raw("{")
		e.Text("timestamp", "2026-03-04T12:00:00.000Z")
		e.Text("type", "TaskStateEntered")
		e.Count("id", id)
		e.Count("previousEventId", id)
		e.Key("stateEnteredEventDetails")
		e.Raw("{")
		e.Text("name", "Charge")
		e.Text("input", input)
		e.Raw("}}")
	}
	e.Raw("]")
}

// BenchmarkEncoder writes the same events with Encoder and with jsontext.
func BenchmarkEncoder(b *testing.B) {
	b.Run("ours", func(b *testing.B) {
		e := Encoder{W: io.Discard}
		for b.Loop() {
			writeEvents(&e)
			e.Flush()
		}
	})
	b.Run("jsontext", func(b *testing.B) {
		e, s := jsontext.NewEncoder(io.Discard, lenient...), jsontext.String
		write := func(tokens ...jsontext.Token) {
			for _, token := range tokens {
				if err := e.WriteToken(token); err != nil {
					b.Fatal(err)
				}
			}
		}
		for b.Loop() {
			write(jsontext.BeginArray)
			for id := range int64(events) {
				write(jsontext.BeginObject, s("timestamp"), s("2026-03-04T12:00:00.000Z"), s("type"), s("TaskStateEntered"),
					s("id"), jsontext.Int(id), s("previousEventId"), jsontext.Int(id), s("stateEnteredEventDetails"),
					jsontext.BeginObject, s("name"), s("Charge"), s("input"), s(input), jsontext.EndObject, jsontext.EndObject)
			}
			write(jsontext.EndArray)
		}
	})
}

// BenchmarkScanner takes each key and value of the same events as a slice of the text, with Scanner and with jsontext.
func BenchmarkScanner(b *testing.B) {
	var e Encoder
	writeEvents(&e)
	text := string(e.Buf)
	check := func(b *testing.B, values int) {
		if values != 6*events {
			b.Fatalf("read %d values", values)
		}
	}
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			s, values := Scanner{Text: text}, 0
			var object func()
			object = func() {
				for more := s.Enter('{'); more; more = s.More('}') {
					if strings.HasSuffix(s.Key(), "Details") {
						object()
					} else if s.Skip() != "" {
						values++
					}
				}
			}
			for more := s.Enter('['); more; more = s.More(']') {
				object()
			}
			check(b, values)
		}
	})
	b.Run("jsontext", func(b *testing.B) {
		for b.Loop() {
			d, values := jsontext.NewDecoder(bytes.NewBuffer(e.Buf), lenient...), 0
			next := func() string {
				value, _ := d.ReadValue() // check notices a failure
				end := int(d.InputOffset())
				return text[end-len(value) : end]
			}
			var object func()
			object = func() {
				for _, _ = d.ReadToken(); d.PeekKind() == '"'; {
					if strings.HasSuffix(next(), `Details"`) {
						object()
					} else if next() != "" {
						values++
					}
				}
				_, _ = d.ReadToken()
			}
			for _, _ = d.ReadToken(); d.PeekKind() == '{'; {
				object()
			}
			check(b, values)
		}
	})
}
