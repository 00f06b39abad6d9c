package hover

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// gatherPolicy adds the JSON of each instance of n, if that is a policy document. It reports whether there is any.
func (r *request) gatherPolicy(n *config.Node) bool {
	if !resource.WritesPolicy(n.Decl) {
		return false
	}
	r.gather(question{
		dir:         n.Module.Dir,
		secrecy:     secret.OfDeclaration(n.Decl),
		skipsSilent: true,
		answer: func(in *analysis.Instance, found func(string, cty.Value)) {
			set := in.Resource(n)
			if set == nil {
				return
			}
			for _, o := range set.Objects {
				text, _ := o.Attribute("json")
				if r.forPreview && value.IsSecret(text) {
					text = value.Hole{May: value.Whole, Pieces: o.MaskedPolicy("json")}.New(cty.String)
				}
				found(blockInstance(n, o.Address.Key), text)
			}
		},
		explain: func(in *analysis.Instance, result *Result) { result.Chain = in.ChainOf(n, "json", result.Value) },
		fault: func(in *analysis.Instance) problem.Problem {
			return firstError(in, n, func(problem.Problem) bool { return true })
		},
	})
	return len(r.card.Results) > 0
}
