// Package emulator makes a Task's call to DynamoDB, SQS, SNS or EventBridge at an emulator's URL,
// and gives the result or the error as Step Functions would record it.
//
// It speaks the services' protocols itself. A Task's parameters are the API's own JSON, or nearly,
// so the SDK's service packages would add only start-up time and a copy through their Go types.
package emulator

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"stepback/history"
	"stepback/history/payload"
)

// maxResponse is the most that DynamoDB returns at once.
const maxResponse = 16 << 20

// Client calls one emulator. It reads no AWS configuration, and makes each call once.
type Client struct {
	URL         string
	Region      string
	Credentials aws.Credentials
}

// direct uses no proxy and follows no redirect, so a call goes to the URL and nowhere else.
var direct = &http.Client{Transport: &http.Transport{}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Serves reports whether a Task's service and action, as its events spell them, can be sent to an emulator.
func Serves(resourceType, action string) bool { return find(resourceType, action) != nil }

// Call gives a result, or the Task's failure. An error means that the emulator gave no answer that AWS could have.
func (c Client) Call(ctx context.Context, resourceType, action string, parameters payload.Value) (payload.Value, *history.Failure, error) {
	t := find(resourceType, action)
	parameters = t.request(parameters)
	response, body, err := c.post(ctx, t, parameters)
	if err != nil {
		return nil, nil, err
	}
	document, err := payload.Parse(cmp.Or(strings.TrimSpace(body), "{}"))
	if err != nil {
		document = fromXML(body)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		if failure := t.failure(response, document); failure != nil {
			return nil, failure, nil
		}
	} else if members, ok := document.(*payload.Object); ok {
		result, failure := t.result(response, members)
		return result, failure, nil
	}
	return nil, nil, fmt.Errorf("its answer is none that %s gives: %s, %s", t.optimizedPrefix, response.Status, payload.Brief(payload.String(body), 200))
}

func (c Client) post(ctx context.Context, t *task, parameters payload.Value) (*http.Response, string, error) {
	body := payload.JSON(parameters)
	if t.target == "" {
		form := url.Values{"Action": {t.operation}, "Version": {snsVersion}}
		addToForm(form, "", parameters)
		body = form.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, strings.NewReader(body))
	if err != nil {
		return nil, "", err
	}
	request.Header.Set("Content-Type", t.contentType)
	if t.target != "" {
		request.Header.Set("X-Amz-Target", t.target+"."+t.operation)
	}
	sum := sha256.Sum256([]byte(body))
	if err := v4.NewSigner().SignHTTP(ctx, c.Credentials, request, hex.EncodeToString(sum[:]), t.name, c.Region, time.Now()); err != nil {
		return nil, "", err
	}
	response, err := direct.Do(request)
	if cause, ok := errors.AsType[*url.Error](err); ok {
		return nil, "", cause.Err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponse))
	return response, string(text), err
}
