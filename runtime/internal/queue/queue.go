// Package queue orders the interpreter's jobs by simulated time.
package queue

import (
	"slices"

	"stepback/runtime/clock"
)

// Job is the next thing that a thread does. A thread has one at most: scheduling
// another, or stopping the thread, changes its ticket and so leaves the old job stale.
type Job[Thread any] struct {
	At clock.Millis
	// Ties go to the older execution, then to the thread whose last event is
	// older. Events alone decide this, so a rebuilt queue has the same order.
	Process, Link, Index int

	Thread *Thread
	Do     func(*Thread)

	Ticket  int
	Current *int // the thread's ticket now
}

func (j *Job[T]) before(other *Job[T]) bool {
	switch {
	case j.At != other.At:
		return j.At < other.At
	case j.Process != other.Process:
		return j.Process < other.Process
	case j.Link != other.Link:
		return j.Link < other.Link
	}
	return j.Index < other.Index
}

func (j *Job[T]) stale() bool { return j.Ticket != *j.Current }

// Queue orders jobs. Most come in the order in which they are due, and wait in a line; the rest go on a heap.
type Queue[T any] struct {
	line  []Job[T]
	front int // of the line
	heap  jobHeap[T]
}

// Push adds a job.
func (q *Queue[T]) Push(j Job[T]) {
	if last := len(q.line) - 1; last >= q.front && j.before(&q.line[last]) {
		q.heap.push(j)
		return
	}
	if len(q.line) == cap(q.line) && q.front > len(q.line)/2 {
		q.line, q.front = q.line[:copy(q.line, q.line[q.front:])], 0
	}
	q.line = append(q.line, j)
}

func (q *Queue[T]) heapIsNext() bool {
	return len(q.heap) > 0 && (q.front == len(q.line) || q.heap[0].before(&q.line[q.front]))
}

// Next is the first job that is not stale, or nil.
func (q *Queue[T]) Next() *Job[T] {
	for {
		var first *Job[T]
		switch {
		case q.heapIsNext():
			first = &q.heap[0]
		case q.front < len(q.line):
			first = &q.line[q.front]
		default:
			return nil
		}
		if !first.stale() {
			return first
		}
		q.Drop()
	}
}

// Drop removes the first job.
func (q *Queue[T]) Drop() {
	if q.heapIsNext() {
		q.heap.pop()
		return
	}
	q.line[q.front] = Job[T]{}
	q.front++
}

// jobHeap is a binary heap. container/heap would box every job.
type jobHeap[T any] []Job[T]

func (h *jobHeap[T]) push(j Job[T]) {
	*h = append(*h, j)
	jobs := *h
	for i := len(jobs) - 1; i > 0 && jobs[i].before(&jobs[(i-1)/2]); i = (i - 1) / 2 {
		jobs[i], jobs[(i-1)/2] = jobs[(i-1)/2], jobs[i]
	}
}

func (h *jobHeap[T]) pop() {
	jobs := *h
	last := len(jobs) - 1
	jobs[0], jobs[last] = jobs[last], Job[T]{}
	*h = jobs[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && jobs[child+1].before(&jobs[child]) {
			child++
		}
		if !jobs[child].before(&jobs[i]) {
			break
		}
		jobs[i], jobs[child] = jobs[child], jobs[i]
	}
}

// Find is a thread that fits and has a job, or nil.
func (q *Queue[T]) Find(fits func(*T) bool) *T {
	for _, j := range slices.Concat(q.line[q.front:], q.heap) {
		if !j.stale() && fits(j.Thread) {
			return j.Thread
		}
	}
	return nil
}
