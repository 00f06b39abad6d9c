package complete

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"hcl-ls/analysis/syntax"
)

// The kinds of token. Brackets and the marks . , = : ? * stand for themselves.
const (
	word          = 'a'
	number        = '0'
	operator      = '+'
	newline       = '\n'
	quoted        = '"'
	heredoc       = '<' // also the whole of a template file
	interpolation = '$'
	directive     = '%'
)

// token is a word, a mark, or a bracket or string with all that is in it.
type token struct {
	kind byte
	// closed says that a bracket or a string has its end.
	closed bool
	start  int
	text   string
	// inner holds the tokens in a bracket, or the interpolations and directives in a string.
	inner []token
}

func (t token) end() int { return t.start + len(t.text) }

func (t token) is(text string) bool { return t.kind == word && t.text == text }

func (t token) isGroup() bool { return strings.IndexByte(`([{"<$%`, t.kind) >= 0 }

// surrounds reports whether a cursor is inside a bracket or a string.
func (t token) surrounds(offset int) bool {
	return t.isGroup() && t.start < offset && (offset < t.end() || offset == t.end() && !t.closed)
}

// content returns a word, or what is between the quotes of a string.
func (t token) content() string {
	switch {
	case t.kind != quoted:
		return t.text
	case t.closed:
		return t.text[1 : len(t.text)-1]
	}
	return t.text[1:]
}

// scanner reads half-typed code. Unlike hcl's lexer, it ends what was left open
// where that can't go on, so that the lines after it keep their meaning.
type scanner struct {
	text string
	at   int
	// cursor is an offset, and commented says that it is in a comment.
	cursor    int
	commented bool
	// awaited holds the closing bracket of each open one.
	awaited []byte
	tooDeep bool
	// pending holds the tokens of all the open groups, so that each is allocated once.
	pending []token
}

// code reads tokens up to and with closer, which is 0 for the end of the text.
// Only a body or an object has lines.
func (s *scanner) code(closer byte, lines bool) (tokens []token, closed bool) {
	if s.tooDeep = s.tooDeep || len(s.awaited) > syntax.MaxNesting; s.tooDeep {
		s.at = len(s.text)
	}
	s.awaited = append(s.awaited, closer)
	first := len(s.pending)
	for s.skipSpace(); s.at < len(s.text); s.skipSpace() {
		c := s.text[s.at]
		if c == ')' || c == ']' || c == '}' {
			if closed = c == closer; closed {
				s.at++
			}
			if bytes.IndexByte(s.awaited, c) >= 0 {
				break
			}
		}
		if c == newline && !lines {
			if isAssignment(s.text[s.at+1:]) {
				break
			}
			s.at++
			continue
		}
		t := s.token()
		s.pending = append(s.pending, t)
	}
	tokens = append(tokens, s.pending[first:]...)
	s.awaited, s.pending = s.awaited[:len(s.awaited)-1], s.pending[:first]
	return tokens, closed
}

// isAssignment reports whether a line starts with "name =", as no line in ( ), [ ] or ${ } does.
func isAssignment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	n := wordLength(line)
	rest := strings.TrimLeft(line[n:], " \t")
	return n > 0 && strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==") && !strings.HasPrefix(rest, "=>")
}

const byteOrderMark = "\uFEFF"

func (s *scanner) skipSpace() {
	for s.at < len(s.text) {
		switch c, start := s.text[s.at], s.at; {
		case c == ' ' || c == '\t' || c == '\r' || c == '~':
			s.at++
		case c == '#' || c == '/' && s.peek("//"):
			s.skipTo("\n")
			s.commented = s.commented || start < s.cursor && s.cursor <= s.at
		case c == '/' && s.peek("/*"):
			s.at += len("/*")
			s.skipTo("*/")
			s.commented = s.commented || start < s.cursor && s.cursor <= s.at+1
			s.at = min(s.at+len("*/"), len(s.text))
		case c == byteOrderMark[0] && s.peek(byteOrderMark):
			s.at += len(byteOrderMark)
		default:
			return
		}
	}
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
		t.inner, t.closed = s.code(')', false)
	case '[':
		t.inner, t.closed = s.code(']', false)
	case '{':
		t.inner, t.closed = s.code('}', true)
	case quoted:
		t.inner, t.closed = s.template(true, "")
	case '<', '>', '!', '=':
		if marker := s.heredocMarker(t.start); marker != "" {
			t.inner, t.closed = s.template(false, marker)
		} else if s.peek("=") || t.kind == '=' && s.peek(">") {
			t.kind = operator
			s.at++
		} else if t.kind != '=' {
			t.kind = operator
		}
	case newline, '.', ',', ':', '?', '*':
	default:
		n := wordLength(s.text[t.start:])
		switch s.at = t.start + max(n, 1); {
		case n == 0:
			t.kind = operator
		case '0' <= t.kind && t.kind <= '9':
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
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', c == '_', c == '-' && n > 0 && text[0] > '9':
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

// template reads text up to a quote, to a line with the marker, or else to the end.
func (s *scanner) template(inQuotes bool, marker string) (parts []token, closed bool) {
	for s.at < len(s.text) {
		c := s.text[s.at]
		if inQuotes && (c == '\n' || c == '\r') {
			break
		}
		s.at++
		switch {
		case inQuotes && c == '"':
			return parts, true
		case inQuotes && c == '\\' && (s.peek(`"`) || s.peek(`\`)):
			s.at++
		case c == '\n' && marker != "":
			if line, _, _ := strings.Cut(s.text[s.at:], "\n"); strings.TrimSpace(line) == marker {
				s.at += len(line)
				return parts, true
			}
		case c == '$' && s.peek("${"), c == '%' && s.peek("%{"):
			s.at += 2
		case (c == interpolation || c == directive) && s.peek("{"):
			part := token{kind: c, start: s.at - 1}
			s.at++
			part.inner, part.closed = s.code('}', false)
			part.text = s.text[part.start:s.at]
			parts = append(parts, part)
		}
	}
	return parts, false
}
