package complete

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
)

// providers returns the local names of providers. Those that the module uses rank first.
func (r *request) providers() map[string]rank {
	m := r.module()
	names := map[string]rank{}
	for _, source := range schema.BundledSources() {
		names[path.Base(source)] = usual
	}
	for name := range m.RequiredProviders() {
		names[name] = first
	}
	for _, n := range m.Nodes {
		name, _, _ := strings.Cut(n.ProviderName, ".")
		_, known := names[name]
		isBeingTyped := n.File.Path == r.file.Path && n.Span(n.Range).Holds(r.offset)
		if (known || n.Kind == config.Provider) && !isBeingTyped {
			names[name] = first
		}
	}
	return names
}

// providerRequirements offers the entries of required_providers.
func (r *request) providerRequirements(present map[string]bool) {
	for name, rank := range r.providers() {
		if present[name] || name == "terraform" {
			continue
		}
		r.offer(name, Argument, rank, func(item *Item) {
			item.Detail = r.sourceOf(name)
			if r.isAloneOnLine() {
				item.Snippet = escapeSnippet(name) + " = {\n\tsource  = \"${1:" + escapeSnippet(unquoted(item.Detail)) + "}\"\n\tversion = \"${2}\"\n}"
			}
		})
	}
}

// sourceOf returns the source to offer for a provider's local name. That of docker is not hashicorp/docker.
func (r *request) sourceOf(name string) string {
	if _, isRequired := r.module().RequiredProviders()[name]; !isRequired {
		for _, source := range schema.BundledSources() {
			if path.Base(source) == name {
				return source
			}
		}
	}
	return r.module().Requirement(name).Source
}

// providerConfigurations returns the names by which a module refers to providers, such as aws.west.
func providerConfigurations(m *config.Module) []string {
	names := slices.Collect(maps.Keys(m.RequiredProviders()))
	for _, n := range m.Nodes {
		switch n.Kind {
		case config.Provider:
			names = append(names, n.ProviderName)
		case config.Settings:
			names = append(names, configurationAliases(n)...)
		}
	}
	return names
}

func configurationAliases(settings *config.Node) (names []string) {
	for _, block := range settings.Nested("required_providers") {
		for _, attr := range block.Body.Attributes {
			entries, _ := hcl.ExprMap(attr.Expr)
			for _, entry := range entries {
				aliases, ok := entry.Value.(*hclsyntax.TupleConsExpr)
				if !ok || hcl.ExprAsKeyword(entry.Key) != "configuration_aliases" {
					continue
				}
				for _, alias := range aliases.Exprs {
					names = append(names, config.StaticName(alias))
				}
			}
		}
	}
	return names
}
