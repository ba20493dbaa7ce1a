package suite

import (
	"path/filepath"
	"testing"
	"time"

	"stepback/cmd/internal/load"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
	"stepback/runtime/mock"
)

func realMachines(t *testing.T) []runtime.Config {
	paths, _ := filepath.Glob("../../../../shared/real/definitions/*")
	if len(paths) == 0 {
		t.Skip("it needs ../shared/real/definitions")
	}
	var configs []runtime.Config
	for _, path := range paths {
		text, err := load.Text(path)
		if err != nil {
			t.Fatal(err)
		}
		if all, err := load.Definitions(path, text, nil); err == nil {
			if machine, err := asl.Parse(all[0].Source); err == nil {
				configs = append(configs, runtime.Config{Machine: machine, MachineName: "m", Name: "e", Stub: true, StartTime: time.Unix(1e9, 0)})
			}
		}
	}
	return configs
}

func finished(t *testing.T, c runtime.Config, d *Draft, test Case) (*history.Run, error) {
	var err error
	if c.Mocks, err = mock.Parse(d.File(), "", test.Name); err != nil {
		t.Fatal(err)
	}
	c.Input = payload.Of(test.Input)
	x, err := runtime.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	err = drive.Finish(t.Context(), x, nil)
	return x.Run(), err
}

// Each starter case is run, and the case made from its history must end in the same way.
func TestStartersAndTheirRecordingsOnRealDefinitions(t *testing.T) {
	configs, happy := realMachines(t), 0
	for _, c := range configs {
		starter, err := Starter(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		for i, test := range starter.Cases {
			run, err := finished(t, c, starter, test)
			if err != nil || len(run.Events) > 1000 {
				continue
			}
			if i == 0 && run.Status() == history.Succeeded {
				happy++
			}
			recorded, err := Recorded(t.Context(), run, "Again", c)
			if err != nil {
				t.Fatal(err)
			}
			again, err := finished(t, c, recorded, recorded.Cases[0])
			if differences := Observe(run, c.Machine).Compare(Observe(again, c.Machine)); err != nil || len(differences)+len(recorded.Warnings) > 0 {
				t.Errorf("%s, from %q: %v %v %v", test.Name, c.Machine.Root.Start.Name, err, differences, recorded.Warnings)
			}
		}
	}
	if t.Logf("%d of %d happy cases succeed", happy, len(configs)); happy*10 < len(configs)*9 {
		t.Error("that is under nine in ten")
	}
}
