package analysis

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"stepback/history/lazy"
	"stepback/history/timeline"
	"stepback/runtime/asl"
)

// This file tells from a state's name and service what part it plays in a failure.

// namePattern is a test of names that remembers its answers, since a triage meets the same names in every run.
func namePattern(pattern string) func(name string) bool {
	const mostKept = 4096
	var known sync.Map
	var kept atomic.Int64
	compiled := lazy.Regexp(pattern)
	return func(name string) bool {
		if matches, ok := known.Load(name); ok {
			return matches.(bool)
		}
		matches := compiled().MatchString(name)
		if kept.Add(1) <= mostKept {
			known.Store(strings.Clone(name), matches)
		}
		return matches
	}
}

var (
	aftermathName = namePattern(`(?i)notif|alert|alarm|slack|pagerduty|\btell\b|clean.?up|roll.?back|compensat|revert|undo|dead.?letter|dlq|fail|error`)
	// With a definition, it is known whether these are on the way to a failure.
	takesBackName = namePattern(`(?i)refund|cancel|release`)
	// These are ordinary work too, unless a Catch led to them.
	undoingName     = namePattern(`(?i)refund|cancel|release|delet|purge|remov|terminat|destroy|tear.?down|deprovision|deregister|detach|restor|revers|revok|unlock|abort|ticket|jira|teams|logs|^(void|stop|free|credit|e?mail|page)`)
	bookkeepingName = namePattern(`(?i)(update|set|save|write|report).*(status|state|result)|^(record|mark)|finali[sz]e|summar|aggregat`)
	lookupName      = namePattern(`(?i)^(get|describe|list|head|query|scan|check|verify|validate|count)`)
	loggingName     = namePattern(`^([Ll]og|[Aa]udit)([^a-z]|$)|(?i:^(emit|put|send|publish|record).*(metric|log))`)
	writeAction     = namePattern(`^(put|update|delete|tag|batchWrite|transactWrite)`)
	// A workflow often provokes these to learn something.
	expectedError = namePattern(`(?i)not.?found|no.?such|not.?exist|already|exists|in.?use|conditional|miss$`)
)

// onlyWrites reports whether a Task just stores or logs something, so that its answer is of no interest.
func (l *level) onlyWrites(visit *timeline.Node) bool {
	return writeAction(l.called(visit).Resource) || loggingName(visit.Name)
}

func (l *level) caughtUnexpected(visit *timeline.Node) bool {
	return visit.StatusAt(l.cursor) == timeline.Caught && !expectedError(l.link(Caught, visit, visit.First()).Error)
}

// caughtJustBefore is the visit whose Catch led to this one, with at most states that call nothing between them, or nil.
func (l *level) caughtJustBefore(visit *timeline.Node) *timeline.Node {
	for n := visit.Previous(); n != nil && n.Type != string(asl.Choice); n = n.Previous() {
		if n.StatusAt(l.cursor) == timeline.Caught {
			return n
		} else if len(n.Children) > 0 {
			break
		}
	}
	return nil
}

// looksLikeAftermath reports whether a Task seems to tell of a failure or to clear up after one.
func (l *level) looksLikeAftermath(visit *timeline.Node) bool {
	if visit.Type != string(asl.Task) {
		return aftermathName(visit.Name)
	}
	called := l.called(visit)
	if lookupName(called.Resource) || lookupName(visit.Name) {
		return l.tidiesAfterCatch(visit)
	}
	service := strings.TrimPrefix(called.ResourceType, "aws-sdk:")
	notifies := slices.Contains([]string{"sns", "ses", "sesv2", "events", "eventbridge", "sqs", "cloudwatch"}, service) && !strings.HasSuffix(called.Resource, "waitForTaskToken")
	return notifies || aftermathName(visit.Name) || takesBackName(visit.Name) && l.state(visit) == nil || l.tidiesAfterCatch(visit)
}

// tidiesAfterCatch reports whether a Task undoes or records something, in a row of such Tasks to which an unexpected error led.
func (l *level) tidiesAfterCatch(visit *timeline.Node) bool {
	const longest = 8
	for i, n := 0, visit; i < longest && n != nil; i, n = i+1, n.Previous() {
		if n != visit && n.StatusAt(l.cursor) == timeline.Caught {
			return l.caughtUnexpected(n)
		}
		if n.Type == string(asl.Choice) || len(n.Children) > 0 && !l.onlyWrites(n) && !undoingName(n.Name) && !bookkeepingName(n.Name) && !aftermathName(n.Name) {
			break
		}
	}
	return false
}

// sumsUp reports whether a Task seems only to put earlier outcomes into words: it follows a Map or a Parallel, or keeps the books.
func (l *level) sumsUp(visit *timeline.Node) bool {
	previous := l.before(visit)
	for previous != nil && len(previous.Children) == 0 {
		previous = l.before(previous)
	}
	return previous != nil && previous.Type != string(asl.Task) && previous.StatusAt(l.cursor) == timeline.Succeeded || bookkeepingName(visit.Name) || l.looksLikeAftermath(visit)
}
