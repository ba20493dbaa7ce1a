package server

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/asl"
)

// place is where in an execution's run a child or a Map Run is. With no hops and no Map Run, it is the execution itself.
type place struct {
	name   string // the execution's
	seed   uint64 // tells it from a later one of that name
	hops   []history.Hop
	mapRun int
}

// target is a run or a Map Run, in an execution that is locked.
type target struct {
	*Execution
	run    *history.Run    // for a Map Run, the one that started it
	record *history.MapRun // the Map Run itself, or the one whose child the run is
	child  int
}

func noExecution(arn string) error {
	return refuse("ExecutionDoesNotExist", "Execution Does Not Exist: '%s'", arn)
}

// findExecution finds one by its ARN. For a Map Run's child it finds the way there.
func (s *Server) findExecution(text *string) (*Execution, place, error) {
	arn, err := parseARN("executionArn", text, "execution", "express")
	if err != nil {
		return nil, place{}, err
	}
	if strings.Contains(arn.Name(), "/") {
		e, at := s.search(arn)
		if e == nil {
			err = noExecution(*text)
		}
		return e, at, err
	}
	if _, err := parseARN("executionArn", text, "execution"); err != nil {
		return nil, place{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if m := s.catalog.machineOf(arn); m != nil && m.executions[arn.Execution()] != nil && len(arn.Resource) == 3 {
		return m.executions[arn.Execution()], place{}, nil
	}
	return nil, place{}, noExecution(*text)
}

// viewExecution lends out the run with an ARN.
func (s *Server) viewExecution(text *string, look func(target) error) error {
	e, at, err := s.findExecution(text)
	if err != nil {
		return err
	}
	e.View(func(x *runtime.Execution) {
		t := target{Execution: e, run: e.shown(x).At(at.hops...)}
		if t.run == nil {
			err = noExecution(*text)
			return
		}
		if last := len(at.hops) - 1; last >= 0 {
			t.record, t.child = x.Run().At(at.hops[:last]...).MapRuns[at.hops[last].MapRun], at.hops[last].Index
		}
		err = look(t)
	})
	return err
}

// viewMapRun lends out the Map Run with an ARN.
func (s *Server) viewMapRun(text *string, look func(target) error) error {
	arn, err := parseARN("mapRunArn", text, "mapRun")
	if err != nil {
		return err
	}
	err = refuse("ResourceNotFound", "Map Run Does Not Exist: '%s'", *text)
	if e, at := s.search(arn); e != nil {
		e.View(func(x *runtime.Execution) {
			if run := x.Run().At(at.hops...); run != nil && at.mapRun < len(run.MapRuns) && run.MapRuns[at.mapRun].ARN == *text {
				err = look(target{Execution: e, run: run, record: run.MapRuns[at.mapRun]})
			}
		})
	}
	return err
}

// search finds a child or a Map Run, whose ARN does not say which execution it is in.
// An index would cost more than the packed children do, so it looks through the machine's executions and remembers a little.
func (s *Server) search(arn history.ARN) (*Execution, place) {
	const mostRemembered = 100_000
	text := arn.String()
	var candidates []*Execution
	s.mu.Lock()
	if m := s.catalog.machineOf(arn); m != nil {
		if at, known := s.places[text]; known && m.executions[at.name] != nil && m.executions[at.name].Config.Seed == at.seed {
			defer s.mu.Unlock()
			return m.executions[at.name], at
		}
		for _, e := range m.executions {
			candidates = append(candidates, e)
		}
		slices.SortFunc(candidates, func(a, b *Execution) int { return cmp.Compare(b.summary.change, a.summary.change) })
	}
	s.mu.Unlock()
	for _, e := range candidates {
		found := map[string]place{}
		e.View(func(x *runtime.Execution) {
			searchRun(x.Run(), e.Config.Machine, arn, place{name: e.Name, seed: e.Config.Seed}, found)
		})
		if at, ok := found[text]; ok {
			s.mu.Lock()
			defer s.mu.Unlock()
			if len(s.places) > mostRemembered {
				clear(s.places)
			}
			maps.Copy(s.places, found)
			return e, at
		}
	}
	return nil, place{}
}

// searchRun adds the place of arn to found, if it is in the run. With a child it adds its neighbours, which clients tend to ask for next.
func searchRun(run *history.Run, machine *asl.Machine, arn history.ARN, at place, found map[string]place) {
	const neighbours = 1000
	text := arn.String()
	for index, record := range run.MapRuns {
		child := func(i int) place {
			next := at
			next.hops = append(slices.Clip(at.hops), history.ChildHop(index, i))
			return next
		}
		switch {
		case record.ARN == text:
			at.mapRun = index
			found[text] = at
		case history.ResourceName(record.ARN) == arn.Name():
			for i := 0; i < record.Len() && len(found) == 0 && arn.Kind() != "mapRun"; i++ {
				if record.ChildName(i) == arn.Execution() {
					for near := max(i-neighbours, 0); near < min(i+neighbours, record.Len()); near++ {
						found[record.ChildARN(near)] = child(near)
					}
				}
			}
		case hasMapRuns(machine.State(record.State).Branches):
			for i := 0; i < record.Len() && len(found) == 0; i++ {
				if inner := record.Load(i); inner != nil {
					searchRun(inner, machine, arn, child(i), found)
				}
			}
		}
		if len(found) > 0 {
			return
		}
	}
}

func hasMapRuns(scopes []*asl.Scope) bool {
	return slices.ContainsFunc(scopes, func(scope *asl.Scope) bool {
		return slices.ContainsFunc(scope.States, func(s *asl.State) bool { return s.Map != nil && s.Map.Distributed || hasMapRuns(s.Branches) })
	})
}
