package analysis

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// maxWrittenSteps cuts a chain to the places where a value is written. A value that is made of many has a step for each.
const maxWrittenSteps = 8

// causesOfValue leads from the expression at a range of a declaration to where its value is written.
func (in *Instance) causesOfValue(n *config.Node, r hcl.Range) []Step {
	steps := in.writtenChain(nil, n, r, nil)
	if steps == nil && in.Parent != nil {
		return in.suppliers(n, r)
	}
	return steps
}

// writtenChain appends the steps from the expression at a range of a declaration to where its parts are written.
// keys are those that were read of its value, as "name" is in local.settings.name.
func (in *Instance) writtenChain(steps []Step, n *config.Node, r hcl.Range, keys []string) []Step {
	for _, ref := range n.Refs {
		if len(steps) >= maxWrittenSteps || ref.Expr.SrcRange.Filename != r.Filename || !r.Overlaps(ref.Expr.SrcRange) {
			continue
		}
		read := keysIn(ref.Expr.Traversal[min(ref.Steps, len(ref.Expr.Traversal)):])
		if ref.Expr.SrcRange == r {
			read = append(read, keys...)
		}
		if target := n.TargetOf(ref); target != nil {
			steps = in.followWritten(steps, target, read)
		} else if strings.HasPrefix(ref.Target, "each.") && !ref.Counting {
			steps = in.followEach(steps, n)
		}
	}
	return steps
}

// keysIn returns the names in a traversal, up to its first index.
func keysIn(traversal hcl.Traversal) []string {
	var keys []string
	for _, step := range traversal {
		name, isName := syntax.StepName(step)
		if !isName {
			break
		}
		keys = append(keys, name)
	}
	return keys
}

// followEach continues a chain at the for_each that repeats a declaration.
func (in *Instance) followEach(steps []Step, n *config.Node) []Step {
	if n.Kind == config.Argument {
		n = n.Parent
	}
	if n.ForEach == nil {
		return steps
	}
	return in.stepInto(steps, Step{Node: n, Subject: "each", Note: "from the for_each of", Object: n.Title()}, n.ForEach, nil)
}

// followWritten continues a chain at a declaration, of whose value keys were read.
func (in *Instance) followWritten(steps []Step, n *config.Node, keys []string) []Step {
	switch n.Kind {
	case config.Local:
		return in.stepInto(steps, Step{Node: n, Subject: n.Address}, n.Expr, keys)
	case config.Variable:
		return in.followVariable(steps, n, keys)
	case config.Resource:
		if len(keys) > 0 && n.Block.Body.Attributes[keys[0]] != nil {
			step := Step{Node: n, Subject: n.Address + "." + keys[0], Note: "as configured"}
			return in.stepInto(steps, step, n.Block.Body.Attributes[keys[0]].Expr, keys[1:])
		}
	case config.Call:
		if children := in.Children(n); len(children) == 1 && len(keys) > 0 {
			return children[0].followOutput(steps, keys[0], keys[1:])
		}
	}
	return steps
}

func (in *Instance) followOutput(steps []Step, name string, keys []string) []Step {
	for _, output := range in.Module.All(config.Output) {
		if output.Name == name && output.Expr != nil {
			return in.stepInto(steps, Step{Node: output, Subject: in.Call.Address + "." + name, Note: "an output"}, output.Expr, keys)
		}
	}
	return steps
}

func (in *Instance) followVariable(steps []Step, n *config.Node, keys []string) []Step {
	if argument := in.argumentFor(n); argument != nil {
		return in.Parent.stepInto(steps, in.passedBy(n, argument), argument.Expr, keys)
	}
	input := in.inputFor(n)
	switch {
	case input != nil && input.At.File != nil:
		return withStep(steps, Step{At: input.At, Node: n, Subject: n.Address, Note: "which is set here"})
	case input != nil:
		return withStep(steps, Step{At: n.Span(n.NameRange), Node: n, Subject: n.Address, Note: "which the settings or the environment set"})
	case n.Expr != nil:
		return in.stepInto(steps, Step{Node: n, Subject: n.Address, Note: "which has this default"}, n.Expr, keys)
	}
	return steps
}

// stepInto appends a step at the part of x that keys select, and follows the references in that part. x lies in step.Node.
func (in *Instance) stepInto(steps []Step, step Step, x hclsyntax.Expression, keys []string) []Step {
	for len(keys) > 0 && itemOf(x, keys[0]) != nil {
		x = itemOf(x, keys[0])
		keys = keys[1:]
	}
	step.At = step.Node.Span(x.Range())
	longer := withStep(steps, step)
	if len(longer) == len(steps) {
		return steps
	}
	return in.writtenChain(longer, step.Node, x.Range(), keys)
}

// itemOf returns the expression under a key, if x spells out an object that has it.
func itemOf(x hclsyntax.Expression, key string) hclsyntax.Expression {
	object, isObject := syntax.Unwrap(x).(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return nil
	}
	for _, item := range slices.Backward(object.Items) {
		if name, _ := syntax.KeyName(item.KeyExpr); name == key {
			return item.ValueExpr
		}
	}
	return nil
}

// withStep appends a step, unless one is at its place already.
func withStep(steps []Step, step Step) []Step {
	if slices.ContainsFunc(steps, func(other Step) bool { return other.At.Same(step.At) }) {
		return steps
	}
	return append(steps, step)
}
