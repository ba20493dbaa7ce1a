package capture

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"stepback/history/payload"
)

// Cast is an asciicast of version 2. It has no date, so the same frames always give the same file.
type Cast struct {
	text  strings.Builder
	shown []string
}

// NewCast begins a recording of a terminal of a size.
func NewCast(title string, width, height int) *Cast {
	c := &Cast{shown: make([]string, height)}
	fmt.Fprintf(&c.text, `{"version": 2, "width": %d, "height": %d, "title": %s, "env": {"TERM": "xterm-256color"}}`+"\n", width, height, payload.JSON(payload.String(title)))
	c.output(0, ansi.HideCursor+ansi.EraseEntireScreen)
	return c
}

// Frame draws the lines that have changed.
func (c *Cast) Frame(at time.Duration, lines []string) {
	var changes strings.Builder
	for y, line := range lines {
		if line != c.shown[y] {
			c.shown[y] = line
			changes.WriteString(ansi.CursorPosition(1, y+1) + ansi.EraseEntireLine + line + ansi.ResetStyle)
		}
	}
	if changes.Len() > 0 {
		c.output(at, changes.String())
	}
}

// End holds the last frame until a time, and gives the file.
func (c *Cast) End(at time.Duration) string {
	c.output(at, ansi.CursorPosition(1, len(c.shown))+ansi.ShowCursor)
	return c.text.String()
}

func (c *Cast) output(at time.Duration, text string) {
	fmt.Fprintf(&c.text, `[%.3f, "o", %s]`+"\n", at.Seconds(), payload.JSON(payload.String(text)))
}
