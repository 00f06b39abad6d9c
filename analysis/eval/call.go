package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/value"
	"hcl-ls/internal/bug"
)

func (e *Evaluator) call(x *hclsyntax.FunctionCallExpr) cty.Value {
	if e.Intercept != nil {
		if v, ok := e.Intercept(x); ok {
			return v
		}
	}
	f := funcs.Lookup(x.Name, e.Dialect)
	switch {
	case e.constant:
		return e.fail(problem.InvalidExpression, x.NameRange, "Only constants are allowed here, not function calls.")
	case f == nil:
		return e.foreignCall(x)
	case e.Newest != release.Any && e.NeedRelease(release.Functions[f.Name], problem.InvalidExpression, x.NameRange, f.Name):
		return value.Gap(value.Broken, f.Name+"()")
	case f.Form == funcs.FormTry || f.Form == funcs.FormCan:
		return e.attempt(x, f.Form)
	case f.Form == funcs.FormConvert && len(x.Args) == 2:
		return e.convertCall(x)
	}
	before := len(e.Problems)
	args, spread := e.arguments(x)
	if e.Failed(before) {
		return value.Blank(cty.DynamicPseudoType)
	}
	if spread != cty.NilVal {
		return e.spreadHole(f, args, spread)
	}
	if !e.fitArguments(x, f, args) {
		return value.Blank(cty.DynamicPseudoType)
	}
	if e.MissesFile != nil && f.TakesFile() && !args[0].IsKnown() {
		e.MissesFile(args[0])
	}
	if f.Form == funcs.FormTemplateFile || f.Form == funcs.FormTemplateString {
		return e.render(x, f, args)
	}
	if v, ok := shortcut(f, args); ok {
		return v
	}
	if f.Rule == funcs.RuleFlatten {
		args[0] = liftMarks(args[0])
	}
	result := e.invoke(x, f, args)
	if f.Has(funcs.Unmarks) {
		return result
	}
	return markLike(result, args)
}

// arguments evaluates the arguments. If the last is to be spread and its length can't be seen, it is returned apart, as spread.
func (e *Evaluator) arguments(x *hclsyntax.FunctionCallExpr) (args []cty.Value, spread cty.Value) {
	if !x.ExpandFinal {
		return e.values(x.Args), cty.NilVal
	}
	before := len(e.Problems)
	finalExpr := x.Args[len(x.Args)-1]
	args = e.values(x.Args[:len(x.Args)-1])
	final := e.side(finalExpr)
	list := final.value
	if value.MayBeUnknown(list) {
		// hcl gives up on an unknown list before it looks at the other arguments.
		e.Soften(before, "once "+e.text(finalExpr)+" is known")
	}
	e.keep(final)
	switch t := list.Type(); {
	case list.IsNull():
		e.fail(problem.InvalidExpression, finalExpr.Range(), "The argument before ... is null.")
	case !isUntyped(list) && !value.IsListSetOrTuple(t):
		e.fail(problem.TypeMismatch, finalExpr.Range(), "The argument before ... must be a list, a set or a tuple, not a %s.", value.Noun(t))
	case !list.IsKnown():
		return args, list
	default:
		for _, element := range value.Elements(list) {
			args = append(args, value.Inherit(element, list))
		}
	}
	return args, cty.NilVal
}

func (e *Evaluator) values(exprs []hclsyntax.Expression) []cty.Value {
	values := make([]cty.Value, len(exprs))
	for i, x := range exprs {
		values[i] = e.Value(x)
	}
	return values
}

// spreadHole evaluates a call whose last argument, spread, is a list whose length can't be seen:
//
//	merge(local.base, var.extras...)
func (e *Evaluator) spreadHole(f *funcs.Func, args []cty.Value, spread cty.Value) cty.Value {
	operands := slices.Concat(args, []cty.Value{spread})
	s := e.scan(operands...)
	h := value.HoleOf(spread)
	if h.May == value.Unknown {
		return exactUnknown(h.Origins).New(cty.DynamicPseudoType)
	}
	e.risks++
	var shape value.Shape
	switch f.Rule {
	case funcs.RuleMerge:
		shape = value.Mapping
	case funcs.RuleConcat:
		shape = value.Sequence
	default:
		return value.Inherit(holeFor(s, value.Any).New(cty.DynamicPseudoType), operands...)
	}
	// For these two, the call with one element stands for the call with any number, once the lengths are forgotten.
	element := value.Elem(spread)
	may := value.MayOf(element) | value.Whole | h.May&value.Unknown
	some := value.Hole{May: may, Shape: shape, Elem: value.Elem(element), Origins: s.Origins}
	c := &invocation{Func: f, args: append(args, some.New(cty.DynamicPseudoType)), Summary: s, raw: cty.DynamicVal}
	return value.Inherit(rules[f.Rule](c), operands...)
}

