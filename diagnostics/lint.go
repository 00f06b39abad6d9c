package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// linter recognises known forms in some declarations of one module. It rewords
// the diagnostics that they cause, and adds its own where they cause none.
type linter struct {
	s     *analysis.Snapshot
	found []Diagnostic
	// unclaimed holds the places in found that no form has explained.
	unclaimed map[claimKey]int
	// brackets are the nested lists that already have a diagnostic.
	brackets []syntax.Span
	// unknowns counts the diagnostics that may look for a way out.
	unknowns int
}

// claimKey names a node by its index, since a finding may come from an earlier module with the same text.
type claimKey struct {
	node, offset int
	code         problem.Code
}

// callLints look at the calls of a function.
var callLints = map[string]func(*linter, site){
	"coalescelist": (*linter).firstOfLists,
	"concat":       (*linter).firstOfLists,
	"join":         (*linter).joinOfOne,
	"split":        (*linter).joinSplit,
	"element":      (*linter).elementOfSplat,
	"list":         (*linter).removedFunction,
	"map":          (*linter).removedFunction,
}

type explainer func(*linter, *Diagnostic, site) bool

// explainers look at the diagnostics of a code, in turn, until one knows the form.
var explainers = map[problem.Code][]explainer{
	problem.UndefinedReference: {(*linter).bareKey, (*linter).forgottenPrefix, (*linter).misnamed},
	problem.TypeMismatch:       {(*linter).misfit},
	problem.LegacySyntax:       {(*linter).quotedType, (*linter).countAttribute, (*linter).blockForMap},
	problem.MissingInstanceKey: {(*linter).missingKey},
	problem.UnknownKey:         {(*linter).splatOfMap, (*linter).missingKey, (*linter).misnamed},
	problem.InvalidExpression:  {(*linter).splatOfMap, (*linter).missingKey, (*linter).misnamed},
	problem.InvalidArgument:    {(*linter).missingArguments, (*linter).blockForMap, (*linter).misnamed},
	problem.UnknownCount:       {(*linter).unknownInstances},
	problem.UnknownForEach:     {(*linter).unknownInstances},
}

func lint(s *analysis.Snapshot, nodes []*config.Node, found []Diagnostic) []Diagnostic {
	l := &linter{s: s, found: found, unclaimed: map[claimKey]int{}}
	var order []*config.Node
	byNode := map[*config.Node][]int{}
	for i, d := range found {
		f := d.finding
		if f == nil || explainers[d.Code] == nil || f.InDownloaded || f.Template.File != nil || d.At.File.IsJSON() || !samePlace(f.Node.Span(f.Range), d.At) {
			continue
		}
		if byNode[f.Node] == nil {
			order = append(order, f.Node)
		}
		byNode[f.Node] = append(byNode[f.Node], i)
	}
	for _, n := range order {
		l.explain(n, byNode[n])
	}
	for _, n := range nodes {
		if !n.Broken && !n.File.IsJSON() {
			l.declaration(n)
		}
	}
	return l.found
}

// explain looks at the diagnostics of one declaration, by their places in found.
func (l *linter) explain(n *config.Node, places []int) {
	ranges := make([]hcl.Range, len(places))
	for i, place := range places {
		ranges[i] = l.found[place].finding.Range
	}
	for i, p := range sitesOf(n, ranges) {
		d := &l.found[places[i]]
		if !slices.ContainsFunc(explainers[d.Code], func(explain explainer) bool { return explain(l, d, p) }) {
			l.unclaimed[claimKey{n.Index, d.At.Start, d.Code}] = places[i]
		}
	}
}

func (l *linter) declaration(n *config.Node) {
	// Most declarations need no walk of their expressions.
	deep := slices.ContainsFunc(n.Functions, func(name string) bool { return callLints[name] != nil }) || strings.Contains(n.Text(n.Range), ".*")
	var stack [8]hclsyntax.Node
	switch path := append(stack[:0], n.Syntax()); {
	case n.Kind == config.Other || n.Kind == config.Settings || n.Kind == config.Variable:
	case n.Block == nil:
		l.attribute(site{n, path}, deep)
	default:
		l.block(site{n, path}, deep)
	}
}

// block leaves out the parts that are declarations of their own.
func (l *linter) block(p site, deep bool) {
	body, kind, top := p.node().(*hclsyntax.Block).Body, p.n.Kind, len(p.path) == 1
	for name, attr := range body.Attributes {
		if !top || kind != config.Validation && (kind != config.Call || p.n.Core().Argument(name) != nil) {
			l.attribute(site{p.n, append(p.path, attr)}, deep)
		}
	}
	for _, block := range body.Blocks {
		if !top || kind != config.Check || block.Type != "data" {
			l.block(site{p.n, append(p.path, block)}, deep)
		}
	}
}

// attribute is given a path that it must copy to keep.
func (l *linter) attribute(p site, deep bool) {
	attr := p.node().(*hclsyntax.Attribute)
	keep := func(path ...hclsyntax.Node) site { return newSite(p.n, slices.Concat(p.path, path)) }
	if slices.Contains(referenceArguments, attr.Name) {
		l.quotedReferences(keep())
	}
	if _, ok := attr.Expr.(*hclsyntax.TemplateWrapExpr); ok {
		l.wrapped(keep(attr.Expr))
	}
	if tuple, ok := attr.Expr.(*hclsyntax.TupleConsExpr); ok && len(tuple.Exprs) > 0 && attr.Name != "depends_on" {
		l.bracketed(keep(tuple))
	}
	if !deep {
		return
	}
	syntax.Walk(attr.Expr, func(path []hclsyntax.Node) {
		switch x := path[len(path)-1].(type) {
		case *hclsyntax.FunctionCallExpr:
			if look := callLints[funcs.Name(x.Name)]; look != nil {
				look(l, keep(path...))
			}
		case *hclsyntax.SplatExpr:
			if strings.HasPrefix(p.n.Text(x.MarkerRange), ".") {
				l.oldSplat(keep(path...))
			}
		}
	})
}

// add reports a form that no evaluation has stumbled on.
func (l *linter) add(p site, code problem.Code, severity problem.Severity, message string, fixes func(*fixer) []Fix) *Diagnostic {
	l.found = append(l.found, Diagnostic{Code: code, Severity: severity, At: p.span(), Message: value.Printable(message), node: p.n, fixes: fixes})
	return &l.found[len(l.found)-1]
}

// claim returns the diagnostic with that code that starts at an offset of a declaration, or nil.
func (l *linter) claim(n *config.Node, offset int, code problem.Code) *Diagnostic {
	if i, ok := l.unclaimed[claimKey{n.Index, offset, code}]; ok {
		return &l.found[i]
	}
	return nil
}

// reword gives a diagnostic its specific code and message, and keeps what it says of when the plan fails.
func (d *Diagnostic) reword(code problem.Code, at syntax.Span, message string) {
	if i := strings.LastIndex(d.Message, " The plan fails "); i >= 0 {
		message += d.Message[i:]
	}
	d.Code, d.At, d.Message = code, at, value.Printable(message)
}
