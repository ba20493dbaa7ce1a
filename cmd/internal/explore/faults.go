package explore

import (
	"slices"
	"strconv"

	"stepback/cmd/internal/probe"
	"stepback/history"
	"stepback/history/errname"
	"stepback/runtime/asl"
	"stepback/runtime/fault"
)

// faultSite is where a run could have failed: a Task's call, or a Map Run that reads or writes S3.
type faultSite struct {
	state *asl.State
	items history.ItemPath
	in    *result
}

// trial is a failure to try. The zero trial is the machine as it is.
type trial struct {
	faults []fault.Fault // its own, then those that the run needs to get there
	parent *result
}

// nextTrials lists the failures to inject into the states that a wave of runs reached, and that no trial has failed yet.
func nextTrials(wave []*result, tried map[*asl.State]bool) []*trial {
	var order []*asl.State
	sites := map[*asl.State][]faultSite{}
	for _, r := range wave {
		for _, p := range r.sites {
			if !tried[p.state] && sites[p.state] == nil {
				order = append(order, p.state)
			}
			sites[p.state] = append(sites[p.state], p)
		}
	}
	var trials []*trial
	for _, state := range order {
		tried[state] = true
		chosen := sample(sites[state])
		for _, f := range faultsOf(state) {
			for _, times := range []int{1, 0} {
				for _, p := range chosen {
					f.Items, f.Times = p.items, times
					trials = append(trials, &trial{append([]fault.Fault{f}, p.in.faults...), p.in})
				}
			}
		}
	}
	return trials
}

// sample keeps the sites of the first, a middle and the last item.
func sample(sites []faultSite) []faultSite {
	same := func(a, b faultSite) bool { return slices.Equal(a.items, b.items) }
	slices.SortStableFunc(sites, func(a, b faultSite) int { return slices.Compare(a.items, b.items) })
	sites = slices.CompactFunc(sites, same)
	return slices.CompactFunc([]faultSite{sites[0], sites[len(sites)/2], sites[len(sites)-1]}, same)
}

func faultsOf(state *asl.State) []fault.Fault {
	var faults []fault.Fault
	if state.Type == asl.Map {
		for _, name := range []string{errname.ItemReaderFailed, errname.ResultWriterFailed} {
			if raisesItself(state, name) {
				faults = append(faults, fault.Fault{State: state.Name, Failure: history.Failure{Error: name}})
			}
		}
		return faults
	}
	for _, name := range errorsOf(state) {
		faults = append(faults, faultAt(state, name))
	}
	return faults
}

func faultAt(state *asl.State, name string) fault.Fault {
	f := fault.Fault{State: state.Name, Failure: history.Failure{Error: name}}
	if state.Type == asl.Task {
		f.Failure = probe.Failure(state, name, "Injected")
	}
	return f
}

// errorsOf are the errors to inject into a Task: a timeout, one that no Retry or Catch names,
// and each named one that the Task can raise.
func errorsOf(task *asl.State) []string {
	var names []string
	for _, name := range append(task.NamedErrors(), errname.Timeout) {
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
