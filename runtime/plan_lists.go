package runtime

import (
	"fmt"
	"strings"

	"stepback/history/timeline"
)

// maxListed is how many names or ranges a line of the plan holds.
const maxListed = 6

func shortList(parts []string) string {
	if len(parts) > maxListed {
		parts = append(parts[:maxListed-1], fmt.Sprintf("and %d more", len(parts)-maxListed+1))
	}
	return strings.Join(parts, ", ")
}

func stateList(visits []*timeline.Node) string {
	var names []string
	times := map[string]int{}
	for _, n := range visits {
		if times[n.Name]++; times[n.Name] == 1 {
			names = append(names, n.Name)
		}
	}
	for i, name := range names {
		if times[name] > 1 {
			names[i] = fmt.Sprintf("%s ×%d", name, times[name])
		}
	}
	return shortList(names)
}

// indexList spells ascending indexes as "#0-#3, #7".
func indexList(indexes []int) string {
	var ranges []string
	for from, to := 0, 0; from < len(indexes); from = to + 1 {
		for to = from; to+1 < len(indexes) && indexes[to+1] == indexes[to]+1; {
			to++
		}
		text := fmt.Sprintf("#%d", indexes[from])
		if to > from {
			text += fmt.Sprintf("-#%d", indexes[to])
		}
		ranges = append(ranges, text)
	}
	return shortList(ranges)
}
