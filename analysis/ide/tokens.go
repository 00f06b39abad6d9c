package ide

import (
	"context"

	"hcl-ls/analysis"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// Token is a word to colour. It lies on one line.
type Token struct {
	Start, End int
	Class      scope.Class
	// Declares says that it is the name in a declaration.
	Declares bool
	// Apply says that it is in a reference whose value is known only after apply.
	Apply bool
}

// Tokens returns the tokens that touch a span, in order and without overlaps.
// Apply is as in the first instance of the module.
func Tokens(ctx context.Context, s *analysis.Snapshot, within syntax.Span) ([]Token, error) {
	file := within.File
	if file.IsJSON() {
		return nil, nil
	}
	if file.Kind != syntax.Config {
		return tokens(within, func(*scope.Word) bool { return false }), nil
	}
	var found []Token
	err := s.Visit(ctx, file.Dir(), func(in *analysis.Instance) bool {
		j := &judge{in: in, verdicts: map[digest.Hash]bool{}}
		found = tokens(within, j.word)
		return false
	})
	return found, err
}

// Room for tokens is reserved by these guesses, for at most this much text.
const (
	bytesPerToken = 16
	maxReserved   = 1 << 20
)

// tokens returns those that touch a span. isApply is asked about each step of a reference.
func tokens(within syntax.Span, isApply func(*scope.Word) bool) []Token {
	found := make([]Token, 0, min(within.End-within.Start, maxReserved)/bytesPerToken)
	// done is the end of the last token.
	done := 0
	for part := range scope.Parts(within.File) {
		if !part.Overlaps(within) {
			continue
		}
		words := part.Words()
		for i := range words {
			w := &words[i]
			at := part.SpanOf(w)
			isShown := at.Start < at.End && within.Start < at.End && at.Start < within.End
			if !isShown || at.Start < done || spansLines(at.Text()) {
				continue
			}
			done = at.End
			found = append(found, Token{
				Start: at.Start, End: at.End, Class: w.Class,
				Declares: w.Role == scope.Declares || w.Role == scope.Binds,
				Apply:    w.InReference() && isApply(w),
			})
		}
	}
	return found
}

func spansLines(text string) bool {
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' {
			return true
		}
	}
	return false
}
