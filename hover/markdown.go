package hover

import (
	"strings"

	"hcl-ls/analysis/value"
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
	isWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' || text[i] >= '0' && text[i] <= '9')
	}
	for i := range len(text) {
		c := text[i]
		if strings.IndexByte("\\`*[]<&~|", c) >= 0 || c == '_' && (!isWord(i-1) || !isWord(i+1)) || i == 0 && strings.IndexByte("#>-+=", c) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(c)
	}
	return out.String()
}

// prose is like text, but keeps code spans, which descriptions often have.
func (w *writer) prose(text string) string {
	parts := strings.Split(text, "`")
	if !w.Markdown || len(parts)%2 == 0 || strings.Contains(text, "``") {
		return w.text(text)
	}
	for i, part := range parts {
		if parts[i] = w.text(part); i%2 == 1 {
			parts[i] = w.code(part)
		}
	}
	return strings.Join(parts, "")
}

// ticks returns a run of backticks that is longer than any in the text, and at least that long.
func ticks(text string, least int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func (w *writer) code(text string) string {
	text = strings.ReplaceAll(value.Printable(text), "\n", " ")
	if !w.Markdown {
		return text
	}
	quote := ticks(text, 1)
	if len(quote) > 1 || text == "" {
		text = " " + text + " "
	}
	return quote + text + quote
}

func (w *writer) fence(text, language string) string {
	if !w.Markdown {
		return text
	}
	quote := ticks(text, 3)
	return quote + language + "\n" + text + "\n" + quote
}

var linkEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E")

func (w *writer) link(text, address string) string {
	if !w.Markdown || address == "" {
		return w.text(text)
	}
	return "[" + w.text(text) + "](" + linkEscaper.Replace(address) + ")"
}
