package asl

import (
	"fmt"
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/spell"
)

// integration is an optimized integration that is well known. Its lists are words with spaces between.
type integration struct{ service, action, patterns, needs string }

// integrations has every action of each service that it names, so that none is taken for a slip.
var integrations = [...]integration{
	{"apigateway", "invoke", ".waitForTaskToken", "ApiEndpoint Method"},
	{"athena", "startQueryExecution", ".sync", "QueryString"},
	{"athena", "stopQueryExecution", "", "QueryExecutionId"},
	{"athena", "getQueryExecution", "", "QueryExecutionId"},
	{"athena", "getQueryResults", "", "QueryExecutionId"},
	{"batch", "submitJob", ".sync", "JobDefinition JobName JobQueue"},
	{"dynamodb", "getItem", "", "TableName Key"},
	{"dynamodb", "putItem", "", "TableName Item"},
	{"dynamodb", "updateItem", "", "TableName Key"},
	{"dynamodb", "deleteItem", "", "TableName Key"},
	{"ecs", "runTask", ".sync .waitForTaskToken", "TaskDefinition"},
	{"events", "putEvents", ".waitForTaskToken", "Entries"},
	{"glue", "startJobRun", ".sync", "JobName"},
	{"http", "invoke", "", "ApiEndpoint Method"},
	{"lambda", "invoke", ".waitForTaskToken", "FunctionName"},
	{"sns", "publish", ".waitForTaskToken", "Message"},
	{"sqs", "sendMessage", ".waitForTaskToken", "QueueUrl MessageBody"},
	{"states", "startExecution", ".sync .sync:2 .waitForTaskToken", "StateMachineArn"},
}

func (i integration) name() string { return i.service + ":" + i.action }

// warnOfIntegration notes the warnings of a Task.
func (s *stateCompiler) warnOfIntegration(resource *node) {
	r := s.Resource
	if s.warnings == nil || r.Kind != Integration || findPlaceholder(r.Service+r.Action) != "" {
		return
	}
	action, _, _ := strings.Cut(r.Action, ".")
	name, pattern := r.Service+":"+action, r.Action[len(action):]
	if at := slices.IndexFunc(integrations[:], func(i integration) bool { return i.name() == name }); at >= 0 {
		s.warnOfPattern(resource, name, pattern, integrations[at].patterns)
		s.warnOfParameters(resource, integrations[at])
	} else if strings.HasPrefix(r.Service, "aws-sdk:") {
		s.warnOfPattern(resource, name, pattern, ".waitForTaskToken")
	} else if near := nearestIntegration(r.Service, action); near != "" {
		s.warnings.atValue(resource, "stepback knows no integration "+quote(name), didYouMean(near))
	}
	if r.Callback && !mayReadToken(s.node) {
		token := `"TaskToken.$": "$$.Task.Token"`
		if s.JSONata {
			token = `"TaskToken": "{% $states.context.Task.Token %}"`
		}
		s.warnings.atValue(resource, "this Task waits for a task token that it does not send, so nothing can answer it", "put "+token+" in what it sends")
	}
}

// nearestIntegration allows a slip in the service or in the action. One in both may be a service that is not listed.
func nearestIntegration(service, action string) string {
	for _, i := range integrations {
		if i.action == action && spell.Nearest(service, []string{i.service}) != "" {
			return i.name()
		}
	}
	var actions []string
	for _, i := range integrations {
		if i.service == service {
			actions = append(actions, i.action)
		}
	}
	if near := spell.Nearest(action, actions); near != "" {
		return service + ":" + near
	}
	return ""
}

func (s *stateCompiler) warnOfPattern(resource *node, name, pattern, supported string) {
	if pattern == "" || hasWord(supported, pattern) {
		return
	}
	suggestion := "remove it"
	if supported != "" {
		suggestion += ", or use " + list(strings.Fields(supported), "or")
	}
	s.warnings.atValue(resource, fmt.Sprintf("%s is not known to support %s", quote(name), quote(pattern)), suggestion)
}

func (s *stateCompiler) warnOfParameters(resource *node, known integration) {
	field := "Parameters"
	if s.JSONata {
		field = "Arguments"
	}
	given := s.node.child(field)
	if given != nil && !given.isObject() {
		return // it is computed
	}
	var keys []string
	for member := range given.each {
		if findPlaceholder(member.key) != "" {
			return
		}
		keys = append(keys, strings.TrimSuffix(member.key, ".$"))
	}
	missing := slices.DeleteFunc(strings.Fields(known.needs), func(key string) bool { return slices.Contains(keys, key) })
	if len(missing) == 0 {
		return
	}
	message := fmt.Sprintf("%s needs %s in %s", quote(known.name()), list(missing, "and"), quote(field))
	if near := spell.Nearest(missing[0], keys); near != "" {
		s.warnings.atKey(given, message, fmt.Sprintf("did you mean %s for %s?", quote(missing[0]), quote(near)))
	} else if given != nil {
		s.warnings.atKey(given, message, "")
	} else {
		s.warnings.atValue(resource, message, "")
	}
}

// mayReadToken reports whether a state reads a part of the context object that holds the task token, or might once it is filled in.
func mayReadToken(state *node) bool {
	text := payload.JSON(state.value)
	for _, elsewhere := range []string{
		"$$.Execution", "$$.State", "$$.Map", "$states.input", "$states.result", "$states.errorOutput",
		"$states.context.Execution", "$states.context.State", "$states.context.Map",
	} {
		text = strings.ReplaceAll(text, elsewhere, "")
	}
	return slices.ContainsFunc([]string{"$$", "$states", `.$":"${`, `"Parameters":"${`, `"Arguments":"${`}, func(sign string) bool { return strings.Contains(text, sign) })
}
