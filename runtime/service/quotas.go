// Package service has the rules of Step Functions that need no interpreter: its quotas,
// the names and ARNs of executions, and which executions it would redrive.
package service

import "stepback/runtime/clock"

// AWS's quotas.
const (
	MaxEvents        = 25_000
	MaxPayload       = 256 << 10
	MaxVariables     = 10 << 20
	MaxIterations    = 40
	MaxChildren      = 10_000
	MaxMapRedrives   = 1_000
	MaxSeconds       = 99_999_999
	MaxErrorLength   = 256
	MaxCauseLength   = 32_768
	StandardLifetime = 365 * clock.Day
	ExpressLifetime  = 5 * 60 * clock.Second
	RedrivablePeriod = 14 * clock.Day
	NameRetention    = 90 * clock.Day
)
