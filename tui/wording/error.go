// Package wording puts the core's values into words, for the command line and the screen alike.
// The core names no flag and no key; they are added here.
package wording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/history/phrase"
	"stepback/history/remedy"
	"stepback/runtime"
	"stepback/runtime/asl"
	"stepback/runtime/drive"
	"stepback/runtime/integration"
	"stepback/runtime/tracing"
)

// remedies follow the text of an error or a note.
var remedies = map[remedy.Kind]string{
	remedy.Definition:      ": give one with --definition",
	remedy.ExplainWith:     ". Give one with --definition",
	remedy.ReopenWith:      ": open it with --definition FILE",
	remedy.CarryOnWith:     "; to carry on from it, open it with --definition FILE",
	remedy.SetPlaceholder:  ": give it with --set {subject}=VALUE",
	remedy.ChooseMachine:   "; choose one with --machine: {subject}",
	remedy.ChooseCase:      "; choose one with --case: {subject}",
	remedy.OtherAnswer:     ": give it another answer with --mocks or --exec",
	remedy.FetchChildren:   ": stepback fetch saves a run with its children",
	remedy.ReaderFolder:    ": put that under DIR/{subject} and pass --s3 DIR, or pass --fake",
	remedy.WriterFolder:    ": --s3 DIR gives them a place",
	remedy.OwnWriterFolder: ". --s3 DIR gives them a place",
	remedy.LiftLimits:      "; --no-limits lifts that",
	remedy.RedriveOnAWS:    " (--on-aws)",
	remedy.OtherName:       " (:restart NAME takes another name)",
	remedy.ListChildren:    ": m lists them, marked ↻",
	remedy.ListAttempts:    ". F lists the earlier attempt",
}

// callbackAdvice follows the news that a token was not answered.
const callbackAdvice = ". What its code returns does not complete it; if the code needs longer, raise --callback-wait"

// NoCallback says why a Task with real code timed out.
func NoCallback(state string) string {
	return fmt.Sprintf("%q timed out, since no SendTaskSuccess or SendTaskFailure came for its token%s", state, callbackAdvice)
}

// Error is an error's text, followed by the flag or the key that would mend it. It is "" for nil.
func Error(err error) string {
	if err == nil {
		return ""
	}
	if e, ok := errors.AsType[*remedy.Error](err); ok {
		return err.Error() + strings.ReplaceAll(remedies[e.Kind], "{subject}", e.Subject)
	}
	if call, ok := errors.AsType[*runtime.Call](err); ok {
		return err.Error() + ": " + WaysToAnswer(call)
	}
	if errors.As(err, new(*drive.Waiting)) {
		return err.Error() + callbackAdvice
	}
	if open, ok := errors.AsType[asl.Undecided](err); ok && open[0].Saved {
		return err.Error() + ": this copy is a guess, so give the template itself (for a history, with --definition), and --set " + payload.Printable(open[0].Key) + "=VALUE"
	} else if ok {
		return err.Error() + ": a run needs " + settings(open)
	}
	return err.Error()
}

// WaysToAnswer lists the flags that would answer a call, without those that the run has and that did not.
func WaysToAnswer(call *runtime.Call) string {
	resource, lead := call.State.Resource, "give it one with "
	ways := []string{"--mocks FILE", "--exec " + phrase.ShellWord(call.State.Name+"=COMMAND")}
	if call.HasMocks {
		lead, ways = "add it to the mock file's test case, or "+lead, ways[1:]
	}
	switch {
	case integration.StartsExecution(resource):
		ways = slices.Insert(ways, 0, "--machine NAME=FILE")
	case !call.HasWorker && (resource.Kind == asl.Function || integration.InvokesLambda(resource)):
		ways = append(slices.Insert(ways, 0, "--handlers"), "--lambda-endpoint URL")
	case !resource.Callback && slices.Contains([]string{"dynamodb", "sqs", "sns", "events", "eventbridge"}, strings.TrimPrefix(resource.Service, "aws-sdk:")):
		ways = append(ways, "--service-endpoint URL")
	}
	return lead + strings.Join(ways, ", ") + ", --fake or --stub"
}

func settings(keys asl.Undecided) string {
	flags := make([]string, len(keys))
	for i, open := range keys {
		if flags[i] = "--set " + open.Key + "=VALUE"; open.Condition {
			flags[i] = "--set " + open.Key + "=true (or false)"
		}
	}
	return payload.Printable(strings.Join(flags, " and "))
}

// WithRemedy puts a remedy, if there is one, before the full stop of a sentence.
func WithRemedy(sentence string, kind remedy.Kind) string {
	if remedies[kind] == "" {
		return sentence
	}
	return strings.TrimSuffix(sentence, ".") + remedies[kind] + "."
}

// Note is a note's text, with its remedy.
func Note(note history.Note) string { return WithRemedy(note.Text, note.Remedy) }

// Problem says why a field could not be evaluated.
func Problem(p *tracing.Problem) string { return cmp.Or(Error(p.Stuck), p.Reason) }

// Lack is one of an explanation's Lacks, as a sentence.
func Lack(err error) string {
	text := Error(err)
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
