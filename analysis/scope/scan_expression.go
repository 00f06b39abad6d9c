package scope

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// expression records the words of x. If x is part of a variable's value, trail leads there from the variable's name.
func (s *scanner) expression(x hclsyntax.Expression, trail hcl.Traversal) {
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr, *hclsyntax.SplatExpr:
		s.traversal(x)
	case *hclsyntax.LiteralValueExpr:
		if x.Val.Type() == cty.Number {
			s.add(x.SrcRange, "", Number, Inert)
		} else if x.Val.Type() == cty.Bool || x.Val.IsNull() {
			s.add(x.SrcRange, "", Keyword, Inert)
		}
	case *hclsyntax.TemplateExpr:
		s.template(x)
	case *hclsyntax.TemplateWrapExpr:
		s.expression(x.Wrapped, trail)
	case *hclsyntax.TemplateJoinExpr:
		s.expression(x.Tuple, nil)
	case *hclsyntax.ParenthesesExpr:
		s.expression(x.Expression, trail)
	case *hclsyntax.UnaryOpExpr:
		s.expression(x.Val, nil)
	case *hclsyntax.BinaryOpExpr:
		s.expression(x.LHS, nil)
		s.expression(x.RHS, nil)
	case *hclsyntax.ConditionalExpr:
		s.expression(x.Condition, nil)
		s.expression(x.TrueResult, trail)
		s.expression(x.FalseResult, trail)
	case *hclsyntax.TupleConsExpr:
		trail = extend(trail, anyElement)
		for _, item := range x.Exprs {
			s.expression(item, trail)
		}
	case *hclsyntax.ObjectConsExpr:
		s.object(x, trail)
	case *hclsyntax.ObjectConsKeyExpr:
		s.expression(x.Wrapped, nil)
	case *hclsyntax.ForExpr:
		s.loop(x, trail)
	case *hclsyntax.FunctionCallExpr:
		s.call(x, trail)
	}
}

// extend adds a step to a trail. Nil, which is no trail, stays nil. An empty one is that of an object whose keys name variables.
func extend(trail hcl.Traversal, step hcl.Traverser) hcl.Traversal {
	switch name := nameOf(step); {
	case trail == nil || len(trail) >= maxSteps, len(trail) == 0 && name == "":
		return nil
	case len(trail) == 0:
		step = hcl.TraverseRoot{Name: name}
	}
	return append(slices.Clip(trail), step)
}

// template leaves escapes and heredocs to the editor's grammar, which colours inside them.
func (s *scanner) template(x *hclsyntax.TemplateExpr) {
	start, end := locate(s.text, x.SrcRange.Start.Byte, x.SrcRange.End.Byte, "")
	text := s.text[start:end]
	isQuoted := x.IsStringLiteral() && s.kind != syntax.Plain && strings.HasPrefix(text, `"`)
	if isQuoted && !strings.ContainsAny(text, "\\\r\n") {
		s.add(x.SrcRange, "", String, Inert)
	}
	for _, part := range x.Parts {
		s.expression(part, nil)
	}
}

func (s *scanner) object(x *hclsyntax.ObjectConsExpr, trail hcl.Traversal) {
	for _, item := range x.Items {
		name, ok := syntax.KeyName(item.KeyExpr)
		if !ok {
			s.expression(item.KeyExpr, nil)
			s.expression(item.ValueExpr, extend(trail, anyElement))
			continue
		}
		w := s.add(item.KeyExpr.Range(), name, Property, Defines)
		inner := extend(trail, hcl.TraverseAttr{Name: name})
		if inner != nil {
			w.Role = Sets
			w.chain = &chain{steps: inner}
		}
		s.expression(item.ValueExpr, inner)
	}
}

// headWords matches the comments and names in the head of a loop, whose variables have no ranges in the tree.
var headWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)/\*.*?\*/|(?:#|//)[^\n]*|[\pL\pN\pM\p{Pc}][\pL\pN\pM\p{Pc}-]*`)
})

