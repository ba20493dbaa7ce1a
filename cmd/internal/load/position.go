package load

import (
	"strings"
	"unicode/utf8"

	"stepback/runtime/asl"
)

// A document is text that is parsed: a file, or a string that was taken out of one.
type document struct {
	path   string
	text   string
	pieces []piece // where the text comes from, if it is not a file
}

// A position is a byte offset or, if line is set, a column in characters, as the YAML parser counts.
type position struct {
	in           *document
	line, offset int
}

// inFile follows p out of any strings, to a byte offset in a file.
func (p position) inFile() position {
	offset := p.offset
	if p.line > 0 {
		offset = byteOffset(p.in.text, p.line, p.offset)
	}
	for i, piece := range p.in.pieces {
		if offset >= len(piece.text) && i < len(p.in.pieces)-1 {
			offset -= len(piece.text)
			continue
		}
		at := piece.at.inFile()
		if piece.literal {
			at.offset += align(piece.before+piece.text, len(piece.before)+offset, at.in.text[at.offset:])
		}
		return at
	}
	return position{in: p.in, offset: min(offset, len(p.in.text))}
}

func byteOffset(text string, line, column int) int {
	offset := 0
	for ; line > 1; line-- {
		i := strings.IndexByte(text[offset:], '\n')
		if i < 0 {
			return len(text)
		}
		offset += i + 1
	}
	for ; column > 1 && offset < len(text) && text[offset] != '\n'; column-- {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

// align finds byte target of a string in the source that spells it. Quoting,
// indenting and folding only add characters and change white space, in every
// format, so the string's other characters are matched in order.
func align(value string, target int, source string) int {
	found, next := 0, 0
	for i, r := range value {
		if r <= ' ' {
			continue
		}
		for next < len(source) {
			s, size := utf8.DecodeRuneInString(source[next:])
			if strings.HasPrefix(source[next:], `\u`) && r != '\\' {
				s, size = r, min(len(`\u0000`), len(source)-next)
			}
			found, next = next, next+size
			if s == r {
				break
			}
		}
		if i >= target {
			return found
		}
	}
	return next
}

func (p position) problem(message, suggestion string) asl.Problems {
	p = p.inFile()
	return asl.Problems{asl.ProblemAt(shownPath(p.in.path), p.in.text, p.offset, message, suggestion)}
}

// locate is the offset in file of the member at path, or of its nearest parent that is in that file.
func locate(n *node, file *document, path []string, key bool) int {
	trail := []position{n.at}
	for i, step := range path {
		child := n.get(step)
		if child == nil {
			break
		}
		if m := n.member(step); m != nil {
			trail = append(trail, m.at)
			if key && i == len(path)-1 {
				break
			}
		}
		n, trail = child, append(trail, child.at)
	}
	for i := len(trail) - 1; i >= 0; i-- {
		if at := trail[i].inFile(); at.in == file {
			return at.offset
		}
	}
	return 0
}
