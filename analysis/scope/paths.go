package scope

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// wildcard stands in a path for a part that the text does not show.
const wildcard = "\x00"

// FileRead is a call of a function that reads a file.
type FileRead struct {
	// Argument is the place of the path in the call.
	Argument syntax.Span
	// Paths are the files that it may mean, one for each root. There are none unless the text shows the whole path.
	Paths []string
}

// FileReads returns the calls that read files in a part. At is the scope at the top of its file, which must have a module.
func (r *Resolver) FileReads(at Scope, part Part) []FileRead {
	var reads []FileRead
	for _, c := range part.index().fileCalls {
		in := at.in(part.Start, c.top, c.loops)
		read := FileRead{Argument: in.SpanOf(c.call.Args[0].Range())}
		if path := r.spell(in, c.call.Args[0], 0); !strings.Contains(path, wildcard) {
			read.Paths = r.absolute(in, path)
		}
		reads = append(reads, read)
	}
	return reads
}

// maxSpelledLocals is the number of locals, one naming the next, that a path is spelled through.
const maxSpelledLocals = 2

// spell returns the text of a path, with wildcards. In it, path.module is absolute.
// Depth counts the locals that were followed.
func (r *Resolver) spell(at Scope, x hclsyntax.Expression, depth int) string {
	if text, ok := syntax.String(x); ok {
		return text
	}
	switch x := syntax.Unwrap(x).(type) {
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range x.Parts[:min(len(x.Parts), maxSteps)] {
			text.WriteString(r.spell(at, part, depth))
		}
		return text.String()
	case *hclsyntax.ScopeTraversalExpr:
		address, length := config.Target(x.Traversal)
		n := lookup(at.Module, address)
		isWholeLocal := n != nil && n.Kind == config.Local && length == len(x.Traversal)
		switch {
		case address == "path.module" && at.Module != nil:
			return at.Module.Dir
		case address == "path.root" || address == "path.cwd":
			return "."
		case isWholeLocal && depth < maxSpelledLocals:
			return r.spell(Of(n), n.Expr, depth+1)
		}
	}
	return wildcard
}

// absolute returns what a path may mean in a module. Terraform takes a relative one from the root.
func (r *Resolver) absolute(at Scope, path string) []string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, wildcard) {
		return []string{filepath.Clean(path)}
	}
	if at.File.Kind == syntax.Generic {
		return []string{filepath.Join(at.Module.Dir, path)}
	}
	var paths []string
	for _, root := range r.snapshot.Roots(at.Module.Dir) {
		paths = append(paths, filepath.Join(root, path))
	}
	return paths
}

// paths returns the files that an expression in a module may name, with wildcards.
func (r *Resolver) paths(at Scope, x hclsyntax.Expression) []string {
	var paths []string
	for _, source := range r.sources(at, x) {
		paths = append(paths, r.absolute(at, r.spell(source.Scope, source.Expr, 0))...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Files returns the files that match some paths, and that a module may read.
func (r *Resolver) Files(m *config.Module, patterns []string) []*syntax.File {
	var files []*syntax.File
	for _, pattern := range patterns {
		for _, path := range r.candidates(m, pattern) {
			if !matches(pattern, path) || !r.snapshot.Readable(m.Dir, path) {
				continue
			}
			if file := r.snapshot.File(path); file != nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// candidates returns the paths to compare with a pattern: those in the directory that has its first wildcard.
func (r *Resolver) candidates(m *config.Module, pattern string) []string {
	before, _, hasWildcard := strings.Cut(pattern, wildcard)
	if !hasWildcard {
		return []string{pattern}
	}
	dir := filepath.Dir(before)
	if before == "" || !r.snapshot.Readable(m.Dir, dir) {
		return nil
	}
	var paths []string
	for _, entry := range r.snapshot.List(dir) {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// matches reports whether a path fits a pattern with wildcards. A pattern of nothing but wildcards fits none.
func matches(pattern, path string) bool {
	pieces := strings.Split(pattern, wildcard)
	rest, ok := strings.CutPrefix(path, pieces[0])
	if len(pieces) == 1 || !ok || strings.Trim(pattern, wildcard+string(filepath.Separator)) == "" {
		return pattern == path
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		_, rest, ok = strings.Cut(rest, piece)
		if !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, pieces[len(pieces)-1])
}
