package config

import (
	"hcl-ls/analysis/schema"
)

// SketchResource returns a resource that need not parse, with only what leads to its
// schema. provider is the name in its provider argument, and may be empty.
func (m *Module) SketchResource(mode schema.Mode, resourceType, provider string) *Node {
	provider = providerOf(resourceType, provider)
	return &Node{Decl: &Decl{Kind: Resource, Mode: mode, Type: resourceType, ProviderName: provider}, Module: m}
}

// SketchProvider is like [Module.SketchResource], for a provider block.
func (m *Module) SketchProvider(name string) *Node {
	return &Node{Decl: &Decl{Kind: Provider, Name: name, ProviderName: name}, Module: m}
}

// SketchCall returns a module call that need not parse, with only what leads to its module.
func (m *Module) SketchCall(name, source string) *Node {
	return &Node{Decl: &Decl{Kind: Call, Name: name, Source: source}, Module: m}
}
