package load

import (
	"cmp"
	"strings"

	"stepback/history"
)

// The region and account of the ARNs that are made here, unless the template or the command line gives others.
const (
	defaultRegion  = "us-east-1"
	defaultAccount = "123456789012"
)

// arn makes the ARN of a resource, such as "function:Name", of a service.
func (l *loader) arn(service, resource string) string {
	l.fillable["AWS::Region"], l.fillable["AWS::AccountId"] = true, true
	return "arn:aws:" + service + ":" + l.region + ":" + cmp.Or(l.set["AWS::AccountId"], defaultAccount) + ":" + resource
}

// declareARN notes what the placeholders with these names stand for.
func (l *loader) declareARN(arn string, names ...string) {
	for _, name := range names {
		l.arns["${"+name+"}"] = arn
	}
}

// declareAlias is declareARN for an alias or a version, which stands for its function.
func (l *loader) declareAlias(function string, names ...string) {
	for _, name := range names {
		l.arns["${"+name+"}"], l.aliases["${"+name+"}"] = function, true
	}
}

// nameOr is a resource's name if the template settles it, and otherwise the fallback.
func nameOr(name *node, fallback string) string {
	if name.str() == "" || strings.Contains(name.str(), "${") {
		return fallback
	}
	return name.str()
}

// FunctionName takes a function's name, without its alias or version, out of an ARN, a name, or
// a placeholder for one: ${Name}, ${Name.Arn} or ${aws_lambda_function.name.arn}.
func FunctionName(function string) string {
	function, _ = history.AfterKind(function, "function")
	if start, end := nextPlaceholder(function, 0); start == 0 && (end == len(function) || function[end] == ':') {
		parts := strings.Split(function[2:end-1], ".")
		return parts[max(len(parts)-2, 0)]
	}
	name, _, _ := strings.Cut(function, ":")
	return name
}
