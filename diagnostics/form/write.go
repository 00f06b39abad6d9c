package form

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// Literal returns the source of a primitive value.
func Literal(v cty.Value) string { return string(hclwrite.TokensForValue(v).Bytes()) }

// Quote returns the source of a string.
func Quote(text string) string { return Literal(cty.StringVal(text)) }

// KeyStep returns the source of the step that reads a key: .name, or ["a b"].
func KeyStep(key string) string {
	if hclsyntax.ValidIdentifier(key) {
		return "." + key
	}
	return "[" + Quote(key) + "]"
}

// IsDotted reports whether a text is names with dots between them. A block's label may be anything.
func IsDotted(text string) bool {
	return !slices.ContainsFunc(strings.Split(text, "."), func(name string) bool { return !hclsyntax.ValidIdentifier(name) })
}

// BreaksLine reports whether the text of an expression parses only between brackets.
func BreaksLine(text string) bool {
	if !strings.Contains(text, "\n") {
		return false
	}
	_, diags := hclsyntax.ParseConfig([]byte("a = "+text+"\n"), "", hcl.InitialPos)
	return diags.HasErrors()
}

// IsTight reports whether a conditional in the place of the expression needs parentheses, to parse or to read well.
func (p Path) IsTight() bool {
	switch parent := p.Up().Last().(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.ConditionalExpr, *hclsyntax.ObjectConsKeyExpr, *hclsyntax.ForExpr:
		return true
	case *hclsyntax.FunctionCallExpr:
		return parent.ExpandFinal
	}
	return p.IsFollowed()
}

// IsPrimary reports whether the expression means the same with an operator or a step beside it.
func (p Path) IsPrimary() bool {
	switch p.Last().(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.SplatExpr:
		return false
	}
	return true
}

// Operand returns the text of the expression in a form that can stand anywhere.
func (p Path) Operand() string {
	inner := p.Inner()
	if inner.IsPrimary() && !BreaksLine(inner.Text()) {
		return inner.Text()
	}
	return "(" + inner.Text() + ")"
}

// Hoist puts the expression inner in the place of outer, which holds it.
func Hoist(outer, inner Path) []edit.Edit {
	if outer.IsTight() && !inner.IsPrimary() || BreaksLine(inner.Text()) {
		return edit.Around(outer.Span(), inner.Span(), "(", ")")
	}
	return edit.Around(outer.Span(), inner.Span(), "", "")
}

// AppendLines adds lines at the end of a block of the declaration n.
func AppendLines(n *config.Node, block *hclsyntax.Block, lines ...string) []edit.Edit {
	opening := n.Span(block.OpenBraceRange)
	closing := n.Span(block.CloseBraceRange)
	file := closing.File
	if opening.File != file || closing.Text() != "}" {
		return nil
	}
	lineEnd := file.LineEnd()
	blockIndent, _ := edit.IndentAt(file, n.Span(block.TypeRange).Start)
	indent := blockIndent + "  "
	if attrs := syntax.Attributes(block.Body); len(attrs) > 0 {
		name := n.Span(attrs[0].NameRange)
		if own, startsLine := edit.IndentAt(name.File, name.Start); startsLine {
			indent = own
		}
	}
	text := indent + strings.Join(lines, lineEnd+indent) + lineEnd
	if lead, startsLine := edit.IndentAt(file, closing.Start); startsLine {
		return []edit.Edit{edit.Insert(file, closing.Start-len(lead), text)}
	}
	// A block on one line is opened up.
	body := file.Span(opening.End, closing.Start)
	if held := strings.TrimSpace(body.Text()); held != "" {
		text = indent + held + lineEnd + text
	}
	return []edit.Edit{edit.Replace(body, lineEnd+text+blockIndent)}
}

// DeclareVariable adds a variable block to a module. Each of arguments is a line of its body.
func DeclareVariable(m *config.Module, name string, arguments ...string) []edit.Edit {
	file := fileForVariables(m)
	if file == nil || !hclsyntax.ValidIdentifier(name) {
		return nil
	}
	lineEnd := file.LineEnd()
	text := `variable "` + name + `" {`
	if len(arguments) > 0 {
		text += lineEnd + "  " + strings.Join(arguments, lineEnd+"  ") + lineEnd
	}
	switch {
	case file.Text == "" || strings.HasSuffix(file.Text, lineEnd+lineEnd):
	case strings.HasSuffix(file.Text, lineEnd):
		text = lineEnd + text
	default:
		text = lineEnd + lineEnd + text
	}
	return []edit.Edit{edit.Insert(file, len(file.Text), text+"}"+lineEnd)}
}

// fileForVariables returns variables.tf, or else the first file that has variables, or else the first, or nil.
func fileForVariables(m *config.Module) *syntax.File {
	files := slices.DeleteFunc(slices.Clone(m.Files), func(file *syntax.File) bool {
		return file.IsJSON() || file.Broken() || config.IsOverride(file.Path)
	})
	if len(files) == 0 {
		return nil
	}
	i := slices.IndexFunc(files, func(file *syntax.File) bool { return filepath.Base(file.Path) == "variables.tf" })
	if i < 0 {
		i = slices.IndexFunc(files, func(file *syntax.File) bool { return strings.Contains(file.Text, `variable "`) })
	}
	return files[max(0, i)]
}

// InOwnCode reports whether none of some edits is in a downloaded module.
func InOwnCode(w *workspace.Workspace, edits []edit.Edit) bool {
	return !slices.ContainsFunc(edits, func(e edit.Edit) bool { return w.Downloaded(e.At.File.Path) })
}

// Applicable reports whether there are any edits, and all can be made. They must be sorted.
// None may be in JSON, or hold invalid UTF-8, which hcl lets through in a name but not in a string.
func Applicable(edits []edit.Edit) bool {
	unwritable := func(e edit.Edit) bool {
		return e.At.File.IsJSON() || !utf8.ValidString(e.Text)
	}
	return len(edits) > 0 && !slices.ContainsFunc(edits, unwritable) && !edit.Overlap(edits)
}
