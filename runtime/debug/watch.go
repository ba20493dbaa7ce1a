package debug

import (
	"errors"
	"slices"

	"stepback/history/payload"
)

// Watches are the expressions that a session evaluates at every stop.
type Watches struct {
	session *Session
	list    []*expression
}

// Watches gives the session's watches.
func (s *Session) Watches() *Watches { return &s.watches }

// Add watches an expression.
func (w *Watches) Add(text string) error {
	e, err := parseExpression(text)
	if err == nil && !slices.ContainsFunc(w.list, func(old *expression) bool { return old.text == e.text }) {
		w.list = append(w.list, e)
	}
	return err
}

// Remove removes a watch, or all of them if text is empty.
func (w *Watches) Remove(text string) error {
	before := len(w.list)
	w.list = slices.DeleteFunc(w.list, func(e *expression) bool { return text == "" || e.text == text })
	if len(w.list) == before {
		return errors.New("there is no such watch")
	}
	return nil
}

// Watched is the value of a watch, or why it has none.
type Watched struct {
	Text  string
	Value payload.Value
	Err   error
}

// Texts lists the watched expressions, without evaluating them.
func (w *Watches) Texts() (texts []string) {
	for _, e := range w.list {
		texts = append(texts, e.text)
	}
	return texts
}

// Values evaluates every watch as Print does.
func (w *Watches) Values() []Watched {
	watched := make([]Watched, len(w.list))
	for i, e := range w.list {
		watched[i].Text = e.text
		watched[i].Value, watched[i].Err = w.session.evaluate(e)
	}
	return watched
}
