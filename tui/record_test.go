package tui

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
)

func TestARecordingShowsEveryStepAtThePaceOfATalk(t *testing.T) {
	for _, name := range []string{"tour", "fix-lost-input"} {
		l := builtInLesson(name)
		recording := must(l.Record(t.Context(), RecordOptions{Width: 80, Height: 24}))
		if again := must(l.Record(t.Context(), RecordOptions{Width: 80, Height: 24})); again != recording || recording.Refuted {
			t.Errorf("%s: two recordings differ, or a claim is refuted", name)
		}
		lines := strings.Split(strings.TrimSpace(recording.Cast), "\n")
		var header struct{ Version, Width, Height int }
		if err := json.Unmarshal([]byte(lines[0]), &header); err != nil || header.Version != 2 {
			t.Fatalf("%s: %v", lines[0], err)
		}
		terminal, shown, step, before := vt.NewEmulator(header.Width, header.Height), map[string]float64{}, "", 0.0
		for _, line := range lines[1:] {
			var at float64
			var kind, output string
			if err := json.Unmarshal([]byte(line), &[]any{&at, &kind, &output}); err != nil || kind != "o" || at < before {
				t.Fatalf("%s: %v", line, err)
			}
			shown[step] += at - before
			must(terminal.WriteString(output))
			_, step, _ = strings.Cut(terminal.String(), "╭ Step ")
			step, _, _ = strings.Cut(step, "/")
			before = at
		}
		if delete(shown, ""); len(shown) != len(l.plan.Steps) || !strings.Contains(terminal.String(), "In your own workflow") {
			t.Errorf("%s: it shows the steps %v, and ends at\n%s", name, shown, terminal.String())
		}
		for step, seconds := range shown {
			if seconds < 5 || seconds > time.Minute.Seconds() {
				t.Errorf("%s: step %s lasts %.1f seconds", name, step, seconds)
			}
		}
	}
}
