package value

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
)

// Hidden stands in for a secret.
const Hidden = "(sensitive)"

// Style says how much of a value is shown.
type Style struct {
	// Width is the length of the longest collection that stays on one line.
	Width int
	// Lines and Size cut the text. With one line, all is on it.
	Lines, Size int
}

// The styles.
var (
	Brief = Style{Width: 60, Lines: 1, Size: 60}
	Card  = Style{Width: 60, Lines: 30, Size: 3000}
	Full  = Style{Width: 80, Lines: 1 << 30, Size: 1 << 30}
)

// Format returns a value in HCL's syntax, with a note for each unknown. It shows no secret.
func Format(v cty.Value, style Style) string {
	p := printer{Style: style}
	p.value(v, "", style.Lines == 1)
	return style.Cut(p.String())
}

// Cut shortens a text to the style's lines and size.
func (s Style) Cut(text string) string {
	end := min(len(text), s.Size)
	for at, lines := 0, 0; at < end; at++ {
		if text[at] == '\n' && at+1 < len(text) {
			if lines++; lines >= s.Lines {
				return text[:at] + "\n…"
			}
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

type printer struct {
	strings.Builder
	Style
	// folded says that a text of several lines was put on one.
	folded bool
}

func (p *printer) full() bool { return p.Len() > p.Size }

func (p *printer) value(v cty.Value, indent string, inline bool) {
	switch t := v.Type(); {
	case IsSecret(v):
		p.WriteString(Hidden)
	case !v.IsKnown():
		p.hole(v, indent, inline)
	case v.IsNull():
		p.WriteString("null")
	case t == cty.String:
		p.text(Bare(v).AsString(), indent, inline)
	case t == cty.Number:
		p.WriteString(Bare(v).AsBigFloat().Text('f', -1))
	case t == cty.Bool:
		p.WriteString(strconv.FormatBool(Bare(v).True()))
	case inline:
		p.container(v, "", true)
	default:
		line := printer{Style: Style{Size: p.Width}}
		if line.container(v, "", true); !line.full() && !line.folded && (ShapeOf(v) != Mapping || Bare(v).LengthInt() < 2) {
			p.WriteString(line.String())
			return
		}
		p.container(v, indent, false)
	}
}

func (p *printer) hole(v cty.Value, indent string, inline bool) {
	h, s := HoleOf(v), Scan(v)
	if preview, ok := Preview(v); ok {
		p.text(preview, indent, inline)
		return
	}
	name := strings.TrimPrefix(h.Name(), "… ")
	if name == "…" {
		p.WriteString("(" + s.State().Phrase() + ")")
		return
	}
	p.WriteString("(" + s.State().Phrase() + ": " + Printable(name) + ")")
}

func (p *printer) text(text, indent string, inline bool) {
	text = text[:min(len(text), p.Size+utf8.UTFMax)]
	if lines := strings.Contains(strings.TrimSuffix(text, "\n"), "\n"); inline || !lines {
		p.folded = p.folded || lines
		p.WriteString(strconv.Quote(text))
		return
	}
	p.WriteString("<<-EOT\n")
	for line := range strings.Lines(text) {
		p.WriteString(indent + "  " + Printable(strings.TrimRight(line, "\r\n")) + "\n")
	}
	p.WriteString(indent + "EOT")
}

func (p *printer) container(v cty.Value, indent string, inline bool) {
	keyed, brackets, width := ShapeOf(v) == Mapping, "[]", 0
	if keyed {
		brackets = "{}"
		for key := range Elements(v) {
			if inline {
				break
			}
			width = max(width, min(utf8.RuneCountInString(keyText(key.AsString())), p.Width/2))
		}
	}
	p.WriteString(brackets[:1])
	n := 0
	for key, element := range Elements(v) {
		if p.full() {
			return
		}
		switch n++; {
		case !inline:
			p.WriteString("\n" + indent + "  ")
		case n > 1:
			p.WriteString(", ")
		case keyed:
			p.WriteString(" ")
		}
		if keyed {
			fmt.Fprintf(p, "%-*s = ", width, keyText(key.AsString()))
		}
		if p.value(element, indent+"  ", inline); !inline && !keyed {
			p.WriteString(",")
		}
	}
	if !inline {
		p.WriteString("\n" + indent)
	} else if keyed && n > 0 {
		p.WriteString(" ")
	}
	p.WriteString(brackets[1:])
}

func keyText(key string) string {
	if syntax.IsIdentifier(key) {
		return key
	}
	return strconv.Quote(key)
}

// Printable escapes the characters that could drive a terminal or reorder text. It keeps tabs and line feeds.
func Printable(text string) string {
	unsafe := func(r rune) bool {
		return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == utf8.RuneError)
	}
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Clip puts a text on one line, and cuts it to about that many bytes.
func Clip(text string, size int) string {
	text = strings.Join(strings.Fields(text[:min(len(text), 8*size)]), " ")
	return Printable(Style{Lines: 1, Size: size}.Cut(text))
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

// Noun returns the word that users have for a type.
func Noun(t cty.Type) string {
	switch {
	case t.IsPrimitiveType():
		return t.FriendlyName()
	case t.IsListType() || t.IsTupleType():
		return "list"
	case t.IsSetType():
		return "set"
	case t.IsMapType():
		return "map"
	case t.IsObjectType():
		return "object"
	}
	return "value"
}

// maxTypeName is the length from which an object or a tuple is named without its elements.
const maxTypeName = 60

// TypeName returns a type as a constraint spells it. Long objects and tuples are shortened.
func TypeName(t cty.Type) string {
	var parts []string
	switch {
	case t.IsPrimitiveType():
		return t.FriendlyName()
	case t.IsCollectionType():
		return Noun(t) + "(" + TypeName(t.ElementType()) + ")"
	case t.IsTupleType():
		for _, element := range t.TupleElementTypes()[:min(t.Length(), maxTypeName/4)] {
			parts = append(parts, TypeName(element))
		}
		return shortType("tuple", "([", parts, "])")
	case t.IsObjectType():
		if len(t.AttributeTypes()) > maxTypeName/8 {
			return "object"
		}
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			parts = append(parts, keyText(name)+" = "+TypeName(t.AttributeType(name)))
		}
		return shortType("object", "({", parts, "})")
	}
	return "any"
}

func shortType(kind, opening string, parts []string, closing string) string {
	if name := kind + opening + strings.Join(parts, ", ") + closing; len(name) <= maxTypeName {
		return name
	}
	return kind
}

// TypeOf names the type of v. The keys of a secret object are part of its type, so they are left out.
func TypeOf(v cty.Value) string {
	if t := v.Type(); !t.IsPrimitiveType() && t != cty.DynamicPseudoType && Scan(v).Secret() {
		return Noun(t)
	}
	return TypeName(v.Type())
}
