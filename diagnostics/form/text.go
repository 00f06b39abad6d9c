package form

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"hcl-ls/analysis/syntax"
)

// Spellings returns the places where a file has a name that is not part of a longer one.
// Comments, strings and text that does not parse count too, so a name that has none is surely not in the file.
func Spellings(file *syntax.File, name string) []syntax.Span {
	if name == "" {
		return nil
	}
	inName := func(r rune) bool { return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	var found []syntax.Span
	end := 0
	for {
		i := strings.Index(file.Text[end:], name)
		if i < 0 {
			return found
		}
		start := end + i
		end = start + len(name)
		before, _ := utf8.DecodeLastRuneInString(file.Text[:start])
		after, _ := utf8.DecodeRuneInString(file.Text[end:])
		// A name can't start with a dash, so one before it may be a minus.
		if (before == '-' || !inName(before)) && !inName(after) {
			found = append(found, file.Span(start, end))
		}
	}
}
