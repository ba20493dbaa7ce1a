//go:build linux

package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"stepback/cmd/internal/emulator/emulatortest"
)

const manyClients = 8

// endpoint is a server in a process of its own.
type endpoint struct {
	b      *testing.B
	url    string
	pid    int
	client *http.Client
}

func newEndpoint(b *testing.B, url string, pid int) endpoint {
	return endpoint{b, url, pid, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: manyClients}}}
}

func startEndpoint(b *testing.B, env []string, command ...string) endpoint {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append([]string{"HOME=" + b.TempDir()}, env...)
	url, stop, err := startServer(cmd)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(stop)
	return newEndpoint(b, url, cmd.Process.Pid)
}

func (w workshop) serve(args ...string) endpoint {
	return startEndpoint(w.b, nil, append([]string{w.dir + "/stepback", "serve", "--port", "0"}, args...)...)
}

// call gives the response, which must hold want.
func (e endpoint) call(operation, body, want string) string {
	response, err := post(e.client, e.url, operation, body)
	if err != nil || !strings.Contains(response, want) {
		e.b.Error(operation, response, err)
	}
	return response
}

// create makes a machine of the start workload, and gives the members of a request that starts it.
func (e endpoint) create(kind string) string {
	_, definition := workload(e.b, "start.asl.json")
	_, input := workload(e.b, "start.input.json")
	e.call("CreateStateMachine", fmt.Sprintf(`{"name":"start","type":%q,"roleArn":"arn:aws:iam::123456789012:role/r","definition":%q}`, kind, definition), "stateMachineArn")
	return fmt.Sprintf(`"stateMachineArn":"%s:stateMachine:start","input":%q`, localARN, input)
}

// finish starts a Standard execution, and describes it until it has ended.
func (e endpoint) finish(members string) {
	name := rand.Text() // moto makes up none
	e.call("StartExecution", `{"name":"`+name+`",`+members+"}", "executionArn")
	if response, err := awaitEnd(e.client, e.url, localARN+":execution:start:"+name); !strings.Contains(response, `"SUCCEEDED"`) {
		e.b.Error(response, err)
	}
}

// cpu is the processor time that the server has used, from the clock that Linux keeps for each process.
func (e endpoint) cpu() time.Duration {
	var used syscall.Timespec
	clock := ^e.pid<<3 | 2 // as clock_getcpuclockid gives it
	if _, _, errno := syscall.Syscall(syscall.SYS_CLOCK_GETTIME, uintptr(clock), uintptr(unsafe.Pointer(&used)), 0); errno != 0 {
		e.b.Fatal(errno)
	}
	return time.Duration(used.Nano())
}

// side is one of two servers that take turns, so that a slow spell of the machine hits both.
type side struct {
	endpoint
	clients   int // at once, each on its own connection
	each      int // requests of one client in one turn
	request   func()
	prepare   func()          // before each turn, untimed; may be nil
	took, cpu []time.Duration // for one request, in each turn
}

func (s *side) turn() {
	if s.prepare != nil {
		s.prepare()
	}
	var clients sync.WaitGroup
	start, used := time.Now(), s.endpoint.cpu()
	for range s.clients {
		clients.Go(func() {
			for i := 0; i < s.each && !s.b.Failed(); i++ {
				s.request()
			}
		})
	}
	clients.Wait()
	n := time.Duration(s.each * s.clients)
	s.took, s.cpu = append(s.took, time.Since(start)/n), append(s.cpu, (s.endpoint.cpu()-used)/n)
}

func takeTurns(b *testing.B, ours, peer *side) {
	for b.Loop() {
		ours.turn()
		peer.turn()
	}
	b.ReportMetric(median(ours.took), "ns/op")
	b.ReportMetric(1e9/median(ours.took), "per-s")
	b.ReportMetric(1e9/median(peer.took), "peer-per-s")
	b.ReportMetric(median(peer.took)/median(ours.took), "times-as-fast")
	b.ReportMetric(median(ours.cpu)/1e3, "cpu-µs")
	b.ReportMetric(median(peer.cpu)/1e3, "peer-cpu-µs")
}

// TestBareHandler is the peer of BenchmarkServeSync, which runs it in a process of its own.
func TestBareHandler(t *testing.T) {
	response := os.Getenv("BARE_RESPONSE")
	if response == "" {
		t.Skip("only a benchmark runs it")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintf(os.Stderr, "a bare API at http://%s\n", listener.Addr())
	t.Fatal(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/x-amz-json-1.0")
		_, _ = io.WriteString(w, response)
	})))
}

// BenchmarkServeSync compares StartSyncExecution with a handler that only sends the same response.
func BenchmarkServeSync(b *testing.B) {
	ours := newWorkshop(b).serve()
	request := "{" + ours.create("EXPRESS") + "}"
	start := func(e endpoint) string { return e.call("StartSyncExecution", request, `"SUCCEEDED"`) }
	bare := startEndpoint(b, []string{"BARE_RESPONSE=" + start(ours)}, os.Args[0], "-test.run=^TestBareHandler$")
	takeTurns(b, &side{endpoint: ours, clients: manyClients, each: 250, request: func() { start(ours) }}, &side{endpoint: bare, clients: manyClients, each: 250, request: func() { start(bare) }})
}

// BenchmarkServeAgainstMoto times Standard executions from start to finished.
func BenchmarkServeAgainstMoto(b *testing.B) {
	url, pid := emulatortest.MotoProcess(b)
	moto := newEndpoint(b, url, pid)
	// Without this, moto runs no state, and its executions never end.
	if _, err := post(moto.client, url+"/moto-api/config", "", `{"stepfunctions":{"execute_state_machine":true}}`); err != nil {
		b.Fatal(err)
	}
	ours := newWorkshop(b).serve()
	members := ours.create("STANDARD")
	// moto 5.1 then refuses a start while it holds another execution. So there is one client, and moto's machine is made anew for each.
	takeTurns(b, &side{endpoint: ours, clients: 1, each: 100, request: func() { ours.finish(members) }},
		&side{endpoint: moto, clients: 1, each: 1, request: func() { moto.finish(members) }, prepare: func() {
			moto.call("DeleteStateMachine", "{"+members+"}", "")
			moto.create("STANDARD")
		}})
}

// BenchmarkServeWaiting measures the server's processor time while 10,000 executions wait on tokens.
func BenchmarkServeWaiting(b *testing.B) {
	const waiting = 10_000
	e := newWorkshop(b).serve("../../samples/lessons/approval.asl.json")
	const machine = `"stateMachineArn":"` + localARN + `:stateMachine:approval"`
	(&side{endpoint: e, clients: manyClients, each: waiting / manyClients, request: func() { e.call("StartExecution", "{"+machine+"}", "executionArn") }}).turn()
	time.Sleep(2 * time.Second) // for the last starts, and a collection that they began
	before := e.cpu()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(float64((e.cpu()-before).Microseconds())/float64(b.N), "cpu-µs/s")
	e.call("ListExecutions", "{"+machine+`,"statusFilter":"FAILED"}`, `"executions":[]`) // they do wait
}
