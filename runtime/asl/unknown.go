package asl

import (
	"cmp"
	"fmt"

	"stepback/history/lists"
	"stepback/runtime/spell"
)

// UnknownState is the error for a name that no state of the machine has.
func (m *Machine) UnknownState(name string) error {
	names := lists.Map(m.States, func(s *State) string { return s.Name })
	return fmt.Errorf("there is no state %q%s", name, cmp.Or(spell.Suggestion(name, names), spell.Completion(name, names)))
}
