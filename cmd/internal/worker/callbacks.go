package worker

import (
	"context"
	"net/http"
	"os"
	"sync"
	"time"

	"stepback/cmd/internal/api"
	"stepback/runtime/callback"
)

// callbacks outlive a Config, as warm handlers do, which have the URL in their environment.
var callbacks struct {
	sync.Mutex
	mailbox *callback.Mailbox
	server  *http.Server
	url     string
	spared  []*os.Process // of commands that left something running
}

// ServeCallbacks starts the endpoint where real code sends its task tokens, on any free port for 0. Later calls get the same one.
func ServeCallbacks(port uint16) (mailbox *callback.Mailbox, url string, err error) {
	callbacks.Lock()
	defer callbacks.Unlock()
	if callbacks.mailbox == nil {
		mailbox = callback.NewMailbox()
		if callbacks.server, callbacks.url, err = api.Listen(port, api.TokenOperations(mailbox.Send)); err != nil {
			return nil, "", err
		}
		callbacks.mailbox = mailbox
	}
	return callbacks.mailbox, callbacks.url, nil
}

// UseCallbacks has real code send its task tokens to a server that is running already.
func UseCallbacks(url string) {
	callbacks.Lock()
	defer callbacks.Unlock()
	callbacks.mailbox, callbacks.url = callback.NewMailbox(), url
}

func callbackURL() string {
	callbacks.Lock()
	defer callbacks.Unlock()
	return callbacks.url
}

// spare lets what a command left running live until stepback ends.
func spare(p *os.Process) {
	callbacks.Lock()
	defer callbacks.Unlock()
	callbacks.spared = append(callbacks.spared, p)
}

// stopCallbacks first lets the endpoint finish its responses: the request that ended the run must not look failed to its sender.
func stopCallbacks() {
	callbacks.Lock()
	defer callbacks.Unlock()
	if callbacks.server != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = callbacks.server.Shutdown(ctx) // a client that stalls is left behind
	}
	for _, p := range callbacks.spared {
		_ = killTree(p) // it may have ended
	}
	callbacks.spared, callbacks.server, callbacks.mailbox, callbacks.url = nil, nil, nil, ""
}
