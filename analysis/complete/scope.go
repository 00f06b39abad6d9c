package complete

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

const (
	// maxInstances is how many module instances are tried for one that has keys to offer.
	maxInstances = 4
	// maxEvaluations bounds the loops and locals that one scope evaluates itself.
	maxEvaluations = 100
	// maxExpression is the size of the longest text that is evaluated for its keys.
	maxExpression = 64 << 10
)

// evaluation gives the values of the names at the cursor, in one module instance.
type evaluation struct {
	*request
	in       *analysis.Instance
	bindings []*binding
	// byTypes makes each variable and resource an unknown of its type. That gives
	// a shape to the elements of what is empty in this instance.
	byTypes bool
	// last says that no other scope will be tried.
	last        bool
	locals      map[*config.Node]cty.Value
	evaluations int
}

// binding is a name that the code around the cursor defines. One element stands for all.
type binding struct {
	name string
	role role
	// collection is what it goes through.
	collection []token
	value      cty.Value
}

type role uint8

const (
	loopKey role = iota
	loopElement
	iterator // each, or that of a dynamic block
	counter
	self
	given // a variable of a template, which has its value
)

// evaluating calls offer with one scope after another, until it says that it
// found something. Items are finished there, since an instance lives no longer.
func (r *request) evaluating(offer func(*evaluation) (found bool)) {
	found := false
	try := func(in *analysis.Instance, bindings []*binding, byTypes, last bool) {
		if found = offer(&evaluation{request: r, in: in, bindings: append(bindings, r.bindings()...), byTypes: byTypes, last: last}); found || last {
			r.settle()
		}
	}
	// These fail only if the context ends, which At reports.
	switch dir, tried := r.subject().Dir, 0; r.file.Kind {
	case syntax.Plain:
		r.renderings(func(in *analysis.Instance, variables []*binding) bool {
			try(in, variables, false, false)
			return !found
		})
		return
	case syntax.Test:
		_ = r.snapshot.VisitRoot(r.ctx, r.snapshot.ShownAsRoot(dir), func(in *analysis.Instance) { try(in, nil, false, false) })
	default:
		_ = r.snapshot.Visit(r.ctx, dir, func(in *analysis.Instance) bool {
			try(in, nil, false, false)
			tried++
			return !found && tried < maxInstances
		})
	}
	if !found {
		_ = r.snapshot.VisitRoot(r.ctx, r.snapshot.ShownAsRoot(r.subject().Dir), func(in *analysis.Instance) { try(in, nil, true, true) })
	}
}

// bindings returns the names that blocks and loops define at the cursor, from the outermost.
func (c *cursor) bindings() []*binding {
	var all []*binding
	bindLoop := func(l *loop) {
		all = append(all, &binding{name: l.key, role: loopKey, collection: l.collection}, &binding{name: l.element, role: loopElement, collection: l.collection})
	}
	for i, block := range c.blocks {
		// A block's count or for_each can't see its own instances.
		deciding := i == len(c.blocks)-1 && (c.line.name() == "count" || c.line.name() == "for_each")
		switch name := block.name(); {
		case name == "provisioner" || name == "connection" || name == "postcondition":
			all = append(all, &binding{name: "self", role: self})
		case deciding || name == "locals" || name == "variables":
		case name == "dynamic":
			all = append(all, &binding{name: cmp.Or(block.find("iterator").literal(), block.label(0)), role: iterator, collection: block.find("for_each").value()})
		case i > 0 && name != "data":
		case block.find("count") != nil:
			all = append(all, &binding{name: "count", role: counter, collection: block.find("count").value()})
		case block.find("for_each") != nil:
			all = append(all, &binding{name: "each", role: iterator, collection: block.find("for_each").value()})
		}
	}
	for _, f := range c.frames {
		if l := loopOf(f.before); l != nil && l.complete {
			bindLoop(l)
		}
		for _, l := range f.openDirectives() {
			bindLoop(l)
		}
	}
	return all
}

