package service

import (
	"cmp"
	"math"

	"stepback/history"
	"stepback/history/errname"
)

// MapLimits are the concurrency of a Map Run and the failures that it tolerates. The zero value tolerates none.
type MapLimits struct {
	concurrency int     // 0 if not set
	count       int     // negative if only the percentage applies
	percentage  float64 // negative if only the count applies
}

// MapSettings are limits as a definition or UpdateMapRun gives them. Those that it leaves out are nil.
type MapSettings struct {
	MaxConcurrency, ToleratedCount *int
	ToleratedPercentage            *float64
}

// Set changes the limits that are given.
func (l *MapLimits) Set(given MapSettings) {
	l.concurrency = *cmp.Or(given.MaxConcurrency, &l.concurrency)
	l.count = *cmp.Or(given.ToleratedCount, &l.count)
	l.percentage = *cmp.Or(given.ToleratedPercentage, &l.percentage)
	// One threshold that is given alone, and tolerates something, lifts a zero in the other.
	switch {
	case (given.ToleratedCount == nil) == (given.ToleratedPercentage == nil):
	case given.ToleratedCount == nil && l.count == 0 && l.percentage > 0:
		l.count = -1
	case given.ToleratedPercentage == nil && l.percentage == 0 && l.count > 0:
		l.percentage = -1
	}
}

// AtOnce is how many children run at the same time.
func (l MapLimits) AtOnce() int { return min(cmp.Or(l.concurrency, MaxChildren), MaxChildren) }

// Exceeded reports whether so many failed items, of a total, fail the Map Run.
func (l MapLimits) Exceeded(failed, total int) bool {
	return l.count >= 0 && failed > l.count || l.percentage >= 0 && float64(failed)*100 > l.percentage*float64(total)
}

// Describe writes the limits into a Map Run's record, as DescribeMapRun gives them.
func (l MapLimits) Describe(record *history.MapRun) {
	record.MaxConcurrency, record.ToleratedCount, record.ToleratedPercentage = cmp.Or(l.concurrency, math.MaxInt32), max(l.count, 0), max(l.percentage, 0)
}

// Follow takes the limits in which a Map Run's record differs, since UpdateMapRun must have set them.
func (l *MapLimits) Follow(record *history.MapRun) {
	given := MapSettings{MaxConcurrency: &record.MaxConcurrency}
	if record.ToleratedCount != max(l.count, 0) {
		given.ToleratedCount = &record.ToleratedCount
	}
	if record.ToleratedPercentage != max(l.percentage, 0) {
		given.ToleratedPercentage = &record.ToleratedPercentage
	}
	l.Set(given)
}

// ThresholdExceeded is the failure of a Map Run whose limits are exceeded.
var ThresholdExceeded = history.Failure{Error: errname.ToleratedFailureThreshold, Cause: "The specified tolerated failure threshold was exceeded"}
