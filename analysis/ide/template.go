package ide

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/stack"
	"hcl-ls/analysis/syntax"
)

// wildcard stands in a path for a part that the text does not show.
const wildcard = "\x00"

// maxLeaves bounds the alternatives that are kept for one path or template.
const maxLeaves = 64

type leaf struct {
	scope
	// x is nil if the text does not show it.
	x hclsyntax.Expression
}

// leaves returns the expressions that may give x its value.
func (r *resolver) leaves(at scope, x hclsyntax.Expression) []leaf {
	var found []leaf
	outer := r.leaf
	r.leaf = func(at scope, x hclsyntax.Expression) {
		if len(found) < maxLeaves && !slices.ContainsFunc(found, func(l leaf) bool { return l.x == x }) {
			found = append(found, leaf{at, x})
		}
	}
	r.follow(at, x, nil)
	r.leaf = outer
	return found
}

// spell returns the text of a path, with wildcards. Path.module is absolute in it.
func (r *resolver) spell(at scope, x hclsyntax.Expression, depth int) string {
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
		switch n := lookup(at.module, address); {
		case address == "path.module" && at.module != nil:
			return at.module.Dir
		case address == "path.root" || address == "path.cwd":
			return "."
		case n != nil && n.Kind == config.Local && length == len(x.Traversal) && depth < 2:
			return r.spell(scopeOf(n), n.Expr, depth+1)
		}
	}
	return wildcard
}

// absolute returns what a path may mean in a module. Terraform takes a relative one from the root.
func (r *resolver) absolute(at scope, path string) []string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, wildcard) {
		return []string{filepath.Clean(path)}
	}
	if at.file.Kind == syntax.Generic {
		return []string{filepath.Join(at.module.Dir, path)}
	}
	var paths []string
	for _, root := range r.snapshot.Roots(at.module.Dir) {
		paths = append(paths, filepath.Join(root, path))
	}
	return paths
}

// paths returns the files that an expression in a module may name, with wildcards.
func (r *resolver) paths(at scope, x hclsyntax.Expression) []string {
	var paths []string
	for _, l := range r.leaves(at, x) {
		paths = append(paths, r.absolute(at, r.spell(l.scope, l.x, 0))...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// matches is false for a pattern that says nothing.
func matches(pattern, path string) bool {
	pieces := strings.Split(pattern, wildcard)
	rest, ok := strings.CutPrefix(path, pieces[0])
	if len(pieces) == 1 || !ok || strings.Trim(pattern, wildcard+string(filepath.Separator)) == "" {
		return pattern == path
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		if _, rest, ok = strings.Cut(rest, piece); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, pieces[len(pieces)-1])
}

// files returns the files that match some paths, and that a module may read.
func (r *resolver) files(m *config.Module, patterns []string) []*syntax.File {
	var files []*syntax.File
	for _, pattern := range patterns {
		paths := []string{pattern}
		if before, _, open := strings.Cut(pattern, wildcard); open {
			paths = nil
			if dir := filepath.Dir(before); before != "" && r.snapshot.Readable(m.Dir, dir) {
				for _, entry := range r.snapshot.List(dir) {
					paths = append(paths, filepath.Join(dir, entry.Name()))
				}
			}
		}
		for _, path := range paths {
			if matches(pattern, path) && r.snapshot.Readable(m.Dir, path) {
				if file := r.snapshot.File(path); file != nil {
					files = append(files, file)
				}
			}
		}
	}
	return files
}

// rendering is a call of templatefile.
type rendering struct {
	scope
	paths     []string
	variables hclsyntax.Expression
}

// renderingsIn returns the calls of templatefile in a module.
func (r *resolver) renderingsIn(m *config.Module) []rendering {
	found, ok := r.renderings[m.Dir]
	if ok {
		return found
	}
	budget := r.budget
	for _, file := range m.Files {
		for _, chunk := range file.Chunks {
			if !strings.Contains(chunk.Text, "templatefile") {
				continue
			}
			for _, reader := range pageOf(file, chunk).readers {
				if at, args := (scope{file: file, module: m}).in(chunk, reader.top, reader.loops), reader.call.Args; len(args) == 2 {
					r.budget = maxVisits
					found = append(found, rendering{at, r.paths(at, args[0]), args[1]})
				}
			}
		}
	}
	r.renderings[m.Dir], r.budget = found, budget
	return found
}

// renderingsOf returns the calls that may render a template.
func (r *resolver) renderingsOf(template *syntax.File) []rendering {
	found, ok := r.renderings[template.Path]
	if ok {
		return found
	}
	var last *config.Module
	for _, n := range r.snapshot.Renderers(template.Path) {
		if n.Module == last {
			continue
		}
		last = n.Module
		for _, call := range r.renderingsIn(last) {
			if slices.ContainsFunc(call.paths, func(pattern string) bool { return matches(pattern, template.Path) }) {
				found = append(found, call)
			}
		}
	}
	r.renderings[template.Path] = found
	return found
}

// stackOutput finds an output in the template of a CloudFormation stack.
func (r *resolver) stackOutput(n *config.Node, name string) {
	for _, body := range r.leaves(scopeOf(n), syntax.Argument(n.Block.Body, "template_body")) {
		switch x := body.x.(type) {
		case *hclsyntax.TemplateExpr:
			// The parts leave out the heredoc's markers, and the indent of its first line.
			if len(x.Parts) > 0 {
				text := body.span(hcl.RangeBetween(x.Parts[0].Range(), x.Parts[len(x.Parts)-1].Range()))
				text.Start = len(strings.TrimRight(text.File.Text[:text.Start], " \t"))
				r.templateOutput(text, name)
			}
		case *hclsyntax.FunctionCallExpr:
			switch function := functionName(x); {
			case len(x.Args) == 0 || body.module == nil:
			case function == "jsonencode" || function == "yamlencode":
				r.follow(body.scope, x.Args[0], hcl.Traversal{hcl.TraverseAttr{Name: "Outputs"}, hcl.TraverseAttr{Name: name}})
			case function == "file" || function == "templatefile":
				for _, file := range r.files(body.module, r.paths(body.scope, x.Args[0])) {
					r.templateOutput(file.Span(0, len(file.Text)), name)
				}
			}
		}
	}
}

var stackTemplates cache[syntax.File, *stack.Template]

func (r *resolver) templateOutput(text syntax.Span, name string) {
	template := stackTemplates.get(text.File, text.File.Hash.Int(text.Start).Int(text.End), func() *stack.Template { return stack.Parse(strings.Clone(text.Text())) })
	if template == nil {
		return
	}
	for _, output := range template.Outputs {
		if output.Name == name {
			at := text.File.Span(text.Start+output.Start, text.Start+output.End)
			r.found = append(r.found, symbol{Target: Target{at, at}})
		}
	}
}
