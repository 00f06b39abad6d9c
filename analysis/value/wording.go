package value

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes the characters that could drive a terminal or reorder text. It keeps tabs and line feeds.
func Printable(text string) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if needsEscape(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func needsEscape(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == utf8.RuneError
}

// Clip puts a text on one line, and cuts it to about size bytes.
func Clip(text string, size int) string {
	// Indentation shrinks to one space, so more than size bytes may fit. The rest of a huge text is not worth reading.
	start := text[:min(len(text), 8*size)]
	line := strings.Join(strings.Fields(start), " ")
	return Printable(Style{Lines: 1, Size: size}.Cut(line))
}

// Count returns a number with its noun, as in "2 instances".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// WithArticle puts "a" or "an" before a noun.
func WithArticle(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiou") {
		return "an " + noun
	}
	return "a " + noun
}
