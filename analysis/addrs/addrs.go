// Package addrs has the addresses of module instances and resource instances.
//
// An address is built from its parts and compared by them. Its text, which is
// Terraform's own spelling, is for people and for look-ups, and is parsed only where it comes from outside.
package addrs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
)

// Key is an instance key. The zero value is that of a block with neither count nor for_each.
type Key struct {
	// suffix is the key as it ends an address. A string is in quotes, so it never equals [Unseen].
	suffix string
}

// Unseen stands for any key, where the editor can't tell which there are.
var Unseen = Key{"[*]"}

// IntKey returns the key of an instance of count.
func IntKey(index int64) Key { return Key{"[" + strconv.FormatInt(index, 10) + "]"} }

// StringKey returns the key of an instance of for_each.
func StringKey(name string) Key {
	return Key{"[" + string(hclwrite.TokensForValue(cty.StringVal(name)).Bytes()) + "]"}
}

// KeyOf returns the key that a value stands for. cty.NilVal gives none, and anything but a known string or number gives [Unseen].
func KeyOf(v cty.Value) Key {
	if v == cty.NilVal {
		return Key{}
	}
	v, _ = v.Unmark()
	switch {
	case !v.IsKnown() || v.IsNull():
		return Unseen
	case v.Type() == cty.String:
		return StringKey(v.AsString())
	case v.Type() == cty.Number:
		index, _ := v.AsBigFloat().Int64()
		return IntKey(index)
	}
	return Unseen
}

// IsString reports whether the key is one of for_each.
func (k Key) IsString() bool { return strings.HasPrefix(k.suffix, `["`) }

// String returns the key as it ends an address: [0], ["a"], [*], or nothing.
func (k Key) String() string { return k.suffix }

// Step is one instance of a module call or of a resource.
type Step struct {
	// Name is how expressions refer to the block: module.network, aws_vpc.main, data.aws_ami.base.
	Name string
	Key  Key
}

// IsCall reports whether the step is that of a module call, and not of a resource.
func (s Step) IsCall() bool { return strings.HasPrefix(s.Name, "module.") }

// IsManaged reports whether the step is that of a managed resource. Data sources and ephemeral resources have a third name.
func (s Step) IsManaged() bool { return !s.IsCall() && strings.Count(s.Name, ".") == 1 }

func (s Step) String() string { return s.Name + s.Key.suffix }

// Address leads from the root through module instances, and may end at a resource. The root's own is empty.
type Address []Step

// Child returns the address of something in the module instance at a.
func (a Address) Child(name string, key Key) Address { return append(slices.Clip(a), Step{name, key}) }

// Join returns the full form of an address that is written in the module instance at a.
func (a Address) Join(relative Address) Address { return slices.Concat(a, relative) }

// Last returns the final step of an address that is not the root's.
func (a Address) Last() Step { return a[len(a)-1] }

// WithKey returns the address with another key on its final step.
func (a Address) WithKey(key Key) Address { return a[:len(a)-1].Child(a.Last().Name, key) }

// Keyless returns the address of the block, which all of its instances share.
func (a Address) Keyless() Address {
	keyless := make(Address, len(a))
	for i, step := range a {
		keyless[i].Name = step.Name
	}
	return keyless
}

// HasKey reports whether any step has an instance key.
func (a Address) HasKey() bool {
	return slices.ContainsFunc(a, func(step Step) bool { return step.Key != Key{} })
}

// HasUnseenKey reports whether the address stands for any of several instances.
func (a Address) HasUnseenKey() bool {
	return slices.ContainsFunc(a, func(step Step) bool { return step.Key == Unseen })
}

// Overlaps reports whether one of two addresses lies at or under the other. A step with no key stands for all instances of its block.
func (a Address) Overlaps(other Address) bool {
	for i := range min(len(a), len(other)) {
		bothKeyed := a[i].Key != Key{} && other[i].Key != Key{}
		if a[i].Name != other[i].Name || bothKeyed && a[i].Key != other[i].Key {
			return false
		}
	}
	return true
}

// Moved returns where a lies after all at or under from has been moved to to. It returns false if a is not affected.
// Where from ends with no key it names every instance, and each keeps its key:
//
//	from = module.a, to = module.b    module.a["x"].aws_vpc.v becomes module.b["x"].aws_vpc.v
func (a Address) Moved(from, to Address) (Address, bool) {
	last := len(from) - 1
	if len(a) <= last || !slices.Equal(a[:last], from[:last]) || a[last].Name != from[last].Name {
		return nil, false
	}
	wholeBlock := from.Last().Key == Key{} && to.Last().Key == Key{}
	switch {
	case wholeBlock:
		return to.WithKey(a[last].Key).Join(a[last+1:]), true
	case a[last].Key == from[last].Key:
		return to.Join(a[last+1:]), true
	}
	return nil, false
}

// Hash returns a digest of the address.
func (a Address) Hash() (hash digest.Hash) {
	for _, step := range a {
		hash = hash.Text(step.Name).Text(step.Key.suffix)
	}
	return hash
}

func (a Address) String() string {
	steps := make([]string, len(a))
	for i, step := range a {
		steps[i] = step.String()
	}
	return strings.Join(steps, ".")
}
