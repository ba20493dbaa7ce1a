// Package lists has what the standard library's slices lacks.
package lists

import "slices"

// Map is f of each element. It is never nil.
func Map[T, U any](list []T, f func(T) U) []U {
	results := make([]U, len(list))
	for i, element := range list {
		results[i] = f(element)
	}
	return results
}

// Union is a list followed by those of more that it lacks. It changes neither.
func Union[T comparable](list []T, more ...T) []T {
	for _, element := range more {
		if !slices.Contains(list, element) {
			list = append(slices.Clip(list), element)
		}
	}
	return list
}

// Count is the number of elements of which f holds.
func Count[T any](list []T, f func(T) bool) (n int) {
	for _, element := range list {
		if f(element) {
			n++
		}
	}
	return n
}
