package server

import (
	"cmp"
	"context"
	"slices"

	"stepback/history"
	"stepback/runtime/service"
)

const maxExecutionsToken = 3096

type listRequest struct {
	MachineARN *string        `json:"stateMachineArn"`
	MapRunARN  *string        `json:"mapRunArn"`
	Status     history.Status `json:"statusFilter"`
	Redrive    string         `json:"redriveFilter"`
	Paging
}

func (s *Server) listExecutions(_ context.Context, in listRequest) (out listing[ListedExecution], err error) {
	in.longestToken = maxExecutionsToken
	err = cmp.Or(checkEnum("statusFilter", string(in.Status), "RUNNING", "SUCCEEDED", "FAILED", "TIMED_OUT", "ABORTED", "PENDING_REDRIVE"),
		checkEnum("redriveFilter", in.Redrive, "REDRIVEN", "NOT_REDRIVEN"))
	switch {
	case err != nil:
		return out, err
	case (in.MachineARN == nil) == (in.MapRunARN == nil):
		return out, invalid("Exactly one of stateMachineArn and mapRunArn must be specified")
	case in.MapRunARN != nil:
		return s.listChildren(in)
	case in.Redrive != "" || in.Status == history.PendingRedrive:
		return out, invalid("redriveFilter and the status PENDING_REDRIVE need a mapRunArn")
	}
	summaries, err := s.executionsOf(in)
	if err != nil {
		return out, err
	}
	return page("executions", in.Paging, slices.Values(summaries), func(s Summary) string { return descending(s.change) }, Summary.listed)
}

func (s *Server) executionsOf(in listRequest) (summaries []Summary, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, qualifier, err := s.catalog.qualified(in.MachineARN)
	switch {
	case err != nil:
		return nil, err
	case m.express:
		return nil, errMachineType
	case qualifier != "" && m.versions[qualifier] == nil && m.aliases[qualifier] == nil:
		return nil, noMachine(*in.MachineARN)
	}
	for _, e := range m.executions {
		if (qualifier == "" || e.version == *in.MachineARN || e.alias == *in.MachineARN) && (in.Status == "" || in.Status == e.summary.Status) {
			summaries = append(summaries, e.summary)
		}
	}
	return summaries, nil
}

// listChildren lists those that have started, the last to start first.
func (s *Server) listChildren(in listRequest) (out listing[ListedExecution], err error) {
	size, from, err := in.readIndex()
	if err != nil {
		return out, err
	}
	var children []ListedExecution
	err = s.viewMapRun(in.MapRunARN, func(t target) error {
		if from < 0 || from >= t.record.Len() {
			from = t.record.Len() - 1
		}
		for i := from; i >= 0 && out.Next == ""; i-- {
			if status := t.record.StatusOf(i); status == history.Pending || in.Status != "" && in.Status != status {
				continue
			}
			switch child := t.record.Child(i); {
			case child.Events == 0, in.Redrive != "" && (in.Redrive == "REDRIVEN") != (child.Redrives+child.Restarts > 0):
			case len(children) == size:
				out.Next = pageToken(i)
			default:
				children = append(children, listedChild(t.record, i))
			}
		}
		return nil
	})
	out.Items = map[string][]ListedExecution{"executions": children}
	return out, err
}

func listedChild(record *history.MapRun, i int) ListedExecution {
	child, id := record.Child(i), service.IdentityOf(&history.Run{ARN: record.ChildARN(i)})
	listed := ListedExecution{
		ARN: id.String(), MachineARN: id.MachineARN(), Name: id.Execution(), Status: child.Status, MapRun: record.ARN, Items: child.Items,
		Start: history.EpochSeconds(child.Start), Stop: history.EpochSeconds(child.Stop), Redrives: new(child.Redrives + child.Restarts),
	}
	if child.Redrives > 0 {
		listed.Redriven = history.EpochSeconds(summarise(record.Load(i)).Redriven)
	}
	return listed
}
