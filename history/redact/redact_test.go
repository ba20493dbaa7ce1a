package redact

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"stepback/history"
	"stepback/history/payload"
)

// hide masks the field at the end of keys.
func hide(keys ...string) func(payload.Value) payload.Value {
	return func(v payload.Value) payload.Value {
		object, _ := v.(*payload.Object)
		switch {
		case payload.Field(v, keys...) == nil:
			return v
		case len(keys) == 1:
			return object.With(keys[0], payload.String("***"))
		}
		return object.With(keys[0], hide(keys[1:]...)(object.Get(keys[0])))
	}
}

const cardInput = `{"card":{"secret":{"holder":"Ann Lee","number":4111111111111111,"pin":"1234","kind":"credit","cvv":12}}}`

func TestRedactPayloads(t *testing.T) {
	for text, want := range map[string]string{
		`{ "left": "as it was", "n": 1.0 }`:                  `{ "left": "as it was", "n": 1.0 }`,
		`{"Payload":[{"card":{"secret":1}}],"secret":2}`:     `{"Payload":[{"card":{"secret":"***"}}],"secret":2}`,
		`{"body":"{\"card\": {\"secret\": 1}}"}`:             `{"body":"{\"card\":{\"secret\":\"***\"}}"}`,
		`"\"{\\\"card\\\":{\\\"secret\\\":1}}\""`:            `"\"{\\\"card\\\":{\\\"secret\\\":\\\"***\\\"}}\""`,
		`"bad [item] {\"card\":{\"secret\":1}} for Ann Lee"`: `"bad [item] {\"card\":{\"secret\":\"***\"}} for ***"`,
		`{"a":[1],"card":{"secret":"cut sho`:                 `{"a":[1],"card":{"secret":"***"`,
		`{"card":{"secret":1,"oth`:                           `{"card":{"secret":"***"`,
		`{"card":{"secret":1},"card":2}`:                     `{"card":2}`,
		`[4111111111111111,"no. 4111111111111111","1234"]`:   `["***","no. ***","***"]`,
		`[12,1234,"room 1234"]`:                              `[12,1234,"room 1234"]`,
		`{"credit":"credit","Ann Lee":1}`:                    `{"credit":"***","***":1}`,
		strings.Replace(cardInput, `"card"`, `"payment"`, 1): `{"payment":{"secret":"***"}}`,
	} {
		// The copy comes before the masked field.
		run := runOf(payload.Raw(text), data(cardInput))
		if got := Run(run, hide("card", "secret")).Events[0].Payload.String(); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestRedactDefinition(t *testing.T) {
	const definition = `{"Comment":"for Ann Lee","StartAt":"credit","States":{"credit":{"Type":"Choice","Default":"credit","Choices":[` +
		`{"Variable":"$.credit","StringEquals":"Ann Lee"},{"NumericEquals":4111111111111111},{"Condition":"{% $credit = 'Ann Lee' or $n = 4111111111111111 %}"}]},` +
		`"Pay":{"Resource":"arn:aws:lambda:r:4111111111111111:function:credit","Parameters":{"card":{"secret":7},"a.$":"States.Format('to Ann Lee {}', $.credit)"},` +
		`"Output":{"card":{"secret":"{% $states.input %}"}}}}}`
	const want = `{"Comment":"for ***","StartAt":"credit","States":{"credit":{"Type":"Choice","Default":"credit","Choices":[` +
		`{"Variable":"$.credit","StringEquals":"***"},{"NumericEquals":0},{"Condition":"{% $credit = '***' or $n = 0 %}"}]},` +
		`"Pay":{"Resource":"arn:aws:lambda:r:000000000000:function:credit","Parameters":{"card":{"secret":"***"},"a.$":"States.Format('to *** {}', $.credit)"},` +
		`"Output":{"card":{"secret":"{% $states.input %}"}}}}}`
	run := runOf(data(cardInput))
	run.Definition = value(definition)
	if got := payload.JSON(Run(run, hide("card", "secret")).Definition); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRedactReachesAllThatIsSaved(t *testing.T) {
	// Too short for its copies to be chased, so each place must be masked in its own right.
	const secret = `{"sku":"Z!"}`
	plain := saved(t, "plain")
	plain.Setup.Variables, plain.Setup.Mocks = value(secret).(*payload.Object), value(`{"MockedResponses":{"R":{"0":{"Return":`+secret+`},"1":{"Throw":{"Cause":"{\"sku\":\"Z!\"}"}}}}}`)
	plain.Setup.Machines = value(`{"inner":{"States":{"P":{"Result":` + secret + `}}}}`).(*payload.Object)
	plain.Notes = []history.Note{{Text: "log " + secret, Failure: &history.Failure{Error: "E", Cause: secret}}}
	plain.Events[5].Details = &history.Details{Assigned: []history.Variable{{Name: "sku", Value: data(`"Z!"`)}, {Name: "other", Value: data(secret)}}}
	plain.Events[6].Details = &history.Details{Unknown: history.Unknown{Inner: value(secret).(*payload.Object)}}
	remote := &history.MapRun{Workflow: history.Standard}
	remote.AddRemote("far", history.Child{Status: history.Failed, Input: data(secret), Output: data(secret), Failure: &history.Failure{Error: "E", Cause: secret}})
	plain.MapRuns = []*history.MapRun{remote}
	for _, run := range []*history.Run{plain, saved(t, "express"), saved(t, "maprun")} {
		before := written(t, run)
		text := written(t, Run(run, hide("sku")))
		back := readOne(t, text)
		if strings.Contains(text, "Z!") || strings.Contains(text, "A-1204") || !strings.Contains(strings.Join(back.Missing.Texts(), ""), "redacted") {
			t.Errorf("got %s", text)
		}
		if written(t, run) != before || !reflect.DeepEqual(back.Tally(), run.Tally()) {
			t.Error("the original changed, or the copy lost events")
		}
	}
}

func TestRedactShortenedAndQuotedCopies(t *testing.T) {
	const input = `{"card":{"secret":{"cvv":"987","age":42,"key":"sk_live_AbCdEfGh12345678","note":"say \"open sesame\" twice"}}}`
	for cause, want := range map[string]string{
		`is the string "sk_live_AbCd….`:             `is the string "***….`,
		`is the string "sk…`:                        `is the string "***…`,
		`gave {"cvv":"987","age":42,"k….`:           `gave "***"….`,
		`gave {"n":1,"moved":{"cvv":"987","a…`:      `gave {"n":1,"moved":"***"…`,
		`stderr: …Gh12345678 was refused`:           `stderr: …*** was refused`,
		`key sk_live_Ab was refused`:                `key *** was refused`,
		`is "say \"open ses…`:                       `is "***…`,
		`the string "987", the number 42, and 9876`: `the string "***", the number ***, and 9876`,
		`{"errorMessage":"cvv 987","n":42,"m":7}`:   `{"errorMessage":"cvv ***","n":"***","m":7}`,
		`{"errorMessage":"is \"sk_live_Ab…","m":7}`: `{"errorMessage":"is \"***…","m":7}`,
		`nothing to hide… at all`:                   `nothing to hide… at all`,
	} {
		// A Catch has copied the cause into the data.
		copied := func(text string) string { return payload.JSON(payload.NewArray(payload.String(text))) }
		run := runOf(data(input), data(copied(cause)))
		run.Notes = []history.Note{{Kind: history.NoteLog, Text: cause, Failure: &history.Failure{Error: "E", Cause: cause}}}
		got := Run(run, hide("card", "secret"))
		if note, output := got.Notes[0], got.Last().Payload.String(); note.Text != want || note.Failure.Cause != want || output != copied(want) {
			t.Errorf("%s became %s, %s and %s, want %s", cause, note.Text, note.Failure.Cause, output, want)
		}
	}
}

func TestRedactAllKeepsShapesNamesAndErrors(t *testing.T) {
	run := runOf(data(`{"a":[1,true,null,"x"],"body":"{\"b\":2}","ann@example.com":"ann@example.com","Error":"Card.Declined"}`))
	run.Notes = []history.Note{{Kind: history.NoteLog, Text: "hello Ann", Failure: &history.Failure{Error: "Card.Declined", Cause: `{"errorMessage":"Ann"}`}}}
	run.Definition = value(`{"States":{"P":{"Parameters":{"k":"v","f.$":"States.Format('pw {}', $.a)","g.$":"$['a b']"},"Next":"Q"}}}`)
	got := All(run)
	for got, want := range map[string]string{
		got.Events[0].Payload.String(): `{"a":["*","*",null,"*"],"body":"{\"b\":\"*\"}","*":"*","Error":"Card.Declined"}`,
		got.Notes[0].Text:              "*",
		got.Notes[0].Failure.Error:     "Card.Declined",
		got.Notes[0].Failure.Cause:     `{"errorMessage":"*"}`,
		payload.JSON(got.Definition):   `{"States":{"P":{"Parameters":{"k":"*","f.$":"States.Format('* {}', $.a)","g.$":"$['a b']"},"Next":"Q"}}}`,
	} {
		if got = strings.ReplaceAll(got, Masked, "*"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzRedactedRunsOpen(f *testing.F) {
	seeds, _ := filepath.Glob("../testdata/*/*")
	for _, path := range seeds {
		f.Add(readFile(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		runs, _ := history.Read(text)
		for _, run := range runs {
			readOne(t, written(t, Run(run, hide("id"))))
		}
	})
}

func value(text string) payload.Value { return payload.Raw(text).Value() }

func data(text string) payload.Text { return payload.Of(value(text)) }

// runOf has one event for each payload.
func runOf(payloads ...payload.Text) *history.Run {
	run := &history.Run{}
	for i, text := range payloads {
		run.Events = append(run.Events, history.Event{ID: i + 1, Type: "PassStateEntered", Payload: text})
	}
	return run
}

func readFile(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func saved(t *testing.T, kind string) *history.Run {
	return readOne(t, readFile(t, "../testdata/v1/"+kind+".json"))
}

func written(t *testing.T, run *history.Run) string {
	var out strings.Builder
	if err := run.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func readOne(t *testing.T, text string) *history.Run {
	runs, err := history.Read(text)
	if len(runs) != 1 {
		t.Fatalf("got %d runs and %v", len(runs), err)
	}
	return runs[0]
}
