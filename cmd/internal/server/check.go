package server

import (
	"fmt"
	"slices"
	"strings"

	"stepback/cmd/internal/api"
	"stepback/history"
	"stepback/runtime/service"
)

const (
	maxName = 80
	maxARN  = 256
)

// empty is the response of an operation that returns nothing.
type empty struct{}

func refuse(code, format string, args ...any) error {
	return &api.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error { return refuse("ValidationException", format, args...) }

func notFound() error {
	return refuse("ResourceNotFound", "Request references a resource that does not exist.")
}

func checkName(name *string) error {
	if err := api.CheckLength("name", name, 1, maxName); err != nil {
		return err
	}
	if service.CheckName(*name) != nil {
		return refuse("InvalidName", "Invalid Name: '%s'", *name)
	}
	return nil
}

// fitName makes a name that AWS takes out of a file's.
func fitName(name string) string {
	runes := []rune(name)
	for i, r := range runes {
		if service.CheckName(string(r)) != nil {
			runes[i] = '_'
		}
	}
	return string(runes[:min(len(runes), maxName)])
}

// checkEnum lets a member be absent.
func checkEnum(member, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return api.Violation(member, "satisfy enum value set: ["+strings.Join(allowed, ", ")+"]")
}

// checkRange lets a member be absent.
func checkRange[N int | float64](member string, value *N, least, most N) error {
	switch {
	case value != nil && *value < least:
		return api.Violation(member, fmt.Sprintf("have value greater than or equal to %v", least))
	case value != nil && *value > most:
		return api.Violation(member, fmt.Sprintf("have value less than or equal to %v", most))
	}
	return nil
}

// parseARN reads a member that must be the ARN of one of these kinds of resource.
func parseARN(member string, text *string, kinds ...string) (history.ARN, error) {
	longest := maxARN
	if member == "mapRunArn" {
		longest = 2000
	}
	if err := api.CheckLength(member, text, 1, longest); err != nil {
		return history.ARN{}, err
	}
	arn, ok := history.ParseARN(*text)
	switch {
	case !ok:
		return arn, refuse("InvalidArn", "Invalid Arn: 'Invalid ARN prefix: %s'", *text)
	case arn.Service != "states":
		return arn, refuse("InvalidArn", "Invalid Arn: 'Service not valid in this context: %s'", arn.Service)
	case !slices.Contains(kinds, arn.Kind()) || arn.Name() == "":
		return arn, refuse("InvalidArn", "Invalid Arn: 'Resource type not valid in this context: %s'", arn.Kind())
	}
	return arn, nil
}

func checkRole(role *string) error {
	if err := api.CheckLength("roleArn", role, 1, maxARN); err != nil {
		return err
	}
	if arn, _ := history.ParseARN(*role); arn.Service != "iam" || !strings.HasPrefix(arn.Kind(), "role/") {
		return refuse("InvalidArn", "Invalid Arn: 'Not the ARN of a role: %s'", *role)
	}
	return nil
}
