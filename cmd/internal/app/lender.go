package app

import (
	"context"
	"errors"

	"stepback/history"
	"stepback/runtime"
	"stepback/runtime/recording"
)

// lender reads the runs of AnswersFrom, once for a Spec and its copies. Of many runs, it takes the first few that succeeded.
func (s *Spec) lender() (*recording.Lender, error) {
	if s.AnswersFrom == "" || s.loans != nil {
		return s.loans, nil
	}
	const most = 20
	lender, many, taken, enough := &recording.Lender{}, IsMany(s.AnswersFrom), 0, errors.New("enough")
	source := Source{Places: []string{s.AnswersFrom}, WithChildren: true}
	source.Filter.Statuses = []history.Status{history.Succeeded}
	err := Each(context.Background(), source, func(run *history.Run) *history.Run { return run }, func(batch Batch[*history.Run]) error {
		if !many && batch.Err != nil {
			return batch.Err
		}
		for _, run := range batch.Results {
			if run.Status() == history.Succeeded || !many && len(batch.Results) == 1 {
				if s.Mask != nil && s.Answers == NoAnswers { // the answers are written out, and no run uses them
					run, _ = s.Mask.RedactMeant(run)
				}
				lender.Add(run)
				if taken++; taken == most {
					return enough
				}
			}
		}
		return nil
	})
	switch {
	case err != nil && !errors.Is(err, enough):
		return nil, &BadValue{"answers-from", s.AnswersFrom, err}
	case taken == 0 && (!many || s.Sequel != runtime.ForRerun): // in a rerun, each of many recordings can still lend to itself
		return nil, &BadValue{"answers-from", s.AnswersFrom, errors.New("no run there succeeded")}
	case taken > 0 && lender.IsEmpty():
		return nil, &BadValue{"answers-from", s.AnswersFrom, errors.New("it has no call that succeeded with a recorded result")}
	}
	s.loans = lender
	return lender, nil
}
