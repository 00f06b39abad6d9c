package report

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
)

// Fingerprints returns a different text for each of found, by which the same finding is known in another revision.
// Found must be sorted, and hold all the diagnostics of its modules that are to be compared.
//
// A fingerprint stays the same when lines move, when its declaration moves to
// another file of the module, when the file is formatted, and in another
// checkout. Neither the severity nor the wording is part of it. It changes with
// the code, the declaration's address, the arguments and blocks that the
// diagnostic lies in, and the text that it marks.
func Fingerprints(s *analysis.Snapshot, found []diagnostics.Diagnostic) []string {
	return fingerprints(s, found, newRepository(s).name)
}

// fingerprints is [Fingerprints], where name gives a file's path from the top of the repository.
func fingerprints(s *analysis.Snapshot, found []diagnostics.Diagnostic, name func(path string) string) []string {
	quoter := scope.NewQuoter(s)
	seen := map[string]int{}
	prints := make([]string, len(found))
	for i, d := range found {
		home := name(d.At.File.Path)
		if d.At.File.Kind == syntax.Config {
			home = path.Dir(home)
		}
		parts := slices.Concat([]string{string(d.Code), home}, enclosingNames(d.At), []string{markedText(quoter, d.At)})
		// Unlike a cache key, this must never change from one version to the next.
		sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
		hash := hex.EncodeToString(sum[:16])
		// Findings that are alike in all else go by their order.
		seen[hash]++
		prints[i] = fmt.Sprintf("%s:%d", hash, seen[hash])
	}
	return prints
}

// enclosingNames returns the types, labels and names of the blocks and the argument around a place, the outermost first.
func enclosingNames(at syntax.Span) []string {
	chunk, ok := at.File.ChunkAt(at.Start)
	if !ok {
		return nil
	}
	var names []string
	offset := at.Start - chunk.Offset
	for _, node := range syntax.PathTo(chunk.Tree().Body, offset, offset) {
		switch node := node.(type) {
		case *hclsyntax.Block:
			names = append(append(names, node.Type), node.Labels...)
		case *hclsyntax.Attribute:
			names = append(names, node.Name)
		}
	}
	return names
}

// markedText returns the text of a span without blanks and line ends.
// It is empty if that may spell out a secret, since a short one can be guessed from its hash.
func markedText(quoter *scope.Quoter, at syntax.Span) string {
	first := at.File.Position(at.Start, syntax.Bytes).Line
	last := at.File.Position(at.End, syntax.Bytes).Line
	for line := first; line <= last; line++ {
		if !quoter.MayQuote(at.File, line) {
			return ""
		}
	}
	return strings.Join(strings.Fields(strings.TrimPrefix(at.Text(), "\ufeff")), "")
}
