package complete

import (
	"iter"
	"slices"
	"strings"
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
	beforeEnd := offset < t.end() || offset == t.end() && !t.closed
	return t.isGroup() && t.start < offset && beforeEnd
}

// isTypedAt reports whether the token is a word or a number that a cursor touches.
func (t token) isTypedAt(offset int) bool {
	isText := t.kind == word || t.kind == number
	return isText && t.start <= offset && offset <= t.end()
}

// isSplat reports whether the token is [*], or the star of .*.
func (t token) isSplat() bool {
	inBrackets := t.kind == '[' && len(t.inner) == 1 && t.inner[0].kind == '*'
	return inBrackets || t.kind == '*'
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

// last returns the last token, or one of no kind.
func last(tokens []token) token {
	if len(tokens) == 0 {
		return token{}
	}
	return tokens[len(tokens)-1]
}

// parts yields the runs of tokens between separators, the empty ones too.
func parts(tokens []token, separators ...byte) iter.Seq[[]token] {
	return func(yield func([]token) bool) {
		for rest := tokens; ; {
			part := firstPart(rest, separators...)
			if !yield(part) || len(part) == len(rest) {
				return
			}
			rest = rest[len(part)+1:]
		}
	}
}

func firstPart(tokens []token, separators ...byte) []token {
	for i := range tokens {
		if slices.Contains(separators, tokens[i].kind) {
			return tokens[:i]
		}
	}
	return tokens
}

func lastPart(tokens []token, separators ...byte) []token {
	i := len(tokens)
	for i > 0 && !slices.Contains(separators, tokens[i-1].kind) {
		i--
	}
	return tokens[i:]
}
