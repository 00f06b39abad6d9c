// Package state reads what Terraform or OpenTofu has already deployed.
//
// It takes a version 4 state file, or `terraform show -json` of a state or a
// plan. A [State] is immutable and safe for concurrent use. States hold
// secrets, so no error quotes the input.
package state

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// State is a set of resource instances. Unless a method says otherwise, a nil State is empty.
type State struct {
	instances map[string]*Instance
	// counts gives the number of instances of each resource.
	counts map[string]int
	// hasManaged says that some instance is of a managed resource.
	hasManaged bool
	resources  []Resource
}

// Resource is a managed resource that has an instance.
type Resource struct {
	// Address has no key at its end. Provider is the address of the configuration that made it.
	Address, Provider string
}

// Resources returns the managed resources of a state file. The output of show -json does not name their configurations, and gives none.
func (s *State) Resources() []Resource {
	if s == nil {
		return nil
	}
	return s.resources
}

// Empty reports whether no managed resource has an instance. Data sources
// don't count: the prior state of a first plan already holds those it read.
func (s *State) Empty() bool {
	return s == nil || !s.hasManaged
}

// Instance returns the current object at an address as Terraform prints it,
// such as module.a["k"].aws_x.y[0], or nil if there is none.
func (s *State) Instance(address string) *Instance {
	if s == nil {
		return nil
	}
	return s.instances[address]
}

// Addresses returns those of all instances, in order. s must not be nil.
func (s *State) Addresses() []string { return slices.Sorted(maps.Keys(s.instances)) }

// Count returns the number of instances of a resource, whose address is as in [State.Instance] but for the last key. s must not be nil.
func (s *State) Count(resource string) int { return s.counts[resource] }

// lastKey finds the instance key at the end of an address.
var lastKey = regexp.MustCompile(`\[(\d+|"([^"\\]|\\.)*")\]$`)

func (s *State) add(address, mode string, i *Instance) {
	if s.counts == nil {
		s.counts = map[string]int{}
	}
	s.counts[lastKey.ReplaceAllString(address, "")]++
	s.instances[address] = i
	s.hasManaged = s.hasManaged || mode == "managed"
}

// Instance is one object of a resource or data source.
type Instance struct {
	// Tainted says that the next plan replaces the object.
	Tainted bool

	decoder    decoder
	attributes func() map[string]json.RawMessage
	secrets    func() *secrets
}

// newInstance puts off reading attributes and calling readSecrets, since most instances of a large state are never used.
func newInstance(d decoder, attributes json.RawMessage, readSecrets func() *secrets) *Instance {
	return &Instance{
		decoder: d,
		secrets: sync.OnceValue(readSecrets),
		attributes: sync.OnceValue(func() (byName map[string]json.RawMessage) {
			if json.Unmarshal(attributes, &byName) != nil {
				return nil
			}
			return byName
		}),
	}
}

// Names returns the names of the attributes, sorted.
func (i *Instance) Names() []string {
	return slices.Sorted(maps.Keys(i.attributes()))
}

// Attribute returns an attribute as a value of type t, or false if it is
// absent or does not fit. With [cty.DynamicPseudoType] the value has the type
// stored with it, or else the type that its JSON implies.
//
// Providers change between versions, so nested attributes that t lacks are
// dropped, and those that the state lacks are null. Parts that the state calls
// sensitive are marked. Older states list only what the configuration made
// sensitive, not what the provider's schema does.
func (i *Instance) Attribute(name string, t cty.Type) (cty.Value, bool) {
	tree, ok := readTree(i.attributes()[name])
	if !ok {
		return cty.NilVal, false
	}
	return i.decoder.decode(tree, t.WithoutOptionalAttributesDeep(), i.secrets().at(name))
}
