package userstate

import "slices"

// Settings are what the debugger keeps for one definition. Each list has its oldest entry first.
type Settings struct {
	Breakpoints []string `json:"breakpoints,omitempty"` // as :break takes them
	Off         []string `json:"breakpointsOff,omitempty"`
	Watches     []string `json:"watches,omitempty"`
	Commands    []string `json:"commands,omitempty"`
}

// Store holds the Settings of one definition.
type Store interface {
	Load() (Settings, error)
	// Update changes the stored Settings, which another stepback may have changed since Load.
	Update(func(Settings) Settings) error
}

// mostEntries bounds each list. The oldest go first.
const mostEntries = 200

// Equal reports whether two Settings have the same lists.
func (s Settings) Equal(other Settings) bool {
	return slices.Equal(s.Breakpoints, other.Breakpoints) && slices.Equal(s.Off, other.Off) &&
		slices.Equal(s.Watches, other.Watches) && slices.Equal(s.Commands, other.Commands)
}

// Merge makes the changes that lead from was to now, and keeps whatever else s has.
func (s Settings) Merge(was, now Settings) Settings {
	return Settings{
		merge(s.Breakpoints, was.Breakpoints, now.Breakpoints), merge(s.Off, was.Off, now.Off),
		merge(s.Watches, was.Watches, now.Watches), merge(s.Commands, was.Commands, now.Commands),
	}
}

func merge(stored, was, now []string) []string {
	// What follows the entries that kept their order is new, or was used again.
	added := now
	for _, old := range was {
		if len(added) > 0 && added[0] == old {
			added = added[1:]
		}
	}
	kept := slices.DeleteFunc(slices.Clone(stored), func(entry string) bool {
		return slices.Contains(added, entry) || slices.Contains(was, entry) && !slices.Contains(now, entry)
	})
	kept = append(kept, added...)
	return kept[max(len(kept)-mostEntries, 0):]
}
