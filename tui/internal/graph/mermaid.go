package graph

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"stepback/history/lists"
	"stepback/history/payload"
	"stepback/runtime/asl"
)

// Mermaid writes a machine as a Mermaid flowchart. A Map or Parallel is a subgraph.
func Mermaid(m *asl.Machine) string { return newChart(m, nil).text.String() }

// mermaidStyles set the colour of the text too, so that they read on a light page and a dark one.
var mermaidStyles = map[string]string{
	"succeeded": "fill:#dcf5e3,stroke:#187a3b,color:#0d3d1e", "failed": "fill:#ffe0e0,stroke:#c4262e,color:#6b1116", "caught": "fill:#fff1cc,stroke:#946200,color:#4d3300",
	"running": "fill:#dfebff,stroke:#1f5fc4,color:#10326a", "aborted": "fill:#e3e6ea,stroke:#5f6b7a,color:#2b323b", "unreached": "fill:none,stroke:#94a1b2,stroke-dasharray:3,color:#7d8896",
}

// MermaidOfRun is Mermaid with each state coloured by its outcome, and a heavy line for each way that was taken.
func MermaidOfRun(m *asl.Machine, o *Outcomes) string {
	c, members := newChart(m, o), map[string][]string{}
	for _, s := range m.States {
		class := statusClasses[o.states[s.Name].status]
		if isContainer(s) { // with no fill, so that the lines inside show on any page
			c.line(1, "style %s fill:none,%s,stroke-width:2px", c.ids[s], strings.Split(mermaidStyles[class], ",")[1])
		} else {
			members[class] = append(members[class], c.ids[s])
		}
		if s.Name == o.Cause {
			c.line(1, "style %s stroke:#c4262e,stroke-width:4px", c.ids[s])
		}
	}
	for _, class := range slices.Sorted(maps.Keys(members)) {
		c.line(1, "classDef %s %s", class, mermaidStyles[class])
		c.line(1, "class %s %s", strings.Join(members[class], ","), class)
	}
	if c.taken != nil {
		c.line(1, "linkStyle %s stroke:#3b82f6,stroke-width:3px", strings.Join(c.taken, ","))
	}
	return c.text.String()
}

func newChart(m *asl.Machine, o *Outcomes) *chart {
	c := &chart{ids: make(map[*asl.State]string, len(m.States)), outcomes: o}
	for i, s := range m.States {
		c.ids[s] = fmt.Sprintf("s%d", i)
	}
	c.line(0, "flowchart TD")
	if timeout := amount(m.Timeout, seconds); timeout != "" {
		c.line(1, `entry(("Start<br>timeout %s"))`, mermaidText(timeout))
	} else {
		c.line(1, "entry((Start))")
	}
	c.scope(m.Root, 1)
	if m.Root.Start != nil {
		c.line(1, "entry --> %s", c.ids[m.Root.Start])
	}
	last := slices.DeleteFunc(slices.Clone(m.Root.States), func(s *asl.State) bool { return !ends(s) })
	if len(last) > 0 {
		c.line(1, "finish((End))")
	}
	for _, s := range last {
		c.line(1, "%s --> finish", c.ids[s])
	}
	return c
}

type chart struct {
	outcomes *Outcomes // may be nil
	edges    int
	taken    []string // the numbers of the edges that the run took
	text     strings.Builder
	ids      map[*asl.State]string
}

func (c *chart) line(depth int, format string, args ...any) {
	fmt.Fprintf(&c.text, strings.Repeat("  ", depth)+format+"\n", args...)
}

// scope declares its states before any edge names them, because Mermaid puts a node where it is first named.
func (c *chart) scope(scope *asl.Scope, depth int) {
	for _, s := range scope.States {
		id, name := c.ids[s], mermaidText(s.Name)
		if c.outcomes != nil {
			name = c.outcomes.labelled(s, name)
		}
		details := strings.Join(lists.Map(traitsOf(s).phrases(), mermaidText), phraseGap)
		switch s.Type {
		case asl.Map, asl.Parallel:
			c.line(depth, `subgraph %s["%s (%s)"]`, id, name, strings.TrimSuffix(string(s.Type)+phraseGap+details, phraseGap))
			c.line(depth+1, "direction TB")
			for _, branch := range s.Branches {
				c.scope(branch, depth+1)
			}
			c.line(depth, "end")
		case asl.Choice:
			c.line(depth, `%s{"%s"}`, id, name)
		case asl.Succeed, asl.Fail:
			c.line(depth, `%s(["%s"])`, id, name)
		default:
			c.line(depth, `%s["%s"]`, id, strings.TrimSuffix(name+"<br>"+details, "<br>"))
		}
	}
	for _, s := range scope.States {
		for _, e := range s.Edges() {
			arrow := "-->"
			if e.Kind == asl.CatchEdge {
				arrow = "-.->"
			}
			if e.Label != "" {
				arrow += `|"` + mermaidText(edgeText(s, e)) + `"|`
			}
			c.line(depth, "%s %s %s", c.ids[s], arrow, c.ids[e.To])
			if c.outcomes != nil && c.outcomes.took(s, e) {
				c.taken = append(c.taken, strconv.Itoa(c.edges))
			}
			c.edges++
		}
	}
}

// mermaidText writes as an entity whatever could mean something to Mermaid, or to the HTML, Markdown and TeX that it reads in labels.
func mermaidText(text string) string {
	if strings.TrimSpace(text) == "" {
		return "#32;"
	}
	var out strings.Builder
	runes := []rune(payload.Printable(text))
	inWord := func(i int) bool {
		return 0 <= i && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	ordinal := strings.TrimLeft(text, "0123456789 ")
	for i, r := range runes {
		safe := r > unicode.MaxASCII || inWord(i) || strings.ContainsRune(" ,/?'=", r)
		switch r {
		case '_':
			safe = inWord(i-1) && inWord(i+1)
		case '$':
			safe = i+1 == len(runes) || runes[i+1] != '$'
		case '.', '-', '(', ')', '!':
			safe = i != len(text)-len(ordinal) // there it could begin a list
		}
		if safe {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
