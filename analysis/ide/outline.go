package ide

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Symbol is a block or an argument. It holds names and never values, nor the keys of values: those may be secret.
type Symbol struct {
	Title string
	Class scope.Class
	scope.Target
	Children []Symbol
}

const (
	maxOutlineDepth = 16
	maxLabels       = 64
	maxTitle        = 200
)

// Outline returns the blocks and arguments of a file.
func Outline(file *syntax.File) []Symbol {
	var symbols []Symbol
	for _, chunk := range file.Chunks {
		class := scope.Property
		if file.Kind == syntax.Variables {
			class = scope.Parameter
		}
		symbols = append(symbols, outline(scope.Scope{File: file, Offset: chunk.Offset}, chunk.Tree().Body, class, 0)...)
	}
	return symbols
}

// outline returns the symbols of a body. class is that of its arguments.
func outline(at scope.Scope, body *hclsyntax.Body, class scope.Class, depth int) []Symbol {
	if body == nil || depth == maxOutlineDepth {
		return nil
	}
	symbols := make([]Symbol, 0, len(body.Attributes)+len(body.Blocks))
	for _, attr := range body.Attributes {
		symbols = append(symbols, Symbol{Title: title(attr.Name), Class: class, Target: at.Target(attr.Name, attr.NameRange, attr.SrcRange)})
	}
	for _, block := range body.Blocks {
		name := block.Type
		nameRange := block.TypeRange
		text := block.Type
		for i, label := range block.Labels[:min(len(block.Labels), len(block.LabelRanges), maxLabels)] {
			name = label
			nameRange = block.LabelRanges[i]
			text += " " + strconv.Quote(label)
		}
		symbol := Symbol{Title: title(text), Class: scope.Struct, Target: at.Target(name, nameRange, block.Range())}
		inner := scope.Property
		if depth == 0 {
			symbol.Class = cmp.Or(blockClasses[block.Type], scope.Type)
			if block.Type == "locals" {
				inner = scope.Variable
			}
		}
		symbol.Children = outline(at, block.Body, inner, depth+1)
		symbols = append(symbols, symbol)
	}
	slices.SortFunc(symbols, func(a, b Symbol) int { return a.Name.Start - b.Name.Start })
	return symbols
}

// blockClasses gives the class of a top-level block. Resources and all else are of class Type.
var blockClasses = map[string]scope.Class{
	"variable": scope.Parameter, "output": scope.Variable, "module": scope.Namespace, "run": scope.Namespace,
}

// title is never blank: editors refuse that.
func title(text string) string {
	if len(text) > maxTitle || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		text = value.Clip(value.Printable(text), maxTitle)
	}
	if strings.TrimSpace(text) == "" {
		return `""`
	}
	return text
}
