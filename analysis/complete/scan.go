package complete

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"hcl-ls/analysis/syntax"
)

// scanner reads half-typed code. Unlike hcl's lexer, it ends what was left open
// where that can't go on, so that the lines after it keep their meaning:
//
//	name = upper(
//	size = 1 # an argument, and no part of the call
type scanner struct {
	text string
	at   int
	// watched is an offset, and commented says that it is in a comment.
	watched   int
	commented bool
	// awaited holds the closing bracket of each open one.
	awaited []byte
	tooDeep bool
	// pending holds the tokens of all the open groups, so that each is allocated once.
	pending []token
}

// group is a kind of bracket that holds code.
type group struct {
	// closer is 0 for the end of the text.
	closer byte
	// hasLines says that a line end is a token, as in a body or an object.
	hasLines bool
}

var (
	topLevel    = group{hasLines: true}
	parentheses = group{closer: ')'}
	brackets    = group{closer: ']'}
	braces      = group{closer: '}', hasLines: true}
	sequence    = group{closer: '}'} // ${ } and %{ }
)

// code reads the tokens of a group, and its closer.
func (s *scanner) code(g group) (tokens []token, closed bool) {
	if s.tooDeep || len(s.awaited) > syntax.MaxNesting {
		s.tooDeep = true
		s.at = len(s.text)
	}
	s.awaited = append(s.awaited, g.closer)
	first := len(s.pending)
	for s.skipSpace(); s.at < len(s.text); s.skipSpace() {
		c := s.text[s.at]
		isCloser := c == ')' || c == ']' || c == '}'
		if isCloser && c == g.closer {
			closed = true
			s.at++
			break
		}
		// The closer of an outer group ends this one too.
		if isCloser && bytes.IndexByte(s.awaited, c) >= 0 {
			break
		}
		if c == newline && !g.hasLines {
			if isAssignment(s.text[s.at+1:]) {
				break
			}
			s.at++
			continue
		}
		// Reading a token may move pending.
		t := s.token()
		s.pending = append(s.pending, t)
	}
	tokens = append(tokens, s.pending[first:]...)
	s.awaited = s.awaited[:len(s.awaited)-1]
	s.pending = s.pending[:first]
	return tokens, closed
}

// isAssignment reports whether a line starts with "name =", as no line in ( ), [ ] or ${ } does.
func isAssignment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	n := wordLength(line)
	rest := strings.TrimLeft(line[n:], " \t")
	isOperator := strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "=>")
	return n > 0 && strings.HasPrefix(rest, "=") && !isOperator
}

const byteOrderMark = "\uFEFF"

func (s *scanner) skipSpace() {
	for s.at < len(s.text) {
		start := s.at
		switch c := s.text[start]; {
		case isBlank(c):
			s.at++
		case c == '#' || c == '/' && s.peek("//"):
			s.skipTo("\n")
			s.commented = s.commented || start < s.watched && s.watched <= s.at
		case c == '/' && s.peek("/*"):
			s.at += len("/*")
			s.skipTo("*/")
			s.commented = s.commented || start < s.watched && s.watched <= s.at+1
			s.at = min(s.at+len("*/"), len(s.text))
		case c == byteOrderMark[0] && s.peek(byteOrderMark):
			s.at += len(byteOrderMark)
		default:
			return
		}
	}
}

// isBlank also takes in the ~ of ${~ x ~}, which means nothing here.
func isBlank(c byte) bool {
	switch c {
	case ' ', '\t', '\r', '~':
		return true
	}
	return false
}

func (s *scanner) peek(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

func (s *scanner) skipTo(end string) {
	before, _, _ := strings.Cut(s.text[s.at:], end)
	s.at += len(before)
}

func (s *scanner) token() token {
	t := token{kind: s.text[s.at], start: s.at}
	s.at++
	switch t.kind {
	case '(':
		t.inner, t.closed = s.code(parentheses)
	case '[':
		t.inner, t.closed = s.code(brackets)
	case '{':
		t.inner, t.closed = s.code(braces)
	case quoted:
		t.inner, t.closed = s.template(closingQuote)
	case '<', '>', '!', '=':
		if marker := s.heredocMarker(t.start); marker != "" {
			t.inner, t.closed = s.template(marker)
		} else if s.peek("=") || t.kind == '=' && s.peek(">") {
			t.kind = operator
			s.at++
		} else if t.kind != '=' {
			t.kind = operator
		}
	case newline, '.', ',', ':', '?', '*':
	default:
		n := wordLength(s.text[t.start:])
		s.at = t.start + max(n, 1)
		switch {
		case n == 0:
			t.kind = operator
		case isDigit(t.kind):
			t.kind = number
		default:
			t.kind = word
		}
	}
	t.text = s.text[t.start:s.at]
	return t
}

// wordLength returns the length of the name or number that a text starts with. A function's name may hold "::".
func wordLength(text string) int {
	n := 0
	for n < len(text) {
		switch c := text[n]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', isDigit(c), c == '_':
			n++
		case c == '-' && n > 0 && !isDigit(text[0]):
			// a-b is one name, and 1-b is not.
			n++
		case c == ':' && n > 0 && strings.HasPrefix(text[n:], "::"):
			n += 2
		case c < utf8.RuneSelf:
			return n
		default:
			r, size := utf8.DecodeRuneInString(text[n:])
			if !unicode.In(r, unicode.L, unicode.M, unicode.N) {
				return n
			}
			n += size
		}
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// heredocMarker returns the marker of the heredoc that starts at an offset, if one does.
func (s *scanner) heredocMarker(start int) string {
	rest, ok := strings.CutPrefix(s.text[start:], "<<")
	if !ok {
		return ""
	}
	rest = strings.TrimPrefix(rest, "-")
	n := wordLength(rest)
	if !strings.HasPrefix(strings.TrimPrefix(rest[n:], "\r"), "\n") {
		return ""
	}
	return rest[:n]
}

// What ends a template, apart from the marker of a heredoc.
const (
	closingQuote = `"`
	endOfFile    = ""
)

// template reads text up to its end: [closingQuote], [endOfFile], or a line with a heredoc's marker.
func (s *scanner) template(end string) (parts []token, closed bool) {
	inQuotes := end == closingQuote
	for s.at < len(s.text) {
		c := s.text[s.at]
		if inQuotes && (c == '\n' || c == '\r') {
			break
		}
		s.at++
		switch {
		case inQuotes && c == '"':
			return parts, true
		case inQuotes && c == '\\':
			if s.peek(`"`) || s.peek(`\`) {
				s.at++
			}
		case c == '\n' && end != endOfFile:
			if line, _, _ := strings.Cut(s.text[s.at:], "\n"); strings.TrimSpace(line) == end {
				s.at += len(line)
				return parts, true
			}
		case c == '$' && s.peek("${"), c == '%' && s.peek("%{"):
			// $${ and %%{ are text.
			s.at += 2
		case (c == interpolation || c == directive) && s.peek("{"):
			part := token{kind: c, start: s.at - 1}
			s.at++
			part.inner, part.closed = s.code(sequence)
			part.text = s.text[part.start:s.at]
			parts = append(parts, part)
		}
	}
	return parts, false
}