// argumentRange returns the source of the argument at index i. All that are spread have that of their list.
func argumentRange(x *hclsyntax.FunctionCallExpr, i int) hcl.Range {
	if len(x.Args) == 0 {
		return x.Range()
	}
	return x.Args[min(i, len(x.Args)-1)].Range()
}

// fitArguments checks the number of arguments, and converts each in place.
func (e *Evaluator) fitArguments(x *hclsyntax.FunctionCallExpr, f *funcs.Func, args []cty.Value) bool {
	params := f.Params()
	if len(args) < len(params) {
		e.fail(problem.InvalidExpression, x.Range(), "%s needs another argument: %s.", f.Name, params[len(args)].Name)
		return false
	}
	if len(args) > len(params) && f.VarParam() == nil {
		e.fail(problem.InvalidExpression, argumentRange(x, len(params)), "%s takes only %s.", f.Name, value.Count(len(params), "argument"))
		return false
	}
	for i, arg := range args {
		param := f.Param(i)
		if param.Type == cty.DynamicPseudoType || arg.Type().IsPrimitiveType() && arg.Type() == param.Type {
			continue
		}
		e.scan(arg)
		converted, err := Convert(arg, param.Type)
		if err != nil {
			e.Mismatch(argumentRange(x, i), arg, param.Type, fmt.Sprintf("The argument %s of %s", param.Name, f.Name), err)
			return false
		}
		args[i] = converted
	}
	return true
}

// invoke lets the library run a call, and labels the unknowns in its result.
func (e *Evaluator) invoke(x *hclsyntax.FunctionCallExpr, f *funcs.Func, args []cty.Value) cty.Value {
	s := e.scan(args...)
	raw, err := e.run(f, withoutHoles(args, s), s)
	if err != nil {
		// The plan may see types that we don't, but a null is a null there too.
		mayPass := s.Untyped && !isEditorsOwn(err) && !slices.ContainsFunc(args, cty.Value.IsNull)
		if !mayPass {
			return e.failCall(x, f, args, err)
		}
		raw = cty.DynamicVal
	}
	c := &invocation{Func: f, args: args, Summary: s, raw: raw}
	if s.Inexact && !c.cannotFail() {
		e.risks++
	}
	mayBeLarge := raw.Type() == cty.String || raw.IsKnown() && !raw.Type().IsPrimitiveType()
	if mayBeLarge {
		e.scan(raw)
	}
	switch {
	case raw.IsWhollyKnown():
		return checkNumber(raw)
	case f.When == funcs.AtApply:
		return value.From(value.Origin{Reason: value.Impure, Address: f.Name + "()"}).On(raw)
	case f.When == funcs.AtPlan && !s.Holes:
		return value.From(value.Origin{Reason: value.RunContext, Address: f.Name + "()"}).On(raw)
	}
	result := c.label()
	if !result.IsKnown() && e.makesPreviews() {
		return c.describe(result)
	}
	return result
}

// decodedGrowth is roughly how many times larger a decoded value is than its text.
const decodedGrowth = 8

// run is [funcs.Func.Call], where s summarises args. It decodes a text once, though loops and instances ask many times:
//
//	[for name in var.names : jsondecode(file("accounts.json"))[name]]
func (e *Evaluator) run(f *funcs.Func, args []cty.Value, s value.Summary) (cty.Value, error) {
	if !f.Has(funcs.Decodes) || s.Holes || e.Remember == nil {
		return f.Call(e.Files, args)
	}
	hash, _ := value.Hash(cty.TupleVal(args))
	decoded := e.Remember(hash.Text(f.Name).Int(int(e.Dialect)), decodedGrowth*s.Size, func() cty.Value {
		v, err := f.Call(nil, args)
		if err != nil {
			return cty.NilVal
		}
		return v
	})
	if decoded == cty.NilVal {
		// Only values are remembered.
		return f.Call(nil, args)
	}
	return decoded, nil
}

