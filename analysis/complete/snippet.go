package complete

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// snippet writes arguments and blocks, with a tab stop for each label and value.
type snippet struct {
	stops int
	// constant says that values can hold no reference, as in a variable file.
	constant bool
}

func (r *request) newSnippet() *snippet { return &snippet{constant: r.constant()} }

// maxSnippetDepth ends the blocks that require each other.
const maxSnippetDepth = 4

func (w *snippet) stop() string {
	w.stops++
	return "${" + strconv.Itoa(w.stops) + "}"
}

func (w *snippet) field(b body, f field, indent string) string {
	if !f.isBlock() {
		return escapeSnippet(keyText(f.name)) + " = " + w.value(f)
	}
	header := escapeSnippet(f.name)
	for range f.labels {
		header += ` "` + w.stop() + `"`
	}
	return header + w.block(b.enter(f.name), indent)
}

// value writes quotes only where the value is nearly always text. In vpc_id = "", a reference would be typed as text.
func (w *snippet) value(f field) string {
	switch t := f.typ; {
	case t == cty.String && (w.constant || f.isText):
		return `"` + w.stop() + `"`
	case value.IsListSetOrTuple(t):
		return "[" + w.stop() + "]"
	case t.IsMapType() || t.IsObjectType():
		return "{" + w.stop() + "}"
	}
	return w.stop()
}

// block writes braces around what a body requires.
func (w *snippet) block(b body, indent string) string {
	var required []field
	if len(indent) < maxSnippetDepth {
		required = b.required()
	}
	inner := w.lines(b, required, indent+"\t")
	if inner == "" {
		inner = w.stop()
	}
	return " {\n\t" + indent + inner + "\n" + indent + "}"
}

func (w *snippet) lines(b body, fields []field, indent string) string {
	lines := make([]string, len(fields))
	for i, f := range fields {
		lines[i] = w.field(b, f, indent)
	}
	return strings.Join(lines, "\n"+indent)
}

// plainLines writes fields for an editor that has no snippets.
func plainLines(fields []field) string {
	lines := make([]string, len(fields))
	for i, f := range fields {
		if f.isBlock() {
			lines[i] = f.name + " {}"
		} else {
			lines[i] = keyText(f.name) + " = "
		}
	}
	return strings.Join(lines, "\n")
}

// escapeSnippet keeps a text from being read as tab stops or variables.
func escapeSnippet(text string) string {
	if !strings.ContainsAny(text, `\$}`) {
		return text
	}
	return strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`).Replace(text)
}

// quote returns a text as a string of the language.
func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// unquoted is like quote, less the quotes.
func unquoted(text string) string {
	text = quote(text)
	return text[1 : len(text)-1]
}

// keyText returns a name as it is written before an equals sign.
func keyText(name string) string {
	if syntax.IsIdentifier(name) {
		return name
	}
	return quote(name)
}
