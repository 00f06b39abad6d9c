package scope

import (
	"path/filepath"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// Secrets returns the places of a declaration that are secret under any root that plans its module.
// Roots may lock different versions of a provider, or download different versions of a module.
// The caller must not change the result.
func Secrets(s *analysis.Snapshot, n *config.Node) secret.Places {
	return placesFor(n.Decl, receiversOf(s, n))
}

// SecretsUnder is like [Secrets], for one root.
func SecretsUnder(root *workspace.Root, n *config.Node) secret.Places {
	return secret.InDeclaration(n.Decl, receiverUnder(root, n))
}

// SecretsIn is like [Secrets], for a chunk of any file that has chunks.
func SecretsIn(s *analysis.Snapshot, file *syntax.File, chunk syntax.FileChunk) secret.Places {
	if s.IsTerragrunt(file) {
		body := chunk.Tree().Body
		return append(secret.InFile(body, file.Kind, nil), s.SensitiveInputs(file.Path).PlacesIn(body, secret.Declared)...)
	}
	if filepath.Base(file.Path) == project.FileName {
		// These serve many roots, in any of which the variable may be sensitive.
		return secret.Inputs{"vars": true, "env": true}.PlacesIn(chunk.Tree().Body, secret.Declared)
	}
	m := s.ModuleFor(file)
	if file.Kind != syntax.Config {
		return secret.InFile(chunk.Tree().Body, file.Kind, m)
	}
	var places secret.Places
	var call *config.Node
	// The module merges overrides and drops duplicates, so it lacks some of the chunk's own text.
	alone := config.NewModule(m.Dir, []*syntax.File{file.Only(chunk)}, dialect.OpenTofu)
	for _, own := range alone.Nodes {
		merged := m.Lookup(own.Address)
		if merged == nil {
			merged = m.Adopt(own.Decl, file)
			merged.Parent = call
		}
		if merged.Kind == config.Call {
			call = merged
		}
		places = append(places, placesFor(own.Decl, receiversOf(s, merged))...)
	}
	return places
}

// receiversOf returns the different things that the roots of its module take a declaration to write into.
func receiversOf(s *analysis.Snapshot, n *config.Node) []secret.Receiver {
	dir := n.Module.Dir
	callsDownload := n.Kind == config.Argument && !workspace.IsLocal(n.Parent.Source)
	if !hasProvider(n) && !callsDownload {
		// Every root gives the same answer.
		return []secret.Receiver{receiverUnder(s.ShownRoot(dir), n)}
	}
	var receivers []secret.Receiver
	for _, root := range s.Roots(dir) {
		if to := receiverUnder(s.Root(root), n); !slices.Contains(receivers, to) {
			receivers = append(receivers, to)
		}
	}
	return receivers
}

func receiverUnder(root *workspace.Root, n *config.Node) secret.Receiver {
	switch {
	case n.Kind == config.Argument:
		return secret.Receiver{Variable: secret.OfArgument(n.Decl, root.Callee(n.Parent))}
	case n.Var != nil:
		return secret.Receiver{Variable: secret.OfVariable(n.Decl)}
	case hasProvider(n):
		return secret.Receiver{Schema: root.Provider(n.Module, n.ProviderName).SchemaOf(n.Decl)}
	}
	return secret.Receiver{}
}

// placesFor returns the places of a declaration that are secret for any of the receivers.
func placesFor(d *config.Decl, receivers []secret.Receiver) secret.Places {
	if len(receivers) == 1 {
		return secret.InDeclaration(d, receivers[0])
	}
	var places secret.Places
	for _, to := range receivers {
		places = append(places, secret.InDeclaration(d, to)...)
	}
	return places
}
