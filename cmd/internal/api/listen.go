package api

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Listen serves on a port of 127.0.0.1, or on any free one for 0, until the server is closed. It returns the URL.
func Listen(port uint16, handler http.Handler) (*http.Server, string, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, "", err
	}
	return Serve(listener, handler), "http://" + listener.Addr().String(), nil
}

// Serve answers a listener's connections until the server is closed.
func Serve(listener net.Listener, handler http.Handler) *http.Server {
	// The log would draw over the screen.
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	return server
}

// AlsoAt lets requests through to Operations whose Host is one of names, or an IP address: no web site can point that at this computer.
func AlsoAt(names []string, handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		if net.ParseIP(host) != nil || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) }) {
			r.Host = "localhost"
		}
		handler.ServeHTTP(w, r)
	})
}

// guard refuses what a web page can send. A browser names the page in Origin. A page that has
// pointed its own name at this computer is of the same origin, but has that name in Host.
func guard(r *http.Request) error {
	refuse := func(header, value, cure string) error {
		return &Error{Code: "AccessDeniedException", Message: fmt.Sprintf("stepback refuses a request whose %s is %q.%s", header, value, cure), Status: http.StatusForbidden}
	}
	if !isLocal((&url.URL{Host: r.Host}).Hostname()) {
		return refuse("Host", r.Host, " If that name is yours, pass it to `stepback serve --allow-host`.")
	}
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return refuse("Origin", origin, "")
	}
	return nil
}

// isLocal reports whether a host is a name of this computer that no web site can have. SDKs make the second
// for StartSyncExecution and TestState, and containers use the third.
func isLocal(host string) bool {
	return slices.Contains([]string{"localhost", "sync-localhost", "host.docker.internal"}, strings.ToLower(host)) || net.ParseIP(host).IsLoopback()
}
