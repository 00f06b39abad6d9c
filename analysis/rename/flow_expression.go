package rename

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// env is what the names in an expression stand for.
type env struct {
	scope.Scope
	// bound holds the loop variables and iterators.
	bound map[string]*shape
	// variables are those of a template.
	variables *shape
}

func (e env) bind(name string, s *shape) env {
	bound := map[string]*shape{}
	maps.Copy(bound, e.bound)
	bound[name] = s
	e.bound = bound
	return e
}

// consume evaluates an expression whose whole value counts.
func (f *flow) consume(e env, x hclsyntax.Expression) *shape {
	if x != nil && f.eval(e, x).holds() {
		f.escape(e.SpanOf(x.Range()), "used")
	}
	return other
}

// elementOf returns the shape of any element of a collection.
func (f *flow) elementOf(e env, x hclsyntax.Expression) *shape {
	return f.anyElement(f.eval(e, x), e.SpanOf(x.Range()))
}

// anyElement refuses the object itself: its keys, and with them the order of its values, change.
func (f *flow) anyElement(s *shape, at syntax.Span) *shape {
	if s.holds() && s.isObject {
		f.escape(at, "looped over or indexed")
	}
	return s.element()
}

// unify refuses where the object must have one type with something else, which may work only under the old name.
func (f *flow) unify(s *shape, at syntax.Span) *shape {
	if s.isMixed() {
		f.escape(at, "made to match another value")
	}
	return s
}

