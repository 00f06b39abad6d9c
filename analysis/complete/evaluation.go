package complete

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/value"
)

const (
	// maxInstances is how many module instances are tried for one that has keys to offer.
	maxInstances = 4
	// maxEvaluations bounds the loops and locals that one evaluation works out itself.
	maxEvaluations = 100
	// maxExpression is the size of the longest text that is evaluated for its keys.
	maxExpression = 64 << 10
)

// evaluation gives the values of the names at the cursor, in one module instance or in one Terragrunt unit.
type evaluation struct {
	*request
	// One of in and unit is set.
	in   *analysis.Instance
	unit *terragrunt.Evaluation
	// bindings are the names that the code around the cursor defines, from the outermost.
	bindings []*binding
	// byTypes makes each variable and resource an unknown of its type. That gives a shape
	// to the elements of what is empty in every instance, and is the last thing to be tried.
	byTypes bool

	locals      map[*config.Node]cty.Value
	evaluations int
	// sensitive has the names in a Terragrunt file whose values no item may show.
	sensitive secret.Inputs
}

// evaluating calls offer with one evaluation after another, until it says that it found something.
func (r *request) evaluating(offer func(*evaluation) (found bool)) {
	found := false
	try := func(e *evaluation) {
		e.bindings = append(e.bindings, r.bindings()...)
		found = offer(e)
		// Items are finished here, since an instance lives no longer.
		if found || e.byTypes {
			r.settle()
		}
	}
	if r.isTerragrunt {
		r.inUnits(func(e *evaluation) bool {
			try(e)
			return found
		})
		return
	}
	if r.file.Kind == syntax.Plain {
		r.renderings(func(in *analysis.Instance, variables []*binding) bool {
			try(&evaluation{request: r, in: in, bindings: variables})
			return !found
		})
		return
	}
	r.instances(func(in *analysis.Instance) bool {
		try(&evaluation{request: r, in: in})
		return !found
	})
	if !found {
		r.asRoot(func(in *analysis.Instance) { try(&evaluation{request: r, in: in, byTypes: true}) })
	}
}

// instances yields the first instances of the module whose names are in scope. A test runs it as a root.
func (r *request) instances(yield func(*analysis.Instance) bool) {
	if r.file.Kind == syntax.Test {
		r.asRoot(func(in *analysis.Instance) { yield(in) })
		return
	}
	r.instancesOf(r.subject(), yield)
}

// instancesOf yields the first instances of a module.
func (r *request) instancesOf(m *config.Module, yield func(*analysis.Instance) bool) {
	tried := 0
	// It fails only if the context ends, which At reports.
	_ = r.snapshot.Visit(r.ctx, m.Dir, func(in *analysis.Instance) bool {
		tried++
		return yield(in) && tried < maxInstances
	})
}

// asRoot visits the module whose names are in scope, as a root of its own.
func (r *request) asRoot(visit func(*analysis.Instance)) {
	// It fails only if the context ends, which At reports.
	_ = r.snapshot.VisitRoot(r.ctx, r.snapshot.ShownAsRoot(r.subject().Dir), visit)
}

// unjudged stands for a value that can't be worked out.
func unjudged() cty.Value { return value.Gap(value.Broken, "the expression") }

// splatElement is the name that stands for the element of a splat, in the text that is evaluated.
const splatElement = "splat-element"

// valueOf evaluates some tokens at the cursor. After a splat, it gives one element: var.zones[*] gives a zone.
func (e *evaluation) valueOf(tokens []token) cty.Value {
	visible := slices.Clip(e.bindings)
	head := ""
	isOperand := len(operand(tokens)) == len(tokens)
	for isOperand && e.evaluations < maxEvaluations {
		splat := slices.IndexFunc(tokens, token.isSplat)
		if splat < 0 {
			break
		}
		source := tokens[:splat]
		if last(source).kind == '.' {
			source = source[:splat-1]
		}
		element := e.evaluateText(head+e.source(source), visible)
		// A splat takes a single object for a list of one.
		if value.ShapeOf(element) != value.Mapping {
			_, element = anyEntry(element)
		}
		visible = append(visible, &binding{name: splatElement, role: given, value: element})
		head = splatElement
		tokens = tokens[splat+1:]
	}
	return e.evaluateText(head+e.source(tokens), visible)
}

// evaluateText is like evaluate, for the text of an expression. It hides what is secret.
func (e *evaluation) evaluateText(text string, visible []*binding) cty.Value {
	if len(text) <= maxExpression && e.evaluations < maxEvaluations {
		if x, fault := syntax.ParseExpression("("+text+"\n)", ""); fault == nil {
			secrecy := e.secrecyOf(x)
			if len(e.sensitive.PlacesIn(x, secret.Declared)) > 0 {
				secrecy = secret.Declared
			}
			return secrecy.Hide(e.evaluate(x, visible))
		}
	}
	e.evaluations++
	return unjudged()
}

// evaluate returns the value of an expression that sees the module and some bindings.
func (e *evaluation) evaluate(x hclsyntax.Expression, visible []*binding) cty.Value {
	result := unjudged()
	e.evaluations++
	if e.evaluations > maxEvaluations {
		return result
	}
	evaluator := e.evaluator()
	evaluator.Secrets = secret.InDeclaration(config.Expression(x, ""), secret.Receiver{})
	inModule := evaluator.Resolve
	evaluator.Resolve = func(reference *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
		if v, steps := e.resolve(reference.Traversal, visible); v != cty.NilVal {
			return v, steps
		}
		return inModule(reference)
	}
	evaluator.Guard(hcl.Range{}, func() {
		if v := evaluator.Value(x); !evaluator.Failed(0) && !value.Scan(v).Huge() {
			result = v
		}
	})
	return result
}

// resolve returns the value that a reference starts with, and the number of steps that name it.
// It returns cty.NilVal where the module instance has the answer.
func (e *evaluation) resolve(reference hcl.Traversal, visible []*binding) (cty.Value, int) {
	if i := indexOf(visible, reference.RootName()); i >= 0 {
		return e.bound(visible, i), 1
	}
	if e.file.Kind == syntax.Plain {
		return unjudged(), 1
	}
	if e.unit != nil {
		return cty.NilVal, 0
	}
	address, steps := scope.AddressOf(e.file.Kind, reference)
	switch n := e.in.Module.Lookup(address); {
	case n == nil:
	case n.Kind == config.Output:
		return e.in.Value(n), steps
	case e.byTypes:
		return e.byType(n), steps
	}
	return cty.NilVal, 0
}

// byType returns what a declaration gives for any inputs, or cty.NilVal.
func (e *evaluation) byType(n *config.Node) cty.Value {
	hole := value.From(value.Origin{Reason: value.NoInstance, Address: n.Address})
	switch n.Kind {
	case config.Variable:
		return n.Var.Mark(hole.New(n.Var.Type.WithoutOptionalAttributesDeep()))
	case config.Local:
		if e.locals == nil {
			e.locals = map[*config.Node]cty.Value{}
		}
		if e.locals[n] == cty.NilVal {
			// A local that needs itself finds this.
			e.locals[n] = unjudged()
			e.locals[n] = e.evaluate(n.Expr, nil)
		}
		return e.locals[n]
	case config.Resource:
		switch block := scope.SchemaOf(e.snapshot, n); {
		case block == nil:
		case n.Count != nil:
			return hole.New(cty.List(block.Type()))
		case n.ForEach != nil:
			return hole.New(cty.Map(block.Type()))
		default:
			return hole.New(block.Type())
		}
	}
	return cty.NilVal
}
