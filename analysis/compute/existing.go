package compute

import (
	"slices"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/value"
)

// Existing is what says whether the instances of a managed resource are new: the state, and the root's import blocks.
type Existing struct {
	// Module is the address of the resource's module instance.
	Module addrs.Address
	// State is nil for an empty one. StateHash covers it.
	State     *state.State
	StateHash digest.Hash
	// Deployment stands in for a state that is in a backend. It may be nil.
	Deployment *Deployment
	// Unseen says that any instance may exist.
	Unseen bool
	// Moves are those of the module instance and of all above it.
	Moves []Move
	// Imports is nil if no import block names the resource.
	Imports *Imports
	// Triggered says whether replace_triggered_by replaces what the state has: Whole if not, Unknown if so, both if that depends.
	Triggered value.May
}

// Deployment says which instances an earlier revision has, which is taken to be applied.
type Deployment struct {
	MayHave func(addrs.Address) bool
	// Hash covers all of its answers.
	Hash digest.Hash
}

// Move is a moved block, with full addresses.
type Move struct{ From, To addrs.Address }

// Imports are the instances of one resource that a root imports.
type Imports struct {
	addresses map[digest.Hash]bool
	// anyUnseen says that one of them can't be told.
	anyUnseen bool
	hash      digest.Hash
}

// Add takes in the result of an import block.
func (i *Imports) Add(block *Result) {
	if i.addresses == nil {
		i.addresses = map[digest.Hash]bool{}
	}
	i.anyUnseen = i.anyUnseen || block.IsUnevaluated()
	for _, address := range block.Imported {
		i.addresses[address.Hash()] = true
		i.anyUnseen = i.anyUnseen || address.HasUnseenKey()
		i.hash = i.hash.Mix(address.Hash())
	}
	i.hash = i.hash.Bool(i.anyUnseen)
}

func (e *Existing) hash() digest.Hash {
	hash := e.Module.Hash().Mix(e.StateHash).Bool(e.Unseen).Int(int(e.Triggered))
	for _, move := range e.Moves {
		hash = hash.Mix(move.From.Hash()).Mix(move.To.Hash())
	}
	if e.Deployment != nil {
		hash = hash.Mix(e.Deployment.Hash)
	}
	if e.Imports != nil {
		hash = hash.Mix(e.Imports.hash)
	}
	return hash
}

// decide sets the action for an instance of the resource d, which is Create so far.
func (e *Existing) decide(d *config.Decl, o *resource.Object) {
	address := e.Module.Child(o.Address.Name, o.Address.Key)
	unseen := address.HasUnseenKey()
	switch {
	case e.Imports == nil:
	case e.Imports.addresses[address.Hash()]:
		o.Action = resource.Import
	case len(e.Imports.addresses) > 0 && unseen, e.Imports.anyUnseen:
		o.Action = resource.Change
	}
	if e.State != nil {
		o.Compare(e.prior(address), resource.IgnoredBy(d.Lifecycle("ignore_changes")))
		isKept := o.Prior != nil && !o.IsReplaced()
		switch {
		case unseen:
			o.Action = resource.Change
		case isKept && e.Triggered == value.Unknown:
			o.Replace("replace_triggered_by")
		case isKept && e.Triggered.Has(value.Unknown):
			o.Action = resource.Change
		}
	}
	if e.Unseen || e.Deployment != nil && slices.ContainsFunc(e.earlierAddresses(address), e.Deployment.MayHave) {
		o.Action = resource.Change
	}
}

// shrinks says whether the state has instances of the resource d beyond those of set. See [resource.Set.Shrinks].
func (e *Existing) shrinks(d *config.Decl, set *resource.Set) value.May {
	if e == nil || e.State == nil {
		return value.Whole
	}
	left := e.State.Count(e.Module.Child(d.Address, addrs.Key{}).String())
	for _, o := range set.Objects {
		if o.Prior != nil {
			left--
		}
	}
	switch {
	case left <= 0:
		return value.Whole
	case len(e.Moves) > 0 || set.Unseen != nil:
		// They may live on, under other addresses.
		return value.Whole | value.Unknown
	}
	return value.Unknown
}

// maxMoves bounds a chain of moved blocks, which may be a circle.
const maxMoves = 64

// prior finds an instance in the state, under its address or one that it was moved from.
func (e *Existing) prior(address addrs.Address) *state.Instance {
	for _, earlier := range e.earlierAddresses(address) {
		if found := e.State.Instance(earlier.String()); found != nil {
			return found
		}
	}
	return nil
}

// earlierAddresses returns an address, and then all that the instance may have been moved from.
func (e *Existing) earlierAddresses(address addrs.Address) []addrs.Address {
	var all []addrs.Address
	queue := []addrs.Address{address}
	for i := 0; i < len(queue) && i < maxMoves; i++ {
		all = append(all, queue[i])
		// Terraform itself moves x to x[0] and back, when count comes or goes.
		switch queue[i].Last().Key {
		case addrs.Key{}:
			all = append(all, queue[i].WithKey(addrs.IntKey(0)))
		case addrs.IntKey(0):
			all = append(all, queue[i].WithKey(addrs.Key{}))
		}
		for _, move := range e.Moves {
			if earlier, ok := queue[i].Moved(move.To, move.From); ok {
				queue = append(queue, earlier)
			}
		}
	}
	return all
}
