package explore

import (
	"slices"
	"strconv"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/errname"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// place is where a run could have failed: a Task's call, or a Map Run that reads or writes S3.
type place struct {
	state *asl.State
	items history.ItemPath
	in    *result
}

// trial is a failure to try. The zero trial is the machine as it is.
type trial struct {
	faults []runtime.Fault // its own, then those that lead to its place
	parent *result
}

// plan lists the failures of the states that a wave reached and that are not yet tried.
func plan(wave []*result, tried map[*asl.State]bool) []*trial {
	var order []*asl.State
	places := map[*asl.State][]place{}
	for _, r := range wave {
		for _, p := range r.places {
			if !tried[p.state] && places[p.state] == nil {
				order = append(order, p.state)
			}
			places[p.state] = append(places[p.state], p)
		}
	}
	var trials []*trial
	for _, state := range order {
		tried[state] = true
		chosen := sample(places[state])
		for _, fault := range faultsOf(state) {
			for _, times := range []int{1, 0} {
				for _, p := range chosen {
					fault.Items, fault.Times = p.items, times
					trials = append(trials, &trial{append([]runtime.Fault{fault}, p.in.faults...), p.in})
				}
			}
		}
	}
	return trials
}

// sample is the places of the first, a middle and the last item.
func sample(places []place) []place {
	same := func(a, b place) bool { return slices.Equal(a.items, b.items) }
	slices.SortStableFunc(places, func(a, b place) int { return slices.Compare(a.items, b.items) })
	places = slices.CompactFunc(places, same)
	return slices.CompactFunc([]place{places[0], places[len(places)/2], places[len(places)-1]}, same)
}

func faultsOf(state *asl.State) []runtime.Fault {
	var faults []runtime.Fault
	if state.Type == asl.Map {
		for _, name := range []string{errname.ItemReaderFailed, errname.ResultWriterFailed} {
			if raisesItself(state, name) {
				faults = append(faults, runtime.Fault{State: state.Name, Failure: history.Failure{Error: name}})
			}
		}
		return faults
	}
	for _, name := range errorsOf(state) {
		faults = append(faults, faultAt(state, name))
	}
	return faults
}

func faultAt(state *asl.State, name string) runtime.Fault {
	fault := runtime.Fault{State: state.Name, Failure: history.Failure{Error: name}}
	if state.Type == asl.Task {
		fault.Failure = probe.Failure(state, name, "Injected")
	}
	return fault
}

// errorsOf are the errors to inject into a Task: a timeout, one that no Retry or Catch names,
// and each named one that the Task can raise.
func errorsOf(task *asl.State) []string {
	var names []string
	for _, name := range append(probe.NamedAround(task), errname.Timeout) {
		if name != errname.All && !slices.Contains(names, name) && impossible(name) == "" && raisesItself(task, name) {
			names = append(names, name)
		}
	}
	unnamed := probe.Unnamed
	for i := 2; slices.Contains(names, unnamed); i++ {
		unnamed = probe.Unnamed + strconv.Itoa(i)
	}
	return append(names, unnamed)
}
