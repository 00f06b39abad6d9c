package hover

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"hcl-ls/analysis/value"
	"hcl-ls/internal/markdown"
)

func (w *writer) bold(text string) string {
	if w.Markdown {
		return "**" + text + "**"
	}
	return text
}

// text escapes what could start a link, an image, a tag or emphasis. It leaves
// the rest alone, because a terminal shows each backslash.
func (w *writer) text(text string) string {
	text = strings.ReplaceAll(value.Printable(text), "\n", " ")
	if !w.Markdown {
		return text
	}
	var out strings.Builder
	for i := range len(text) {
		if needsEscape(text, i) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// needsEscape reports whether the byte at an index of a line would be read as Markdown.
func needsEscape(line string, i int) bool {
	switch line[i] {
	case '\\', '`', '*', '[', ']', '<', '&', '~', '|':
		return true
	case '#', '>', '-', '+', '=':
		return i == 0
	case '_':
		// Inside a word, as in aws_vpc, it starts no emphasis.
		isInner := 0 < i && i < len(line)-1
		return !isInner || !isAlphanumeric(line[i-1]) || !isAlphanumeric(line[i+1])
	}
	return false
}

func isAlphanumeric(c byte) bool {
	return c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
}

// prose is like text, but keeps code spans, which descriptions often have.
func (w *writer) prose(text string) string {
	parts := strings.Split(text, "`")
	if !w.Markdown || len(parts)%2 == 0 || strings.Contains(text, "``") {
		return w.text(text)
	}
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = w.code(part)
		} else {
			parts[i] = w.text(part)
		}
	}
	return strings.Join(parts, "")
}

func (w *writer) code(text string) string {
	text = strings.ReplaceAll(value.Printable(text), "\n", " ")
	if !w.Markdown {
		return text
	}
	return markdown.Code(text)
}

func (w *writer) fence(text, language string) string {
	if !w.Markdown {
		return text
	}
	return markdown.Fence(text, language)
}

var linkEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E")

func (w *writer) link(text, address string) string {
	if !w.Markdown || address == "" {
		return w.text(text)
	}
	return "[" + w.text(text) + "](" + linkEscaper.Replace(address) + ")"
}
