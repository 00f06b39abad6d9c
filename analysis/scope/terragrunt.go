package scope

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/workspace"
)

// LanguageOf is like [Language], and also knows Terragrunt's files.
func LanguageOf(s *analysis.Snapshot, file *syntax.File) *schema.Core {
	if s.IsTerragrunt(file) {
		return terragrunt.LanguageOf(file.Path)
	}
	return Language(file.Kind)
}

// unitsUsing returns the units that use a Terragrunt file.
func (r *Resolver) unitsUsing(file *syntax.File) []*workspace.Root {
	var roots []*workspace.Root
	for _, id := range r.snapshot.AllUnitsUsing(file.Path) {
		if root := r.snapshot.RootOf(id); root.Unit != nil {
			roots = append(roots, root)
		}
	}
	return roots
}

// modulesRunBy returns the root modules of the units that use a Terragrunt file.
func (r *Resolver) modulesRunBy(file *syntax.File) []*config.Module {
	var modules []*config.Module
	for _, root := range r.unitsUsing(file) {
		modules = append(modules, root.Top())
	}
	return modules
}

// inTerragrunt follows a path that starts with one of Terragrunt's own names. It returns false for any other, and for local.
func (r *Resolver) inTerragrunt(at Scope, path hcl.Traversal) bool {
	root := path.RootName()
	if at.File.Kind != syntax.Generic || root == "local" || !slices.Contains(terragrunt.Namespaces, root) || len(path) < 2 {
		return false
	}
	r.opaque(at)
	switch root {
	case "values":
		r.intoArguments(r.snapshot.File(filepath.Join(at.File.Dir(), terragrunt.ValuesFile)), path[1:])
	case "include":
		r.throughInclude(at, path[1:])
	default:
		r.throughBlock(at, root, path[1:])
	}
	return true
}

// label ends at the name of a Terragrunt block.
func (r *Resolver) label(block Scope) {
	r.found = append(r.found, Symbol{Target: block.Target(block.Top.Labels[0], block.Top.LabelRanges[0], block.Top.Range())})
}

// throughBlock follows a path from the name of a dependency or a feature, which any file of the unit may declare.
func (r *Resolver) throughBlock(at Scope, blockType string, path hcl.Traversal) {
	name := nameOf(path[0])
	roots := r.unitsUsing(at.File)
	if len(path) > 2 && nameOf(path[1]) == "outputs" {
		for _, root := range roots {
			r.outputOfDependency(root.Unit, name, path[2:])
		}
		return
	}
	files := []*syntax.File{at.File}
	for _, root := range roots {
		files = append(files, root.Unit.Files...)
	}
	for _, file := range files {
		for _, block := range (Scope{File: file}).Blocks() {
			if block.Top.Type == blockType && slices.Equal(block.Top.Labels, []string{name}) && r.endsAt(path[1:]) {
				r.label(block)
			}
		}
	}
}

func (r *Resolver) outputOfDependency(u *terragrunt.Unit, name string, path hcl.Traversal) {
	for _, dependency := range u.Dependencies {
		if dependency.Name != name {
			continue
		}
		if output := r.snapshot.Root(dependency.Dir).Top().Output(nameOf(path[0])); output != nil {
			r.enter(output, path[1:])
		}
	}
}

// throughInclude follows a path from the name of an include, or from what follows the one that has no name.
func (r *Resolver) throughInclude(at Scope, path hcl.Traversal) {
	for _, block := range at.Blocks() {
		if block.Top.Type != "include" || block.Top.Body == nil {
			continue
		}
		isNamed := slices.Equal(block.Top.Labels, []string{nameOf(path[0])})
		switch included := syntax.Argument(block.Top.Body, "path"); {
		case isNamed && r.endsAt(path[1:]):
			r.label(block)
		case isNamed && included != nil:
			r.intoLinked(block, included, path[1:])
		case len(block.Top.Labels) == 0 && included != nil:
			r.intoLinked(block, included, path)
		}
	}
}

// intoLinked follows a path into the Terragrunt files that x, which is their path, leads to:
//
//	read_terragrunt_config("region.hcl").locals.name
func (r *Resolver) intoLinked(at Scope, x hclsyntax.Expression, path hcl.Traversal) {
	for _, link := range r.snapshot.LinksIn(at.File) {
		file := r.snapshot.File(link.Path)
		if !link.At.Same(at.SpanOf(x.Range())) || file == nil || len(path) < 2 {
			continue
		}
		if nameOf(path[0]) == "locals" {
			r.address(r.TopOf(file), "local."+nameOf(path[1]), path[2:])
		} else {
			r.intoArguments(file, path)
		}
	}
}

// intoArguments follows a path into the top-level arguments of a file, which may be nil.
func (r *Resolver) intoArguments(file *syntax.File, path hcl.Traversal) {
	for i := 0; file != nil && i < len(file.Chunks); i++ {
		chunk := file.Chunks[i]
		r.body(r.TopOf(file).in(chunk.Offset, nil, nil), chunk.Tree().Body, path)
	}
}

// intoRemoteState follows a path from the outputs of a terraform_remote_state, into the root whose state that reads.
func (r *Resolver) intoRemoteState(n *config.Node, path hcl.Traversal) {
	for _, id := range r.snapshot.RootsBehind(n) {
		if output := r.snapshot.RootOf(id).Top().Output(nameOf(path[0])); output != nil {
			r.enter(output, path[1:])
		}
	}
}
