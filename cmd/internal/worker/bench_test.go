package worker

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"stepback/cmd/internal/load"
	"stepback/cmd/internal/sandbox"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// BenchmarkThousandCalls compares a warm handler, its cold start included, with a command that starts Node.js for each call.
func BenchmarkThousandCalls(b *testing.B) {
	file := filepath.Join(b.TempDir(), "app.js")
	const code = `exports.handler = async (event) => event;
		if (require.main === module) exports.handler(JSON.parse(require('fs').readFileSync(0))).then((r) => console.log(JSON.stringify(r)));`
	if err := os.WriteFile(file, []byte(code), 0o644); err != nil {
		b.Fatal(err)
	}
	functions := []load.Function{{ID: "Echo", Names: []string{"Echo"}, Runtime: "nodejs20.x", Handler: "app.handler", Code: filepath.Dir(file), Timeout: time.Minute}}
	if obstacle := sandbox.Check(&functions[0]); obstacle != nil {
		b.Skip(obstacle)
	}
	m, err := asl.Parse(asl.Source{JSON: `{"StartAt": "Echo", "States": {"Echo": {"Type": "Task", "Resource": "${Echo}", "End": true}}}`})
	if err != nil {
		b.Fatal(err)
	}
	command, err := Exec([]string{"Echo=node " + file}, m)
	if err != nil {
		b.Fatal(err)
	}
	run := func(w runtime.Worker) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				for i := range 1000 {
					if answer, err := w.Do(b.Context(), &runtime.Call{State: m.State("Echo"), Input: payload.Int(i)}); answer.Result != payload.Int(i) {
						b.Fatal(answer, err)
					}
				}
				StopHandlers()
			}
		}
	}
	b.Run("handlers", run(&Handlers{Functions: func() []load.Function { return functions }}))
	b.Run("exec", run(command))
}
