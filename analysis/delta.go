package analysis

import (
	"slices"

	"hcl-ls/analysis/config"
)

// delta is how a module differs from that of the last round. Most edits
// change a few declarations, and nothing that other modules see. Then only
// those declarations need to be checked again.
type delta struct {
	before *config.Module
	// kept gives, by its old Index, each declaration that is as it was, along with all that it needs.
	kept    []*config.Node
	changed []*config.Node
}

// deltaOf compares two versions of a module. It returns nil if everything has to be checked again.
func deltaOf(before, after *config.Module) *delta {
	if before.Incomplete != after.Incomplete {
		return nil
	}
	d := &delta{before: before, kept: make([]*config.Node, len(before.Nodes))}
	// Blocks with no name, such as moved, are paired in order.
	unnamed := slices.DeleteFunc(slices.Clone(before.Nodes), func(n *config.Node) bool { return n.Address != "" })
	rewired := false // a declaration has come or gone, or refers to other ones
	exposed := false // more than locals have changed
	for _, n := range after.Nodes {
		old := before.Lookup(n.Address)
		if n.Address == "" && len(unnamed) > 0 {
			old = unnamed[0]
			unnamed = unnamed[1:]
		}
		if isUnchanged(old, n) {
			d.kept[old.Index] = n
			continue
		}
		if !isComparable(old, n) {
			return nil
		}
		d.changed = append(d.changed, n)
		exposed = exposed || n.Kind != config.Local
		rewired = rewired || old == nil || !hasSameEdges(old, n)
	}
	for i, old := range before.Nodes {
		if d.kept[i] != nil || after.Lookup(old.Address) != nil {
			continue
		}
		if old.Kind != config.Local {
			return nil
		}
		rewired = true
	}
	// What a read waits for follows the references, whatever their values.
	if rewired && exposed {
		return nil
	}
	return d
}

// isUnchanged reports whether n is as old was, along with all that it needs in its module. old may be nil.
func isUnchanged(old, n *config.Node) bool {
	return old != nil && old.File.Path == n.File.Path && old.Hash.Mix(old.Closure()) == n.Hash.Mix(n.Closure())
}

// isComparable reports whether the results of n and of old, which may be nil, show all that the change does to other modules.
func isComparable(old, n *config.Node) bool {
	switch n.Kind {
	case config.Local:
		return true
	case config.Call:
		// Its own text holds its source, its depends_on and its providers.
		return old != nil && old.Hash == n.Hash
	case config.Output, config.Resource, config.Argument, config.Check:
		return old != nil && old.ProviderName == n.ProviderName
	}
	return false
}

// hasSameEdges reports whether two versions of a declaration refer to the same others.
func hasSameEdges(old, n *config.Node) bool {
	if old.Decl != n.Decl {
		return slices.Equal(edgesOf(old), edgesOf(n))
	}
	return !slices.ContainsFunc(n.Refs, func(ref config.Ref) bool { return (old.TargetOf(ref) == nil) != (n.TargetOf(ref) == nil) })
}

// edge is a reference to a declaration, as the order of a plan sees it.
type edge struct {
	target, output string
	role           config.Role
}

func edgesOf(n *config.Node) []edge {
	edges := make([]edge, 0, len(n.Refs))
	for _, ref := range n.Refs {
		if n.TargetOf(ref) != nil {
			edges = append(edges, edge{ref.Target, ref.Output(), ref.Role})
		}
	}
	return edges
}
