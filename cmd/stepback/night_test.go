package main

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/rogpeppe/go-internal/testscript"

	"stepback/cmd/internal/app"
	"stepback/cmd/internal/cloud/cloudtest"
	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
)

var (
	//go:embed testdata/night/checkout.asl.json
	checkout string
	//go:embed testdata/night/fixed.asl.json
	fixedCheckout string
)

// checkoutServices answers the Tasks of order n. Of every 16 orders, 8 meet an outage, 5 have no zip,
// 2 have their charge accepted with 202, and 1 succeeds.
type checkoutServices struct{ n int }

func (checkoutServices) Takes(*runtime.Call) bool { return true }

func (s checkoutServices) input() string {
	address := fmt.Sprintf(`{"country": "US", "zip": "%d"}`, 10000+s.n)
	if kind := s.n % 16; kind >= 8 && kind < 13 {
		address = `{"country": "IE"}`
	}
	return fmt.Sprintf(`{"order": "A-%d", "total": %d, "address": %s}`, 1000+s.n, 20+s.n%77, address)
}

func (s checkoutServices) Do(_ context.Context, call *runtime.Call) (runtime.Answer, error) {
	result, request := `{"statusCode": 200}`, uuid.NewSHA1(uuid.Nil, fmt.Append(nil, s.n))
	switch kind := s.n % 16; {
	case call.State.Name == "Ship" && kind < 8:
		cause := fmt.Sprintf(`{"errorType": "CarrierDown", "errorMessage": "no answer from 10.0.%d.7 in %d ms (request %s)"}`, s.n%9, 3000+s.n, request)
		return runtime.Answer{Failure: &history.Failure{Error: "CarrierDown", Cause: cause}}, nil
	case call.State.Name == "Ship":
		result = fmt.Sprintf(`{"parcel": "P-%d"}`, s.n)
	case kind == 13 || kind == 14:
		result = fmt.Sprintf(`{"statusCode": 202, "message": "payment %s is pending"}`, request)
	}
	return runtime.Answer{Result: payload.Raw(`{"StatusCode": 200, "Payload": ` + result + `}`).Value()}, nil
}

// writeNight saves so many runs of the last few hours as fetch would, and hands each to keep.
func writeNight(folder string, count int, keep func(*history.Run) error) error {
	machine, err := asl.FromValue(payload.Raw(checkout).Value(), history.Standard)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for n := range count {
		services := checkoutServices{n}
		x, err := runtime.Start(runtime.Config{
			Machine: machine, MachineName: "checkout", Name: fmt.Sprintf("A-%d", 1000+n), Input: payload.Raw(services.input()),
			StartTime: time.Now().Add(-8*time.Hour + time.Duration(n)*6*time.Hour/time.Duration(count)), Worker: services,
		})
		if err != nil {
			return err
		}
		if err := drive.Finish(context.Background(), x, func() error { return nil }); err != nil {
			return err
		}
		run := x.Run()
		run.Setup, run.Notes = nil, nil
		for i := range run.Events {
			run.Events[i].Source = history.FromAWS
		}
		var text bytes.Buffer
		if err := run.Write(&text); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, run.Name+".json"), text.Bytes(), 0o644); err != nil {
			return err
		}
		if err := keep(run); err != nil {
			return err
		}
	}
	return nil
}

func nightCommand(ts *testscript.TestScript, _ bool, args []string) {
	server := ts.Value("aws").(*cloudtest.Server)
	ts.Check(os.WriteFile(ts.MkAbs("checkout.asl.json"), []byte(checkout), 0o644))
	ts.Check(os.WriteFile(ts.MkAbs("fixed.asl.json"), []byte(fixedCheckout), 0o644))
	ts.Check(writeNight(ts.MkAbs(args[0]), number(ts, args[1]), func(run *history.Run) error { return server.Add(run.ARN, run) }))
}

// BenchmarkTriage compares the triage of 10,000 histories with reading the same files, one after another, and checking that they are JSON.
func BenchmarkTriage(b *testing.B) {
	tuneCollector()
	source := app.Source{Places: []string{b.TempDir()}}
	if err := writeNight(source.Places[0], 10_000, func(*history.Run) error { return nil }); err != nil {
		b.Fatal(err)
	}
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			files, _ := source.List(b.Context())
			for _, file := range files {
				if text, err := os.ReadFile(file); err != nil || !jsontext.Value(text).IsValid() {
					b.Fatal(file, err)
				}
			}
		}
	})
	b.Run("triage", func(b *testing.B) {
		for b.Loop() {
			if t, err := app.Triage(b.Context(), source, app.Spec{}, time.Now(), func(int, int) {}); err != nil || len(t.Groups()) != 3 {
				b.Fatal(err)
			}
		}
	})
}
