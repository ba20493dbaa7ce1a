package triage

import (
	"fmt"
	"slices"
	"testing"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/analysis"
)

func finding(input, errorName, message string) Finding {
	run := &history.Run{Events: []history.Event{{ID: 1, Type: history.ExecutionStarted, Payload: payload.Raw(input)}, {ID: 2, Type: history.ExecutionSucceeded}}}
	if errorName == "" {
		return Examine(run, nil)
	}
	run.Events[1].Type = history.ExecutionFailed
	return Examine(run, &analysis.RootCause{Unwrapped: analysis.Unwrapped{Error: errorName, Message: message}})
}

func TestWhatSplitsAGroup(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"order 17 not found", "order A-90210 not found", true},
		{"RequestId: 3f2b8c1e-aaaa-4bbb-8ccc-0123456789ab ended", "RequestId: fedcbafe-dcba-4fed-acba-fedcbafedcba ended", true},
		{"2026-01-01T00:00:00.000Z timed out after 3.00 seconds", "2026-03-04T11:22:33Z timed out after 15.01 seconds", true},
		{"rows 1, 2, 3 are locked", "rows 7 are locked", true},
		{"no user ann@example.com", "no user bo@example.org", true},
		{"no customer cus_NffrFeUfNVqHibXwZr", "no customer cus_a8", true},
		{"no customer 'ann'", "no customer 'bo'", true},
		{`'$.a' could not be found in the input '{"b":true}'`, `'$.a' could not be found in the input '{"c":[]}'`, true},
		{"注文12が見つかりません", "注文345が見つかりません", true},
		{"注文12が見つかりません", "注文12が重複しています", false},
		{"no key s3://bucket/ann/report.pdf here", "no key s3://bucket/bo/scan.png here", true},
		{"GET https://api.example.com/users/ann failed", "GET https://api.example.com/users/bo failed", true},
		{"GET https://api.example.com/users/ann failed", "GET https://pay.example.com/users/ann failed", false},
		{"tenant acme-eu is locked.", "tenant big_co is locked.", true},
		{"a read/write error", "a read/only error", false},
		{"KeyError: 'sku'", "KeyError: 'zip'", false},
		{"order 17 not found", "order 17 is locked", false},
		{"ProvisionedThroughputExceededException", "ConditionalCheckFailedException", false},
	} {
		var r Report
		if same := r.Add(finding(`{"name": "ann", "tenant": "acme-eu"}`, "E", c.a)) == r.Add(finding(`{"name": "bo", "tenant": "big_co"}`, "E", c.b)); same != c.same {
			t.Errorf("%q and %q: in one group is %v", c.a, c.b, same)
		}
	}
}

func TestWhichAnswersSplitAGroup(t *testing.T) {
	answer := func(errorName, value string) Finding {
		link := analysis.Link{Kind: analysis.BadAnswer, Path: "$.statusCode", Value: value}
		run := &history.Run{Events: []history.Event{{ID: 1, Type: history.ExecutionFailed}}}
		return Examine(run, &analysis.RootCause{Kind: link.Kind, Unwrapped: analysis.Unwrapped{Error: errorName, Message: link.Reading()}, Chain: []analysis.Link{link}})
	}
	for _, c := range []struct {
		a, b Finding
		same bool
	}{
		{answer("statusCode 404", "404"), answer("statusCode 500", "500"), false},
		{answer("Stop", `"EXPIRED"`), answer("Stop", `"REFERRED"`), false},
		{answer("Stop", "93"), answer("Stop", "97"), true},
		{answer("Stop", `{"name":"ann"}`), answer("Stop", `{"name":"bo"}`), true},
		{answer("Stop", `"Dear Ann"`), answer("Stop", `"Dear Bo"`), true},
	} {
		var r Report
		if same := r.Add(c.a) == r.Add(c.b); same != c.same {
			t.Errorf("%q and %q: in one group is %v", c.a.Cause.Message, c.b.Cause.Message, same)
		}
	}
}

func TestWhatInputsShare(t *testing.T) {
	for _, c := range []struct {
		failed, succeeded, want []string
	}{
		{[]string{`{"id": 1, "pay": "card"}`, `{"id": 2, "pay": "card"}`}, []string{`{"id": 3, "pay": "cash"}`}, []string{`equals $.pay "card"`}},
		{[]string{`{"pay": "card"}`, `{"pay": "card"}`}, []string{`{"pay": "cash"}`, `{"pay": "card"}`}, nil},
		{[]string{`{"pay": "card"}`, `{"pay": "card"}`}, nil, nil},
		{[]string{`{"id": 1}`}, []string{`{"id": 2}`}, nil},
		{[]string{`{}`, `{"a": 1}`}, []string{`{"to": {"zip": 1}}`}, []string{"absent $.to "}},
		{[]string{`{"n": "1"}`, `{"n": "2"}`}, []string{`{"n": 1}`}, []string{"type $.n string"}},
		{[]string{`{"a b": [{"gift": 1}]}`, `{"a b": [{}, {"gift": 2}]}`}, []string{`{"a b": [{}]}`}, []string{`present $["a b"][*].gift `}},
		{[]string{`{"pay": "card"}`, `{"pay": "card"}`, `{"pay": "ca`}, []string{`{"pay": "cash"}`}, nil},
	} {
		var r Report
		for _, input := range c.failed {
			r.Add(finding(input, "E", ""))
		}
		for _, input := range c.succeeded {
			r.Add(finding(input, "", ""))
		}
		var got []string
		for _, trait := range r.Groups()[0].Shared {
			got = append(got, fmt.Sprintf("%s %s %s", trait.Kind, trait.Path, trait.Value))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%v against %v: got %q, want %q", c.failed, c.succeeded, got, c.want)
		}
	}
}
