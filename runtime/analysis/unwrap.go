package analysis

import (
	"cmp"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/lazy"
	"stepback/history/payload"
	"stepback/runtime/service"
)

// Unwrapped is the innermost error of a failure, out of the JSON and the other errors that were put around it.
type Unwrapped struct {
	Error, Message string
	Stack          []string // one line each
	Within         []string // the names of the errors around it, innermost first
	Execution      string   // the ARN of the innermost execution that the cause speaks of
}

// Unwrap reads a failure's cause. A cause in which it knows no message is kept whole.
func Unwrap(f history.Failure) Unwrapped {
	u := Unwrapped{Error: strings.Clone(f.Error)}
	if cause := payload.String(f.Cause); !u.read(cause) && u.Error == f.Error && u.Execution == "" {
		u.Message = payload.JSON(Expanded(cause))
	}
	if f.Cause == "" {
		u.Message = ""
	}
	return u
}

// Expanded is v with the JSON that its strings hold in their place, at any depth.
func Expanded(v payload.Value) payload.Value {
	return payload.MapChildren(payload.Opened(v), func(_ int, _ string, child payload.Value) payload.Value { return Expanded(child) })
}

// The members in which runtimes and services put the parts of an error, as normalKey spells them, the most telling first.
var (
	nameKeys    = []string{"errortype", "errorcode", "errorname", "exceptiontype", "error", "exception", "code"}
	stackKeys   = []string{"stacktrace", "trace", "stack", "traceback"}
	messageKeys = []string{"cause", "innerexception", "innererror", "errormessage", "errormsg", "error", "err", "errors", "exception", "failurereason", "failuremessage",
		"statechangereason", "statusreason", "statereason", "statemessage", "statedetails", "statusmessage", "standarderrorcontent", "stderr",
		"errordescription", "errordetails", "body", "responsebody", "payload", "message", "msg", "reason", "stoppedreason", "detail", "details"}
	// wrapperKeys hold the outcome of a job: that of Athena, ECS, EMR, CodeBuild, Glue or a batch call.
	wrapperKeys = []string{"queryexecution", "status", "containers", "container", "failures", "failed", "entries", "step", "failuredetails", "build", "phases", "contexts", "jobrun"}
)

func normalKey(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", ""))
}

// members are the object's values under some keys, in the order of the keys. A long key is telling at the end of another too, as in StackStatusReason.
func members(object *payload.Object, keys []string) (values []payload.Value) {
	byRank := make([]payload.Value, len(keys))
	for _, m := range object.Members() {
		name := normalKey(m.Key)
		if rank := slices.IndexFunc(keys, func(key string) bool { return name == key || len(key) > 10 && strings.HasSuffix(name, key) }); rank >= 0 {
			byRank[rank] = m.Value
		}
	}
	return slices.DeleteFunc(byRank, func(v payload.Value) bool { return v == nil })
}

// name takes an error that is further in.
func (u *Unwrapped) name(inner string) {
	if inner == u.Error || inner == "Error" && u.Error != "" && !strings.HasPrefix(u.Error, "States.") {
		return
	}
	if u.Error != "" {
		u.Within = slices.Insert(u.Within, 0, u.Error)
	}
	u.Error = strings.Clone(inner)
}

// read looks for the message in a value, and reports whether it found one.
func (u *Unwrapped) read(v payload.Value) bool {
	switch v := payload.Opened(v).(type) {
	case payload.String:
		return u.readText(string(v))
	case *payload.Array:
		return slices.ContainsFunc(v.Items(), u.read)
	case *payload.Object:
		return u.readObject(v)
	}
	return false
}

var errorName = lazy.Regexp(`^[\pL_][\w.:$#-]{0,100}$`)

func (u *Unwrapped) readObject(object *payload.Object) bool {
	if arn := payload.StringOf(object.Get("ExecutionArn")); arn != "" {
		u.Execution = strings.Clone(arn)
	}
	names := members(object, nameKeys)
	if name := payload.StringOf(cmp.Or(object.Get("name"), object.Get("type"), object.Get("__type"))); namesError().MatchString(name + ": ") {
		names = append(names, payload.String(name))
	}
	var name payload.Value
	if i := slices.IndexFunc(names, func(v payload.Value) bool { return errorName().MatchString(payload.StringOf(v)) }); i >= 0 {
		name = names[i]
		u.name(payload.StringOf(name))
	}
	if stacks := members(object, stackKeys); len(stacks) > 0 {
		u.Stack = stackLines(stacks[0])
	}
	for _, wrapper := range members(object, wrapperKeys) {
		if payload.IsContainer(wrapper) && u.read(wrapper) {
			return true
		}
	}
	return slices.ContainsFunc(members(object, messageKeys), func(v payload.Value) bool { return v != name && u.read(v) })
}

func stackLines(stack payload.Value) (lines []string) {
	frames := []payload.Value{stack}
	if array, ok := stack.(*payload.Array); ok {
		frames = array.Items()
	}
	for _, frame := range frames {
		text, ok := frame.(payload.String)
		if !ok && frame != (payload.Null{}) {
			text = payload.String(payload.JSON(frame))
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, strings.Clone(line))
			}
		}
	}
	return lines
}

var (
	namesError = lazy.Regexp(`^((?:[\w$]+\.)*\w*(?:Exception|Error|Fault)): `)
	botoError  = lazy.Regexp(`^An error occurred \(([\w.]+)\) when calling`)
	stackFrame = lazy.Regexp(`\n\s+at `)
)

func (u *Unwrapped) readText(text string) bool {
	if text = strings.TrimSpace(text); text == "" {
		return false
	}
	if strings.HasPrefix(text, "Traceback (most recent call last)") {
		if end := strings.LastIndexByte(text, '\n'); end > 0 {
			u.Stack, text = stackLines(payload.String(text[:end]))[1:], strings.TrimSpace(text[end:])
		}
	} else if at := stackFrame().FindStringIndex(text); at != nil {
		u.Stack, text = stackLines(payload.String(text[at[0]:])), strings.TrimSpace(text[:at[0]])
	}
	if match := namesError().FindStringSubmatch(text); match != nil {
		u.name(match[1])
		return u.read(payload.String(text[len(match[0]):]))
	}
	if match := botoError().FindStringSubmatch(text); match != nil {
		u.name(match[1])
	}
	if own := service.ReadCause(text); own.State != "" {
		text = own.Reason
	} else if start := strings.IndexByte(text, '{'); start > 0 { // some words, and then an error as JSON
		inner := *u
		if object, ok := payload.Opened(payload.String(text[start:])).(*payload.Object); ok && inner.readObject(object) {
			*u = inner
			u.Message = strings.TrimSpace(text[:start]) + " " + inner.Message
			return true
		}
	}
	u.Message = strings.Clone(text)
	return true
}
