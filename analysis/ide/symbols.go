package ide

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Symbol is a block or an argument. It holds names and never values, nor the keys of values: those may be secret.
type Symbol struct {
	Title string
	Class Class
	Target
	Children []Symbol
}

const (
	maxOutlineDepth = 16
	maxTitle        = 200
	// MaxSymbols is the most that a search of the workspace returns.
	MaxSymbols = 500
)

// Outline returns the blocks and arguments of a file.
func Outline(file *syntax.File) []Symbol {
	var symbols []Symbol
	for _, chunk := range file.Chunks {
		class := Property
		if file.Kind == syntax.Variables {
			class = Parameter
		}
		symbols = append(symbols, outline(scope{file: file, offset: chunk.Offset}, chunk.Tree().Body, class, 0)...)
	}
	return symbols
}

// outline gives the arguments of a body that class.
func outline(at scope, body *hclsyntax.Body, class Class, depth int) []Symbol {
	if body == nil || depth == maxOutlineDepth {
		return nil
	}
	symbols := make([]Symbol, 0, len(body.Attributes)+len(body.Blocks))
	for _, attr := range body.Attributes {
		symbols = append(symbols, Symbol{Title: title(attr.Name), Class: class, Target: at.target(attr.Name, attr.NameRange, attr.SrcRange)})
	}
	for _, block := range body.Blocks {
		name, nameRange, text := block.Type, block.TypeRange, block.Type
		for i, label := range block.Labels[:min(len(block.Labels), len(block.LabelRanges), maxSteps)] {
			name, nameRange, text = label, block.LabelRanges[i], text+" "+strconv.Quote(label)
		}
		symbol, inner := Symbol{Title: title(text), Class: Struct, Target: at.target(name, nameRange, block.Range())}, Property
		if depth == 0 {
			symbol.Class = symbolClass(block.Type)
			if block.Type == "locals" {
				inner = Variable
			}
		}
		symbol.Children = outline(at, block.Body, inner, depth+1)
		symbols = append(symbols, symbol)
	}
	slices.SortFunc(symbols, func(a, b Symbol) int { return a.Name.Start - b.Name.Start })
	return symbols
}

// symbolClass returns the class of a top-level block. Resources and all else are of class Type.
func symbolClass(blockType string) Class {
	if row, ok := labelled[blockType]; ok && (row.class != Variable || blockType == "output") {
		return row.class
	}
	return Type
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

// Search returns the declarations of the workspace whose address holds every word of a query, in any case.
func Search(ctx context.Context, s *analysis.Snapshot, query string) ([]Symbol, error) {
	terms := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return strings.ContainsRune(` ."`, r) })
	holdsAll := func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) })
	}
	var symbols []Symbol
	for _, dir := range s.Modules() {
		for _, file := range s.Files(dir, syntax.Config) {
			for _, chunk := range file.Chunks {
				if err := ctx.Err(); err != nil || len(symbols) >= MaxSymbols {
					return symbols[:min(len(symbols), MaxSymbols)], err
				}
				// Most chunks are then never parsed.
				if !holdsAll(chunk.Text) {
					continue
				}
				for _, w := range pageOf(file, chunk).words {
					if address := strings.Replace(w.address, ":", ".", 1); w.role == declares && holdsAll(address) {
						name, class := file.Span(chunk.Offset+w.start, chunk.Offset+w.end), symbolClass(w.top.Type)
						if w.top.Type == "locals" {
							class = Variable
						}
						symbols = append(symbols, Symbol{Title: title(address), Class: class, Target: Target{name, name}})
					}
				}
			}
		}
	}
	return symbols[:min(len(symbols), MaxSymbols)], nil
}
