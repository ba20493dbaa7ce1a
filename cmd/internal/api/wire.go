// Package api serves operations of the Step Functions API to ordinary SDKs, in AWS's JSON 1.0 protocol.
package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

const (
	targetPrefix = "AWSStepFunctions."
	// MaxRequest leaves room for the largest member, a definition of 1 MiB, with its quotes escaped.
	MaxRequest = 4 << 20
)

// Error is a refusal that an SDK raises under the name Code.
type Error struct {
	Code    string `json:"__type"`
	Message string `json:"message"`
	Status  int    `json:"-"` // 400 if zero
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Operation answers the body of a request with a value to encode. An error that is no *Error is the server's own fault.
type Operation func(ctx context.Context, body []byte) (any, error)

// Typed makes an Operation of a function whose request and response are structs with JSON tags.
func Typed[In, Out any](do func(context.Context, In) (Out, error)) Operation {
	return func(ctx context.Context, body []byte) (any, error) {
		var in In
		// A JavaScript worker that cuts a cause to length may leave half a character.
		if err := json.Unmarshal(body, &in, jsontext.AllowInvalidUTF8(true)); err != nil {
			return nil, &Error{Code: "SerializationException", Message: err.Error()}
		}
		return do(ctx, in)
	}
}

// Operations is an http.Handler that routes by an operation's name, such as SendTaskSuccess.
type Operations map[string]Operation

func (ops Operations) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status := http.StatusOK
	response, err := ops.answer(w, r)
	if err != nil {
		refusal, ok := errors.AsType[*Error](err)
		if !ok {
			refusal = &Error{Code: "InternalFailure", Message: err.Error(), Status: http.StatusInternalServerError}
		}
		response, status = refusal, max(refusal.Status, http.StatusBadRequest)
	}
	w.Header().Set("Content-Type", "application/x-amz-json-1.0")
	w.Header().Set("X-Amzn-Requestid", uuid.NewString())
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, response, jsontext.AllowInvalidUTF8(true)) // the client has gone
}

func (ops Operations) answer(w http.ResponseWriter, r *http.Request) (any, error) {
	if err := guard(r); err != nil {
		return nil, err
	}
	target := r.Header.Get("X-Amz-Target")
	name, ours := strings.CutPrefix(target, targetPrefix)
	if r.Method != http.MethodPost || !ours || ops[name] == nil {
		return nil, &Error{Code: "UnknownOperationException", Message: fmt.Sprintf("This endpoint of stepback does not serve %q.", name)}
	}
	tooLarge := &Error{Code: "RequestEntityTooLargeException", Message: fmt.Sprintf("A request has at most %d bytes.", MaxRequest), Status: http.StatusRequestEntityTooLarge}
	if r.ContentLength > MaxRequest {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxRequest))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, tooLarge
	} else if err != nil {
		return nil, &Error{Code: "SerializationException", Message: err.Error()}
	}
	return ops[name](r.Context(), body)
}

// CheckLength is AWS's check of a text member. A minimum above zero makes the member required.
func CheckLength(member string, value *string, least, most int) error {
	var rule string
	switch {
	case value == nil && least > 0:
		rule = "not be null"
	case value == nil:
		return nil
	case len(*value) < least:
		rule = fmt.Sprintf("have length greater than or equal to %d", least)
	case len(*value) > most && utf8.RuneCountInString(*value) > most:
		rule = fmt.Sprintf("have length less than or equal to %d", most)
	default:
		return nil
	}
	return Violation(member, rule)
}

// Violation refuses a member that breaks a rule of the API's model. The rule goes on from "Member must".
func Violation(member, rule string) error {
	return &Error{Code: "ValidationException", Message: fmt.Sprintf("1 validation error detected: Value at '%s' failed to satisfy constraint: Member must %s", member, rule)}
}
