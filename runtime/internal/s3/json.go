package s3

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"stepback/history/payload"
)

func (r *reader) readJSONLines(text io.Reader) error {
	line := newLines(text)
	for line.next() {
		if len(bytes.TrimSpace(line.text)) == 0 {
			continue
		}
		err := r.emit(Item{}, len(line.text), func() (payload.Value, error) { return payload.Parse(string(line.text)) })
		if err != nil {
			if syntax, ok := errors.AsType[*payload.SyntaxError](err); ok {
				syntax.Line = line.number
			}
			return err
		}
	}
	return line.err
}

func (r *reader) readJSON(text io.Reader) error {
	decoder := jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	err := r.readDocument(decoder)
	syntax, malformed := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("there is no JSON value, only blank text")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the text stops before the JSON value is complete")
	case malformed:
		return fmt.Errorf("it is not JSON: at byte %d: %w", syntax.ByteOffset, syntax.Err)
	}
	return err
}

func (r *reader) readDocument(decoder *jsontext.Decoder) error {
	pointer := jsontext.Pointer(r.ItemsPointer)
	if !pointer.IsValid() {
		return fmt.Errorf("ItemsPointer %q is not a JSON Pointer, such as /data/items", pointer)
	}
	for name := range pointer.Tokens() {
		if err := seek(decoder, name); err != nil {
			return fmt.Errorf("ItemsPointer %q: %w", pointer, err)
		}
	}
	if err := r.readCollection(decoder); err != nil || pointer != "" {
		return err
	}
	switch _, err := decoder.ReadToken(); {
	case err == nil:
		return errors.New("more text follows the JSON value; InputType JSONL reads one value a line")
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}

// seek enters the next value, and stops before the member or element of this name.
func seek(decoder *jsontext.Decoder, name string) error {
	opening, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	kind := opening.Kind()
	for i := 0; (kind == '{' || kind == '[') && hasMore(decoder); i++ {
		if decoder.InputOffset() > latestPointer {
			return errors.New("the node must begin in the first 16 MB of the object")
		}
		current := strconv.Itoa(i)
		if kind == '{' {
			if current, err = readKey(decoder); err != nil {
				return err
			}
		}
		if current == name {
			return nil
		}
		if err := decoder.SkipValue(); err != nil {
			return err
		}
	}
	return fmt.Errorf("there is no %q in the %s", name, kindName(kind))
}

// hasMore is also true before an error, which the next read reports.
func hasMore(decoder *jsontext.Decoder) bool {
	next := decoder.PeekKind()
	return next != ']' && next != '}'
}

func readKey(decoder *jsontext.Decoder) (string, error) {
	key, err := decoder.ReadToken()
	if err != nil {
		return "", err
	}
	return key.String(), nil
}

// readCollection emits the elements or entries of the next value.
func (r *reader) readCollection(decoder *jsontext.Decoder) error {
	opening, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	item := Item{Keyed: opening.Kind() == '{'}
	if !item.Keyed && opening.Kind() != '[' {
		return notIterable("It is a JSON " + kindName(opening.Kind()))
	}
	// AWS documents that an object is a collection, and is recorded refusing a
	// file that is one plain record. The first value tells the two apart.
	mayBeRecord := item.Keyed && r.ItemsPointer == ""
	for hasMore(decoder) {
		if item.Keyed {
			if item.Key, err = readKey(decoder); err != nil {
				return err
			}
		}
		text, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if mayBeRecord && text.Kind() != '{' && text.Kind() != '[' {
			return notIterable("It is one record, not an array or an object of records; ItemsPointer picks a node inside it")
		}
		mayBeRecord = false
		if err := r.emit(item, len(item.Key)+len(text), func() (payload.Value, error) { return payload.Parse(string(text)) }); err != nil {
			return err
		}
	}
	_, err = decoder.ReadToken()
	return err
}

func notIterable(detail string) error {
	return fmt.Errorf("%s %s", "Attempting to map over non-iterable node.", detail)
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	}
	return kind.String()
}
