package analysis

import (
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/value"
	"hcl-ls/internal/derived"
)

// result is an entry of the memo.
type result struct {
	compute.Result
	// carriers is filled in when a chain of causes first passes through the declaration.
	carriers atomic.Pointer[[]carrier]
}

// inProgress marks a declaration that is being evaluated.
var inProgress = &result{}

func unevaluated(n *config.Node, reason value.Reason) *result {
	return &result{Result: compute.Unevaluated(n.Decl, reason)}
}

// result returns the result of a declaration. It evaluates only if neither the instance nor the memo has it.
func (in *Instance) result(n *config.Node) *result {
	n = in.own(n)
	if n.Module != in.Module {
		return unevaluated(n, value.Overwritten)
	}
	switch r := in.results[n.Index]; {
	case r == inProgress:
		return unevaluated(n, value.Broken)
	case r != nil:
		return r
	case n.Broken || in.cycles.holds(n):
		in.results[n.Index] = unevaluated(n, value.Broken)
		return in.results[n.Index]
	}
	in.results[n.Index] = inProgress
	r := in.rememberedResult(n)
	in.results[n.Index] = r
	in.session.reads.Add(r.Reads)
	in.session.crashed = in.session.crashed || r.Crashed
	return r
}

// defaultKey covers the inputs of a variable that its caller leaves to its default.
type defaultKey struct {
	language   compute.Language
	identifies bool
}

// rememberedResult is [Instance.memoised]. Half of a library's declarations are variables that keep their defaults
// in most instances, so the declaration itself holds that result, which is much quicker to find.
func (in *Instance) rememberedResult(n *config.Node) *result {
	if n.Kind != config.Variable || in.Parent == nil || in.Call.Broken || in.argumentFor(n) != nil {
		return in.memoised(n)
	}
	return derived.Note(&n.Notes, defaultKey{in.language, in.tree.isCompared()}, func() *result {
		return &result{Result: in.evaluate(n, AsUsed, nil)}
	})
}

func (in *Instance) memoised(n *config.Node) *result {
	s := in.session.snapshot
	inputs := in.inputsOf(n)
	key := inputs.Key()
	if r, ok := s.shared.memo.get(key).(*result); ok && r.Reads.HoldIn(s.View()) {
		return r
	}
	r := &result{Result: compute.Evaluate(in.session.ctx, inputs, in.operandsOf(n, AsUsed), s.View(), nil)}
	// A crash may have kept a read from being recorded.
	if !r.Crashed {
		s.shared.memo.put(key, r, r.Bytes)
	}
	return r
}

// evaluate evaluates a declaration whatever the memo holds. tracer may be nil.
func (in *Instance) evaluate(n *config.Node, extent Extent, tracer *compute.Tracer) compute.Result {
	return compute.Evaluate(in.session.ctx, in.inputsOf(n), in.operandsOf(n, extent), in.session.snapshot.View(), tracer)
}

// Extent is how much of a resource or a module call a reference to it gives.
type Extent uint8

// The extents.
const (
	AsUsed       Extent = iota // only the attribute that the expression goes on to read
	WholeObjects               // all attributes, which is slow
)

func (in *Instance) operandsOf(n *config.Node, extent Extent) compute.Operands {
	return compute.Operands{Source: n.Text, Remember: in.session.snapshot.shared.memo.remember, Use: func(i int) cty.Value {
		use := n.Uses[i]
		target := n.Deps[i]
		switch {
		case target == nil:
			return in.builtin(use.Target)
		case extent == WholeObjects:
			return in.valueOf(target, config.Use{Target: use.Target})
		}
		return in.valueOf(target, use.Narrowed(target.Decl))
	}}
}
