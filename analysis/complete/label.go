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

// maxTypes cuts a list of resource types: each one's schema is read for its snippet.
const maxTypes = 50

// label offers the first label of a block.
func (r *request) label() {
	if len(r.header) != 1 || r.header[0].kind != word {
		return
	}
	_, inside, after := r.split(r.line)
	opening, closing := `"`, `"`
	if inside != nil {
		if inside.kind != quoted {
			return
		}
		// The closing quote is replaced too, so that a snippet can go on after it.
		opening = ""
		r.replace(inside.start+1, inside.end())
		if !inside.closed {
			r.to = r.offset
		} else if len(after) > 0 {
			r.to, closing = r.to-1, ""
		}
	}
	name, outer := r.line.name(), r.bodyOf(r.blocks)
	offer := func(label, detail string, rank rank, inner func() body) {
		r.offer(label, Type, rank, func(item *Item) {
			b := inner()
			if item.Detail, item.Text = detail, opening+unquoted(label)+closing; b.block != nil {
				item.Doc, item.Deprecated = b.block.Description, b.block.Deprecated
			}
			if len(after) > 0 || strings.TrimSpace(r.restOfLine()) != "" {
				return
			}
			w := &snippet{}
			if item.Snippet = escapeSnippet(item.Text); len(b.core.Labels) > 1 {
				item.Snippet += ` "` + w.stop() + `"`
			}
			item.Snippet += w.block(b, "")
		})
	}
	b := outer.child(name)
	mode, isResource := modes[name]
	switch {
	case name == "dynamic" && outer.block != nil:
		for f := range outer.fields {
			if outer.block.BlockBody(f.name) != nil {
				offer(f.name, "block", usual, func() body { return body{core: schema.Dynamic} })
			}
		}
	case b.core == nil:
	case isResource || name == "mock_resource" || name == "mock_data":
		if name == "mock_data" {
			mode = schema.Data
		}
		r.limit = maxTypes
		r.resourceTypes(mode, func(provider *schema.Provider, resourceType string, rank rank) {
			offer(resourceType, provider.Source, rank, func() body {
				if !isResource {
					return b
				}
				return body{core: b.core, block: provider.Resource(mode, resourceType)}
			})
		})
	case name == "provider" || name == "mock_provider" || name == "provider_meta":
		for provider, rank := range r.providers() {
			offer(provider, r.module().Requirement(provider).Source, rank, func() body { return b })
		}
	default:
		for _, fixed := range fixedBodies[name] {
			offer(fixed.Name, "", usual, func() body { return body{core: b.core, fixed: fixed} })
		}
	}
}

// restOfLine returns the text between what items replace and the end of the line.
func (r *request) restOfLine() string {
	rest, _, _ := strings.Cut(r.text[r.to:], "\n")
	return rest
}

func (r *request) resourceTypes(mode schema.Mode, yield func(*schema.Provider, string, rank)) {
	providers := r.providers()
	used := slices.Contains(slices.Collect(maps.Values(providers)), first)
	for name, rank := range providers {
		// Thousands of types of other providers would hide those of the module's own.
		if rank != first && used && (r.typed == "" || !strings.HasPrefix(r.typed, name) && !strings.HasPrefix(name, r.typed)) {
			r.cut = true
			continue
		}
		if provider := r.snapshot.Provider(r.module(), name).Schema; provider != nil {
			for _, resourceType := range provider.Types(mode) {
				if match(resourceType, r.typed) != noFit {
					yield(provider, resourceType, rank)
				}
			}
		}
	}
}

// providers returns the local names of providers. Those that the module uses rank first.
func (r *request) providers() map[string]rank {
	m, names := r.module(), map[string]rank{}
	for _, source := range schema.BundledSources() {
		names[path.Base(source)] = usual
	}
	for name := range m.RequiredProviders() {
		names[name] = first
	}
	for _, n := range m.Nodes {
		name, _, _ := strings.Cut(n.ProviderName, ".")
		if _, known := names[name]; (known || n.Kind == config.Provider) && (n.File.Path != r.file.Path || !n.Span(n.Range).Holds(r.offset)) {
			names[name] = first
		}
	}
	return names
}

// providerRequirements offers the entries of required_providers.
func (r *request) providerRequirements(present map[string]bool, alone bool) {
	for name, rank := range r.providers() {
		if present[name] || name == "terraform" {
			continue
		}
		r.offer(name, Argument, rank, func(item *Item) {
			if item.Detail = r.module().Requirement(name).Source; alone {
				item.Snippet = escapeSnippet(name) + " = {\n\tsource  = \"${1:" + escapeSnippet(unquoted(item.Detail)) + "}\"\n\tversion = \"${2}\"\n}"
			}
		})
	}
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
				if aliases, ok := entry.Value.(*hclsyntax.TupleConsExpr); ok && hcl.ExprAsKeyword(entry.Key) == "configuration_aliases" {
					for _, alias := range aliases.Exprs {
						names = append(names, config.StaticName(alias))
					}
				}
			}
		}
	}
	return names
}
