// Package eval evaluates expressions and block bodies as a plan would.
//
// It walks the tree itself and lets hcl and cty compute each operation, then
// labels the unknowns in the result. If all operands are exact, the result is
// Terraform's own. If the plan knows all operands, it knows the result. Mixed
// operands need a rule, and without one the answer is depends: a missing rule
// costs precision, never truth. The package reads files only through [Files],
// and keeps nothing from one declaration to the next.
//
// An operation that may fail in the plan, though it does not fail here, is a
// risk. Risks are counted, since try and conditionals must allow for them:
//
//	try(var.names[0], "none") # either, if the editor lacks var.names
package eval

import (
	"context"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// Evaluator evaluates the expressions of one declaration in one module instance.
type Evaluator struct {
	Context context.Context
	// Resolve returns the value of a reference, and how many of its steps that takes.
	Resolve func(*hclsyntax.ScopeTraversalExpr) (v cty.Value, steps int)
	// Intercept, if set, is asked about each function call first. It returns false to leave the call to the built-in functions.
	Intercept func(*hclsyntax.FunctionCallExpr) (cty.Value, bool)
	// Text returns the source of a range.
	Text  func(hcl.Range) string
	Files Files
	// MissesFile, if set, is told each path that can't be read because it is not known.
	MissesFile func(path cty.Value)
	// Secrets are the secret places of the declaration.
	Secrets secret.Places
	// Trace, if set, is told each subexpression's value. A traversal is also
	// reported after each of its steps, with a shorter range.
	Trace func(expr hclsyntax.Expression, r hcl.Range, v cty.Value)
	// Remember, if set, shares work among declarations.
	Remember Remember

	Dialect dialect.Dialect
	// DialectAssumed says that nothing has chosen between Terraform and OpenTofu.
	DialectAssumed bool
	// Newer says that the module needs a later version than we know.
	Newer bool
	// Newest is the newest release that required_version allows.
	Newest release.Minor
	// Providers are those whose functions the declaration calls.
	Providers []Provider
	// Validating says that every input is unknown, as in the first pass of a plan.
	Validating bool
	// Identifies says that each hole gets a [value.Term]. Edited then leaves out the configuration.
	Identifies bool
	Edited     []EditedFile

	Problems []problem.Problem

	// constant says that references and function calls are errors.
	constant bool
	scope    []binding
	// operands are the values that have been evaluated inside the expressions under way, if holes get terms.
	operands []cty.Value
	// template is the file being rendered, whose only names are those in scope.
	template *rendering
	// item is the current element of a splat.
	item cty.Value
	// splats holds the values of those splats that are the same in every instance.
	splats map[*hclsyntax.SplatExpr]cty.Value
	// invariants holds the results of those calls that read no name which is bound around them.
	invariants map[invariantKey]invariant
	// outermostRead is the lowest index in scope that the call under way has read.
	outermostRead int
	// secretDepth counts the secret places, and the loops over a secret, around the
	// expression. namedDepth counts those of them that only a name makes secret.
	secretDepth, namedDepth int
	// levels is an index of Secrets.
	levels map[hclsyntax.Expression]secret.Level
	// attempts counts the calls of try and can around the expression.
	attempts int
	// risks counts the operations that may fail in the plan, though they don't here.
	risks int
	// steps counts the work so far, less the allowance for each instance that has been entered.
	steps int
	// unpolled counts the steps since the context was last asked.
	unpolled int
	// nested says that an expression is being evaluated, so that any other lies inside it.
	nested bool
}

// Remember returns what compute gives, or gave before under the same key. key must cover all that compute
// uses, and bytes is roughly the size of the result.
type Remember func(key digest.Hash, bytes int, compute func() cty.Value) cty.Value

type binding struct {
	name  string
	value cty.Value
}

// Bind gives a name a value until the returned function is called.
func (e *Evaluator) Bind(name string, v cty.Value) (unbind func()) {
	n := len(e.scope)
	e.scope = append(e.scope, binding{name, v})
	return func() { e.scope = e.scope[:n] }
}

// Value evaluates an expression.
func (e *Evaluator) Value(expr hclsyntax.Expression) cty.Value {
	if !e.nested {
		return e.outermost(expr)
	}
	e.spend(1)
	v := e.once(expr)
	if e.certainlyLacks(release.Refinements) {
		v = unrefined(v)
	}
	e.trace(expr, hcl.Range{}, v)
	return v
}

// trace tells the tracer that the range r of expr has the value v. An empty r stands for all of expr.
func (e *Evaluator) trace(expr hclsyntax.Expression, r hcl.Range, v cty.Value) {
	if e.Trace == nil {
		return
	}
	if r.Empty() {
		r = expr.Range()
	}
	// A name alone does not make a bool secret.
	if e.secretDepth > e.namedDepth || e.namedDepth > 0 && v.Type() != cty.Bool {
		v = v.Mark(value.Sensitive)
	}
	e.Trace(expr, r, v)
}

func (e *Evaluator) dispatch(expr hclsyntax.Expression) cty.Value {
	switch x := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return checkNumber(x.Val)
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(x)
	case *hclsyntax.RelativeTraversalExpr:
		return e.traverse(x, e.Value(x.Source), x.Traversal)
	case *hclsyntax.IndexExpr:
		return e.index(e.Value(x.Collection), e.Value(x.Key), x.BracketRange)
	case *hclsyntax.SplatExpr:
		return e.splat(x)
	case *hclsyntax.AnonSymbolExpr:
		return e.item
	case *hclsyntax.TemplateExpr:
		return e.interpolate(x)
	case *hclsyntax.TemplateWrapExpr:
		return e.Value(x.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		return e.repeatText(x)
	case *hclsyntax.ParenthesesExpr:
		return e.Value(x.Expression)
	case *hclsyntax.ConditionalExpr:
		return e.conditional(x)
	case *hclsyntax.BinaryOpExpr:
		return e.binary(x)
	case *hclsyntax.UnaryOpExpr:
		return e.unary(x)
	case *hclsyntax.FunctionCallExpr:
		return e.call(x)
	case *hclsyntax.ForExpr:
		return e.loop(x)
	case *hclsyntax.TupleConsExpr:
		return cty.TupleVal(e.values(x.Exprs))
	case *hclsyntax.ObjectConsExpr:
		return e.object(x)
	case *hclsyntax.ObjectConsKeyExpr:
		return e.objectKey(x)
	}
	return value.Gap(value.Broken, "the expression")
}

// Constant evaluates an expression in which Terraform allows neither references
// nor function calls: a default, or a value in a variable file.
func Constant(expr hclsyntax.Expression) (cty.Value, *problem.Problem) {
	e := &Evaluator{constant: true}
	var v cty.Value
	e.Guard(expr.Range(), func() {
		v = e.Value(expr)
		e.scan(v)
	})
	if len(e.Problems) > 0 {
		return value.Gap(value.Broken, "the value"), &e.Problems[0]
	}
	return v, nil
}
