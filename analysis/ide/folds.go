package ide

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/derived"
)

// Fold is a stretch of several lines to hide: what lies between two brackets
// or heredoc markers, or a run of comments.
type Fold struct {
	Start, End int
	Comment    bool
}

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace: hclsyntax.TokenCBrace, hclsyntax.TokenOBrack: hclsyntax.TokenCBrack,
	hclsyntax.TokenOParen: hclsyntax.TokenCParen, hclsyntax.TokenOHeredoc: hclsyntax.TokenCHeredoc,
}

var chunkFolds derived.Cache[syntax.Chunk, []Fold]

// Folds returns the folds of a file, by their start.
func Folds(file *syntax.File) []Fold {
	var folds []Fold
	for _, chunk := range file.Chunks {
		for _, fold := range chunkFolds.Get(chunk.Chunk, chunk.Hash, func() []Fold { return foldsOf(chunk.Chunk) }) {
			folds = append(folds, Fold{Start: chunk.Offset + fold.Start, End: chunk.Offset + fold.End, Comment: fold.Comment})
		}
	}
	return folds
}

// foldsOf reads tokens, as the tree has no comments and half-typed code has no tree.
func foldsOf(chunk *syntax.Chunk) []Fold {
	if problem := chunk.Tree().Problem; problem != nil && problem.Limit {
		return nil
	}
	tokens, _ := hclsyntax.LexConfig([]byte(chunk.Text), "", hcl.InitialPos)
	// The end of a comment or a heredoc's opener is after the line end.
	endOf := func(token *hclsyntax.Token) int {
		return len(strings.TrimRight(chunk.Text[:token.Range.End.Byte], "\r\n"))
	}
	var folds []Fold
	var open []*hclsyntax.Token
	for i := 0; i < len(tokens); i++ {
		token := &tokens[i]
		switch start := token.Range.Start; {
		case token.Type == hclsyntax.TokenComment:
			// Comments on lines of their own fold together. One after code stays apart.
			ownLine := i == 0 || tokens[i-1].Range.End.Column == 1
			for ownLine && tokens[i+1].Type == hclsyntax.TokenComment {
				i++
			}
			if end := endOf(&tokens[i]); spansLines(chunk.Text[start.Byte:end]) {
				folds = append(folds, Fold{Start: start.Byte, End: end, Comment: true})
			}
		case closers[token.Type] != 0:
			open = append(open, token)
		case len(open) > 0 && closers[open[len(open)-1].Type] == token.Type:
			opener := open[len(open)-1]
			open = open[:len(open)-1]
			if opener.Range.Start.Line < start.Line {
				folds = append(folds, Fold{Start: endOf(opener), End: start.Byte})
			}
		}
	}
	slices.SortFunc(folds, func(a, b Fold) int { return a.Start - b.Start })
	return folds
}
