package main

import "strings"

// repeated is a flag that may be given many times. pflag's own StringArray builds a
// CSV writer for each one that is declared, which every start of the program would pay for.
type repeated []string

func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

func (r *repeated) String() string { return strings.Join(*r, " ") }

// Type has the word by which shell completion knows to offer the flag again.
func (r *repeated) Type() string { return "stringArray" }
