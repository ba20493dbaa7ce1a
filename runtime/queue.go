package runtime

import "stepback/runtime/clock"

// job is the next thing that a thread does. A thread has one at most: scheduling
// another, or stopping the thread, leaves the old one stale.
type job struct {
	at clock.Millis
	// Ties go to the older execution, then to the thread whose last event is
	// older. Events alone decide this, so a rebuilt queue has the same order.
	process, link, index int

	thread *thread
	ticket int
	do     func(*thread)
}

func (j *job) before(other *job) bool {
	switch {
	case j.at != other.at:
		return j.at < other.at
	case j.process != other.process:
		return j.process < other.process
	case j.link != other.link:
		return j.link < other.link
	}
	return j.index < other.index
}

func (j *job) stale() bool { return j.ticket != j.thread.ticket }

// queue orders jobs. Most come in the order in which they are due, and wait in a line; the rest go on a heap.
type queue struct {
	line  []job
	front int // of the line
	heap  jobHeap
}

func (q *queue) push(j job) {
	if last := len(q.line) - 1; last >= q.front && j.before(&q.line[last]) {
		q.heap.push(j)
		return
	}
	if len(q.line) == cap(q.line) && q.front > len(q.line)/2 {
		q.line, q.front = q.line[:copy(q.line, q.line[q.front:])], 0
	}
	q.line = append(q.line, j)
}

func (q *queue) heapIsNext() bool {
	return len(q.heap) > 0 && (q.front == len(q.line) || q.heap[0].before(&q.line[q.front]))
}

// next is the first job that is not stale, or nil.
func (q *queue) next() *job {
	for {
		var first *job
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
		q.drop()
	}
}

// drop removes the first job.
func (q *queue) drop() {
	if q.heapIsNext() {
		q.heap.pop()
		return
	}
	q.line[q.front] = job{}
	q.front++
}

// jobHeap is a binary heap. container/heap would box every job.
type jobHeap []job

func (h *jobHeap) push(j job) {
	*h = append(*h, j)
	jobs := *h
	for i := len(jobs) - 1; i > 0 && jobs[i].before(&jobs[(i-1)/2]); i = (i - 1) / 2 {
		jobs[i], jobs[(i-1)/2] = jobs[(i-1)/2], jobs[i]
	}
}

func (h *jobHeap) pop() {
	jobs := *h
	last := len(jobs) - 1
	jobs[0], jobs[last] = jobs[last], job{}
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
