package inspector

import (
	"testing"

	"github.com/charmbracelet/x/ansi"

	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/debug"
	"stepback/runtime/drive"
	"stepback/runtime/fault"
	"stepback/tui/internal/facts"
	"stepback/tui/internal/pane"
)

func TestTheTitleMeasuresANameInCells(t *testing.T) {
	const name, want = "在庫を確保する", "✗ 在庫を確保する attempt 2 of 2"
	m, err := asl.Parse(asl.Source{JSON: `{"StartAt":"` + name + `","States":{"` + name + `":
		{"Type":"Task","Resource":"${Work}","Retry":[{"ErrorEquals":["States.ALL"],"MaxAttempts":1}],"End":true}}}`})
	if err != nil {
		t.Fatal(err)
	}
	x, err := runtime.Start(runtime.Config{Machine: m, Stub: true, Faults: []fault.Fault{{State: name}}})
	if err == nil {
		err = drive.Finish(t.Context(), x, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	in := New(facts.New(debug.Open(x.Run(), runtime.Config{}), "", nil)).In(Frame{Detail: pane.Detail{Event: -1, Child: -1}})
	if got := ansi.Strip(in.title(ansi.StringWidth(want))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