// isEditorsOwn reports whether a call failed for a reason that the plan need not share: a limit, a bug or a file.
func isEditorsOwn(err error) bool {
	return errors.As(err, new(*FileError)) || errors.Is(err, funcs.ErrLimit) || errors.Is(err, bug.ErrInternal)
}

// failCall reports the error of a call of f, and returns the value that stands for the call.
func (e *Evaluator) failCall(x *hclsyntax.FunctionCallExpr, f *funcs.Func, args []cty.Value, err error) cty.Value {
	if unavailable, ok := errors.AsType[*FileError](err); ok {
		return e.withoutFile(x, f, args, unavailable)
	}
	if errors.Is(err, funcs.ErrLimit) {
		panic(overLimit(x.Name + " would be too large: " + firstLine(err)))
	}
	if errors.Is(err, bug.ErrInternal) {
		e.Report(problem.Internal(x.Range()))
		e.risks++
		return value.ScanAll(args...).MarkSecrets(value.Gap(value.Internal, x.Name+"()"))
	}
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: x.Range()}
	if ofArgument, ok := errors.AsType[function.ArgError](err); ok {
		p.Range = argumentRange(x, ofArgument.Index)
	}
	p.Message = e.explained(x.Name+" fails", firstLine(err), args...)
	if lacksKey(f, args) && !e.hides(args...) {
		p.Code = problem.UnknownKey
		p.Range = argumentRange(x, 1)
		p.Name = args[1].AsString()
		p.Candidates = keysOf(args[0])
		p.Message = fmt.Sprintf("This %s has no key %q, and lookup is given no default.", value.Noun(args[0].Type()), p.Name)
	}
	e.Report(p)
	return value.Blank(cty.DynamicPseudoType)
}

// lacksKey reports whether a call that has failed is a lookup of a known key with no default.
func lacksKey(f *funcs.Func, args []cty.Value) bool {
	if f.Rule != funcs.RuleLookup || len(args) != 2 {
		return false
	}
	return value.IsContainer(args[0]) && isPlain(args[1])
}

// convertCall evaluates convert(value, type).
func (e *Evaluator) convertCall(x *hclsyntax.FunctionCallExpr) cty.Value {
	v := e.Value(x.Args[0])
	t, defaults, diags := typeexpr.TypeConstraintWithDefaults(x.Args[1])
	if diags.HasErrors() {
		return e.fail(problem.InvalidExpression, x.Args[1].Range(), "%s", diags[0].Detail)
	}
	if e.scan(v).Inexact {
		e.risks++
	}
	converted, err := Convert(WithDefaults(v, defaults), t)
	if err != nil {
		e.Mismatch(x.Args[0].Range(), v, t, "This value", err)
		return value.Blank(cty.DynamicPseudoType)
	}
	return converted
}

// shortcut answers a call without the walk over its whole first argument that
// taking the holes off needs. With that walk, this would take quadratic time:
//
//	[for i, name in local.names : element(local.subnets, i)]
func shortcut(f *funcs.Func, args []cty.Value) (cty.Value, bool) {
	if !f.Has(funcs.Shallow) {
		return cty.NilVal, false
	}
	// A set carries the hole of its unknown elements, on which its length turns.
	collection := args[0]
	if !value.IsContainer(collection) || collection.Type().IsSetType() {
		return cty.NilVal, false
	}
	for _, arg := range args[1:] {
		// lookup converts its default to the type of a map's elements, which would spoil the holes in it.
		mayBeConverted := collection.Type().IsMapType() && !arg.Type().Equals(collection.Type().ElementType())
		mayLoseHoles := mayBeConverted && arg.ContainsMarked()
		if arg.IsMarked() || !arg.IsKnown() || mayLoseHoles {
			return cty.NilVal, false
		}
	}
	v, ok := f.Shortcut(append([]cty.Value{value.Bare(collection)}, args[1:]...))
	if !ok {
		return cty.NilVal, false
	}
	return value.Inherit(checkNumber(v), collection), true
}

// Risk notes that the expression being evaluated may fail in the plan, though it does not here.
func (e *Evaluator) Risk() { e.risks++ }
