package ide

import (
	"context"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// Lens is the number of references to a declaration.
type Lens struct {
	Name  syntax.Span
	Count int
}

// lensKinds leaves out locals: a lens takes a line of its own, and would double their height.
var lensKinds = []config.Kind{config.Variable, config.Output, config.Resource, config.Call}

// Lenses counts the references to each block in a file.
func Lenses(ctx context.Context, s *analysis.Snapshot, file *syntax.File) ([]Lens, error) {
	if file.Kind != syntax.Config {
		return nil, nil
	}
	var symbols []scope.Symbol
	for _, n := range s.Module(file.Dir()).Nodes {
		if n.File.Path == file.Path && slices.Contains(lensKinds, n.Kind) {
			symbols = append(symbols, scope.Declared(n))
		}
	}
	counts := make([]int, len(symbols))
	err := scope.NewResolver(s).Search(file, symbols).Uses(ctx, func(o scope.Occurrence, i int) {
		if o.Role != scope.Declares {
			counts[i]++
		}
	})
	var lenses []Lens
	for i, symbol := range symbols {
		// Only a variable is there to be referred to.
		if counts[i] > 0 || symbol.Node.Kind == config.Variable {
			lenses = append(lenses, Lens{symbol.Name, counts[i]})
		}
	}
	return lenses, err
}
