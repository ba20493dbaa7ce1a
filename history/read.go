package history

import (
	"cmp"
	"fmt"

	"stepback/history/internal/form"
	"stepback/history/payload"
)

// Read gives the runs in a file's text, in the order in which they first appear: one, unless the file
// mixes several executions, as a log does. It takes stepback's own files and all the forms that
// docs/file-format.md lists. What the text lacks is in each run's Missing. Payloads are slices of text.
// An error at a place in the text is a *payload.SyntaxError.
func Read(text string) ([]*Run, error) {
	r := newReader(text)
	executions, err := form.Find(&r.Reader, r)
	if r.newer != 0 {
		return nil, NewerVersionError(r.newer)
	} else if err != nil {
		return nil, err
	}
	runs := make([]*Run, len(executions))
	for i, x := range executions {
		if runs[i], err = r.assemble(x); err != nil {
			if len(executions) > 1 {
				err = fmt.Errorf("execution %s: %w", payload.Printable(cmp.Or(x.ARN, x.Name)), err)
			}
			return nil, err
		}
	}
	return runs, nil
}

// Recognise reports whether a file that starts with head looks like a history. Its first 64 kB will do.
func Recognise(head string) bool {
	r := newReader(head)
	return form.Recognise(&r.Reader, r)
}

// NewerVersionError is the version of a file that a later release wrote.
type NewerVersionError int

func (e NewerVersionError) Error() string {
	return fmt.Sprintf("it is in version %d of stepback's file format, and this stepback reads version %d: upgrade stepback", int(e), version)
}

// RepeatedIDError says that two events of one run differ and have the same id.
type RepeatedIDError struct {
	ID            int
	First, Second Type
}

func (e *RepeatedIDError) Error() string {
	return fmt.Sprintf("the id %d is repeated, by events that differ (%s and %s): the file is damaged, or mixes executions",
		e.ID, payload.Printable(string(e.First)), payload.Printable(string(e.Second)))
}

// reader is the form.Decoder that makes Events and Runs.
type reader struct {
	form.Reader
	extras   []*extras
	newer    int    // a version that is past ours
	badTime  string // a timestamp in no known form
	runDepth int

	shared  map[string]*Details // by how they are spelled
	scratch []byte
}

func newReader(text string) *reader {
	r := &reader{}
	r.Text = text
	return r
}

func (r *reader) Knows(eventType string) bool { return layouts()[Type(eventType)] != nil }

func (r *reader) Extras() (int, string) {
	extras := r.readExtras()
	r.extras = append(r.extras, extras)
	return len(r.extras), extras.ARN
}
