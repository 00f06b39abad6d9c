package analysis

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// doubtingCopies turns those errors of a declaration into warnings that rest on a copy which init may not select:
//
//	module "vpc" {
//	  source  = "acme/vpc/aws"
//	  version = "~> 5.0"
//	  ipv6    = true   # the 5.1.0 in the cache has no such variable, but 5.2.0 may
//	}
func (in *Instance) doubtingCopies(n *config.Node, found []Finding) []Finding {
	for i := range found {
		f := &found[i]
		if f.Severity != problem.Error {
			continue
		}
		if assumes := in.copyBehind(n, f); assumes != "" {
			f.Severity = problem.Warning
			f.When = assumes
			f.OfCopy = true
		}
	}
	return found
}

// copyBehind returns the [workspace.Callee.Assumes] of a copy that a finding of a declaration rests on, or "".
func (in *Instance) copyBehind(n *config.Node, f *Finding) string {
	search := &copySearch{seen: map[declarationIn]bool{}}
	switch {
	case f.InDownloaded:
		// It was judged in the instance that it is in.
		return ""
	case f.Code == problem.Cycle && in.cycles.holds(n):
		for _, member := range in.cycles[n.Index] {
			in.Module.Nodes[member].Edges(nil, func(needed *config.Node) { search.inCallOf(in, needed) })
		}
	case f.OfCallee:
		search.inCallOf(in, n)
		search.inValue(in, n, f.Range)
	// Of the modules that it calls, validation sees only the names of the outputs.
	case !in.validating() || f.Code == problem.UnknownKey:
		search.inValue(in, n, f.Range)
	}
	for above := in; above.Parent != nil; above = above.Parent {
		search.inCallOf(above.Parent, above.Call)
		search.inDeclaration(above.Parent, above.Call)
	}
	return search.found
}

// copySearch follows values back, across modules, until it meets a copy that init may not select.
type copySearch struct {
	seen  map[declarationIn]bool
	found string
}

type declarationIn struct {
	instance *Instance
	node     *config.Node
	// attribute is empty for all of it.
	attribute string
}

// inCallOf looks at the module of a call, or of the call that an argument belongs to.
func (s *copySearch) inCallOf(in *Instance, n *config.Node) {
	if n.Kind == config.Argument {
		n = n.Parent
	}
	if s.found == "" && n.Kind == config.Call {
		s.found = in.called(n).assumes
	}
}

// inValue looks at what the expression around a range uses, and at what decides the declaration's instances.
func (s *copySearch) inValue(in *Instance, n *config.Node, r hcl.Range) {
	var ranges []hcl.Range
	for _, outer := range n.PathTo(r) {
		switch outer := outer.(type) {
		case *hclsyntax.Block:
			if each := syntax.Argument(outer.Body, "for_each"); each != nil {
				ranges = append(ranges, each.Range())
			}
		case hclsyntax.Expression:
			ranges = append(ranges, outer.Range())
		}
	}
	s.inRanges(in, n, ranges)
	if n.Kind == config.Variable {
		s.inDeclaration(in, n)
	}
	if n.Parent != nil {
		s.inDeclaration(in, n.Parent)
	}
}

func (s *copySearch) inReference(in *Instance, n *config.Node, ref config.Ref) {
	target := n.TargetOf(ref)
	if target == nil || ref.Use < 0 {
		return
	}
	use := n.Uses[ref.Use].Narrowed(target.Decl)
	if target.Kind == config.Resource && target.Mode == schema.Managed && use.Attr != "" {
		s.inAttribute(in, target, use.Attr)
		return
	}
	s.inDeclaration(in, target)
	if target.Kind != config.Call || use.Via == config.KeysOnly {
		return
	}
	s.inCallOf(in, target)
	outputs, _ := in.outputsFor(target, use)
	for _, child := range in.Children(target) {
		for _, output := range outputs {
			s.inDeclaration(child, output)
		}
	}
}

// inAttribute looks at one attribute of a resource: the id of a key is unknown whatever its tags are.
func (s *copySearch) inAttribute(in *Instance, resource *config.Node, name string) {
	if !s.enter(declarationIn{in, resource, name}) {
		return
	}
	var ranges []hcl.Range
	if argument := syntax.Argument(resource.Block.Body, name); argument != nil {
		ranges = append(ranges, argument.Range())
	}
	for _, block := range resource.Block.Body.Blocks {
		if block.Type == name || slices.Contains(block.Labels, name) {
			ranges = append(ranges, block.Range())
		}
	}
	s.inRanges(in, resource, ranges)
}

// inRanges looks at the references in some ranges of a declaration, and at those that decide its instances.
func (s *copySearch) inRanges(in *Instance, n *config.Node, ranges []hcl.Range) {
	for _, ref := range n.Refs {
		if ref.Counting || slices.ContainsFunc(ranges, ref.Expr.SrcRange.Overlaps) {
			s.inReference(in, n, ref)
		}
	}
}

// enter reports whether something is still to be looked at, and notes that it has been.
func (s *copySearch) enter(d declarationIn) bool {
	if s.found != "" || s.seen[d] {
		return false
	}
	s.seen[d] = true
	return true
}

func (s *copySearch) inDeclaration(in *Instance, n *config.Node) {
	if !s.enter(declarationIn{in, n, ""}) {
		return
	}
	for _, ref := range n.Refs {
		if n.Kind != config.Call || ref.Counting {
			s.inReference(in, n, ref)
		}
	}
	if n.Kind == config.Argument {
		s.inDeclaration(in, n.Parent)
	}
	if n.Kind == config.Variable && in.argumentFor(n) != nil {
		s.inDeclaration(in.Parent, in.argumentFor(n))
	}
}
