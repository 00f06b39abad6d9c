package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
	"hcl-ls/internal/bug"
)

// invocation is a call of a built-in function with its arguments converted.
type invocation struct {
	*funcs.Func
	args []cty.Value
	value.Summary
	// bare is what the library gives when it does not see the holes.
	bare cty.Value
}

func (e *Evaluator) call(x *hclsyntax.FunctionCallExpr) cty.Value {
	f := funcs.Lookup(x.Name, e.Dialect)
	switch {
	case e.constant:
		return e.fail(problem.InvalidExpression, x.NameRange, "Only constants are allowed here, not function calls.")
	case f == nil:
		return e.foreignCall(x)
	case f.Form == funcs.FormTry || f.Form == funcs.FormCan:
		return e.attempt(x, f.Form == funcs.FormCan)
	case f.Form == funcs.FormConvert && len(x.Args) == 2:
		return e.convertCall(x)
	}
	n := len(e.Problems)
	args, spread := e.arguments(x)
	if e.Failed(n) {
		return value.Blank(cty.DynamicPseudoType)
	}
	if spread != cty.NilVal {
		return e.spreadHole(f, args, spread)
	}
	if !e.fitArguments(x, f, args) {
		return value.Blank(cty.DynamicPseudoType)
	}
	if f.Form == funcs.FormTemplateFile || f.Form == funcs.FormTemplateString {
		return e.render(x, args, f.Form == funcs.FormTemplateFile)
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
	return hiddenLike(result, args)
}

// arguments evaluates the arguments. If the last is to be spread and its length can't be seen, it is returned apart.
func (e *Evaluator) arguments(x *hclsyntax.FunctionCallExpr) (args []cty.Value, spread cty.Value) {
	n, fixed := len(e.Problems), x.Args
	if x.ExpandFinal {
		fixed = fixed[:len(fixed)-1]
	}
	args = make([]cty.Value, len(fixed))
	for i, arg := range fixed {
		args[i] = e.Value(arg)
	}
	if !x.ExpandFinal {
		return args, cty.NilVal
	}
	final := e.side(x.Args[len(fixed)])
	last, r := final.value, x.Args[len(fixed)].Range()
	if value.MayBeUnknown(last) {
		// hcl gives up on an unknown list before it looks at the other arguments.
		e.Soften(n, "once "+e.text(x.Args[len(fixed)])+" is known")
	}
	e.keep(final, true, "")
	switch t := last.Type(); {
	case last.IsNull():
		e.fail(problem.InvalidExpression, r, "The argument before ... is null.")
	case t != cty.DynamicPseudoType && !t.IsSetType() && value.ShapeOf(last) != value.Sequence:
		e.fail(problem.TypeMismatch, r, "The argument before ... must be a list, a set or a tuple, not a %s.", value.Noun(t))
	case !last.IsKnown():
		return args, last
	default:
		for _, element := range value.Elements(last) {
			args = append(args, value.Inherit(element, last))
		}
	}
	return args, cty.NilVal
}

// spreadHole evaluates f(args..., spread...) for a list whose length can't be seen.
func (e *Evaluator) spreadHole(f *funcs.Func, args []cty.Value, spread cty.Value) cty.Value {
	s, h := e.scan(append(args, spread)...), value.HoleOf(spread)
	if h.May == value.Unknown {
		return value.Hole{May: value.Unknown, Exact: true, Origins: h.Origins}.New(cty.DynamicPseudoType)
	}
	e.risks++
	result := holeFor(s, value.Any).New(cty.DynamicPseudoType)
	if element := value.Elem(spread); f.Rule == funcs.RuleMerge || f.Rule == funcs.RuleConcat {
		// The call with one element stands for the call with any number, once the lengths are forgotten.
		shape := map[funcs.Rule]value.Shape{funcs.RuleMerge: value.Mapping, funcs.RuleConcat: value.Sequence}[f.Rule]
		some := value.Hole{May: value.MayOf(element) | value.Whole | h.May&value.Unknown, Shape: shape, Elem: value.Elem(element), Origins: s.Origins}
		result = rules[f.Rule](&invocation{Func: f, args: append(args, some.New(cty.DynamicPseudoType)), Summary: s, bare: cty.DynamicVal})
	}
	return value.Inherit(result, append(args, spread)...)
}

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

func (e *Evaluator) invoke(x *hclsyntax.FunctionCallExpr, f *funcs.Func, args []cty.Value) cty.Value {
	c := &invocation{Func: f, args: args, Summary: e.scan(args...)}
	bare := args
	if c.Holes {
		bare = stripAll(args)
	}
	var err error
	if c.bare, err = f.Call(e.Files, bare); err != nil {
		var unavailable *FileError
		ours := errors.Is(err, funcs.ErrLimit) || errors.Is(err, bug.ErrInternal) || errors.As(err, &unavailable)
		if ours || !c.Untyped || slices.ContainsFunc(args, cty.Value.IsNull) {
			return e.failCall(x, args, err, f.Returns())
		}
		// The plan sees types that we don't.
		c.bare = cty.DynamicVal
	}
	if c.Inexact && !c.cannotFail() {
		e.risks++
	}
	if c.bare.IsKnown() && !c.bare.Type().IsPrimitiveType() || c.bare.Type() == cty.String {
		e.scan(c.bare)
	}
	if c.bare.IsWhollyKnown() {
		return checkNumber(c.bare)
	}
	switch {
	case f.When == funcs.AtApply:
		return value.From(value.Origin{Reason: value.Impure, Address: f.Name + "()"}).On(c.bare)
	case f.When == funcs.AtPlan && !c.Holes:
		return value.From(value.Origin{Reason: value.RunContext, Address: f.Name + "()"}).On(c.bare)
	}
	result := c.label()
	if !result.IsKnown() && !e.Validating && e.secretive == 0 {
		result = c.describe(result)
	}
	return result
}

func (e *Evaluator) failCall(x *hclsyntax.FunctionCallExpr, args []cty.Value, err error, t cty.Type) cty.Value {
	if v, ok := e.fileProblem(x, args, err, t); ok {
		return v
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
	var ofArgument function.ArgError
	if errors.As(err, &ofArgument) {
		p.Range = argumentRange(x, ofArgument.Index)
	}
	p.Message = x.Name + " fails. " + e.detail(firstLine(err), args...)
	if funcs.Find(x.Name).Rule == funcs.RuleLookup && len(args) == 2 && value.IsContainer(args[0]) && isPlain(args[1]) && !e.hides(args...) {
		p.Code, p.Name, p.Candidates, p.Range = problem.UnknownKey, args[1].AsString(), keysOf(args[0]), argumentRange(x, 1)
		p.Message = fmt.Sprintf("This %s has no key %q, and lookup is given no default.", value.Noun(args[0].Type()), p.Name)
	}
	e.Report(p)
	return value.Blank(cty.DynamicPseudoType)
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// foreignCall evaluates a call of anything but a built-in function.
func (e *Evaluator) foreignCall(x *hclsyntax.FunctionCallExpr) cty.Value {
	n := len(e.Problems)
	args := make([]cty.Value, len(x.Args))
	for i, arg := range x.Args {
		args[i] = e.Value(arg)
	}
	e.risks++
	name := funcs.Name(x.Name)
	if strings.HasPrefix(name, "provider::") {
		s := e.scan(args...)
		origin := value.Origin{Reason: value.NoFunction, Address: name + "()"}
		if s.May == value.Whole && !e.Failed(n) {
			origin.Reason = value.ProviderFills
		}
		h := value.From(origin)
		h.Origins = h.Origins.With(s.Origins)
		return s.MarkSecrets(h.New(cty.DynamicPseudoType))
	}
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: x.NameRange, Message: "There is no function " + name + ".", Name: name}
	switch {
	case name == "list" || name == "map":
		e.Problems = slices.DeleteFunc(e.Problems, func(inner problem.Problem) bool {
			return inner.Code == problem.LegacySyntax && x.Range().ContainsOffset(inner.Range.Start.Byte)
		})
		p.Code, p.Name = problem.LegacySyntax, ""
		p.Message = map[string]string{"list": "list() went away after Terraform 0.14. Write tolist([…]).", "map": "map() went away after Terraform 0.14. Write tomap({…})."}[name]
	case e.DialectAssumed && funcs.Lookup(name, dialect.OpenTofu) != nil:
		p.Severity, p.Name, p.Message = problem.Warning, "", name+" exists only in OpenTofu. If you use that, set dialect to opentofu."
	case e.Newer:
		p.Severity = problem.Silent
	default:
		for _, f := range funcs.All(e.Dialect) {
			p.Candidates = append(p.Candidates, f.Name)
		}
	}
	if e.Report(p); p.Severity == problem.Error {
		return value.Blank(cty.DynamicPseudoType)
	}
	return value.ScanAll(args...).MarkSecrets(value.Gap(value.NoFunction, name+"()"))
}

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
		if arg.IsMarked() || !arg.IsKnown() || mayBeConverted && arg.ContainsMarked() {
			return cty.NilVal, false
		}
	}
	v, ok := f.Shortcut(append([]cty.Value{value.Bare(collection)}, args[1:]...))
	if !ok {
		return cty.NilVal, false
	}
	return value.Inherit(checkNumber(v), collection), true
}
