// Package schema describes the blocks of the language and of providers, and
// what a provider plans for the arguments that a configuration leaves out.
//
// A schema comes from the embedded bundle, from the user's cache or from
// Terraform's JSON, and is decoded one block at a time, on first use.
// Everything here is safe for concurrent use and must not be modified. A
// [Provider] returns the same pointer for a block each time.
package schema

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/internal/lazy"
)

// Mode is the kind of a resource.
type Mode uint8

// The modes, as declared by resource, data and ephemeral blocks.
const (
	Managed Mode = iota
	Data
	Ephemeral

	modes = 3
)

// Provider is the schema of one version of a provider.
type Provider struct {
	Source  string // as [Normalize] spells it
	Version string // empty if not known

	store     store
	bundled   bool // its blocks hold their own facts
	resources lazy.Map[resourceKey, *Block]
	overlays  lazy.Map[overlayKey, *Block]

	// variants are the results of [Provider.WithFactsOf], by its argument. Each has isVariant, and that argument in probed.
	variants  lazy.Map[*Provider, *Provider]
	isVariant bool
	probed    *Provider
}

// Function is the signature of a function that a provider defines.
type Function struct {
	Name, Description string
	Params            []Param
	Variadic          *Param
	Returns           cty.Type
}

// Param is a parameter of a [Function].
type Param struct {
	Name string
	Type cty.Type
}

// A store decodes the parts of one provider from a pack or from JSON.
type store interface {
	types(Mode) []string
	resource(Mode, string) *Block
	config() *Block
	functions() []*Function
}

type resourceKey struct {
	mode Mode
	typ  string
}

// Resource returns the schema of a resource type, or nil if there is none.
func (p *Provider) Resource(m Mode, typ string) *Block {
	key := resourceKey{m, typ}
	if b, ok := p.resources.Find(key); ok {
		return b
	}
	b := p.store.resource(m, typ)
	if b == nil {
		return nil // not remembered, since every half-typed name comes by here
	}
	if !p.bundled {
		b = p.withFacts(m, typ, b)
	}
	return p.resources.Get(key, func() *Block { return b })
}

// Types returns the names of the resource types of one mode, sorted.
func (p *Provider) Types(m Mode) []string { return p.store.types(m) }

// Config returns the schema of the provider block. It is never nil.
func (p *Provider) Config() *Block { return p.store.config() }

// Functions returns the provider's functions, sorted by name.
func (p *Provider) Functions() []*Function { return p.store.functions() }

// Builtin is the source of the provider that is part of Terraform.
const Builtin = "builtin/terraform"

var defaultHosts = []string{"registry.terraform.io", "registry.opentofu.org"}

// Normalize returns a source address in lower case, with its namespace and
// without a default registry host: "hashicorp/aws".
func Normalize(source string) string {
	source = strings.ToLower(strings.TrimSpace(source))
	if source == "terraform" || source == "terraform.io/"+Builtin {
		return Builtin
	}
	host, rest, ok := strings.Cut(source, "/")
	switch {
	case !ok && source != "":
		return "hashicorp/" + source
	case slices.Contains(defaultHosts, strings.TrimSuffix(host, ":443")):
		return rest
	}
	return source
}
