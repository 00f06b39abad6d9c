package analysis

import (
	"slices"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/workspace"
)

// declarationAt returns the block that an address names, from this instance's module and whatever its keys.
// If it is nil, sure says whether there is certainly none.
func (in *Instance) declarationAt(address addrs.Address) (n *config.Node, sure bool) {
	m := in.Module
	for _, step := range address {
		if n != nil {
			callee := in.Root.AnyCallee(n)
			// Init may get other code than is here.
			if callee.Module == nil || callee.Assumes != "" || workspace.ComputedSource(n) != nil {
				return nil, false
			}
			m = callee.Module
		}
		n = m.Lookup(step.Name)
		if n == nil {
			return nil, !m.Incomplete
		}
	}
	return n, true
}

// presence says whether the configuration has an instance.
type presence uint8

const (
	undecided presence = iota
	present
	absent
)

// presenceOf looks for the instance at an address that starts in this module instance. If it is
// absent, steps counts those of the address up to the one at fault, which is included.
func (in *Instance) presenceOf(address addrs.Address) (found presence, steps int) {
	if len(address) == 0 {
		return present, 0
	}
	n := in.Module.Lookup(address[0].Name)
	if n == nil && !in.Module.Incomplete {
		return absent, 1
	}
	if n == nil || n.Broken {
		return undecided, 1
	}
	found = in.hasKey(n, address[0].Key)
	if found != present || len(address) == 1 {
		return found, 1
	}
	c := in.called(n)
	if c.assumes != "" {
		return undecided, 1
	}
	found, steps = c.child(address[0].Key).presenceOf(address[1:])
	return found, steps + 1
}

// hasKey says whether a resource or a module call has the instance with a key.
func (in *Instance) hasKey(n *config.Node, key addrs.Key) presence {
	var has bool
	switch {
	case key == addrs.Unseen:
		return undecided
	case n.Repeated() == (key == addrs.Key{}), key.IsString() != (n.ForEach != nil):
		return absent
	case n.Kind == config.Call:
		c := in.called(n)
		if c.gap != 0 || c.expansion.Unseen != nil {
			return undecided
		}
		has = c.child(key) != nil
	default:
		set := in.Resource(n)
		if set == nil || set.Unseen != nil {
			return undecided
		}
		has = slices.ContainsFunc(set.Objects, func(o *resource.Object) bool { return o.Address.Key == key })
	}
	if has {
		return present
	}
	return absent
}

// describeAbsence says why there is no instance at an address whose last step is at fault.
func (in *Instance) describeAbsence(address addrs.Address) string {
	block := address.WithKey(addrs.Key{}).String()
	key := address.Last().Key
	switch n, _ := in.declarationAt(address); {
	case n == nil:
		return block + " is not declared."
	case !n.Repeated() && key != addrs.Key{}:
		return block + " has neither count nor for_each, so it takes no instance key."
	case n.Count != nil && (key == addrs.Key{} || key.IsString()):
		return block + " has count, so it needs a number as its key, as in " + block + "[0]."
	case n.ForEach != nil && !key.IsString():
		return block + " has for_each, so it needs a string as its key, as in " + block + `["KEY"].`
	}
	return "There is no instance " + address.String() + "."
}
