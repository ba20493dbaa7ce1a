package cloudtest

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
)

// LogGroup is where every Express machine here logs.
const LogGroup = "/aws/vendedlogs/states/all"

// SetLogLevel sets what DescribeStateMachine says of every machine. At first it is ALL.
func (s *Server) SetLogLevel(level string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logLevel = level
}

// isLogged reports whether the execution is of an Express machine, so that only the log has it.
func (e *execution) isLogged() bool { return e.mapRun == "" && strings.Contains(e.arn, ":express:") }

func (s *Server) describeMachine(r Request) (object, *Error) {
	machine, _ := history.ParseARN(r.StateMachineArn)
	for _, e := range s.executions {
		if history.ResourceName(e.arn) == machine.Name() {
			group := history.ARN{Partition: machine.Partition, Service: "logs", Region: machine.Region, Account: machine.Account}.With("log-group", LogGroup, "*")
			return object{"name": machine.Name(), "definition": payload.JSON(e.definition), "loggingConfiguration": object{
				"level": s.logLevel, "includeExecutionData": true, "destinations": []object{{"cloudWatchLogsLogGroup": object{"logGroupArn": group.String()}}},
			}}, nil
		}
	}
	return nil, invalid("StateMachineDoesNotExist", "State Machine Does Not Exist: '"+r.StateMachineArn+"'")
}

// condition is one test of a JSON filter pattern. A value that ends in * is a prefix.
var condition = regexp.MustCompile(`\$\.(\w+) = "([^"]*)"`)

func (s *Server) filterLogEvents(r Request) (object, *Error) {
	if r.LogGroupName != LogGroup {
		return nil, invalid("ResourceNotFoundException", "The specified log group does not exist.")
	}
	found := []object{}
	for _, arn := range slices.Sorted(maps.Keys(s.executions)) {
		e := s.executions[arn]
		for i := 0; e.isLogged() && i < len(e.events); i++ {
			record, at := e.record(i), e.run.Events[i].Time.UnixMilli()
			fits := at >= r.StartTime && (r.EndTime == 0 || at <= r.EndTime)
			for _, test := range condition.FindAllStringSubmatch(r.FilterPattern, -1) {
				value, _ := record[test[1]].(string)
				prefix, open := strings.CutSuffix(test[2], "*")
				fits = fits && (value == prefix || open && strings.HasPrefix(value, prefix))
			}
			if message, _ := json.Marshal(record); fits {
				found = append(found, object{"timestamp": at, "message": string(message)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b object) int { return int(a["timestamp"].(int64) - b["timestamp"].(int64)) })
	return page(s, r, "events", found)
}

// record is an event as Step Functions logs it.
func (e *execution) record(i int) object {
	event := &e.run.Events[i]
	record := object{
		"id": strconv.Itoa(event.ID), "previous_event_id": strconv.Itoa(event.Previous), "type": string(event.Type), "details": object{},
		"event_timestamp": strconv.FormatInt(event.Time.UnixMilli(), 10), "execution_arn": e.arn, "redrive_count": "0",
	}
	for key, details := range e.events[i] {
		if strings.HasSuffix(key, "EventDetails") {
			record["details"] = details
		}
	}
	return record
}
