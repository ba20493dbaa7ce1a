package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/callback"
	"stepback/runtime/service"
)

const maxToken = 2048

type tokenRequest struct {
	Token  *string `json:"taskToken"`
	Output *string `json:"output"`
	Error  string  `json:"error"`
	Cause  string  `json:"cause"`
}

// TokenOperations are SendTaskSuccess, SendTaskFailure and SendTaskHeartbeat.
// send gets each valid message, and returns callback.ErrClosed if no Task waits for it.
func TokenOperations(send func(callback.Message) error) Operations {
	operation := func(read func(tokenRequest) (callback.Message, error)) Operation {
		return Typed(func(_ context.Context, in tokenRequest) (none struct{}, err error) {
			message, err := read(in)
			if err = cmp.Or(CheckLength("taskToken", in.Token, 1, maxToken), err); err != nil {
				return none, err
			}
			message.Token = *in.Token
			if err = send(message); errors.Is(err, callback.ErrClosed) {
				err = RefusalOf(message.Token)
			}
			return none, err
		})
	}
	return Operations{
		"SendTaskSuccess":   operation(readSuccess),
		"SendTaskFailure":   operation(readFailure),
		"SendTaskHeartbeat": operation(func(tokenRequest) (callback.Message, error) { return callback.Message{}, nil }),
	}
}

func readSuccess(in tokenRequest) (m callback.Message, err error) {
	if err := CheckLength("output", in.Output, 1, service.MaxPayload); err != nil {
		return m, err
	}
	if len(*in.Output) > service.MaxPayload {
		return m, Violation("output", fmt.Sprintf("have at most %d bytes", service.MaxPayload))
	}
	if m.Output, err = payload.Parse(*in.Output); err != nil {
		return m, &Error{Code: "InvalidOutput", Message: "Invalid Output: '" + err.Error() + "'"}
	}
	return m, nil
}

func readFailure(in tokenRequest) (callback.Message, error) {
	failure := &history.Failure{Error: in.Error, Cause: in.Cause}
	return callback.Message{Failure: failure}, cmp.Or(CheckLength("error", &in.Error, 0, service.MaxErrorLength), CheckLength("cause", &in.Cause, 0, service.MaxCauseLength))
}

// RefusalOf goes by the token's form alone, so that closed tokens need not be remembered.
func RefusalOf(token string) *Error {
	if strings.HasPrefix(token, service.TokenPrefix) && len(token) == service.TokenLength {
		return &Error{Code: "TaskTimedOut", Message: "Task Timed Out: 'Provided task does not exist anymore'"}
	}
	return &Error{Code: "InvalidToken", Message: "Invalid Token: 'Invalid token'"}
}
