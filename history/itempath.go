package history

import (
	"strconv"
	"strings"

	"stepback/history/lists"
)

// ItemPath says which item a state is working on: one index for each Map around it, outermost first.
type ItemPath []int

// ParseItemPath reads what String writes.
func ParseItemPath(text string) (path ItemPath, ok bool) {
	for part := range strings.SplitSeq(text, "/") {
		item, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || item < 0 {
			return nil, false
		}
		path = append(path, item)
	}
	return path, true
}

// String is "3", or "2/0" in nested Maps.
func (p ItemPath) String() string { return strings.Join(lists.Map(p, strconv.Itoa), "/") }

// Label is what follows a state's name in a message: " (item 3)", or "" outside a Map.
func (p ItemPath) Label() string {
	if len(p) == 0 {
		return ""
	}
	return " (item " + p.String() + ")"
}
