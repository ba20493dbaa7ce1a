package runtime

// job is the next thing that a thread does. A thread has one at most: scheduling
// another, or stopping the thread, leaves the old one stale.
type job struct {
	at millis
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

// queue is a binary heap. container/heap would box every job.
type queue []job

func (q *queue) push(j job) {
	*q = append(*q, j)
	jobs := *q
	for i := len(jobs) - 1; i > 0 && jobs[i].before(&jobs[(i-1)/2]); i = (i - 1) / 2 {
		jobs[i], jobs[(i-1)/2] = jobs[(i-1)/2], jobs[i]
	}
}

func (q *queue) pop() job {
	jobs := *q
	first, last := jobs[0], len(jobs)-1
	jobs[0], jobs[last] = jobs[last], job{}
	*q = jobs[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && jobs[child+1].before(&jobs[child]) {
			child++
		}
		if !jobs[child].before(&jobs[i]) {
			break
		}
		jobs[i], jobs[child] = jobs[child], jobs[i]
	}
	return first
}

// idle drops stale jobs from the front, and reports whether nothing is left.
func (q *queue) idle() bool {
	for len(*q) > 0 && (*q)[0].stale() {
		q.pop()
	}
	return len(*q) == 0
}
