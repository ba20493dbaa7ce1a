package sandbox

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// maxResponse is Lambda's limit on a result.
const maxResponse = 6<<20 + 100

// A delivery is an invocation on its way to the process.
type delivery struct {
	Invocation
	id, arn string
	timeout time.Duration
}

// A report is what the process posts: a result or an error.
type report struct {
	id     string // "" if it failed to start
	body   string
	failed bool
	fatal  bool // the process is not fit for another call
}

// runtimeAPI serves Lambda's Runtime API to one process, and refuses that process's calls to AWS.
type runtimeAPI struct {
	deliveries chan delivery
	reports    chan report
	log        io.Writer
}

func (a *runtimeAPI) handler() http.Handler {
	const base = "/2018-06-01/runtime/"
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+base+"invocation/next", a.next)
	mux.HandleFunc("POST "+base+"invocation/{id}/response", a.post)
	mux.HandleFunc("POST "+base+"invocation/{id}/error", a.post)
	mux.HandleFunc("POST "+base+"init/error", a.post)
	mux.HandleFunc("/", a.refuse)
	return mux
}

func (a *runtimeAPI) next(w http.ResponseWriter, r *http.Request) {
	select {
	case <-r.Context().Done():
	case d := <-a.deliveries:
		now, h := time.Now(), w.Header()
		digits := strings.ReplaceAll(d.id, "-", "")
		h.Set("Content-Type", "application/json")
		h.Set("Content-Length", strconv.Itoa(len(d.Event)))
		h.Set("Lambda-Runtime-Aws-Request-Id", d.id)
		h.Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(now.Add(d.timeout).UnixMilli(), 10))
		h.Set("Lambda-Runtime-Invoked-Function-Arn", d.arn)
		h.Set("Lambda-Runtime-Trace-Id", fmt.Sprintf("Root=1-%08x-%s;Parent=%s;Sampled=0", now.Unix(), digits[:24], digits[16:]))
		if d.ClientContext != "" {
			h.Set("Lambda-Runtime-Client-Context", d.ClientContext)
		}
		_, _ = w.Write(d.Event) // a process that is gone is noticed by its exit
	}
}

func (a *runtimeAPI) post(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxResponse+1))
	if err != nil {
		return
	}
	id := r.PathValue("id")
	posted := report{id: id, body: string(body), failed: strings.HasSuffix(r.URL.Path, "/error"), fatal: id == "" || r.URL.RawQuery == "fatal"}
	if len(body) > maxResponse {
		posted.failed, posted.fatal = true, true
		posted.body = errorDocument("Function.ResponseSizeTooLarge", fmt.Sprintf("Response payload size exceeded maximum allowed payload size (%d bytes).", maxResponse))
	}
	select {
	case a.reports <- posted:
		w.WriteHeader(http.StatusAccepted)
	case <-r.Context().Done():
	}
}

// refuse answers in the form that the caller's SDK reads, with an error that it does not retry.
func (a *runtimeAPI) refuse(w http.ResponseWriter, r *http.Request) {
	const code = "StepbackNoEndpoint"
	service := "AWS"
	if scope := strings.Split(r.Header.Get("Authorization"), "/"); len(scope) > 4 {
		service = scope[3]
	}
	message := "stepback keeps handlers from calling " + service + ": give --service-endpoint an emulator, or pass --handler-credentials"
	fmt.Fprintln(a.log, message)
	w.Header().Set("X-Amzn-Errortype", code)
	w.WriteHeader(http.StatusBadRequest)
	inXML := "<Error><Code>" + code + "</Code><Message>" + message + "</Message></Error>"
	switch {
	case service == "s3":
		fmt.Fprint(w, inXML)
	case strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded"):
		fmt.Fprint(w, "<ErrorResponse>"+inXML+"</ErrorResponse>")
	default:
		fmt.Fprintf(w, `{"__type":%q,"message":%q}`, code, message)
	}
}
