package analysis

import (
	"slices"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
)

// existing returns what says whether the instances of a managed resource are new. It returns nil if they all are,
// so that equal module instances share the result whatever their addresses.
func (in *Instance) existing(n *config.Node) *compute.Existing {
	imports := in.importsOf(n)
	environment := in.Environment
	switch {
	case in.tree.start == fromState:
		return &compute.Existing{
			Module: in.Address, Imports: imports, State: environment.State, StateHash: environment.StateHash, Moves: in.allMoves(),
			Triggered: in.triggered(n),
		}
	case in.tree.start == applied:
		return &compute.Existing{Module: in.Address, Applied: true}
	case in.tree.start == fromApplied:
		return &compute.Existing{Module: in.Address, Imports: imports, Deployment: in.tree.deployment, Moves: in.allMoves(), Triggered: in.triggered(n)}
	case in.tree.start == fromBase:
		return &compute.Existing{Module: in.Address, Imports: imports, Deployment: in.tree.deployment, Moves: in.allMoves()}
	case in.tree.start == fromUnseen:
		return &compute.Existing{Unseen: true}
	case imports != nil || environment.StateUnreadable:
		return &compute.Existing{Module: in.Address, Imports: imports, Unseen: environment.StateUnreadable}
	}
	return nil
}

// importsOf returns the instances of a resource that the root imports, or nil.
func (in *Instance) importsOf(n *config.Node) *compute.Imports {
	t := in.tree
	if len(t.importsByTarget()) == 0 {
		return nil
	}
	target := in.AddressOf(n).Keyless().Hash()
	if blocks := t.importBlocks[target]; t.imports[target] == nil && len(blocks) > 0 {
		imports := &compute.Imports{}
		for _, block := range blocks {
			imports.Add(&t.top.result(block).Result)
		}
		t.imports[target] = imports
	}
	return t.imports[target]
}

// importsByTarget returns the root's import blocks, by the hash of the keyless address of their resource.
func (t *tree) importsByTarget() map[digest.Hash][]*config.Node {
	if t.importBlocks != nil {
		return t.importBlocks
	}
	t.importBlocks = map[digest.Hash][]*config.Node{}
	t.imports = map[digest.Hash]*compute.Imports{}
	for _, block := range t.top.Module.All(config.Import) {
		target := addressIn(block, "to").Keyless().Hash()
		t.importBlocks[target] = append(t.importBlocks[target], block)
	}
	return t.importBlocks
}

// addressIn returns the address in an argument of a block, or nil.
func addressIn(block *config.Node, argument string) addrs.Address {
	return addrs.Parse(syntax.Argument(block.Block.Body, argument), nil)
}

// allMoves returns the moved blocks of the instance and of all above it.
func (in *Instance) allMoves() compute.Moves {
	if in.moves != nil {
		return in.moves
	}
	in.moves = compute.Moves{}
	if in.Parent != nil {
		in.moves = slices.Clip(in.Parent.allMoves())
	}
	for _, block := range in.Module.All(config.Moved) {
		if from, to := addressIn(block, "from"), addressIn(block, "to"); from != nil && to != nil {
			in.moves = append(in.moves, compute.Move{From: in.Address.Join(from), To: in.Address.Join(to)})
		}
	}
	return in.moves
}
