package scope

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// source is an expression that may give another its value.
type source struct {
	Scope
	// Expr is nil if the text does not show it, as for a root's variable.
	Expr hclsyntax.Expression
}

// maxSources bounds the alternatives that are kept for one expression.
const maxSources = 64

// sources returns the expressions that may give x its value. It goes through references, branches, loops and
// the functions that only pass values on, within the budget of the resolution that is under way.
func (r *Resolver) sources(at Scope, x hclsyntax.Expression) []source {
	var found []source
	outer := r.onSource
	r.onSource = func(at Scope, x hclsyntax.Expression) {
		if len(found) < maxSources && !slices.ContainsFunc(found, func(s source) bool { return s.Expr == x }) {
			found = append(found, source{at, x})
		}
	}
	r.follow(at, x, nil)
	r.onSource = outer
	return found
}
