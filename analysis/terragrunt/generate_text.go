package terragrunt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// unseenName matches a hole that decides which providers a file declares.
var unseenName = regexp.MustCompile(`\b(alias|source)\s*=.*` + regexp.QuoteMeta(config.Unseen))

// spell returns the text of the file of that name, given its contents, which may be cty.NilVal. It returns false if too little of them is known.
func spell(name string, contents cty.Value) (string, bool) {
	if contents == cty.NilVal || value.IsSecret(contents) {
		return "", false
	}
	if text, known := textOf(contents); known {
		return text, true
	}
	var joined strings.Builder
	hasChoice := false
	for _, piece := range value.PiecesOf(contents) {
		switch piece.Kind {
		case value.Text:
			joined.WriteString(piece.Text)
		case value.Slot:
			joined.WriteString(config.Unseen)
		case value.Directive:
			hasChoice = true
		}
	}
	text := interpolateUnseen(joined.String())
	if hasChoice {
		return onlyNames(name, text)
	}
	return text, text != "" && showsItsNames(syntax.NewFile(name, text, nil))
}

// showsItsNames reports whether the holes in a file are only values. One that is a block or a part of a label does not parse.
func showsItsNames(file *syntax.File) bool {
	return file.Kind == syntax.Config && !file.IsJSON() && !file.Broken() && !unseenName.MatchString(file.Text)
}

// interpolateUnseen puts ${ } around each [config.Unseen] that stands in a string.
func interpolateUnseen(text string) string {
	var out strings.Builder
	at := 0
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenQuotedLit || token.Type == hclsyntax.TokenStringLit {
			out.WriteString(text[at:token.Range.Start.Byte])
			out.WriteString(strings.ReplaceAll(string(token.Bytes), config.Unseen, "${"+config.Unseen+"}"))
			at = token.Range.End.Byte
		}
	}
	return out.String() + text[at:]
}

// onlyNames takes the text of a file of which any part may be left out, and returns one that declares the same names and tells no value.
// It returns false if the file has blocks whose very presence matters, such as resources.
//
//	%{ if local.is_production }
//	provider "aws" { alias = "dns" }
//	%{ endif }
func onlyNames(name, text string) (string, bool) {
	file := syntax.NewFile(name, text, nil)
	if !showsItsNames(file) {
		return "", false
	}
	var edits []edit.Edit
	for _, chunk := range file.Chunks {
		for _, b := range chunk.Tree().Body.Blocks {
			if b.Type == "terraform" {
				continue
			}
			if b.Type != "provider" && b.Type != "locals" && b.Type != "variable" {
				return "", false
			}
			syntax.Walk(b, func(path []hclsyntax.Node) {
				attr, ok := path[len(path)-1].(*hclsyntax.Attribute)
				if ok && (b.Type == "locals" || !slices.Contains([]string{"alias", "type", "sensitive"}, attr.Name)) {
					edits = append(edits, edit.Edit{At: chunk.Span(file, attr.Expr.Range()), Text: config.Unseen})
				}
			})
		}
	}
	slices.SortFunc(edits, func(a, b edit.Edit) int { return a.At.Start - b.At.Start })
	return edit.Apply(file.Span(0, len(text)), edits) + onlyNamesMark, true
}

// onlyNamesMark ends what onlyNames returns.
const onlyNamesMark = "\n# " + config.Unseen + "\n"

// HasOnlyNames reports whether a generated file has all branches of a choice, so that two of its declarations may never meet.
func HasOnlyNames(file *syntax.File) bool { return strings.HasSuffix(file.Text, onlyNamesMark) }
