package ide

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Class is what a token is.
type Class uint8

// The classes.
const (
	Keyword   Class = iota // a block of the language, var and the like, true, false and null
	Type                   // a resource type, a type constraint, a label that is no name
	Struct                 // a nested block of a provider
	Namespace              // a module call or a test's run
	Parameter              // an input variable
	Variable               // any other name
	Property               // an argument, an attribute or a key
	Function
	Number
	String
)

// Token is a word to colour. It lies on one line.
type Token struct {
	Start, End int
	Class      Class
	// Declares says that it is the name in a declaration.
	Declares bool
	// Apply says that it is in a reference whose value is known only after apply.
	Apply bool
}

// Tokens returns the tokens that touch a span, in order and without overlaps.
// Apply is as in the first instance of the module.
func Tokens(ctx context.Context, s *analysis.Snapshot, within syntax.Span) ([]Token, error) {
	file := within.File
	if file.IsJSON() {
		return nil, nil
	}
	if file.Kind != syntax.Config {
		return tokens(within, func(*word) bool { return false }), nil
	}
	var found []Token
	err := s.Visit(ctx, file.Dir(), func(in *analysis.Instance) bool {
		j := judge{in, map[digest.Hash]bool{}}
		var last *chain
		apply := false
		found = tokens(within, func(w *word) bool {
			if w.chain != last {
				last, apply = w.chain, !w.chain.address && j.chain(w, w.loops, *w.chain, nil)
			}
			return apply
		})
		return false
	})
	return found, err
}

func tokens(within syntax.Span, isApply func(*word) bool) []Token {
	file := within.File
	found := make([]Token, 0, min(within.End-within.Start, 1<<20)/16)
	done := 0
	for _, part := range parts(file) {
		if part.Offset > within.End || part.Offset+len(textOf(file, part)) < within.Start {
			continue
		}
		words := pageOf(file, part).words
		for i := range words {
			w := &words[i]
			at := file.Span(part.Offset+w.start, part.Offset+w.end)
			if at.Start < done || at.Start == at.End || at.End <= within.Start || at.Start >= within.End || spansLines(at.Text()) {
				continue
			}
			done = at.End
			found = append(found, Token{at.Start, at.End, w.class, w.role == declares || w.role == binds, (w.role == reads || w.role == leads) && isApply(w)})
		}
	}
	return found
}

func spansLines(text string) bool {
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' {
			return true
		}
	}
	return false
}

// judge tells which references are known only after apply, from the remembered values of declarations.
type judge struct {
	in      *analysis.Instance
	verdict map[digest.Hash]bool
}

// chain judges a path into a chain near the word w. A loop variable stands for any element of its collection.
func (j judge) chain(w *word, loops *binding, c chain, path hcl.Traversal) bool {
	if c.base != nil || len(c.steps) == 0 || len(c.steps)+len(path) > maxSteps {
		return false
	}
	steps := c.steps
	if len(path) > 0 {
		steps = slices.Concat(steps, path)
	}
	if b := loops.lookup(steps.RootName()); b != nil {
		inner, ok := b.element(steps[1:])
		return ok && j.chain(w, b.around, unroll(b.collection, nil), inner)
	}
	address, length := config.Target(steps)
	if address == "each.value" && w.top != nil && w.top.Body.Attributes["for_each"] != nil {
		return j.chain(w, nil, unroll(w.top.Body.Attributes["for_each"].Expr, nil), prepend(anyElement, steps[length:]))
	}
	n := j.in.Module.Lookup(address)
	if n == nil {
		return false
	}
	key := digest.Of(address)
	for _, step := range steps[length:] {
		_, splat := step.(hcl.TraverseSplat)
		index, literal := indexOf(step)
		key = key.Text(nameOf(step)).Bool(splat).Bool(literal).Int(index)
	}
	apply, ok := j.verdict[key]
	if !ok {
		apply = j.declaration(n, steps[length:])
		j.verdict[key] = apply
	}
	return apply
}

// declaration asks for one attribute or output: whole objects cost far more.
func (j judge) declaration(n *config.Node, path hcl.Traversal) bool {
	if n.Kind == config.Variable || n.Kind == config.Local {
		return unknownAt(j.in.Value(n), path)
	}
	inner := pastInstance(n, path)
	if len(inner) == 0 || nameOf(inner[0]) == "" {
		return false
	}
	// A splat gives a list whose length is known.
	if _, splat := path[0].(hcl.TraverseSplat); splat {
		return false
	}
	if n.Kind == config.Resource {
		set := j.in.Resource(n)
		if set == nil {
			return false
		}
		v, _ := set.Project(config.Use{Target: n.Address, Attr: nameOf(inner[0])})
		return unknownAt(v, path)
	}
	if n.Kind != config.Call {
		return false
	}
	children := j.in.Children(n)
	return len(children) > 0 && !slices.ContainsFunc(children, func(child *analysis.Instance) bool {
		output := child.Module.Output(nameOf(inner[0]))
		return output == nil || !unknownAt(child.Value(output), inner[1:])
	})
}

// unknownAt reports whether the plan certainly has an unknown at a path into v.
func unknownAt(v cty.Value, path hcl.Traversal) bool {
	for _, step := range path {
		if v == cty.NilVal || value.IsUnknown(v) {
			break
		}
		if _, splat := step.(hcl.TraverseSplat); splat {
			return false
		}
		if name := nameOf(step); name != "" {
			v = value.At(v, name)
		} else if i, literal := indexOf(step); literal && value.IsContainer(v) && value.ShapeOf(v) == value.Sequence {
			var diags hcl.Diagnostics
			if v, diags = hcl.Index(value.Bare(v), cty.NumberIntVal(int64(i)), nil); diags.HasErrors() {
				return false
			}
		} else {
			v = value.Elem(v)
		}
	}
	return v != cty.NilVal && value.IsUnknown(v)
}
