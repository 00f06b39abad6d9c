package hover

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// declarationQuestion asks what a reference to a whole declaration gives. secrecy is that of the reference.
func declarationQuestion(s *analysis.Snapshot, n *config.Node, secrecy secret.Level) question {
	return question{
		dir:     n.Module.Dir,
		secrecy: max(secrecy, secret.OfDeclaration(n.Decl)),
		answer:  func(in *analysis.Instance, found func(string, cty.Value)) { found("", in.Value(n)) },
		explain: func(in *analysis.Instance, result *Result) { explainDeclaration(s, in, n, result) },
	}
}

func explainDeclaration(s *analysis.Snapshot, in *analysis.Instance, n *config.Node, result *Result) {
	switch n.Kind {
	case config.Resource, config.Call:
		if n.Repeated() {
			result.Notes = append(result.Notes, describeInstances(in.Expansion(n)))
		}
		if n.Kind == config.Resource && n.Mode != schema.Managed {
			result.Chain = in.ChainOf(n, "", result.Value)
			if len(result.Chain) > 0 && result.Chain[0].Node.Address == n.Address {
				// The step would name whichever attribute comes first.
				result.Chain[0].Subject = n.Address
			}
		}
	case config.Variable:
		result.Chain = in.ChainOf(n, "", result.Value)
		if len(result.Chain) == 0 {
			result.supplier = describeSupplier(s, in, n)
		}
	default:
		result.Chain = in.Chain(n, n.Range, result.Value)
	}
}

func describeInstances(x *eval.Expansion) string {
	if x.Unseen == nil {
		return value.Count(len(x.Instances), "instance")
	}
	if x.Unseen.May == value.Whole {
		return "instances known at plan"
	}
	return "instances not known"
}

func describeSupplier(s *analysis.Snapshot, in *analysis.Instance, variable *config.Node) string {
	if at, ok := in.Supplier(variable); ok {
		return "set at " + at.String()
	}
	if _, set := s.Options().Vars[variable.Name]; set && in.Parent == nil {
		return "set in the settings"
	}
	return "the default"
}

// expressionQuestion asks for the value of a part of a declaration, in each instance of its block.
// places are the declaration's secret places.
func expressionQuestion(n *config.Node, f focus, places secret.Places) question {
	extent := extentFor(f)
	return question{
		dir:     n.Module.Dir,
		secrecy: f.secrecy(places),
		answer: func(in *analysis.Instance, found func(string, cty.Value)) {
			fails := sync.OnceValue(func() bool { return slices.ContainsFunc(in.Problems(n), isError) })
			visit := func(key addrs.Key, x hclsyntax.Expression, at hcl.Range, v cty.Value) {
				if !f.is(x, at) {
					return
				}
				if isBlank(v) && fails() {
					v = failed(v)
				}
				found(blockInstance(n, key), v)
			}
			if !in.Trace(n, extent, compute.Tracer{Focus: f.at, Visit: visit}) {
				found("", value.Gap(value.Limit, "the value"))
			}
		},
		explain: func(in *analysis.Instance, result *Result) {
			if !isFailed(result.Value) {
				result.Chain = in.Chain(n, f.at, result.Value)
			}
		},
		fault: func(in *analysis.Instance) problem.Problem {
			return firstError(in, n, func(p problem.Problem) bool { return holds(f.at, p.Range) })
		},
	}
}

// firstError returns the first error of a declaration that is wanted, or zero.
func firstError(in *analysis.Instance, n *config.Node, wanted func(problem.Problem) bool) problem.Problem {
	for _, p := range in.Problems(n) {
		if isError(p) && wanted(p) {
			return p
		}
	}
	return problem.Problem{}
}

// failedExpression is shown for an expression that has an error. It has no chain of causes.
var failedExpression = value.Gap(value.Broken, "the expression")

// failed returns what is shown for the blank of an expression that has an error. A template keeps its preview.
func failed(blank cty.Value) cty.Value {
	h := *value.HoleOf(failedExpression)
	h.Pieces = value.HoleOf(blank).Pieces
	return value.Inherit(h.New(cty.DynamicPseudoType), blank)
}

func isFailed(v cty.Value) bool {
	h := value.HoleOf(v)
	return h != nil && slices.Equal(h.Origins, value.HoleOf(failedExpression).Origins)
}

func isError(p problem.Problem) bool { return p.Severity == problem.Error }

// isBlank reports whether v is an unknown that comes from nowhere, such as the one that stands in for an expression that has failed.
func isBlank(v cty.Value) bool {
	h := value.HoleOf(v)
	return h != nil && h.Exact && len(h.Origins) == 0
}

// extentFor says how much of the objects that a declaration uses is needed for the focus.
// The declaration may need only the id of aws_vpc.all[i].id, while aws_vpc.all[i] is hovered.
func extentFor(f focus) analysis.Extent {
	switch x := f.expr.(type) {
	case *hclsyntax.IndexExpr:
		return analysis.WholeObjects
	case *hclsyntax.ScopeTraversalExpr:
		if f.at.End.Byte != x.SrcRange.End.Byte {
			return analysis.WholeObjects
		}
	}
	return analysis.AsUsed
}

// blockInstance names an instance of the block that a declaration is or lies in. It returns "" if there is no key.
func blockInstance(n *config.Node, key addrs.Key) string {
	suffix := key.String()
	if suffix == "" {
		return ""
	}
	if n.Kind == config.Argument {
		n = n.Parent
	}
	return n.Title() + suffix
}

// renderingQuestion asks for the value of a part of a template file, wherever a declaration renders it.
// secrecy is that of the declaration's calls of templatefile.
func renderingQuestion(n *config.Node, f focus, secrecy secret.Level) question {
	return question{
		dir:     n.Module.Dir,
		secrecy: max(secrecy, secret.OfReference(f.expr, f.at)),
		answer: func(in *analysis.Instance, found func(string, cty.Value)) {
			visit := func(key addrs.Key, x hclsyntax.Expression, at hcl.Range, v cty.Value) {
				if f.is(x, at) {
					found(n.Title()+key.String(), v)
				}
			}
			in.Trace(n, analysis.AsUsed, compute.Tracer{Visit: visit})
		},
		explain: func(in *analysis.Instance, result *Result) { result.Chain = in.Chain(n, n.Range, result.Value) },
		fault: func(in *analysis.Instance) problem.Problem {
			return firstError(in, n, func(p problem.Problem) bool { return p.Inner.Filename == f.at.Filename })
		},
	}
}
