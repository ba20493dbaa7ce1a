// Package cloudtest is a loopback stand-in for the Step Functions API, and for FilterLogEvents. It speaks
// their JSON protocol, and pages, throttles and fails on request.
package cloudtest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Server holds executions, and records what it is asked. It is safe for concurrent use.
type Server struct {
	URL string

	http       *httptest.Server
	mu         sync.Mutex
	pageSize   int
	logLevel   string
	executions map[string]*execution
	mapRuns    map[string]mapRun
	faults     map[string][]fault
	requests   []Request
	redrives   map[string]bool // by client token
}

// Request is one call that the server got, be it answered or not.
type Request struct {
	Action string `json:"-"`
	Region string `json:"-"` // that it was signed for

	ExecutionArn, MapRunArn string
	StateMachineArn         string
	ClientToken, NextToken  string
	StatusFilter            string
	MaxResults              int

	LogGroupName, FilterPattern string
	StartTime, EndTime          int64
}

// Error is an answer that is not a success.
type Error struct {
	Status        int
	Code, Message string
}

// Errors that any action can give.
var (
	Throttled    = Error{http.StatusBadRequest, "ThrottlingException", "Rate exceeded"}
	Denied       = Error{http.StatusBadRequest, "AccessDeniedException", "User is not authorized to perform this action"}
	ExpiredToken = Error{http.StatusBadRequest, "ExpiredTokenException", "The security token included in the request is expired"}
	Unavailable  = Error{http.StatusServiceUnavailable, "ServiceUnavailable", "Try again"}
)

// Always is the number of times that makes a failure last.
const Always = -1

type fault struct {
	Error
	times int
}

// New starts a server, which the caller must Close.
func New() *Server {
	s := &Server{pageSize: 1000, logLevel: "ALL", executions: map[string]*execution{}, mapRuns: map[string]mapRun{}, faults: map[string][]fault{}, redrives: map[string]bool{}}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// Setenv points the SDK at the server alone, with dummy credentials and none of
// the user's configuration. Give it t.Setenv, or a script's Setenv.
func (s *Server) Setenv(set func(key, value string)) {
	for _, key := range []string{"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_SESSION_TOKEN", "AWS_MAX_ATTEMPTS", "AWS_CA_BUNDLE", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS",
		"AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_ACCESS_KEY", "AWS_SECRET_KEY"} {
		set(key, "")
	}
	set("AWS_ENDPOINT_URL", s.URL)
	set("AWS_ENDPOINT_URL_SFN", s.URL)
	set("AWS_ENDPOINT_URL_CLOUDWATCH_LOGS", s.URL)
	set("AWS_ACCESS_KEY_ID", "dummy")
	set("AWS_SECRET_ACCESS_KEY", "dummy")
	set("AWS_EC2_METADATA_DISABLED", "true")
	set("AWS_CONFIG_FILE", os.DevNull)
	set("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
}

// SetPageSize caps every page, whatever the caller asks for, as AWS may.
func (s *Server) SetPageSize(size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pageSize = size
}

// Fail makes an action, such as "GetExecutionHistory", fail so many times, after any failures already set.
func (s *Server) Fail(action string, err Error, times int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[action] = append(s.faults[action], fault{err, times})
}

// Requests are the calls of an action so far, in order, or all calls for "".
func (s *Server) Requests(action string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return action != "" && r.Action != action })
}

// Redrives is how many redrives took effect.
func (s *Server) Redrives() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.redrives)
}

// object is the JSON of an answer.
type object = map[string]any

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var request Request
	_, request.Action, _ = strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	if scope := strings.Split(r.Header.Get("Authorization"), "/"); len(scope) > 2 {
		request.Region = scope[2]
	}
	body, _ := io.ReadAll(r.Body)
	answer, failure := object{}, invalid("SerializationException", "The request is not JSON")
	if json.Unmarshal(body, &request) == nil {
		answer, failure = s.answer(request)
	}
	w.Header().Set("Content-Type", "application/x-amz-json-1.0")
	if failure != nil {
		w.WriteHeader(failure.Status)
		answer = object{"__type": "com.amazonaws.swf.service.v2.model#" + failure.Code, "message": failure.Message}
	}
	_ = json.NewEncoder(w).Encode(answer) // the client may have gone
}

func (s *Server) answer(r Request) (object, *Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	for i := range s.faults[r.Action] {
		if f := &s.faults[r.Action][i]; f.times != 0 {
			f.times--
			return nil, &f.Error
		}
	}
	switch {
	case r.Action == "FilterLogEvents":
		return s.filterLogEvents(r)
	case r.Action == "DescribeStateMachine":
		return s.describeMachine(r)
	case r.Action == "ListExecutions" && r.StateMachineArn != "":
		return s.listExecutions(r)
	case r.MapRunArn != "":
		return s.aboutMapRun(r)
	}
	return s.aboutExecution(r)
}

func invalid(code, message string) *Error { return &Error{http.StatusBadRequest, code, message} }

// page answers with the part of a list that a request asks for: 100 by default, and 1,000 at most.
func page[T any](s *Server, r Request, key string, all []T) (object, *Error) {
	if r.MaxResults > 1000 {
		return nil, invalid("ValidationException", "maxResults must be at most 1000")
	}
	start, err := strconv.Atoi(strings.TrimPrefix(cmp.Or(r.NextToken, "0"), "from-"))
	if err != nil || start < 0 || start > len(all) {
		return nil, invalid("InvalidToken", "Invalid Token")
	}
	end := min(start+min(cmp.Or(r.MaxResults, 100), s.pageSize), len(all))
	answer := object{key: all[start:end]}
	if end < len(all) {
		answer["nextToken"] = "from-" + strconv.Itoa(end)
	}
	return answer, nil
}