func (s *scanner) loop(x *hclsyntax.ForExpr, trail hcl.Traversal) {
	s.expression(x.CollExpr, nil)
	around := s.loops
	s.loops = around.bind(x)
	s.loopVariables(x)
	s.expression(x.KeyExpr, nil)
	s.expression(x.ValExpr, extend(trail, anyElement))
	s.expression(x.CondExpr, nil)
	s.loops = around
}

// loopVariables records the names in the head of the innermost loop, and gives their bindings a place.
func (s *scanner) loopVariables(x *hclsyntax.ForExpr) {
	variables := []*Binding{s.loops}
	if x.KeyVar != "" {
		variables = []*Binding{s.loops.outer, s.loops}
	}
	start, end := locate(s.text, x.OpenRange.Start.Byte, x.CollExpr.Range().Start.Byte, "")
	opened := false
	for _, match := range headWords().FindAllStringIndex(s.text[start:end], -1) {
		name := s.text[start+match[0] : start+match[1]]
		if opened && len(variables) > 0 && name == variables[0].name {
			b := variables[0]
			b.start = start + match[0]
			b.end = start + match[1]
			s.add(hcl.Range{Start: hcl.Pos{Byte: b.start}, End: hcl.Pos{Byte: b.end}}, b.name, Variable, Binds)
			variables = variables[1:]
		}
		opened = opened || name == "for"
	}
}

func (s *scanner) call(x *hclsyntax.FunctionCallExpr, trail hcl.Traversal) {
	s.add(x.NameRange, "", Function, Inert)
	name := FunctionName(x)
	if funcs.Find(name).TakesFile() && len(x.Args) > 0 {
		s.fileCalls = append(s.fileCalls, fileCall{x, s.top, s.loops})
	}
	if flowOf(x) != funcs.FlowPasses {
		trail = nil
	}
	for i, arg := range x.Args {
		key, literal := syntax.String(arg)
		switch {
		case i == 1 && name == "convert":
			s.constraint(arg)
		case i == 1 && name == "lookup" && literal:
			// lookup(x, "id") reads x.id.
			w := s.add(arg.Range(), key, Property, Reads)
			w.chain = &chain{base: x.Args[0], steps: hcl.Traversal{hcl.TraverseAttr{Name: key}}}
		default:
			s.expression(arg, trail)
		}
	}
}

func (s *scanner) traversal(x hclsyntax.Expression) {
	// The keys in an address are ordinary expressions.
	addresses := s.addresses
	s.addresses = false
	c := unroll(x, func(key hclsyntax.Expression) { s.expression(key, nil) })
	s.expression(c.base, nil)
	s.addresses = addresses
	c.isAddress = addresses

	named, class, builtin := s.namedStep(c)
	for i, step := range c.steps {
		name := nameOf(step)
		if name == "" {
			continue
		}
		w := s.add(step.SourceRange(), name, Property, Reads)
		w.chain = &c
		w.step = i
		switch {
		case i >= maxSteps:
			w.Role = Inert
		case i == named:
			w.Class = class
		case i < named:
			w.Role = Leads
			w.step = named
			w.Class = Type
			if i == 0 && builtin {
				w.Class = Keyword
			}
		}
	}
}

// namedStep returns the step that holds the name of a declaration or a variable, or -1, and that
// name's class. Builtin says that the chain starts with a word of the language, such as var.
func (s *scanner) namedStep(c chain) (step int, class Class, builtin bool) {
	if c.base != nil || len(c.steps) == 0 {
		return -1, Variable, false
	}
	root := nameOf(c.steps[0])
	if s.kind == syntax.Plain || s.loops.lookup(root) != nil {
		return 0, Variable, false
	}
	_, length := config.Target(c.steps)
	if class, ok := classAfter(root); ok && length <= len(c.steps) {
		return length - 1, class, true
	}
	return min(length, len(c.steps)) - 1, Variable, false
}

// classAfter returns the class of the name that a reference with that first step leads to.
// It returns false unless root is one of the language's own words, such as var or each.
func classAfter(root string) (Class, bool) {
	switch row := schema.ReferencedInTests(root); {
	case row != nil:
		return classOf(row), true
	case root == "self":
		return Keyword, true
	}
	return Property, config.IsBuiltin(root)
}
