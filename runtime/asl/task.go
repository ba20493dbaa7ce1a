package asl

import (
	"cmp"
	"fmt"
	"strings"

	"stepback/history"
	"stepback/history/payload"
)

func (s *stateCompiler) task(o *object) {
	s.Resource = s.resource(o.need("Resource"))
	s.warnOfIntegration(o.get("Resource"))
	seconds := s.within(bounds{1, maxSeconds, true})
	s.Timeout = s.dynamic(o.one("TimeoutSeconds", "TimeoutSecondsPath"), seconds)
	s.Heartbeat = s.dynamic(o.one("HeartbeatSeconds", "HeartbeatSecondsPath"), seconds)
	if timeout, heartbeat := constant(s.Timeout), constant(s.Heartbeat); timeout > 0 && heartbeat > timeout {
		s.atValue(o.get("HeartbeatSeconds"), `"HeartbeatSeconds" must be smaller than "TimeoutSeconds"`, fmt.Sprintf("use less than %.0f", timeout))
	}
	s.credentials(o.get("Credentials"))
}

// constant is the number that e is written as, or 0.
func constant(e *Expr) float64 {
	if e == nil {
		return 0
	}
	number, _ := e.Literal.(payload.Number)
	return number.Float64()
}

func (s *stateCompiler) credentials(n *node) {
	if n == nil {
		return
	}
	if s.JSONata && isJSONata(n.str()) {
		s.Credentials = s.template(n, beforeResult)
		return
	}
	o := s.part(n, `"Credentials"`, fieldSet{both: "RoleArn", jsonPath: "RoleArn.$"})
	if o == nil {
		s.Credentials = unfilled(n)
		return
	}
	if len(n.children) == 0 {
		o.need("RoleArn")
	}
	before := len(s.mistakes)
	role := o.one("RoleArn", "RoleArn.$")
	if role != nil && role.key == "RoleArn" {
		s.text(role)
	}
	if (role != nil || o.vague != "") && len(s.mistakes) == before {
		s.Credentials = s.template(n, beforeResult)
	}
}

func (s *stateCompiler) resource(n *node) Resource {
	r := Resource{ARN: s.text(n), Kind: Function}
	if !n.isString() {
		return r
	}
	arn, ok := history.ParseARN(r.ARN)
	if !ok {
		suggestion := `such as "arn:aws:states:::lambda:invoke"`
		if isJSONata(r.ARN) || strings.HasPrefix(r.ARN, "$") {
			suggestion = `it can't be computed: call "arn:aws:states:::lambda:invoke", and compute its "FunctionName"`
		}
		s.mustBe(n, "an ARN", suggestion)
		return r
	}
	rest, serviceParts := arn.Resource, 1
	if rest[0] == "aws-sdk" {
		serviceParts = 2
	}
	switch {
	case arn.Service != "states":
	case rest[0] == "activity":
		r.Kind = Activity
		s.refuseInExpress(n, "Activity ARN")
	case len(rest) <= serviceParts:
		s.mustBe(n, "an ARN with a service and an action", `such as "arn:aws:states:::sqs:sendMessage"`)
	default:
		r.Kind = Integration
		r.Service, r.Action = strings.Join(rest[:serviceParts], ":"), strings.Join(rest[serviceParts:], ":")
		s.pattern(n, &r)
	}
	return r
}

// pattern reads the suffix that says how long an integration waits.
func (s *stateCompiler) pattern(n *node, r *Resource) {
	dot := strings.LastIndexByte(r.Action, '.')
	if dot < 0 {
		return
	}
	switch suffix := r.Action[dot:]; suffix {
	case ".sync", ".sync:2":
		r.Sync = true
		s.refuseInExpress(n, "'.sync' service integration")
	case ".waitForTaskToken":
		r.Callback = true
		s.refuseInExpress(n, "'.waitForTaskToken' service integration")
	default:
		if findPlaceholder(r.Action) == "" {
			known := []string{".sync", ".sync:2", ".waitForTaskToken"}
			s.atValue(n, "there is no integration pattern "+quote(suffix), cmp.Or(didYouMean(s.nearest(suffix, known)), "use "+list(known, "or")))
		}
	}
}
