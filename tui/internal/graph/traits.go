package graph

import (
	"strconv"
	"strings"

	"stepback/history"
	"stepback/history/payload"
	"stepback/runtime/asl"
	"stepback/tui/internal/draw"
)

// The short forms of traits, for borders that have no room for words.
const (
	lambdaMark    = "λ"
	retryMark     = "↻≤"
	timeoutMark   = "◷≤"
	heartbeatMark = "♡≤"
)

// traits are what a state's definition says beside its name.
type traits struct {
	service, action string // of a Task, if they are known
	pattern         string // ".sync", ".sync:2", " callback" or ""
	limits          []limit
}

// limit is a Retry, a timeout or a concurrency.
type limit struct{ long, short string }

func traitsOf(s *asl.State) (t traits) {
	if s.Type == asl.Task {
		t = callOf(s.Resource)
	}
	add := func(word, mark, amount string) {
		if amount == "" {
			return
		}
		l := limit{word + " " + amount, mark + amount}
		if amount[0] < '0' || amount[0] > '9' {
			l.short = mark + "?"
		}
		t.limits = append(t.limits, l)
	}
	add("retry", retryMark, retries(s.Retry))
	add("timeout", timeoutMark, amount(s.Timeout, seconds))
	add("heartbeat", heartbeatMark, amount(s.Heartbeat, seconds))
	if s.Map != nil {
		add("concurrency", "", amount(s.Map.MaxConcurrency, strconv.Itoa))
	}
	return t
}

// callOf names no service for a Resource that is only a placeholder.
func callOf(r asl.Resource) (t traits) {
	switch arn, _ := history.ParseARN(r.ARN); {
	case r.Kind == asl.Activity:
		t.service = "Activity"
	case r.Kind == asl.Function && arn.Service == "lambda":
		t.service = "Lambda"
	case r.Kind == asl.Integration:
		t.service, t.action = payload.Printable(strings.TrimPrefix(r.Service, "aws-sdk:")), payload.Printable(r.Action)
	}
	if dot := strings.LastIndexByte(t.action, '.'); dot >= 0 && (r.Sync || r.Callback) {
		if t.action, t.pattern = t.action[:dot], t.action[dot:]; r.Callback {
			t.pattern = " callback"
		}
	}
	if t.service == "lambda" && t.action == "invoke" {
		t.service, t.action = "Lambda", ""
	}
	return t
}

// retries is each retrier's MaxAttempts, as in "3+2", or their sum if there are many.
func retries(retriers []asl.Retrier) string {
	const most = 3
	var counts []string
	total := 0
	for _, r := range retriers {
		if r.Unfilled != "" {
			return "?"
		}
		if r.MaxAttempts > 0 {
			counts, total = append(counts, strconv.Itoa(r.MaxAttempts)), total+r.MaxAttempts
		}
	}
	if len(counts) > most {
		return strconv.Itoa(total)
	}
	return strings.Join(counts, "+")
}

// amount spells a number, or says where it will come from. It is "" if the field is absent or 0, which is no limit.
func amount(e *asl.Expr, spell func(int) string) string {
	const longest = 20
	if e == nil {
		return ""
	}
	if number, ok := e.Literal.(payload.Number); ok {
		if number.Float64() == 0 {
			return ""
		}
		return spell(int(number.Float64()))
	}
	if source := payload.Printable(payload.StringOf(e.Source)); source != "" && draw.Cells(source) <= longest {
		return source
	}
	return "?"
}

// seconds uses the largest unit that is exact.
func seconds(n int) string {
	for i, size := range [...]int{24 * 3600, 3600, 60} {
		if n%size == 0 {
			return strconv.Itoa(n/size) + "dhm"[i:i+1]
		}
	}
	return strconv.Itoa(n) + "s"
}

// call is "Lambda", "ecs:runTask.sync" or "sqs:sendMessage callback".
func (t traits) call() string {
	if t.action == "" {
		return t.service + t.pattern
	}
	return t.service + ":" + t.action + t.pattern
}

// shortService is for a border that has no room for the service's name.
func (t traits) shortService(room int) string {
	const least = 3
	if t.service == "Lambda" {
		return lambdaMark
	}
	head, _ := draw.Head(t.service, max(room-1, least))
	return head + "…"
}

// phrases are the call and the limits, in full.
func (t traits) phrases() (list []string) {
	if t.service != "" {
		list = append(list, t.call())
	}
	for _, l := range t.limits {
		list = append(list, l.long)
	}
	return list
}

const phraseGap = ", "

// packPhrases puts phrases on as few lines as it can, and breaks only one that is too long for a line.
func packPhrases(phrases []string, width int) (lines []string) {
	for _, phrase := range phrases {
		if last := len(lines) - 1; last >= 0 && draw.Cells(lines[last]+phraseGap+phrase) <= width {
			lines[last] += phraseGap + phrase
		} else {
			lines = append(lines, wrap(phrase, width, 0)...)
		}
	}
	return lines
}
