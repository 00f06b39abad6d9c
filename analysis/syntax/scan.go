package syntax

import (
	"fmt"
	"strings"
)

// The parser recurses for each bracket and operator, and a stack overflow
// can't be recovered.
const (
	MaxNesting   = 1000
	maxOperators = 10000
)

var tooDeep = fmt.Sprintf("This is not analysed: it is over the limit of %d nested brackets or %d operators in one expression.", MaxNesting, maxOperators)

// scanner finds what a stretch of HCL leaves open, and how deeply it nests,
// some fifty times faster than the lexer.
type scanner struct {
	text string
	at   int
	open []opener
	// operators counts those of the expressions that are not finished.
	operators int
	tooDeep   bool
	// stray is the offset, plus 1, of the first thing that was opened and not closed.
	stray int
}

type opener struct {
	// kind is a bracket, a quote, 'h' for a heredoc, or 't' for a whole template.
	kind      byte
	at        int
	marker    string
	operators int // the scanner's count when this was opened
}

// holdsText reports whether what follows the opener is a template, and not code.
func (o opener) holdsText() bool { return o.kind == '"' || o.kind == 'h' || o.kind == 't' }

func (s *scanner) closed() bool { return len(s.open) == 0 && s.stray == 0 }

// scan advances to end, or past it inside a comment.
func (s *scanner) scan(end int) {
	for s.at < end && !s.tooDeep {
		if n := len(s.open); n > 0 && s.open[n-1].holdsText() {
			s.template(s.open[n-1], end)
		} else {
			s.code(end)
		}
	}
}

func (s *scanner) code(end int) {
	for s.at < end && !s.tooDeep {
		c := s.text[s.at]
		s.at++
		switch c {
		case '"':
			s.push(c, "")
			return
		case '(', '[', '{':
			s.operator()
			s.push(c, "")
		case ')':
			s.pop('(')
		case ']':
			s.pop('[')
		case '}':
			s.pop('{')
			return
		case '#':
			s.skipPast("\n")
		case '/':
			s.slash()
		case '<':
			if s.heredoc() {
				return
			}
			s.operator()
		case '=':
			if s.peek("=") {
				s.at++
				s.operator()
			} else if s.at < 2 || !strings.Contains("<>!", s.text[s.at-2:s.at-1]) {
				s.finish()
			}
		case ',':
			s.finish()
		case '+', '-', '*', '%', '!', '?', '&', '|', '>':
			s.operator()
		}
	}
}

func (s *scanner) slash() {
	switch {
	case s.peek("/"):
		s.skipPast("\n")
	case s.peek("*"):
		start := s.at - 1
		s.at++
		closed := s.skipPast("*/")
		if !closed {
			s.strayAt(start)
		}
	default:
		s.operator()
	}
}

// heredoc enters a heredoc and returns true, if the < just read starts one.
func (s *scanner) heredoc() bool {
	if !s.peek("<") {
		return false
	}
	rest := s.text[s.at+1:]
	n := strings.IndexAny(rest, "\n<\"")
	if n < 0 || rest[n] != '\n' {
		return false
	}
	marker := strings.TrimSuffix(strings.TrimPrefix(rest[:n], "-"), "\r")
	if marker == "" || strings.ContainsAny(marker, " \t") {
		return false
	}
	s.push('h', marker)
	s.at += 1 + n
	return true
}

func (s *scanner) template(in opener, end int) {
	for s.at < end {
		c := s.text[s.at]
		s.at++
		switch {
		case in.kind == '"' && c == '\\' && !s.peek("\n"):
			s.at = min(s.at+1, len(s.text))
		case in.kind == '"' && (c == '"' || c == '\n'):
			if c == '\n' {
				s.strayAt(in.at)
			}
			s.pop('"')
			return
		case in.kind == 'h' && c == '\n':
			line, _, _ := strings.Cut(s.text[s.at:], "\n")
			if strings.TrimSpace(line) == in.marker {
				s.at += len(line)
				s.pop('h')
				return
			}
		case c == '$' && s.peek("${"), c == '%' && s.peek("%{"):
			// $${ and %%{ are text.
			s.at += 2
		case (c == '$' || c == '%') && s.peek("{"):
			s.at++
			if c == '%' {
				s.operator()
			}
			s.push('{', "")
			return
		}
	}
}

func (s *scanner) peek(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

func (s *scanner) skipPast(end string) bool {
	i := strings.Index(s.text[s.at:], end)
	if i < 0 {
		s.at = len(s.text)
		return false
	}
	s.at += i + len(end)
	return true
}

func (s *scanner) push(kind byte, marker string) {
	s.open = append(s.open, opener{kind, s.at - 1, marker, s.operators})
	s.tooDeep = s.tooDeep || len(s.open) > MaxNesting
}

// pop closes the innermost opener of a kind. Any that is open inside it is stray.
func (s *scanner) pop(kind byte) {
	for i := len(s.open) - 1; i >= 0; i-- {
		if s.open[i].kind == kind {
			if i+1 < len(s.open) {
				s.strayAt(s.open[i+1].at)
			}
			s.operators = s.open[i].operators
			s.open = s.open[:i]
			return
		}
	}
	s.strayAt(s.at - 1)
}

func (s *scanner) strayAt(offset int) {
	if s.stray == 0 {
		s.stray = offset + 1
	}
}

func (s *scanner) operator() {
	s.operators++
	s.tooDeep = s.tooDeep || s.operators > maxOperators
}

// finish ends the expression at the innermost level.
func (s *scanner) finish() {
	s.operators = 0
	if n := len(s.open); n > 0 {
		s.operators = s.open[n-1].operators
	}
}

// scanAll scans a whole text, as code or as a template.
func scanAll(text string, m mode) *scanner {
	s := &scanner{text: text}
	if m == templateMode {
		s.push('t', "")
	}
	s.scan(len(text))
	return s
}