func (f *flow) eval(e env, x hclsyntax.Expression) *shape {
	switch x := syntax.Unwrap(x).(type) {
	case *hclsyntax.LiteralValueExpr:
		if x.Val.IsNull() {
			return nil
		}
	case *hclsyntax.ScopeTraversalExpr:
		return f.reference(e, x.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return f.steps(e, f.eval(e, x.Source), x.Traversal)
	case *hclsyntax.IndexExpr:
		return f.index(e, x.Collection, x.Key)
	case *hclsyntax.SplatExpr:
		return list(f.eval(e.bind(splatItem, f.eval(e, x.Source).splatted()), x.Each))
	case *hclsyntax.AnonSymbolExpr:
		return e.bound[splatItem]
	case *hclsyntax.ConditionalExpr:
		f.consume(e, x.Condition)
		return f.unify(join(f.eval(e, x.TrueResult), f.eval(e, x.FalseResult)), e.SpanOf(x.Range()))
	case *hclsyntax.TupleConsExpr:
		return list(f.evalAll(e, x.Exprs))
	case *hclsyntax.ObjectConsExpr:
		return f.object(e, x)
	case *hclsyntax.ObjectConsKeyExpr:
		return f.consume(e, x.Wrapped)
	case *hclsyntax.ForExpr:
		return f.loop(e, x)
	case *hclsyntax.FunctionCallExpr:
		return f.call(e, x)
	case *hclsyntax.BinaryOpExpr:
		f.operand(e, x.LHS, x.RHS)
		f.operand(e, x.RHS, x.LHS)
	case *hclsyntax.UnaryOpExpr:
		f.consume(e, x.Val)
	case *hclsyntax.TemplateJoinExpr:
		f.consume(e, x.Tuple)
	case *hclsyntax.TemplateExpr:
		for _, part := range x.Parts {
			f.consume(e, part)
		}
	}
	return other
}

// splatItem is the name, which no variable can have, for the element that a splat visits.
const splatItem = "*"

// evalAll returns the join of some expressions.
func (f *flow) evalAll(e env, xs []hclsyntax.Expression) *shape {
	var all *shape
	for _, x := range xs {
		all = join(all, f.eval(e, x))
	}
	return all
}

// operand evaluates one side of an operator. Against null, no name counts.
func (f *flow) operand(e env, x, opposite hclsyntax.Expression) {
	if v, ok := syntax.Literal(opposite); ok && v.IsNull() {
		f.eval(e, x)
		return
	}
	f.consume(e, x)
}

func (f *flow) reference(e env, path hcl.Traversal) *shape {
	root := path.RootName()
	if bound, ok := e.bound[root]; ok {
		return f.steps(e, bound, path[1:])
	}
	if e.variables != nil {
		return f.steps(e, e.variables, path)
	}
	if root == "each" && e.Top != nil && e.Top.Body != nil {
		return f.steps(e, f.each(e), path[1:])
	}
	address, length := config.Target(path)
	if n := e.Module.Lookup(address); n != nil {
		return f.steps(e, f.valueOf(n), path[length:])
	}
	return other
}

// each returns the shape of each in a block.
func (f *flow) each(e env) *shape {
	top := env{Scope: e.Scope}
	forEach := syntax.Argument(e.Top.Body, "for_each")
	// With overrides, for_each may be in another block than the use.
	if n := e.Module.Lookup(addressOf(e.Top)); n != nil && n.ForEach != nil {
		top.Scope = scope.Of(n)
		forEach = n.ForEach
	}
	if forEach == nil {
		return other
	}
	// There is no each in for_each itself.
	top.Top = nil
	return iterator(f.elementOf(top, forEach))
}

// addressOf returns the address of a resource, a data source or a module call.
func addressOf(block *hclsyntax.Block) string {
	return strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
}

func (f *flow) steps(e env, s *shape, steps hcl.Traversal) *shape {
	for _, step := range steps {
		if !s.holds() {
			break
		}
		if name, ok := syntax.StepName(step); ok {
			s = f.attribute(s, name, e.NameIn(step.SourceRange(), name))
		} else {
			s = f.anyElement(s, e.SpanOf(step.SourceRange()))
		}
	}
	return s
}

func (f *flow) index(e env, collection, key hclsyntax.Expression) *shape {
	if name, ok := syntax.String(key); ok {
		return f.attribute(f.eval(e, collection), name, e.NameIn(key.Range(), name))
	}
	f.consume(e, key)
	return f.elementOf(e, collection)
}

// attribute returns the shape under a name that is written at a place, and records a read of the renamed output.
func (f *flow) attribute(s *shape, name string, at syntax.Span) *shape {
	if !s.holds() || !s.isObject {
		return s.at(name)
	}
	switch name {
	case f.name:
		// It fails today, but try or lookup may hide that.
		f.refuse(f.alreadyUsed(at))
	case f.old:
		if _, isField := s.fields[name]; isField || s.isOther || s.entries != nil {
			f.refuse(f.ambiguous(at))
		}
		f.reads = append(f.reads, at)
		if f.output != nil {
			return f.valueOf(f.output)
		}
	}
	return s.at(name)
}

func (f *flow) object(e env, x *hclsyntax.ObjectConsExpr) *shape {
	fields := map[string]*shape{}
	var entries *shape
	for _, item := range x.Items {
		element := f.eval(e, item.ValueExpr)
		if name, ok := syntax.KeyName(item.KeyExpr); ok {
			fields[name] = element
			continue
		}
		f.consume(e, item.KeyExpr)
		entries = join(entries, cmp.Or(element, other))
	}
	return mapping(fields, entries)
}

func (f *flow) loop(e env, x *hclsyntax.ForExpr) *shape {
	inner := e.bind(x.KeyVar, other).bind(x.ValVar, f.elementOf(e, x.CollExpr))
	f.consume(inner, x.CondExpr)
	f.consume(inner, x.KeyExpr)
	element := f.eval(inner, x.ValExpr)
	switch {
	case x.KeyExpr == nil:
		return list(element)
	case x.Group:
		return mapping(nil, list(element))
	}
	return mapping(nil, cmp.Or(element, other))
}

// call has a rule for each function that only moves the parts of its arguments.
func (f *flow) call(e env, x *hclsyntax.FunctionCallExpr) *shape {
	at := e.SpanOf(x.Range())
	name := scope.FunctionName(x)
	if name == "lookup" && len(x.Args) >= 2 && !x.ExpandFinal {
		return join(f.index(e, x.Args[0], x.Args[1]), f.evalAll(e, x.Args[2:]))
	}
	args := make([]*shape, len(x.Args))
	for i, arg := range x.Args {
		args[i] = f.eval(e, arg)
		if x.ExpandFinal && i == len(args)-1 {
			args[i] = f.anyElement(args[i], at)
		}
	}
	all := join(args...)
	if !all.holds() {
		return other
	}
	switch name {
	case "length", "can", "issensitive":
		return other
	case "try", "merge", "coalescelist", "sensitive", "nonsensitive":
		return all
	case "coalesce":
		return f.unify(all, at)
	case "keys":
		f.anyElement(all, at)
		return other
	case "one", "element":
		return f.anyElement(args[0], at)
	case "values", "reverse", "slice":
		return list(f.anyElement(args[0], at))
	case "concat":
		return list(f.anyElement(all, at))
	case "tolist", "distinct":
		return list(f.unify(f.anyElement(all, at), at))
	case "tomap":
		return mapping(nil, f.unify(f.anyElement(all, at), at))
	case "flatten":
		return list(all.flattened())
	case "zipmap":
		return mapping(nil, f.anyElement(args[len(args)-1], at))
	case "templatefile":
		if len(args) == 2 && f.render(e, x.Args[1], args[1]) {
			return other
		}
	}
	f.escape(at, "given to "+value.Printable(name))
	return other
}

// render follows the variables of a call of templatefile, which are written as x, into its templates.
// It returns false if the templates can't all be read.
func (f *flow) render(e env, x hclsyntax.Expression, variables *shape) bool {
	if e.variables != nil || !variables.holds() {
		return false
	}
	calls := f.resolver.RenderingsIn(e.Module)
	i := slices.IndexFunc(calls, func(call scope.Rendering) bool { return call.Variables == x })
	if i < 0 {
		return false
	}
	templates := f.resolver.Files(e.Module, calls[i].Paths)
	isAll := slices.EqualFunc(templates, calls[i].Paths, func(file *syntax.File, path string) bool { return file.Path == path })
	if !isAll || len(templates) == 0 {
		return false
	}
	for _, template := range templates {
		body, problem := template.Template()
		if problem != nil {
			return false
		}
		given := variables
		for _, call := range f.resolver.RenderingsOf(template) {
			if call.Variables != x || call.Module != e.Module {
				given = join(given, f.otherRendering(call))
			}
		}
		f.consume(env{Scope: scope.Scope{File: template}, variables: given}, body)
	}
	return true
}

// otherRendering returns the shape of the variables that another call gives to a template.
// Inside a loop it has no bindings to go by, and assumes the worst.
func (f *flow) otherRendering(call scope.Rendering) *shape {
	if call.Loops != nil || f.isRendering {
		return other
	}
	// The variables may themselves call templatefile.
	f.isRendering = true
	defer func() { f.isRendering = false }()
	return f.eval(env{Scope: call.Scope}, call.Variables)
}
