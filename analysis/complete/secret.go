package complete

import (
	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/secret"
)

// secrecy returns the level of the place that the cursor is in. The statement
// there seldom parses, so its tokens are asked as well as the mended tree.
func (r *request) secrecy() secret.Level {
	level := secret.Open
	for i, f := range r.frames {
		if function, _ := r.call(i); secret.IsWrapper(function) {
			return secret.Declared
		}
		if item := lastPart(f.before, newline, ','); f.kind == '{' && len(item) > 0 && secret.IsName(item[0].text) {
			level = secret.Named
		}
	}
	chunk, ok := r.file.ChunkAt(r.offset)
	if !ok || len(r.line) < 2 {
		return level
	}
	places := r.snapshot.SecretsIn(r.file, chunk)
	// A mended statement keeps a stand-in for its value, right after the equals sign.
	for _, offset := range []int{r.offset, r.line[1].end()} {
		at := hcl.Pos{Byte: offset - chunk.Offset}
		level = max(level, places.LevelAt(hcl.Range{Filename: chunk.ID(), Start: at, End: at}))
	}
	return level
}
