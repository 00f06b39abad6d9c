package hover

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/ide"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// facts returns the names whose flags are set.
func facts(names string, flags ...bool) []string {
	var set []string
	for i, name := range strings.Fields(names) {
		if flags[i] {
			set = append(set, name)
		}
	}
	return set
}

func (h *hovering) url(n *config.Node) string {
	if n.Kind != config.Resource {
		return ""
	}
	provider, version := h.snapshot.Provider(n.Module, n.ProviderName), ""
	if provider.Schema != nil {
		version = provider.Schema.Version
	}
	return ide.DocsURL(provider.Source, version, n.Mode, n.Type)
}

func (h *hovering) typeDocs(n *config.Node) Docs {
	provider := h.snapshot.Provider(n.Module, n.ProviderName)
	docs := Docs{Facts: []string{provider.Source}, URL: h.url(n)}
	block := provider.Resource(n.Mode, n.Type)
	if block == nil {
		docs.Text = "It " + value.NoSchema.Clause() + "."
		return docs
	}
	docs.Facts[0] = strings.TrimSpace(provider.Source + " " + provider.Schema.Version)
	docs.Facts, docs.Text = append(docs.Facts, facts("deprecated", block.Deprecated)...), block.Description
	return docs
}

func (h *hovering) declarationDocs(n *config.Node) Docs {
	switch n.Kind {
	case config.Variable, config.Validation, config.Output:
		return variableDocs(n)
	case config.Resource:
		return Docs{URL: h.url(n)}
	case config.Provider:
		return Docs{Facts: []string{n.Module.Requirement(n.Name).Source}}
	}
	return Docs{}
}

func variableDocs(n *config.Node) Docs {
	docs := Docs{Text: n.Var.Description, Facts: facts("required sensitive ephemeral deprecated", n.Required(), n.Var.Sensitive, n.Var.Ephemeral, n.Var.Deprecated != "")}
	// A type may hold a secret: optional(string, "hunter2").
	if x := syntax.Argument(n.Block.Body, "type"); x != nil && secret.InDeclaration(n.Decl, secret.Receiver{}).MayQuote(x.Range()) {
		if text := n.Text(x.Range()); strings.Contains(text, "object") {
			docs.Signature = value.Card.Cut(strings.ReplaceAll(value.Printable(text), "\n  ", "\n"))
		}
	}
	return docs
}

func (h *hovering) blockDocs(member scope.Member) Docs {
	if member.Block == nil {
		return Docs{}
	}
	return Docs{Facts: append([]string{"block"}, facts("deprecated", member.Block.Deprecated)...), Text: member.Block.Description, URL: h.url(h.node)}
}

func (h *hovering) memberDocs(member scope.Member) Docs {
	switch {
	case member.Core != nil:
		return Docs{Text: member.Core.Doc}
	case member.Variable != nil:
		return variableDocs(member.Variable)
	case member.Attribute != nil:
		return h.schemaDocs(h.node, member.Attribute)
	}
	return Docs{}
}

func (h *hovering) schemaDocs(n *config.Node, attr *schema.Attribute) Docs {
	flags := facts("required optional computed sensitive write-only deprecated", attr.Required, attr.Optional, attr.Computed, attr.Sensitive, attr.WriteOnly, attr.Deprecated)
	if attr.Unset == schema.Defaulted && !attr.Sensitive {
		flags = append(flags, "default "+value.Format(attr.Default, value.Brief))
	}
	return Docs{Facts: slices.Insert(flags, 0, value.TypeName(attr.Type)), Text: attr.Description, URL: h.url(n)}
}

// attributeDocs describes the attribute or output that the steps of a reference lead to, if r ends there.
func (h *hovering) attributeDocs(target *config.Node, steps hcl.Traversal, r hcl.Range) Docs {
	if _, keyed := steps[0].(hcl.TraverseIndex); keyed {
		steps = steps[1:]
	}
	if len(steps) == 0 || steps[0].SourceRange().End.Byte != r.End.Byte {
		return Docs{}
	}
	name, _ := syntax.StepName(steps[0])
	switch target.Kind {
	case config.Call:
		if callee := h.snapshot.Callee(target); callee != nil && callee.Output(name) != nil {
			return variableDocs(callee.Output(name))
		}
	case config.Resource:
		if block := h.snapshot.Provider(target.Module, target.ProviderName).Resource(target.Mode, target.Type); block != nil && block.Attribute(name) != nil {
			return h.schemaDocs(target, block.Attribute(name))
		}
	}
	return Docs{}
}

func functionDocs(name string) Docs {
	f := funcs.Lookup(name, dialect.Terraform)
	if f == nil {
		if f = funcs.Lookup(name, dialect.OpenTofu); f == nil {
			return Docs{}
		}
	}
	var params []string
	for _, param := range f.Params() {
		params = append(params, param.Name+" "+value.TypeName(param.Type))
	}
	if param := f.VarParam(); param != nil {
		params = append(params, param.Name+" …"+value.TypeName(param.Type))
	}
	return Docs{Signature: f.Name + "(" + strings.Join(params, ", ") + ") " + value.TypeName(f.Returns()), Text: f.Doc}
}
