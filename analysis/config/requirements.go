package config

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Requirement is what a module asks of a provider.
type Requirement struct {
	Source      string
	Constraints []string
	// Aliases are the configurations that a caller must pass, such as aws.west.
	Aliases []string
}

type requirements struct {
	once      sync.Once
	providers map[string]Requirement
	used      []string
	versions  []string
	hash      digest.Hash
}

// Requirement returns the provider behind a configuration's name, such as aws.west.
func (m *Module) Requirement(providerName string) Requirement {
	local, _, _ := strings.Cut(providerName, ".")
	requirement := m.required().providers[local]
	switch {
	case requirement.Source != "":
	case local == "terraform":
		requirement.Source = schema.Builtin
	default:
		requirement.Source = "hashicorp/" + local
	}
	return requirement
}

// RequiredProviders returns the providers that the module names, by local name.
func (m *Module) RequiredProviders() map[string]Requirement { return m.required().providers }

// UsedProviders returns the ProviderName of each of the module's resources and provider blocks,
// and the required providers whose functions it calls, sorted.
func (m *Module) UsedProviders() []string { return m.required().used }

// FunctionProviders returns the local names of the providers whose functions the declaration calls: aws for provider::aws::arn_parse.
func (d *Decl) FunctionProviders() (names []string) {
	for _, function := range d.Functions {
		if rest, ok := strings.CutPrefix(function, "provider::"); ok {
			name, _, _ := strings.Cut(rest, "::")
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

// RequiredVersions returns the module's constraints on the version of Terraform.
func (m *Module) RequiredVersions() []string { return m.required().versions }

// RequirementsHash changes when the required versions or providers do.
func (m *Module) RequirementsHash() digest.Hash { return m.required().hash }

func (m *Module) required() *requirements {
	r := &m.requirements
	r.once.Do(func() {
		r.providers = map[string]Requirement{}
		for _, n := range m.All(Settings) {
			r.hash = r.hash.Mix(n.Hash).Bool(IsOverride(n.File.Path))
			if version, ok := syntax.String(syntax.Argument(n.Block.Body, "required_version")); ok {
				if IsOverride(n.File.Path) {
					r.versions = nil
				}
				r.versions = append(r.versions, version)
			}
			for _, block := range n.Nested("required_providers") {
				for name, attr := range block.Body.Attributes {
					r.providers[name] = readRequirement(attr.Expr)
				}
			}
		}
		for _, n := range m.Nodes {
			if n.ProviderName != "" && !slices.Contains(r.used, n.ProviderName) {
				r.used = append(r.used, n.ProviderName)
			}
			for _, name := range n.FunctionProviders() {
				if _, required := r.providers[name]; required && !slices.Contains(r.used, name) {
					r.used = append(r.used, name)
				}
			}
		}
		slices.Sort(r.used)
		for _, n := range m.All(Provider) {
			if version, ok := syntax.String(syntax.Argument(n.Block.Body, "version")); ok {
				requirement := r.providers[n.Name]
				requirement.Constraints = append(requirement.Constraints, version)
				r.providers[n.Name] = requirement
				r.hash = r.hash.Text(n.Name).Text(version)
			}
		}
	})
	return r
}

// readRequirement reads an entry of required_providers, in either form:
//
//	aws = "~> 6.0"
//	aws = { source = "hashicorp/aws", version = "~> 6.0" }
func readRequirement(expr hclsyntax.Expression) (requirement Requirement) {
	if version, ok := syntax.String(expr); ok {
		return Requirement{Constraints: []string{version}}
	}
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		return requirement
	}
	for _, item := range object.Items {
		key, _ := syntax.KeyName(item.KeyExpr)
		text, isText := syntax.String(item.ValueExpr)
		list, isList := item.ValueExpr.(*hclsyntax.TupleConsExpr)
		switch {
		case key == "source" && isText:
			requirement.Source = schema.Normalize(text)
		case key == "version" && isText:
			requirement.Constraints = []string{text}
		case key == "configuration_aliases" && isList:
			for _, alias := range list.Exprs {
				requirement.Aliases = append(requirement.Aliases, StaticName(alias))
			}
		}
	}
	return requirement
}
