package asl

import (
	"fmt"

	"stepback/runtime/internal/spell"
)

// UnknownState is the error for a name that no state of the machine has.
func (m *Machine) UnknownState(name string) error {
	names := make([]string, len(m.States))
	for i, state := range m.States {
		names[i] = state.Name
	}
	return fmt.Errorf("there is no state %q%s", name, spell.Suggestion(name, names))
}
