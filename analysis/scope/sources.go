package scope

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Source is an expression that may give another its value.
type Source struct {
	Scope
	// Expr is nil if the text does not show it, as for a root's variable.
	Expr hclsyntax.Expression
}

// maxSources bounds the alternatives that are kept for one expression.
const maxSources = 64

// Sources returns the expressions that may give x its value. It goes through
// references, branches, loops and the functions that only pass values on.
func (r *Resolver) Sources(at Scope, x hclsyntax.Expression) []Source {
	r.budget = maxVisits
	return r.sources(at, x)
}

// sources is Sources within the budget of a resolution that is under way.
func (r *Resolver) sources(at Scope, x hclsyntax.Expression) []Source {
	var found []Source
	outer := r.onSource
	r.onSource = func(at Scope, x hclsyntax.Expression) {
		if len(found) < maxSources && !slices.ContainsFunc(found, func(s Source) bool { return s.Expr == x }) {
			found = append(found, Source{at, x})
		}
	}
	r.follow(at, x, nil)
	r.onSource = outer
	return found
}
