package cfn

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const whitespace = " \t\r\n"

// readYAML returns the tree of text, or nil, and a function that finds a key in text.
func readYAML(text string) (root *yaml.Node, offset func(key *yaml.Node) int) {
	var file yaml.Node
	if yaml.Unmarshal([]byte(text), &file) != nil || len(file.Content) == 0 {
		return nil, nil
	}
	l := locator{text: text}
	return file.Content[0], func(key *yaml.Node) int { return l.seek(key.Line-1, key.Column-1) }
}

// skipProperties drops the anchor and the tag that may stand before a key, as in "&a !!str Name".
func skipProperties(text string) string {
	for strings.HasPrefix(text, "&") || strings.HasPrefix(text, "!") {
		end := max(strings.IndexAny(text, whitespace), 1)
		text = strings.TrimLeft(text[end:], whitespace)
	}
	return text
}

// A locator turns the YAML parser's lines and columns, counted from 0, into
// bytes. It goes on from its last answer, as a template may be one long line.
type locator struct {
	text                 string
	offset, line, column int
}

func (l *locator) seek(line, column int) int {
	if l.compare(line, column) > 0 {
		*l = locator{text: l.text}
	}
	for l.offset < len(l.text) && l.compare(line, column) < 0 {
		l.advance()
	}
	return l.offset
}

// compare is negative if l is before the given position, and positive if it is past it.
func (l *locator) compare(line, column int) int { return cmp.Or(l.line-line, l.column-column) }

// advance moves over one character. To the parser, more of them end a line than to an editor.
func (l *locator) advance() {
	r, size := utf8.DecodeRuneInString(l.text[l.offset:])
	l.offset += size
	l.column++
	isLoneReturn := r == '\r' && !strings.HasPrefix(l.text[l.offset:], "\n")
	if isLoneReturn || strings.ContainsRune("\n\u0085\u2028\u2029", r) {
		l.line++
		l.column = 0
	}
}
