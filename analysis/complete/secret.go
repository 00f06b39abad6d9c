package complete

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
)

// inSecret reports whether the cursor is in a secret place. The statement
// there seldom parses, so its tokens are asked as well as the mended tree.
func (r *request) inSecret() bool {
	for i, f := range r.frames {
		function, _ := r.call(i)
		item := lastPart(f.before, newline, ',')
		underSecretKey := f.kind == '{' && len(item) > 0 && secret.IsName(item[0].text)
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
		at := hcl.Pos{Byte: offset - chunk.Offset}
		return places.LevelAt(hcl.Range{Filename: chunk.ID(), Start: at, End: at}) != secret.Open
	})
}
