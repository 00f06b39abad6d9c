package diagnostics

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

const byteOrderMark = "\ufeff"

func within(outer, inner syntax.Span) bool {
	return outer.File.Path == inner.File.Path && outer.Start <= inner.Start && inner.End <= outer.End
}

// around replaces what a span holds before and after a span inside it.
func around(outer, inner syntax.Span, before, after string) []edit.Edit {
	return []edit.Edit{edit.Replace(outer.File.Span(outer.Start, inner.Start), before), edit.Replace(outer.File.Span(inner.End, outer.End), after)}
}

// hoist puts an expression in the place of one that holds it.
func hoist(outer, inner site) []edit.Edit {
	if outer.tight() && !inner.primary() || breaksLine(inner.text()) {
		return around(outer.span(), inner.span(), "(", ")")
	}
	return around(outer.span(), inner.span(), "", "")
}

// breaksLine reports whether an expression parses only between brackets.
func breaksLine(text string) bool {
	if !strings.Contains(text, "\n") {
		return false
	}
	_, diags := hclsyntax.ParseConfig([]byte("a = "+text+"\n"), "", hcl.InitialPos)
	return diags.HasErrors()
}

// literal returns the source of a primitive value.
func literal(v cty.Value) string { return string(hclwrite.TokensForValue(v).Bytes()) }

// keyStep returns the source of the step that reads a key.
func keyStep(key string) string {
	if hclsyntax.ValidIdentifier(key) {
		return "." + key
	}
	return "[" + literal(cty.StringVal(key)) + "]"
}

// indentAt returns the blanks before an offset, and false if anything else is before it on its line.
func indentAt(file *syntax.File, offset int) (string, bool) {
	lead := strings.TrimPrefix(file.Text[strings.LastIndexByte(file.Text[:offset], '\n')+1:offset], byteOrderMark)
	rest := strings.TrimLeft(lead, " \t")
	return lead[:len(lead)-len(rest)], rest == ""
}

// remove deletes a span and the blanks after it, with its lines if nothing else is on them.
func remove(at syntax.Span) edit.Edit {
	text := at.File.Text
	rest := strings.TrimLeft(text[at.End:], " \t")
	if indent, first := indentAt(at.File, at.Start); first {
		if next, last := strings.CutPrefix(strings.TrimPrefix(rest, "\r"), "\n"); last {
			at.Start, rest = at.Start-len(indent), next
			// Two blank lines in a row would be left.
			if end := at.File.LineEnd(); strings.HasSuffix(text[:at.Start], end+end) || strings.HasSuffix(text[:at.Start], "{"+end) {
				rest = strings.TrimPrefix(rest, end)
			}
		}
	}
	return edit.Edit{At: at.File.Span(at.Start, len(text)-len(rest))}
}

// appendLines adds lines at the end of a block's body.
func appendLines(n *config.Node, block *hclsyntax.Block, lines ...string) []edit.Edit {
	opening, closing := n.Span(block.OpenBraceRange), n.Span(block.CloseBraceRange)
	file, end := closing.File, closing.File.LineEnd()
	if opening.File != file || closing.Text() != "}" {
		return nil
	}
	indent, _ := indentAt(file, n.Span(block.TypeRange).Start)
	inner := indent + "  "
	if attrs := syntax.Attributes(block.Body); len(attrs) > 0 {
		name := n.Span(attrs[0].NameRange)
		if own, first := indentAt(name.File, name.Start); first {
			inner = own
		}
	}
	text := inner + strings.Join(lines, end+inner) + end
	if lead, first := indentAt(file, closing.Start); first {
		return []edit.Edit{edit.Insert(file, closing.Start-len(lead), text)}
	}
	body := file.Span(opening.End, closing.Start)
	if held := strings.TrimSpace(body.Text()); held != "" {
		text = inner + held + end + text
	}
	return []edit.Edit{edit.Replace(body, end+text+indent)}
}
