package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/runtime/analysis"
)

// Place names a state with its item and its nested machine: `"Render" (item 2)`.
func Place(p analysis.Place) string {
	text := fmt.Sprintf("%q%s", p.State, p.Items.Label())
	if p.State == "" {
		text = "the execution" + p.Items.Label()
	}
	return text + ifAny(" of ", p.Machine)
}

// Failure is an error's name and its message on one line.
func Failure(u analysis.Unwrapped) string {
	return strings.Trim(u.Error+": "+strings.Join(strings.Fields(u.Message), " "), ": ")
}

// ErrorName is the innermost error's name, and those of the errors around it.
func ErrorName(u analysis.Unwrapped) string {
	if len(u.Within) == 0 {
		return u.Error
	}
	return u.Error + " (inside " + strings.Join(u.Within, ", inside ") + ")"
}

// RootCause says on one line where and what the cause is.
func RootCause(c *analysis.RootCause) string { return Place(c.Place) + " " + whatHappened(c) }

func whatHappened(c *analysis.RootCause) string {
	switch last := c.Chain[len(c.Chain)-1]; c.Kind {
	case analysis.Dropped, analysis.NeverSupplied, analysis.BadInput, analysis.BadItem, analysis.SetValue, analysis.Chose:
		return Why(last)
	case analysis.Interrupted:
		return Why(last) + ifAny(": ", c.Message)
	case analysis.BadAnswer:
		if last.Value != "" && c.Message == last.Reading() { // the answer had no message of its own
			return Why(last)
		}
		own := c.Unwrapped
		if slices.ContainsFunc(c.Chain, func(link analysis.Link) bool { return link.Error == own.Error }) { // that is a later state's
			own.Error = ""
		}
		return "returned " + Failure(own)
	}
	return "failed with " + cmp.Or(Failure(c.Unwrapped), "no error name or cause")
}

// Why says what a link's state did. It follows the state's name.
func Why(link analysis.Link) string {
	with, value := ifAny(" with ", link.Error), link.Path+" = "+link.Value
	if link.Value == "" {
		value = "no " + link.Path
	}
	switch link.Kind {
	case analysis.ReachedFail:
		return "is a Fail state" + ifAny(", with ", link.Error)
	case analysis.TaskError:
		if link.Count > 1 {
			with += " after " + phrase.Count(link.Count, "attempt")
		}
	case analysis.StateError:
		if link.Path != "" {
			with += ": it found " + value
		}
	case analysis.PassedUp:
		if link.Count > 0 {
			return fmt.Sprintf("failed%s, as %d of its children did", with, link.Count)
		}
		return "passed the failure up" + ifAny(" as ", link.Error)
	case analysis.Caught:
		return fmt.Sprintf("caught %s, and went to %q", cmp.Or(link.Error, "an error"), link.Next)
	case analysis.Chose:
		text := fmt.Sprintf("chose %q", link.Next)
		if link.Next == "" {
			text = "had no rule that matched"
		}
		if link.Path != "" {
			text += " on " + value
		}
		return text
	case analysis.BadAnswer:
		return "succeeded, and returned " + value
	case analysis.BadItem:
		return "read the item that gave " + link.Path + ifAny(" = ", link.Value)
	case analysis.BadInput:
		return "was started with " + value
	case analysis.SetValue:
		return "set " + value
	case analysis.Dropped, analysis.NeverSupplied:
		return missing(link)
	case analysis.Interrupted:
		if link.Error == string(history.Aborted) {
			return "was running when the run was stopped"
		}
		return "was running when the run ended" + with
	}
	return "failed" + with
}

func missing(link analysis.Link) string {
	text := "never supplied " + link.Path
	if link.Kind == analysis.Dropped {
		text = "dropped " + link.Path
	} else if link.State == "" {
		text = "was started without " + link.Path
	}
	return text + ifAny("; there is ", link.Value)
}

// ifAny is a text after the words that lead to it, or "" if the text is empty.
func ifAny(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

// Link is a link of the chain as one line.
func Link(link analysis.Link) string {
	return fmt.Sprintf("%s %s (event %d)", Place(link.Place), Why(link), link.Event)
}

// Inferred stands beside an answer that no definition backs.
const Inferred = "This is inferred by matching values, not read from the definition."

// Caveats say what a root cause rests on, besides the history.
func Caveats(c *analysis.RootCause) (lines []string) {
	if len(c.MadeUp) > 0 {
		lines = append(lines, fmt.Sprintf(`This failure rests on the made-up answer of "%s".`, strings.Join(c.MadeUp, `", "`)))
	}
	if c.MadeUpInput {
		lines = append(lines, "This failure rests on the made-up input.")
	}
	if c.ChildMissing {
		lines = append(lines, "It began in a child execution that the history lacks"+ifAny(": ", c.Execution))
	}
	if c.Inferred {
		lines = append(lines, Inferred)
	}
	return lines
}

// RootCauseJSON is the rootCause member of every command's JSON. It is nil if c is.
func RootCauseJSON(c *analysis.RootCause) payload.Value {
	if c == nil {
		return nil
	}
	chain := make([]payload.Value, len(c.Chain))
	for i, link := range c.Chain {
		chain[i] = placeJSON(link.Place).With("kind", payload.String(link.Kind)).With("why", payload.String(Why(link)))
	}
	return placeJSON(c.Place).With("kind", payload.String(c.Kind)).With("error", payload.String(c.Error)).With("message", payload.String(c.Message)).
		With("stack", textsJSON(c.Stack)).With("within", textsJSON(c.Within)).With("inferred", payload.Bool(c.Inferred)).
		With("madeUp", textsJSON(c.MadeUp)).With("madeUpInput", ifTrue(c.MadeUpInput)).With("childMissing", ifTrue(c.ChildMissing)).
		With("chain", payload.NewArray(chain...))
}

func placeJSON(p analysis.Place) *payload.Object {
	object := payload.ObjectOf("state", payload.String(p.State)).With("event", payload.Int(p.Event)).With("machine", payload.OptionalString(p.Machine))
	if len(p.Items) == 0 {
		return object
	}
	return object.With("items", payload.NewArray(lists.Map(p.Items, func(item int) payload.Value { return payload.Int(item) })...))
}

func textsJSON(texts []string) payload.Value {
	if len(texts) == 0 {
		return nil
	}
	return payload.NewArray(lists.Map(texts, func(text string) payload.Value { return payload.String(text) })...)
}

func ifTrue(flag bool) payload.Value {
	if !flag {
		return nil
	}
	return payload.Bool(true)
}
