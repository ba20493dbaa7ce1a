package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
)

func requestID(response *http.Response, document payload.Value) string {
	return cmp.Or(payload.PlainText(cmp.Or(payload.Field(document, "ResponseMetadata", "RequestId"), payload.Field(document, "RequestId"))), response.Header.Get("X-Amzn-Requestid"))
}

// result is what the Task gets of a response that succeeded.
func (t *task) result(response *http.Response, document *payload.Object) (payload.Value, *history.Failure) {
	id := requestID(response, document)
	if t.target == "" {
		document, _ = document.Get(t.operation + "Result").(*payload.Object)
	}
	// An SDK drops what the API does not define, and emulators add such members.
	members := slices.DeleteFunc(slices.Clone(document.Members()), func(m payload.Member) bool {
		return m.Key == "ResponseMetadata" || m.Value == payload.Null{}
	})
	if t.sdk {
		return t.sdkResult(payload.NewObject(members...)), nil
	}
	if t.name != "events" {
		members = append(members,
			payload.Member{Key: "SdkHttpMetadata", Value: httpMetadata(response)},
			payload.Member{Key: "SdkResponseMetadata", Value: payload.ObjectOf("RequestId", payload.String(id))})
	}
	slices.SortFunc(members, func(a, b payload.Member) int { return cmp.Compare(a.Key, b.Key) })
	result := payload.NewObject(members...)
	if failed, _ := result.Get("FailedEntryCount").(payload.Number); failed != "" && failed != "0" {
		return nil, &history.Failure{Error: "EventBridge.FailedEntry", Cause: payload.JSON(result)}
	}
	return result, nil
}

func httpMetadata(response *http.Response) payload.Value {
	// The names that AWS does not capitalise as net/http does.
	awsHeaders := map[string]string{"X-Amzn-Requestid": "x-amzn-RequestId", "X-Amz-Crc32": "x-amz-crc32"}
	all, first := payload.NewObject(), payload.NewObject()
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		value := payload.String(response.Header.Get(name))
		name = cmp.Or(awsHeaders[name], name)
		all, first = all.With(name, payload.NewArray(value)), first.With(name, value)
	}
	return payload.ObjectOf("AllHttpHeaders", all).With("HttpHeaders", first).With("HttpStatusCode", payload.Int(response.StatusCode))
}

// failure words a service's error as Step Functions records it. It is nil if the response names no error.
func (t *task) failure(response *http.Response, document payload.Value) *history.Failure {
	detail := cmp.Or(payload.Field(document, "Error"), document)
	code := payload.PlainText(cmp.Or(payload.Field(detail, "__type"), payload.Field(detail, "Code")))
	if code = code[strings.LastIndexByte(code, '#')+1:]; code == "" {
		return nil
	}
	name := strings.TrimSuffix(code[strings.LastIndexByte(code, '.')+1:], "Exception")
	// For these, the code on the wire is not the error's name.
	renamed := map[string]string{"NonExistentQueue": "QueueDoesNotExist", "QueueAlreadyExists": "QueueNameExists", "ParameterValueInvalid": "InvalidParameterValue"}
	name = cmp.Or(renamed[name], name)
	if older, _, _ := strings.Cut(response.Header.Get("X-Amzn-Query-Error"), ";"); older != "" {
		code = older
	}
	message := payload.PlainText(cmp.Or(payload.Field(detail, "message"), payload.Field(detail, "Message")))
	id := cmp.Or(requestID(response, document), "null")

	own, general := name+"Exception", t.optimizedError
	if t.sdk {
		own, general = pascalCase(own), t.sdkPrefix+"Exception"
	}
	if !hasWord(t.errors, name) {
		own = general
	}
	if t.sdk {
		return &history.Failure{Error: t.sdkPrefix + "." + own, Cause: fmt.Sprintf("%s (Service: %s, Status Code: %d, Request ID: %s)", message, t.sdkPrefix, response.StatusCode, id)}
	}
	return &history.Failure{
		Error: t.optimizedPrefix + "." + own,
		Cause: fmt.Sprintf("%s (Service: %s; Status Code: %d; Error Code: %s; Request ID: %s; Proxy: null)", message, t.optimizedService, response.StatusCode, code, id),
	}
}
