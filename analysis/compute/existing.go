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
	// Unseen says that any instance may exist, and Applied that all do, just as they are configured.
	Unseen, Applied bool
	// Moves are those of the module instance and of all above it.
	Moves Moves
	// Imports is nil if no import block names the resource.
	Imports *Imports
	// Triggered is what replace_triggered_by may do.
	Triggered []Firing
}

// Firing says whether replace_triggered_by replaces the instance with a key, if that exists: Unknown if so, and Whole too if that depends.
// The key [addrs.Unseen] stands for all.
type Firing struct {
	Key addrs.Key
	May value.May
}

// Deployment says which instances an earlier revision has, which is taken to be applied.
type Deployment struct {
	MayHave func(addrs.Address) bool
	// Resource is set in a plan that is compared with the revision. It returns the instances that the block at an address
	// has there, as they are applied, or nil. It takes no account of the last key.
	Resource func(addrs.Address) *resource.Set
	// Hash covers all of its answers.
	Hash digest.Hash
}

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
	hash := e.Module.Hash().Mix(e.StateHash).Flags(e.Unseen, e.Applied)
	for _, firing := range e.Triggered {
		hash = hash.Text(firing.Key.String()).Int(int(firing.May))
	}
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
	if e.Applied {
		o.Action = resource.Keep
		o.Applied = true
		return
	}
	switch {
	case e.Imports == nil:
	case e.Imports.addresses[address.Hash()]:
		o.Action = resource.Import
	case len(e.Imports.addresses) > 0 && unseen, e.Imports.anyUnseen:
		o.Action = resource.Change
	}
	e.compare(o, address, resource.IgnoredBy(d.Lifecycle("ignore_changes")))
	switch {
	case e.Unseen || e.State != nil && unseen:
		o.Action = resource.Change
	case o.Exists():
		o.Trigger(e.triggered(o.Address.Key))
	case e.Deployment != nil && slices.ContainsFunc(e.Moves.Earlier(address), e.Deployment.MayHave):
		o.Action = resource.Change
	}
}

// compare finds an instance in the state or in the base, under its address or one that it was moved from.
func (e *Existing) compare(o *resource.Object, address addrs.Address, ignored resource.Ignored) {
	isCompared := e.Deployment != nil && e.Deployment.Resource != nil
	if e.State == nil && !isCompared {
		return
	}
	for _, earlier := range e.Moves.Earlier(address) {
		if !isCompared {
			o.Compare(e.State.Instance(earlier.String()), ignored)
		} else if before := e.Deployment.object(earlier); before != nil {
			o.CompareWith(before, ignored)
		}
		if o.Exists() {
			o.From = earlier
			return
		}
	}
}

// object returns the instance that the base has at just that address, or nil.
func (d *Deployment) object(address addrs.Address) *resource.Object {
	if o := d.Resource(address).Object(address.Last().Key); o != nil && o.Address.Key == address.Last().Key {
		return o
	}
	return nil
}

// triggered says whether replace_triggered_by replaces the instance with a key. See [Firing].
func (e *Existing) triggered(key addrs.Key) value.May {
	may := value.Whole
	for _, firing := range e.Triggered {
		switch {
		case firing.Key != key && firing.Key != addrs.Unseen:
		case firing.May == value.Unknown:
			return value.Unknown
		default:
			may |= firing.May
		}
	}
	return may
}

// shrinks says whether instances of the resource d exist beyond those of set. See [resource.Set.Shrinks].
func (e *Existing) shrinks(d *config.Decl, set *resource.Set) value.May {
	const maybe = value.Whole | value.Unknown
	if e == nil {
		return value.Whole
	}
	block := e.Module.Child(d.Address, addrs.Key{})
	left := 0
	if e.State != nil {
		left = e.State.Count(block.String())
	} else if e.Deployment != nil && e.Deployment.Resource != nil {
		switch before := e.Deployment.Resource(block); {
		case before == nil:
		case before.Unseen == nil:
			left = len(before.Objects)
		case !set.HasKeysOf(before.Expansion):
			return maybe
		}
	}
	for _, o := range set.Objects {
		if o.Exists() && slices.Equal(o.From.WithKey(addrs.Key{}), block) {
			left--
		}
	}
	switch {
	case left <= 0:
		return value.Whole
	case e.Moves.mention(block) || set.Unseen != nil:
		// They may live on, under other addresses.
		return maybe
	}
	return value.Unknown
}
