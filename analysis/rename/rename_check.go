package rename

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
)

// keywords would be read as something else in the place of a variable.
var keywords = []string{"true", "false", "null", "for", "in", "if", "else", "endif", "endfor"}

// clash returns the reason why a name is not free.
func (n *renaming) clash(ctx context.Context, q *scope.Search, name string) (refusal error) {
	first := n.symbols[0]
	var taken func(scope.Occurrence) bool
	switch node := first.Node; {
	case node == nil && slices.Contains(keywords, name):
		return fmt.Errorf("%s is a keyword", name)
	case first.Loop != nil:
		taken = func(c scope.Occurrence) bool {
			if c.Role != scope.Binds && !c.StartsReference() || c.Offset != n.at.Offset {
				return false
			}
			return c.Loops.Sees(first.Loop)
		}
	case node == nil:
		return n.templateClash(name)
	case node.Module.Lookup(readdress(node, name)) != nil:
		other := node.Module.Lookup(readdress(node, name))
		return fmt.Errorf("%s is already declared at %s", other.Title(), other.Span(other.NameRange))
	case node.Kind != config.Variable:
		return nil
	case schema.ConfigFile.Block("module").Argument(name) != nil || name == "lifecycle" || name == "locals":
		return fmt.Errorf("a variable can't be called %s: that name has a meaning in module calls", name)
	default:
		taken = func(c scope.Occurrence) bool {
			return c.SetsVariable() && slices.Contains(n.Receivers(c.Scope), node.Module)
		}
	}
	err := q.Words(ctx, name, func(c scope.Occurrence) {
		if refusal == nil && taken(c) {
			refusal = fmt.Errorf("%s is already used at %s", name, c.Span())
		}
	})
	return errors.Join(err, refusal)
}

func readdress(n *config.Node, name string) string {
	return strings.TrimSuffix(n.Address, n.Name) + name
}

// passesWhole reports whether a module uses a call of callee other than to read one output.
func passesWhole(r *scope.Resolver, m, callee *config.Module) bool {
	for _, n := range m.Nodes {
		for i, target := range n.Deps {
			if target != nil && target.Kind == config.Call && r.Callee(target) == callee {
				if use := n.Uses[i].Narrowed(target.Decl); use.Via == config.Entire {
					return true
				}
			}
		}
	}
	return false
}

// verify evaluates the edited roots. Where a module is used whole, a type or a
// computed key may need an output by a name that no reference shows.
func (n *renaming) verify(ctx context.Context, dirs []string, edits []edit.Edit) error {
	var roots []string
	for _, dir := range dirs {
		if dir != n.symbols[0].Node.Module.Dir {
			roots = append(roots, n.snapshot.AllRoots(dir)...)
		}
	}
	slices.Sort(roots)
	edited := n.snapshot.WithEdits(edits)
	for _, root := range slices.Compact(roots) {
		type fault struct {
			code        eval.Code
			path, where string
		}
		balance := map[fault]int{}
		for i, s := range []*analysis.Snapshot{n.snapshot, edited} {
			findings, err := s.CheckRoot(ctx, root)
			if err != nil {
				return err
			}
			for _, f := range findings {
				key := fault{f.Code, f.At.File.Path, f.Instance}
				if balance[key] += 1 - 2*i; balance[key] < 0 {
					return fmt.Errorf("the module is used whole, and %s needs the output by its old name", f.At)
				}
			}
		}
	}
	return nil
}

// shared refuses to edit a file that is also part of another module, through a symbolic link.
func shared(s *analysis.Snapshot, edits []edit.Edit) error {
	edited := map[string]string{}
	for _, inFile := range edit.ByFile(edits) {
		path := inFile[0].At.File.Path
		if target, err := filepath.EvalSymlinks(path); err == nil {
			edited[target] = path
		}
	}
	for _, dir := range s.Modules() {
		resolved, _ := filepath.EvalSymlinks(dir)
		for _, entry := range s.List(dir) {
			path, target := filepath.Join(dir, entry.Name()), filepath.Join(resolved, entry.Name())
			if entry.Type()&fs.ModeSymlink != 0 {
				target, _ = filepath.EvalSymlinks(path)
			}
			if own, ok := edited[target]; ok && own != path {
				return fmt.Errorf("%s is also part of the module %s, through a symbolic link", filepath.Base(own), filepath.Base(dir))
			}
		}
	}
	return nil
}