// openDirectives returns the for directives of a string that have not ended before the cursor.
func (f frame) openDirectives() (open []*loop) {
	for _, part := range f.before {
		if part.kind != directive || len(part.inner) == 0 {
			continue
		}
		if l := loopOf(part.inner); l != nil {
			open = append(open, l)
		} else if part.inner[0].is("endfor") && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return open
}

// lookUp returns the place of the innermost binding of a name among the first n, or -1.
func (s *evaluation) lookUp(name string, n int) int {
	for i, b := range slices.Backward(s.bindings[:n]) {
		if b.name == name {
			return i
		}
	}
	return -1
}

func unjudged() cty.Value { return value.Gap(value.Broken, "the expression") }

// bound returns the value of a binding.
func (s *evaluation) bound(i int) cty.Value {
	b := s.bindings[i]
	if b.value != cty.NilVal {
		return b.value
	}
	switch b.role {
	case counter:
		b.value = cty.ObjectVal(map[string]cty.Value{"index": keyOf(s.evaluateText(s.source(b.collection), i), cty.Number)})
	case self:
		b.value = unjudged()
		if block := s.bodyOf(s.blocks[:1]).block; block != nil {
			b.value = value.HoleOf(b.value).New(block.Type())
		}
	default:
		key, element := anyEntry(s.evaluateText(s.source(b.collection), i))
		b.value = map[role]cty.Value{loopKey: key, loopElement: element, iterator: cty.ObjectVal(map[string]cty.Value{"key": key, "value": element})}[b.role]
	}
	return b.value
}

// keyOf returns an unknown of a type, that the plan knows if it knows v itself.
func keyOf(v cty.Value, t cty.Type) cty.Value {
	if value.IsUnknown(v) {
		return partOf(v, cty.NilVal, t)
	}
	return partOf(v, value.Hole{May: value.Whole}.New(t), t)
}

// partOf returns what is taken from v, given what that is when the plan knows v.
// Part is cty.NilVal if v is empty or null, or if the plan never knows it.
func partOf(v, part cty.Value, t cty.Type) cty.Value {
	if part != cty.NilVal && t == cty.DynamicPseudoType {
		t = part.Type()
	}
	switch {
	case value.MayBeUnknown(v):
		part = value.OrUnknown(part, t, value.HoleOf(v).Origins)
	case part == cty.NilVal:
		part = value.From(value.Origin{Reason: value.NoInstance, Address: "the collection"}).New(t)
	}
	return value.Inherit(part, v)
}

// anyEntry returns a key and an element that stand for any of a collection's.
func anyEntry(collection cty.Value) (key, element cty.Value) {
	t, elementType := collection.Type(), cty.DynamicPseudoType
	if t.IsCollectionType() {
		elementType = t.ElementType()
	}
	switch element = partOf(collection, value.Elem(collection), elementType); {
	case value.ShapeOf(collection) == value.Sequence && !t.IsSetType():
		return keyOf(collection, cty.Number), element
	case value.ShapeOf(collection) == value.Mapping:
		return keyOf(collection, cty.String), element
	case t.IsSetType():
		return element, element
	}
	// It may be a set, whose keys are its elements.
	return value.Join(keyOf(collection, cty.DynamicPseudoType), element, nil), element
}

// valueOf evaluates some tokens at the cursor. After a splat, it gives one element.
func (s *evaluation) valueOf(tokens []token) cty.Value {
	n, head := len(s.bindings), ""
	defer func() { s.bindings = s.bindings[:n] }()
	for isOperand := len(operand(tokens)) == len(tokens); isOperand && s.evaluations < maxEvaluations; {
		i := slices.IndexFunc(tokens, func(t token) bool {
			return t.kind == '*' || t.kind == '[' && len(t.inner) == 1 && t.inner[0].kind == '*'
		})
		if i < 0 {
			break
		}
		source := tokens[:i]
		if last(source).kind == '.' {
			source = source[:i-1]
		}
		item := s.evaluateText(head+s.source(source), len(s.bindings))
		if value.ShapeOf(item) != value.Mapping {
			_, item = anyEntry(item)
		}
		head, tokens = "splat-element", tokens[i+1:]
		s.bindings = append(s.bindings, &binding{name: head, role: given, value: item})
	}
	return s.evaluateText(head+s.source(tokens), len(s.bindings))
}

// evaluateText evaluates an expression that sees the first n bindings.
func (s *evaluation) evaluateText(text string, n int) cty.Value {
	if len(text) <= maxExpression && s.evaluations < maxEvaluations {
		if x, problem := syntax.ParseExpression("("+text+"\n)", ""); problem == nil {
			return s.secrecyOf(x).Hide(s.evaluate(x, n))
		}
	}
	s.evaluations++
	return unjudged()
}

// secrecyOf returns the secrecy of an expression that is taken from the text around the cursor.
func (s *evaluation) secrecyOf(x hclsyntax.Expression) secret.Level {
	// What a reference names is not secret just because it is used here. Of anything else, even the keys are.
	if _, isReference := syntax.Unwrap(x).(*hclsyntax.ScopeTraversalExpr); !isReference && s.inSecret() {
		return secret.Declared
	}
	return secret.OfReference(x, x.Range())
}

func (s *evaluation) evaluate(x hclsyntax.Expression, n int) cty.Value {
	result := unjudged()
	if s.evaluations++; s.evaluations > maxEvaluations {
		return result
	}
	e := s.in.Evaluator()
	e.Secrets = secret.InDeclaration(config.Expression(x, ""), secret.Receiver{})
	declared := e.Resolve
	e.Resolve = func(x *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
		if i := s.lookUp(x.Traversal.RootName(), n); i >= 0 {
			return s.bound(i), 1
		}
		if s.file.Kind == syntax.Plain {
			return unjudged(), 1
		}
		address, steps := config.Target(x.Traversal)
		if s.file.Kind == syntax.Test && x.Traversal.RootName() == "output" && address != "" {
			if output := s.in.Module.Output(address[len("output."):]); output != nil {
				return s.in.Value(output), steps
			}
		}
		if target := s.in.Module.Lookup(address); s.byTypes && target != nil {
			if v := s.byType(target); v != cty.NilVal {
				return v, steps
			}
		}
		return declared(x)
	}
	e.Guard(hcl.Range{}, func() {
		if v := e.Value(x); !e.Failed(0) && !value.Scan(v).Huge() {
			result = v
		}
	})
	return result
}

// byType returns what a declaration gives for any inputs, or cty.NilVal.
func (s *evaluation) byType(n *config.Node) cty.Value {
	hole := value.From(value.Origin{Reason: value.NoInstance, Address: n.Address})
	switch n.Kind {
	case config.Variable:
		return n.Var.Mark(hole.New(n.Var.Type.WithoutOptionalAttributesDeep()))
	case config.Local:
		if s.locals == nil {
			s.locals = map[*config.Node]cty.Value{}
		}
		if s.locals[n] == cty.NilVal {
			s.locals[n] = unjudged()
			s.locals[n] = s.evaluate(n.Expr, 0)
		}
		return s.locals[n]
	case config.Resource:
		if block := s.schemaOf(n); block != nil {
			t := block.Type()
			if n.Count != nil {
				t = cty.List(t)
			} else if n.ForEach != nil {
				t = cty.Map(t)
			}
			return hole.New(t)
		}
	}
	return cty.NilVal
}
