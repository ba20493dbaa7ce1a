package service

import (
	"regexp"
	"strings"

	"stepback/history/lazy"
	"stepback/history/payload"
)

// quotedExpressions find the path or the expression in the reasons that AWS and stepback give.
var quotedExpressions = []func() *regexp.Regexp{
	lazy.Regexp(`(?s)^The (?:JSONPath|JSONata expression|intrinsic function) '(.*?)' specified for the field`),
	lazy.Regexp(`(?s)^The function '(.*?)' had the following error`),
	lazy.Regexp(`(?s)^There was an error while evaluating the intrinsic function: (States\..*\))\. `),
	lazy.Regexp(`(?s)^Invalid path '(.*?)' ?:`),
	lazy.Regexp(`^(?:Reference path|The field '[^']*' needs .*?, but) "(\$[^"]*|\{%.*?%\})"`),
	lazy.Regexp(`^The \w+Path parameter .*?: (\$\S*)`),
}

// Expression is the path, the intrinsic call or the JSONata that the reason says has failed, or "".
func (c StateCause) Expression() string {
	for _, pattern := range quotedExpressions {
		if match := pattern().FindStringSubmatch(c.Reason); match != nil {
			return match[1]
		}
	}
	return ""
}

// Data is the value in which AWS's reason says that a path found nothing, or nil.
func (c StateCause) Data() payload.Value {
	_, quoted, _ := strings.Cut(c.Reason, "could not be found in the input '")
	data, _ := payload.Parse(strings.TrimSuffix(quoted, "'")) // nil if there is none, or if it was cut short
	return data
}
