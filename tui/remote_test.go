package tui

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	tea "charm.land/bubbletea/v2"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/debug"
)

// onAWS is a failed run as AWS first gives it: the two children that started are listed, out of order and without their events.
func onAWS(t *testing.T) (*history.Run, debug.Loader) {
	run := begin(t, distributedShop(), Options{}).do(declined, "c").session.Root()
	local := run.MapRuns[0]
	listed := &history.MapRun{ARN: local.ARN, State: local.State, Event: local.Event, Status: local.Status, Workflow: local.Workflow}
	children := remoteChildren{}
	for _, i := range []int{1, 0} {
		listed.AddRemote(local.ChildARN(i), local.Child(i))
		children[local.ChildARN(i)] = local.Open(i)
	}
	listed.Items, listed.Executions = local.Items, local.Executions
	run.MapRuns[0], run.Setup = listed, nil
	return run, debug.Loader{Child: children.LoadChild, All: func(_ context.Context, run *history.Run, _ func(string)) error {
		run.MapRuns[0], run.Missing = local, append(run.Missing, history.Lack{Text: "Some are left on AWS."})
		return nil
	}}
}

func replayStubbed(t *testing.T, run *history.Run, loader debug.Loader) journey {
	session := debug.Open(run, runtime.Config{Stub: true})
	session.Children().LoadFrom(loader)
	return journey{drive(newModel(session, Options{Files: plainFiles{}}), 80, 24), t}
}

func TestActionsLoadTheChildrenFirst(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "run.json")
	for _, c := range []struct{ keys, sees []string }{
		{keys("w"), keys("R loads the children", "not only AWS")},
		{keys("R"), keys("resume  1 child", "enter redrive", "Some are left on AWS.")},
		{keys("R", "enter", "c"), keys("SUCCEEDED", "since redrive 1")},
		{keys("r", "c"), keys("fork 2/2", "FAILED")},
		{keys("!"), keys("Each item #0", "No funds")},
		{keys("!", "R", "esc"), keys("Each item #1", "No funds")},
		{keys("!", ":fail Charge card,item=1,error=Other", "c"), keys("fork 2/2", "Other")},
		{keys(":save " + saved), keys("Saved", "Some are left on AWS.")},
	} {
		t.Run(fmt.Sprint(c.keys), func(t *testing.T) {
			run, loader := onAWS(t)
			replayStubbed(t, run, loader).do(c.keys...).sees(c.sees...)
		})
	}
	if readRun(saved).MapRuns[0].Open(1) == nil {
		t.Error("the saved run lacks its children")
	}
}

func TestALoadOfChildrenShowsProgressAndCanBeCancelled(t *testing.T) {
	run, loader := onAWS(t)
	reported := make(chan struct{})
	loader.All = func(ctx context.Context, _ *history.Run, progress func(string)) error {
		progress("1 of 2 children")
		close(reported)
		<-ctx.Done()
		return ctx.Err()
	}
	j := replayStubbed(t, run, loader)
	_, cmd := j.Update(keyPresses("R")[0])
	batch, _ := cmd().(tea.BatchMsg)
	loaded, tick := batch[0], batch[1]
	<-reported
	j.Update(tick())
	j.sees("from AWS… 1 of 2 children", "esc cancel").do("esc").feed(loaded())
	j.sees("Cancelled", "not Redrive would")
}

func TestWithoutItsChildrenARunIsNotRedriven(t *testing.T) {
	run, loader := onAWS(t)
	loader.All = func(context.Context, *history.Run, func(string)) error { return errors.New("the token has expired") }
	replayStubbed(t, run, loader).do("R").sees("The token has expired", "r try again").
		do("w").sees("can't be redriven here", "not This runs here", "not enter redrive").do("enter").sees("redrives 0")
}

func TestARedriveWithNoDefinitionSaysHowToGoOn(t *testing.T) {
	run := begin(t, shop(), Options{}).do(declined, "c").session.Root()
	run.Definition = nil
	replay(t, run, Options{Source: "failed.json"}).do("w").sees("There is no definition", "not No redrive").
		do("R").sees("stepback replay failed.json --definition FILE")
}
