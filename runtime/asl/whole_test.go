package asl_test

import (
	"testing"

	"stepback/history/payload"
	"stepback/runtime/asl"
)

// checkWhole checks what the interpreter and the graph rely on in any machine that Parse gives.
func checkWhole(t *testing.T, m *asl.Machine) {
	t.Helper()
	fail := func(s *asl.State, what string) {
		t.Helper()
		t.Fatalf("%s: %s in %s", s.Name, what, payload.JSON(m.Source))
	}
	if m.Root.Start == nil {
		t.Fatalf("no first state in %s", payload.JSON(m.Source))
	}
	for _, s := range m.States {
		for _, edge := range s.Edges() {
			if edge.To.Scope != s.Scope {
				fail(s, "an edge leaves its scope")
			}
		}
		for _, branch := range s.Branches {
			if branch.Start == nil || branch.Parent != s {
				fail(s, "a branch is not whole")
			}
		}
		exprs := []*asl.Expr{s.InputPath, s.Parameters, s.Result, s.ResultSelector, s.ResultPath, s.Output,
			s.Timeout, s.Heartbeat, s.Credentials, s.Seconds, s.Timestamp, s.Error, s.Cause}
		exprs = append(exprs, values(s.Assign)...)
		for _, rule := range s.Choices {
			if rule.Next == nil {
				fail(s, "a rule leads nowhere")
			}
			exprs = append(exprs, ruleExprs(rule)...)
		}
		for _, catcher := range s.Catch {
			if catcher.Next == nil {
				fail(s, "a catcher leads nowhere")
			}
			exprs = append(append(exprs, catcher.ResultPath, catcher.Output), values(catcher.Assign)...)
		}
		if s.Type == asl.Map {
			exprs = append(exprs, s.Map.Items, s.Map.ItemSelector, s.Map.MaxConcurrency, s.Map.ToleratedCount, s.Map.ToleratedPercentage)
		}
		for _, e := range exprs {
			if e != nil && !hasOneForm(e) {
				fail(s, e.Location+" has no form, or several")
			}
		}
	}
	again, err := asl.FromValue(m.Source, "")
	if err != nil || len(again.States) != len(m.States) {
		t.Fatalf("the saved form of %s differs: %v", payload.JSON(m.Source), err)
	}
}

func values(fields []asl.Field) (exprs []*asl.Expr) {
	for _, f := range fields {
		exprs = append(exprs, f.Value)
	}
	return exprs
}

func ruleExprs(r *asl.Rule) []*asl.Expr {
	exprs := append(values(r.Assign), r.Variable, r.Operand, r.Output)
	for _, inner := range r.Rules {
		exprs = append(exprs, ruleExprs(inner)...)
	}
	return exprs
}

func hasOneForm(e *asl.Expr) bool {
	forms := 0
	for _, set := range []bool{e.Literal != nil, e.Path != nil, e.Call != nil, e.JSONata != nil, e.Fields != nil, e.Items != nil, e.Unfilled != ""} {
		if set {
			forms++
		}
	}
	for _, part := range append(values(e.Fields), e.Items...) {
		if !hasOneForm(part) {
			return false
		}
	}
	return forms == 1
}
