package complete

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
)

// secrecyOf returns the secrecy of an expression that is taken from the text around the cursor.
func (r *request) secrecyOf(x hclsyntax.Expression) secret.Level {
	// What a reference names is not secret just because it is used here. Of anything else, even the keys are.
	if _, isReference := syntax.Unwrap(x).(*hclsyntax.ScopeTraversalExpr); !isReference && r.inSecret() {
		return secret.Declared
	}
	return secret.OfReference(x, x.Range())
}

// inSecret reports whether the cursor is in a secret place. The statement
// there seldom parses, so its tokens are asked as well as the mended tree.
func (r *request) inSecret() bool {
	for i, f := range r.frames {
		function, _ := r.call(i)
		entry := f.entry()
		underSecretKey := f.kind == '{' && len(entry) > 0 && secret.IsName(entry[0].text)
		if secret.IsWrapper(function) || underSecretKey {
			return true
		}
	}
	chunk, ok := r.file.ChunkAt(r.offset)
	if !ok || len(r.line) < 2 {
		return false
	}
	places := scope.SecretsIn(r.snapshot, r.file, chunk)
	// A mended statement keeps a stand-in for its value, right after the equals sign.
	return slices.ContainsFunc([]int{r.offset, r.line[1].end()}, func(offset int) bool {
		return places.LevelAt(scope.RangeIn(chunk, r.file.Span(offset, offset))) != secret.Open
	})
}
