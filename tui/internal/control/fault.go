package control

import (
	"errors"
	"strings"

	"stepback/history"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
	"stepback/tui/internal/answer"
	"stepback/tui/internal/dialog"
	"stepback/tui/internal/prompt"
	"stepback/tui/internal/theme"
)

// Inject adds a fault, unless parsing it gave an error.
func (c *Controller) Inject(fault fault.Fault, err error) error {
	before := c.Session.ForkCount()
	c.Jobs.Announce("Forking…")
	if fault = fault.Among(c.Session.States()); err == nil {
		err = c.Session.Inject(fault)
	}
	if err != nil {
		return err
	}
	if c.Session.ForkCount() > before {
		err = c.forkedBy("The fault", nil)
	} else if c.Session.IsServed() {
		c.Message.Say("Injected here, and in the executions to come: " + fault.String())
	} else {
		c.Message.Say("Injected: " + fault.String())
	}
	if c.hasRun(fault.State) && !c.Session.IsServed() {
		c.Message.Show(theme.Warning, fault.State+" has already run, so the fault strikes only if it runs again: r restarts with it.")
	}
	return err
}

// hasRun reports whether a state outside any Map was entered, and is over at the cursor.
func (c *Controller) hasRun(state string) bool {
	visits := c.Session.Timeline().Visits(state)
	if len(visits) == 0 || len(c.Session.Children().Trail()) > 0 {
		return false
	}
	last := visits[len(visits)-1]
	return len(last.Items()) == 0 && last.EndAt(c.Session.Cursor()) >= 0
}

// ClearFaults lifts every injected fault.
func (c *Controller) ClearFaults() error {
	c.Session.ClearFaults()
	c.Message.Say("No faults are injected.")
	return nil
}

// Abort stops the execution.
func (c *Controller) Abort() error {
	defer c.Views.Follow()
	err := c.Session.Abort()
	if err == nil {
		c.warnOfUnstruck()
	}
	return err
}

// Crash interrupts the service.
func (c *Controller) Crash() error {
	if err := c.Session.Crash(); err != nil {
		return err
	}
	c.Views.Follow()
	switch c.Session.Root().Workflow {
	case history.Express:
		c.Message.Say("The service crashed. Express starts again from the first state, so earlier Tasks are called twice. F lists the earlier attempt.")
	case history.ExpressSync:
		c.Message.Say("The service crashed. A synchronous Express execution is lost: no later Task is called.")
	default:
		c.Message.Say("The service crashed. Standard carries on from its history, and calls nothing twice.")
	}
	return nil
}

// OpenFailForm asks how the selected state is to fail.
func (c *Controller) OpenFailForm() error {
	state := c.Session.SelectedState()
	if state == nil {
		return errors.New("select a state of the definition first")
	}
	fields := answer.FailureFields(state)
	for outer := state.Scope.Parent; outer != nil; outer = outer.Scope.Parent {
		if outer.Type == asl.Map {
			fields = append(fields, dialog.NewField("item", c.Session.Selector().Items().String(), "every item; or one, from 0"))
			break
		}
	}
	fields = append(fields, dialog.NewField("times", "", "every time"), dialog.NewField("chance", "", "certain; or from 0 to 1"))
	c.Dialogs.Open(&dialog.Form{Heading: "Make " + state.Name + " fail", Verb: "inject", Fields: fields, Submit: func(values map[string]string) error {
		spec := csvField("state=" + state.Name)
		for _, field := range fields {
			if values[field.Label] != "" {
				spec += "," + csvField(field.Label+"="+values[field.Label])
			}
		}
		return c.Inject(fault.ParseFail(spec))
	}})
	return nil
}

func csvField(text string) string {
	if strings.ContainsAny(text, `,"`) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// CompleteFault completes a field of a fault's spec.
func (c *Controller) CompleteFault(fields ...string) prompt.Completer {
	return func(spec string) (string, []string) {
		start := lastFieldStart(spec)
		switch key, _, hasValue := strings.Cut(strings.TrimPrefix(spec[start:], `"`), "="); {
		case !hasValue && start == 0, key == "state":
			return completeField(spec, start, "state=", c.Session.States())
		case !hasValue:
			return spec[:start], fields
		case key == "stage":
			return completeField(spec, start, "stage=", fault.Stages)
		case key == "error":
			fault, _ := fault.ParseFail(strings.TrimSuffix(spec[:start], ",")) // with no state, the usual errors are offered
			machine, _ := c.Session.Machine()
			return completeField(spec, start, "error=", answer.ErrorNames(machine.State(fault.State)))
		}
		return spec, nil
	}
}

// lastFieldStart is the place after the last comma that is not in quotes.
func lastFieldStart(spec string) (start int) {
	quoted := false
	for i, r := range spec {
		if r == '"' {
			quoted = !quoted
		} else if r == ',' && !quoted {
			start = i + 1
		}
	}
	return start
}

// completeField offers the values of the field at start: whole fields, if one needs quotes or the key is not yet typed.
func completeField(spec string, start int, key string, values []string) (kept string, words []string) {
	whole := !strings.HasPrefix(spec[start:], key)
	for _, value := range values {
		words = append(words, csvField(key+value))
		whole = whole || csvField(value) != value
	}
	if whole {
		return spec[:start], words
	}
	return spec[:start] + key, values
}
