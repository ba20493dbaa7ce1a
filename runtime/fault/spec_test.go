package fault_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"stepback/history"
	"stepback/runtime/fault"
)

var goodSpecs = map[string]fault.Fault{
	"Charge card":                            {State: "Charge card"},
	"state=A, error=E,cause=a=b":             {State: "A", Failure: history.Failure{Error: "E", Cause: "a=b"}},
	`"state=A, B","cause=say ""no"", twice"`: {State: "A, B", Failure: history.Failure{Cause: `say "no", twice`}},
	"A,item=2/0,times=3,chance=0.25":         {State: "A", Items: []int{2, 0}, Times: 3, Chance: 0.25},
	"state=注文,stage=reader":                  {State: "注文", Stage: "reader"},
	"state=A,seconds=1.5,item=4":             {State: "A", Items: []int{4}, Slow: 1500 * time.Millisecond},
}

func parseSpec(spec string) (fault.Fault, error) {
	if strings.Contains(spec, "seconds") {
		return fault.ParseSlow(spec)
	}
	return fault.ParseFail(spec)
}

func TestFaultSpecs(t *testing.T) {
	for spec, want := range goodSpecs {
		if got, err := parseSpec(spec); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v", spec, got, err)
		}
	}
	for spec, want := range map[string]string{
		"":               "one line",
		"A\nB":           "one line",
		"error=E":        "needs state=NAME",
		"A,eror=E":       `did you mean "error"?`,
		"A,cause=a,b":    "quote the whole field",
		"A,times=0":      "at least 1",
		"A,times=1.5":    "whole number",
		"A,times=1e30":   "whole number",
		"A,chance=NaN":   "from 0 to 1",
		"A,item=-1":      "from 0",
		"A,item=1/":      "2/0",
		"A,stage=middle": "reader, start, writer-check or writer",
		"A,seconds=-1":   "from 0",
		"seconds":        "needs seconds=N",
	} {
		if _, err := parseSpec(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", spec, err, want)
		}
	}
}

// A fault that is accepted is spelled so that it reads back the same.
func FuzzFaultSpec(f *testing.F) {
	for spec := range goodSpecs {
		f.Add(spec)
	}
	f.Add("A,seconds=0.000000003")
	f.Add("A,chance=0")
	f.Fuzz(func(t *testing.T, spec string) {
		for _, parse := range []func(string) (fault.Fault, error){fault.ParseFail, fault.ParseSlow} {
			if injected, err := parse(spec); err == nil {
				if again, err := parse(injected.String()); err != nil || !reflect.DeepEqual(again, injected) {
					t.Fatalf("%#v is spelled %q, which reads as %#v, %v", injected, injected.String(), again, err)
				}
			}
		}
	})
}
