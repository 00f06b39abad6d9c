package value

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
)

// Redacted stands in for a secret.
const Redacted = "(sensitive)"

// Style says how much of a value is shown.
type Style struct {
	// Width is the length of the longest collection that stays on one line.
	Width int
	// The text is cut after Lines lines or Size bytes. If Lines is 1, the whole value is put on that line.
	Lines, Size int
}

// The styles, from a few words in a line of text to the whole value.
var (
	Brief = Style{Width: 60, Lines: 1, Size: 60}
	Card  = Style{Width: 60, Lines: 30, Size: 3000}
	Full  = Style{Width: 80, Lines: 1 << 30, Size: 1 << 30}
)

// Format returns a value in HCL's syntax, with a note for each unknown. It shows no secret.
func Format(v cty.Value, style Style) string {
	p := printer{Style: style}
	p.value(v, layout{oneLine: style.Lines == 1})
	return style.Cut(p.String())
}

// Cut shortens a text to the style's lines and size.
func (s Style) Cut(text string) string {
	end := min(len(text), s.Size)
	lines := 0
	for at := range end {
		// A line feed at the very end starts no further line.
		if text[at] != '\n' || at+1 == len(text) {
			continue
		}
		lines++
		if lines >= s.Lines {
			return text[:at] + "\n…"
		}
	}
	if end == len(text) {
		return text
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// A printer writes a value, and stops soon after the size of its style.
type printer struct {
	strings.Builder
	Style
	// folded says that a string of several lines was put on one.
	folded bool
}

// layout says where a value is printed.
type layout struct {
	// indent is that of the line on which the value starts.
	indent  string
	oneLine bool
}

// inner returns the layout of the elements of a container that has a line for each.
func (l layout) inner() layout { return layout{indent: l.indent + "  "} }

func (p *printer) full() bool { return p.Len() > p.Size }

func (p *printer) value(v cty.Value, at layout) {
	t := v.Type()
	switch {
	case IsSecret(v):
		p.WriteString(Redacted)
	case !v.IsKnown():
		p.hole(v, at)
	case v.IsNull():
		p.WriteString("null")
	case t == cty.String:
		p.text(Bare(v).AsString(), at)
	case t == cty.Number:
		p.WriteString(Bare(v).AsBigFloat().Text('f', -1))
	case t == cty.Bool:
		p.WriteString(strconv.FormatBool(Bare(v).True()))
	case at.oneLine:
		p.containerOnOneLine(v)
	default:
		p.container(v, at)
	}
}

// hole writes a preview, or else the state and the name of the unknown v.
func (p *printer) hole(v cty.Value, at layout) {
	if preview, ok := Preview(v); ok {
		p.text(preview, at)
		return
	}
	phrase := StateOf(v).Phrase()
	name := strings.TrimPrefix(HoleOf(v).Name(), derivedPrefix)
	if name == nameless {
		p.WriteString("(" + phrase + ")")
		return
	}
	p.WriteString("(" + phrase + ": " + Printable(name) + ")")
}

// text writes a string in quotes, or as a heredoc if it has several lines and there is room for them.
func (p *printer) text(text string, at layout) {
	// More than this would be cut off anyway.
	text = text[:min(len(text), p.Size+utf8.UTFMax)]
	multiline := strings.Contains(strings.TrimSuffix(text, "\n"), "\n")
	if at.oneLine || !multiline {
		p.folded = p.folded || multiline
		p.WriteString(strconv.Quote(text))
		return
	}
	p.WriteString("<<-EOT\n")
	for line := range strings.Lines(text) {
		p.WriteString(at.indent + "  " + Printable(strings.TrimRight(line, "\r\n")) + "\n")
	}
	p.WriteString(at.indent + "EOT")
}

// container writes v on one line if it reads well there, and otherwise with a line for each element.
func (p *printer) container(v cty.Value, at layout) {
	line := printer{Style: Style{Size: p.Width}}
	line.containerOnOneLine(v)
	keyed := ShapeOf(v) == Mapping
	hasSeveralKeys := keyed && Bare(v).LengthInt() > 1
	switch {
	case !line.full() && !line.folded && !hasSeveralKeys:
		p.WriteString(line.String())
	case keyed:
		p.mappingOnLines(v, at)
	default:
		p.sequenceOnLines(v, at)
	}
}

// containerOnOneLine writes [a, b] or { a = 1, b = 2 }.
func (p *printer) containerOnOneLine(v cty.Value) {
	keyed := ShapeOf(v) == Mapping
	brackets := "[]"
	padding := ""
	if keyed {
		brackets = "{}"
	}
	if keyed && Bare(v).LengthInt() > 0 {
		padding = " "
	}
	p.WriteString(brackets[:1])
	separator := padding
	for key, element := range Elements(v) {
		if p.full() {
			return
		}
		p.WriteString(separator)
		if keyed {
			p.WriteString(keyText(key.AsString()) + " = ")
		}
		p.value(element, layout{oneLine: true})
		separator = ", "
	}
	p.WriteString(padding + brackets[1:])
}

func (p *printer) sequenceOnLines(v cty.Value, at layout) {
	inner := at.inner()
	p.WriteString("[")
	for _, element := range Elements(v) {
		if p.full() {
			return
		}
		p.WriteString("\n" + inner.indent)
		p.value(element, inner)
		// With a comma after it, the end of a heredoc would be more of its text.
		if !strings.HasSuffix(p.String(), "\n"+inner.indent+"EOT") {
			p.WriteString(",")
		}
	}
	p.WriteString("\n" + at.indent + "]")
}

func (p *printer) mappingOnLines(v cty.Value, at layout) {
	keyWidth := 0
	for key := range Elements(v) {
		keyWidth = max(keyWidth, utf8.RuneCountInString(keyText(key.AsString())))
	}
	// One long key must not push all the values out of sight.
	keyWidth = min(keyWidth, p.Width/2)

	inner := at.inner()
	p.WriteString("{")
	for key, element := range Elements(v) {
		if p.full() {
			return
		}
		fmt.Fprintf(p, "\n%s%-*s = ", inner.indent, keyWidth, keyText(key.AsString()))
		p.value(element, inner)
	}
	p.WriteString("\n" + at.indent + "}")
}

// keyText returns a key as an object spells it.
func keyText(key string) string {
	if syntax.IsIdentifier(key) {
		return key
	}
	return strconv.Quote(key)
}
