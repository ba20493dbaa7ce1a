package asl

// Position is a place in the file that the user keeps.
type Position struct {
	File         string
	Line, Column int // from 1; a column counts characters
}

// Position is where the state's name stands, in a template too. It is the zero Position
// if there is no file: for a saved or an inferred definition, or a stand-in for a placeholder.
func (s *State) Position() Position {
	if s.declared == nil {
		return Position{}
	}
	r := report{source: *s.file}
	r.atKey(s.declared, "", "")
	at := r.problems()[0]
	return Position{at.File, at.Line, at.Column}
}
