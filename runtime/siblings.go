package runtime

import "iter"

// siblings are the running threads of a fan, oldest first. They are linked, so
// that one of very many ends as quickly as one of a few.
type siblings struct {
	oldest, youngest *thread
	count            int
}

func (s *siblings) add(t *thread) {
	if t.older = s.youngest; t.older == nil {
		s.oldest = t
	} else {
		t.older.younger = t
	}
	s.youngest = t
	s.count++
}

func (s *siblings) remove(t *thread) {
	if t.older == nil {
		s.oldest = t.younger
	} else {
		t.older.younger = t.younger
	}
	if t.younger == nil {
		s.youngest = t.older
	} else {
		t.younger.older = t.older
	}
	t.older, t.younger = nil, nil
	s.count--
}

func (s *siblings) all() iter.Seq[*thread] {
	return func(yield func(*thread) bool) {
		for t := s.oldest; t != nil && yield(t); t = t.younger {
			continue
		}
	}
}
