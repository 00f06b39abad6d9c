package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// droppedKey reports a key that the type of a variable lacks. Terraform drops it without a word, and an optional attribute keeps its default:
//
//	server = { name = "web", sise = 5 }
var droppedKey = rule{declaration: reportDroppedKeys}

func reportDroppedKeys(l *linter, n *config.Node) {
	variable := n
	switch n.Kind {
	case config.Variable:
	case config.Argument:
		if !mayWriteKeys(n) {
			return
		}
		callee := l.snapshot.Callee(n.Parent)
		if callee == nil {
			return
		}
		variable = callee.Variable(n.Name)
	default:
		return
	}
	if variable == nil || n.Expr == nil || !holdsObject(variable.Var.Type) {
		return
	}
	search := keySearch{variable: variable}
	search.in(written{x: n.Expr, owner: n, span: n.Span}, variable.Var.Type)
	for _, r := range search.reports {
		r.Node = n
		l.reports = append(l.reports, r)
	}
}

// mayWriteKeys spares most arguments the search for their module.
func mayWriteKeys(argument *config.Node) bool {
	_, isText := argument.Expr.(*hclsyntax.TemplateExpr)
	_, isLiteral := argument.Expr.(*hclsyntax.LiteralValueExpr)
	return !isText && !isLiteral
}

// DroppedKeys returns the reports of the keys in x, a constant in a file of values, that a variable drops. span places the ranges of x.
func DroppedKeys(x hclsyntax.Expression, span func(hcl.Range) syntax.Span, variable *config.Node) []Report {
	search := keySearch{variable: variable}
	search.in(written{x: x, span: span}, variable.Var.Type)
	return search.reports
}

// written is an expression on the way to a variable.
type written struct {
	x hclsyntax.Expression
	// owner is nil in a file of values.
	owner *config.Node
	span  func(hcl.Range) syntax.Span
	// via is the first reference that was followed to get here, if any.
	via syntax.Span
}

func (w written) part(x hclsyntax.Expression) written {
	w.x = x
	return w
}

// keySearch compares the objects that are written out in an expression with the type that they are converted to.
type keySearch struct {
	variable *config.Node
	reports  []Report
	hops     int
}

func (s *keySearch) in(w written, t cty.Type) {
	if !holdsObject(t) {
		return
	}
	switch x := syntax.Unwrap(w.x).(type) {
	case *hclsyntax.ObjectConsExpr:
		s.inObject(w, x, t)
	case *hclsyntax.TupleConsExpr:
		for i, element := range x.Exprs {
			s.in(w.part(element), elementType(t, i))
		}
	case *hclsyntax.ConditionalExpr:
		s.in(w.part(x.TrueResult), t)
		s.in(w.part(x.FalseResult), t)
	case *hclsyntax.ForExpr:
		if t.IsCollectionType() && !x.Group {
			s.in(w.part(x.ValExpr), t.ElementType())
		}
	case *hclsyntax.FunctionCallExpr:
		if keepsElements(x) {
			for _, argument := range x.Args {
				s.in(w.part(argument), t)
			}
		}
	case *hclsyntax.ScopeTraversalExpr:
		s.behind(w, x, t)
	}
}

// holdsObject reports whether a conversion to t may drop a key.
func holdsObject(t cty.Type) bool {
	if t.IsCollectionType() {
		return holdsObject(t.ElementType())
	}
	return t.IsObjectType() || t.IsTupleType()
}

// elementType returns the type of the element of a sequence at index i, or cty.DynamicPseudoType.
func elementType(t cty.Type, i int) cty.Type {
	switch {
	case t.IsListType() || t.IsSetType():
		return t.ElementType()
	case t.IsTupleType() && i < t.Length():
		return t.TupleElementType(i)
	}
	return cty.DynamicPseudoType
}

// keepsElements reports whether the elements of a call's result are those of its arguments, as with merge and concat.
func keepsElements(call *hclsyntax.FunctionCallExpr) bool {
	f := funcs.Find(call.Name)
	return f != nil && !call.ExpandFinal && (f.Flow == funcs.FlowPasses || f.Flow == funcs.FlowReorders)
}

// behind follows a local, or each.value, to where its value is written.
func (s *keySearch) behind(w written, x *hclsyntax.ScopeTraversalExpr, t cty.Type) {
	if w.owner == nil || w.owner.RefOf(x) == nil || s.hops >= form.MaxHops {
		return
	}
	ref := w.owner.RefOf(x)
	// Each step is a key of an object around the value.
	for _, step := range slices.Backward(x.Traversal[min(ref.Steps, len(x.Traversal)):]) {
		name, isKey := syntax.StepName(step)
		if !isKey {
			return
		}
		t = cty.Object(map[string]cty.Type{name: t})
	}
	if w.via.File == nil {
		w.via = w.span(x.SrcRange)
	}
	switch target := w.owner.TargetOf(*ref); {
	case ref.Target == "each.value" && w.owner.ForEach != nil:
		s.hops++
		call := w.owner.Module.Lookup(cmp.Or(w.owner.Parent, w.owner).Address)
		s.in(written{call.ForEach, call, call.Span, w.via}, cty.Map(t))
	case target != nil && target.Kind == config.Local && !target.Broken:
		s.hops++
		s.in(written{target.Expr, target, target.Span, w.via}, t)
	}
}

func (s *keySearch) inObject(w written, object *hclsyntax.ObjectConsExpr, t cty.Type) {
	var keys []string
	for _, item := range object.Items {
		key, _ := syntax.KeyName(item.KeyExpr)
		keys = append(keys, key)
	}
	for i, item := range object.Items {
		switch key := keys[i]; {
		case t.IsMapType():
			s.in(w.part(item.ValueExpr), t.ElementType())
		case !t.IsObjectType() || key == "":
		case t.HasAttribute(key):
			s.in(w.part(item.ValueExpr), t.AttributeType(key))
		default:
			// A required attribute that is misspelt is also missing, and that is an error of its own.
			absent := slices.DeleteFunc(slices.Sorted(maps.Keys(t.AttributeTypes())), func(name string) bool { return slices.Contains(keys, name) })
			if guess := syntax.NearMiss(key, absent); guess == "" || t.AttributeOptional(guess) {
				s.report(w.part(item.KeyExpr), key, guess)
			}
		}
	}
}

// report adds the report of a key. guess is the attribute that it is a near miss of, or "".
func (s *keySearch) report(key written, name, guess string) {
	// What is written in a local may well have keys for other readers.
	isShared := key.via.File != nil
	if isShared && guess == "" {
		return
	}
	at := key.span(key.x.Range())
	r := Report{Code: problem.DroppedKey, Severity: problem.Warning, At: at}
	subject := "the key " + value.Clip(name, maxQuoted)
	if secret.OfVariable(s.variable.Decl) == secret.Declared {
		subject = "this key"
	}
	r.Text = fmt.Sprintf("The type of %s has no place for %s, so Terraform silently drops it.", s.variable.Address, subject)
	if guess == "" {
		r.Text += " Remove it, or add it to the type."
	} else {
		r.Text += " Did you mean " + guess + "?"
		if text := respell(at.Text(), name, guess); text != "" {
			r.Remedy.Propose = always(offer("Change to "+guess+", whose value then takes effect", edit.Replace(at, text)))
		}
	}
	if isShared {
		r.At = key.via
		r.relate(at, "where the key is written")
	}
	r.relate(s.variable.Span(s.variable.NameRange), "the variable with that type")
	s.reports = append(s.reports, r)
}
