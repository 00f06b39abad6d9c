package hover

import (
	"cmp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/ide"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// fact is a word that describes something, if it holds.
type fact struct {
	word  string
	holds bool
}

// addFacts adds the words of the facts that hold.
func (d *Docs) addFacts(facts ...fact) {
	for _, f := range facts {
		if f.holds {
			d.Facts = append(d.Facts, f.word)
		}
	}
}

// docsURL returns the public page of a resource's type. It returns "" for any other declaration.
func docsURL(s *analysis.Snapshot, n *config.Node) string {
	if n.Kind != config.Resource {
		return ""
	}
	provider := s.Provider(n.Module, n.ProviderName)
	return ide.DocsURL(provider.Source, provider.Version(), n.Mode, n.Type)
}

func resourceTypeDocs(s *analysis.Snapshot, n *config.Node) Docs {
	provider := s.Provider(n.Module, n.ProviderName)
	block := provider.SchemaOf(n.Decl)
	if block == nil {
		return Docs{Facts: []string{provider.Source}, Text: "It " + value.NoSchema.Clause() + ".", URL: docsURL(s, n)}
	}
	release := strings.TrimSpace(provider.Source + " " + provider.Schema.Version)
	docs := Docs{Facts: []string{release}, Text: block.Description, URL: docsURL(s, n)}
	docs.addFacts(fact{"deprecated", block.Deprecated})
	return docs
}

func declarationDocs(s *analysis.Snapshot, n *config.Node) Docs {
	switch n.Kind {
	case config.Variable, config.Validation, config.Output:
		return variableDocs(s, n)
	case config.Resource:
		return Docs{URL: docsURL(s, n)}
	case config.Provider:
		return Docs{Facts: []string{n.Module.Requirement(n.Name).Source}}
	}
	return Docs{}
}

// variableDocs describes a variable or an output.
func variableDocs(s *analysis.Snapshot, n *config.Node) Docs {
	docs := Docs{Signature: objectType(s, n), Text: n.Var.Description}
	docs.addFacts(
		fact{"required", n.Required()},
		fact{"sensitive", n.Var.Sensitive},
		fact{"ephemeral", n.Var.Ephemeral},
		fact{"deprecated", n.Var.Deprecated != ""},
	)
	return docs
}

// objectType returns the source of the type of a variable or an output, if it has an object in it, and else "".
func objectType(s *analysis.Snapshot, n *config.Node) string {
	constraint := syntax.Argument(n.Block.Body, "type")
	if constraint == nil {
		return ""
	}
	text := n.Text(constraint.Range())
	// A type may hold a secret: optional(string, "hunter2")
	if !strings.Contains(text, "object") || !scope.Secrets(s, n).MayQuote(constraint.Range()) {
		return ""
	}
	unindented := strings.ReplaceAll(value.Printable(text), "\n  ", "\n")
	return value.Card.Cut(unindented)
}

// blockDocs describes a nested block of a declaration.
func blockDocs(s *analysis.Snapshot, n *config.Node, member scope.Member) Docs {
	block := member.Block
	if block == nil {
		return Docs{}
	}
	docs := Docs{Facts: []string{"block"}, Text: block.Description, URL: docsURL(s, n)}
	docs.addFacts(fact{"deprecated", block.Deprecated})
	if nested := member.Nested; nested != nil && !scope.HasOtherMajor(s, n) {
		docs.Rules = member.Rules.Describe(nested.Name, cty.NilType)
		docs.addFacts(fact{"adding or removing one forces replacement", nested.Replacement == schema.Replaces})
	}
	return docs
}

// memberDocs describes an argument, an attribute or an output of a declaration.
func memberDocs(s *analysis.Snapshot, n *config.Node, member scope.Member) Docs {
	switch {
	case member.Core != nil:
		return Docs{Text: member.Core.Doc}
	case member.Variable != nil:
		return variableDocs(s, member.Variable)
	case member.Output != nil:
		return variableDocs(s, member.Output)
	case member.Attribute != nil:
		return attributeDocs(s, n, member)
	}
	return Docs{}
}

// settingDocs describes an argument in a variable file or a test.
func settingDocs(s *analysis.Snapshot, member scope.Member) Docs {
	switch {
	case member.Core != nil:
		return Docs{Facts: []string{member.Core.Type}, Text: member.Core.Doc}
	case member.Variable != nil:
		return variableDocs(s, member.Variable)
	}
	return Docs{}
}

func attributeDocs(s *analysis.Snapshot, n *config.Node, member scope.Member) Docs {
	attr := member.Attribute
	docs := Docs{Facts: []string{value.TypeName(attr.Type)}, Text: attr.Description, Rules: member.Rules.Describe(attr.Name, attr.Type), URL: docsURL(s, n)}
	docs.addFacts(
		fact{"required", attr.Required},
		fact{"optional", attr.Optional},
		fact{"computed", attr.Computed},
		fact{"sensitive", attr.Sensitive},
		fact{"write-only", attr.WriteOnly},
		fact{"deprecated", attr.Deprecated},
	)
	if scope.HasOtherMajor(s, n) {
		return docs
	}
	docs.addFacts(fact{"forces replacement", attr.Replacement == schema.Replaces})
	if attr.Unset == schema.Defaulted && !attr.Sensitive {
		docs.Facts = append(docs.Facts, "default "+value.Format(attr.Default, value.Brief))
	}
	return docs
}

// functionDocs describes the function that a file calls by a name: one of Terragrunt's own, or a built-in one of either dialect.
func functionDocs(s *analysis.Snapshot, file *syntax.File, name string) Docs {
	f := cmp.Or(scope.FunctionIn(s, file, name, dialect.Terraform), scope.FunctionIn(s, file, name, dialect.OpenTofu))
	if f == nil {
		return Docs{}
	}
	var params []string
	for _, param := range f.Params {
		params = append(params, param.Name+" "+value.TypeName(param.Type))
	}
	if param := f.Variadic; param != nil {
		params = append(params, param.Name+" …"+value.TypeName(param.Type))
	}
	return Docs{Signature: f.Name + "(" + strings.Join(params, ", ") + ") " + value.TypeName(f.Returns), Text: f.Description}
}
