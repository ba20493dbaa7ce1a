//go:build !linux

package runtime

import "stepback/history"

func preferHugePages([]history.Event) {}
