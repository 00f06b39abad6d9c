package ide

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Token is a word to colour. It lies on one line.
type Token struct {
	Start, End int
	Class      scope.Class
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
		return tokens(within, func(*scope.Word) bool { return false }), nil
	}
	var found []Token
	err := s.Visit(ctx, file.Dir(), func(in *analysis.Instance) bool {
		j := judge{in, map[digest.Hash]bool{}}
		var last *scope.Word
		apply := false
		found = tokens(within, func(w *scope.Word) bool {
			if !w.SharesReference(last) {
				last = w
				apply = j.reference(w.Reference())
			}
			return apply
		})
		return false
	})
	return found, err
}

func tokens(within syntax.Span, isApply func(*scope.Word) bool) []Token {
	found := make([]Token, 0, min(within.End-within.Start, 1<<20)/16)
	done := 0
	for part := range scope.Parts(within.File) {
		if !part.Overlaps(within) {
			continue
		}
		words := part.Words()
		for i := range words {
			w := &words[i]
			at := part.SpanOf(w)
			isShown := at.Start < at.End && within.Start < at.End && at.Start < within.End
			if !isShown || at.Start < done || spansLines(at.Text()) {
				continue
			}
			done = at.End
			found = append(found, Token{
				Start: at.Start, End: at.End, Class: w.Class,
				Declares: w.Role == scope.Declares || w.Role == scope.Binds,
				Apply:    w.InReference() && isApply(w),
			})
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

func stepName(step hcl.Traverser) string {
	name, _ := syntax.StepName(step)
	return name
}

// reference reports whether a reference, which may be nil, is known only after apply.
func (j judge) reference(steps hcl.Traversal) bool {
	if steps == nil {
		return false
	}
	address, length := config.Target(steps)
	n := j.in.Module.Lookup(address)
	if n == nil {
		return false
	}
	key := digest.Of(address)
	for _, step := range steps[length:] {
		_, splat := step.(hcl.TraverseSplat)
		index, literal := scope.IndexOf(step)
		key = key.Text(stepName(step)).Bool(splat).Bool(literal).Int(index)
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
	inner := scope.PastInstance(n, path)
	if len(inner) == 0 || stepName(inner[0]) == "" {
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
		v, _ := set.Project(config.Use{Target: n.Address, Attr: stepName(inner[0])})
		return unknownAt(v, path)
	}
	if n.Kind != config.Call {
		return false
	}
	children := j.in.Children(n)
	return len(children) > 0 && !slices.ContainsFunc(children, func(child *analysis.Instance) bool {
		output := child.Module.Output(stepName(inner[0]))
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
		if name := stepName(step); name != "" {
			v = value.At(v, name)
		} else if i, literal := scope.IndexOf(step); literal && value.IsContainer(v) && value.ShapeOf(v) == value.Sequence {
			element, diags := hcl.Index(value.Bare(v), cty.NumberIntVal(int64(i)), nil)
			if diags.HasErrors() {
				return false
			}
			v = element
		} else {
			v = value.Elem(v)
		}
	}
	return v != cty.NilVal && value.IsUnknown(v)
}
