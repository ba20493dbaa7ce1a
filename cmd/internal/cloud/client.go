// Package cloud reads executions from AWS, and redrives one there. It loads
// AWS's configuration only when it is called, and takes the region from the ARN.
package cloud

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/smithy-go"

	"stepback/history/payload"
)

const (
	// Throttling passes, so it is waited out for about a minute. Other trouble gets the SDK's usual tries.
	throttledAttempts = 15
	otherAttempts     = retry.DefaultMaxAttempts
	maxBackoff        = 8 * time.Second
	requestTimeout    = time.Minute
	pageSize          = 1000
)

// firstBackoff is a variable so that a test of lasting throttling need not wait.
var firstBackoff = 100 * time.Millisecond

// Progress is told what is going on, in a line such as "2000 events". It may be nil. Calls never overlap.
type Progress = func(status string)

// A client asks about one execution.
type client struct {
	*sfn.Client
	*shared
	config    aws.Config
	execution execution
	depth     int  // how many executions it is nested in
	isInner   bool // it is about a child or a nested execution, whose events and children are not counted aloud
}

// shared is what the clients for an execution, its children and its nested executions have in common.
type shared struct {
	reporting sync.Mutex
	progress  Progress
	nested    atomic.Int64 // executions that were asked for
}

func connect(ctx context.Context, arn string, progress Progress) (*client, error) {
	e, err := parseExecution(arn)
	if err != nil {
		return nil, err
	}
	c := &client{shared: &shared{progress: progress}, execution: e}
	if c.config, err = configure(ctx, e.Region, nil); err != nil {
		return nil, err
	}
	c.dial()
	return c, nil
}

func (c *client) dial() {
	c.Client = sfn.NewFromConfig(c.config, func(o *sfn.Options) { o.Retryer = c.retryer() })
}

// inner is a client for a child or a nested execution, which may be in another region.
func (c client) inner(arn string) (_ *client, err error) {
	if c.execution, err = parseExecution(arn); err != nil {
		return nil, err
	}
	if c.isInner = true; c.config.Region != c.execution.Region {
		c.config.Region = c.execution.Region
		c.dial()
	}
	return &c, nil
}

func (c *client) retryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts, o.RateLimiter, o.Backoff = throttledAttempts, ratelimit.None, retry.BackoffDelayerFunc(c.backoff)
		o.Retryables = append(o.Retryables, retry.RetryableErrorCode{Codes: map[string]struct{}{"KmsThrottlingException": {}}})
	})
}

func (c *client) report(format string, args ...any) {
	if c.progress != nil {
		c.reporting.Lock()
		defer c.reporting.Unlock()
		c.progress(payload.Printable(fmt.Sprintf(format, args...)))
	}
}

func (c *client) backoff(attempt int, err error) (time.Duration, error) {
	if isThrottling(err) {
		c.report("AWS is throttling requests: waiting")
	} else if attempt >= otherAttempts {
		return 0, err
	}
	delay := min(firstBackoff<<min(max(attempt-1, 0), 10), maxBackoff)
	return delay/2 + rand.N(delay/2+1), nil
}

func errorCode(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

func isThrottling(err error) bool {
	code := errorCode(err)
	_, listed := retry.DefaultThrottleErrorCodes[code]
	return listed || code == "KmsThrottlingException"
}

// An apiError is a failed call, in words that say what to do.
type apiError struct {
	text  string
	cause error
}

func (e *apiError) Error() string { return payload.Printable(e.text) }
func (e *apiError) Unwrap() error { return e.cause }

// explain words the error of a call to one of Step Functions' actions, or to the one of CloudWatch Logs.
func (c *client) explain(err error, action string) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	api, answered := errors.AsType[smithy.APIError](err)
	if unreachable, ok := errors.AsType[*url.Error](err); ok && !answered {
		return &apiError{fmt.Sprintf("AWS can't be reached at %s: %v", unreachable.URL, unreachable.Err), err}
	} else if !answered {
		return &apiError{err.Error(), err}
	}
	var text string
	switch code := api.ErrorCode(); {
	case code == "AccessDeniedException" && action == "FilterLogEvents":
		text = "access denied: you need the permission logs:FilterLogEvents on the machine's log group"
	case code == "AccessDeniedException" || code == "AccessDenied":
		text = "access denied: you need the permission states:" + action
	case code == "KmsAccessDeniedException":
		text = "access denied: the data is encrypted, and you need the permission kms:Decrypt on its key"
	case strings.HasPrefix(code, "ExpiredToken") || code == "RequestExpired":
		text = "your AWS login has expired: " + logInAgain
	case code == "UnrecognizedClientException" || code == "InvalidClientTokenId" || code == "InvalidSignatureException":
		text = "AWS does not accept your credentials: check AWS_PROFILE, or " + logInAgain
	case code == "ExecutionDoesNotExist":
		text = fmt.Sprintf("AWS has no such execution in account %s, region %s: check the name, and mind that a history is kept for 90 days", c.execution.Account, c.execution.Region)
	case code == "ExecutionNotRedrivable":
		text = "AWS refuses to redrive the execution"
	case isThrottling(err):
		text = "AWS kept throttling " + action + ": try again in a while"
	default:
		text = action + " failed"
	}
	return &apiError{fmt.Sprintf("%s (%s: %s)", text, api.ErrorCode(), api.ErrorMessage()), err}
}

// canGoOn reports whether an error is about one thing that was asked for, so that the rest can still be had.
func canGoOn(err error) bool {
	switch errorCode(err) {
	case "AccessDeniedException", "AccessDenied", "KmsAccessDeniedException", "KmsInvalidStateException",
		"ResourceNotFound", "ResourceNotFoundException", "StateMachineDoesNotExist", "ExecutionDoesNotExist", "StateMachineTypeNotSupported", "InvalidArn":
		return true
	}
	return errors.As(err, new(notLogged))
}

// IsLasting reports whether a call failed for a reason that the next call would meet too, such as an expired login.
func IsLasting(err error) bool {
	_, called := errors.AsType[*apiError](err)
	return called && !canGoOn(err) && !isThrottling(err) && errorCode(err) != "ExecutionNotRedrivable"
}
