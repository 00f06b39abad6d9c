package analysis

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/value"
)

// called is a module call in one instance.
type called struct {
	// module is nil if it is not here.
	module    *config.Module
	expansion *eval.Expansion
	children  []*Instance
	arguments map[string]*config.Node
	// gap is set if the outputs can't be evaluated.
	gap value.Reason
}

func (v *evaluation) call() {
	x := v.Expand(v.n.Decl)
	v.r.expansion = x
	parts := []cty.Value{cty.NumberIntVal(int64(x.Repetition)), cty.BoolVal(x.Filled)}
	if x.Hidden != nil {
		parts = append(parts, x.Hidden.New(cty.DynamicPseudoType))
	}
	for _, instance := range x.Instances {
		for _, part := range []cty.Value{instance.Key, instance.Value} {
			if part != cty.NilVal {
				parts = append(parts, part)
			}
		}
	}
	v.yield(cty.TupleVal(parts))
}

// Expansion returns the instances of a resource or a module call.
func (in *Instance) Expansion(n *config.Node) *eval.Expansion {
	switch r := in.result(n); {
	case r.expansion != nil:
		return r.expansion
	case r.set != nil:
		return r.set.Expansion
	}
	return eval.Undecided(n.Decl, in.start == validating)
}

func (v *evaluation) argument() {
	v.instances(v.in.Expansion(v.n.Parent), func(int, eval.Instance) {
		v.r.each = append(v.r.each, v.r.admit(v.Evaluator, v.expression(v.n.Expr)))
	})
}

func (in *Instance) called(call *config.Node) *called {
	if c := in.calls[call]; c != nil {
		return c
	}
	key := strings.TrimPrefix(in.key+"."+call.Name, ".")
	c := &called{expansion: in.Expansion(call), module: in.Root.callee(call, key)}
	if in.start == validating {
		c.module = in.session.snapshot.Callee(call)
	}
	if in.calls == nil {
		in.calls = map[*config.Node]*called{}
	}
	in.calls[call] = c
	switch {
	case c.module == nil:
		c.gap = value.NoModule
	case in.start == validating:
	case in.depth >= MaxModuleDepth || in.top.descendants+len(c.expansion.Instances) > MaxModuleInstances:
		c.gap = value.Limit
	case in.isWithin(c.module):
		c.gap = value.Broken
	default:
		in.enter(c, call, key)
	}
	return c
}

// isWithin reports whether the instance is of that module, or lies under one that is.
func (in *Instance) isWithin(module *config.Module) bool {
	resolve := in.session.snapshot.disk.resolve
	for target := resolve(module.Dir); in != nil; in = in.Parent {
		if resolve(in.Module.Dir) == target {
			return true
		}
	}
	return false
}

func (in *Instance) enter(c *called, call *config.Node, key string) {
	c.arguments = make(map[string]*config.Node, len(call.Children))
	for _, argument := range call.Children {
		c.arguments[argument.Name] = argument
	}
	when := in.when
	if !c.expansion.Filled && when == "" {
		when = "if " + call.Address + " has an instance"
	}
	in.top.descendants += len(c.expansion.Instances)
	foreign := in.foreign || IsInstalled(c.module.Dir)
	for i, instance := range c.expansion.Instances {
		child := &Instance{
			Module: c.module, Root: in.Root, Parent: in, Call: call, Address: in.Qualify(call.Address + instance.Suffix()),
			session: in.session, start: in.start, top: in.top, index: i, depth: in.depth + 1, key: key, when: when, foreign: foreign,
		}
		c.children = append(c.children, child.init())
	}
}

// Children returns the instances of a module call.
func (in *Instance) Children(call *config.Node) []*Instance { return in.called(call).children }

// callValue returns what a reference to a module call gives. It evaluates only
// the output that the use needs, and so only the arguments that this needs:
// two modules may feed each other.
func (in *Instance) callValue(call *config.Node, use config.Use, build bool) hashed {
	if call.Broken || in.cycles.holds(call) || in.results[call.Index] == busy {
		return unjudged(call, value.Broken).hashed
	}
	c := in.called(call)
	if c.gap != 0 {
		return unjudged(call, c.gap).hashed
	}
	var outputs []*config.Node
	if output := c.module.Output(use.Attr); output != nil {
		outputs = []*config.Node{output}
	} else if use.Via != config.KeysOnly {
		if outputs = c.module.All(config.Output); c.module.Incomplete {
			return unjudged(call, value.Broken).hashed
		}
	}
	out := hashed{hash: in.result(call).hash}
	for _, output := range outputs {
		out.hash = out.hash.Text(output.Name)
		for _, child := range c.children {
			out.hash = out.hash.Mix(child.result(output).hash)
		}
	}
	if build {
		out.value = in.buildCall(c, outputs)
	}
	return out
}

func (in *Instance) buildCall(c *called, outputs []*config.Node) cty.Value {
	if in.start == validating {
		types := make(map[string]cty.Type, len(outputs))
		for _, output := range outputs {
			types[output.Name] = cty.DynamicPseudoType
		}
		return value.Blank(map[eval.Repetition]cty.Type{
			eval.Single: cty.Object(types), eval.Counted: cty.List(cty.Object(types)), eval.Keyed: cty.Map(cty.Object(types)), eval.Switched: cty.DynamicPseudoType,
		}[c.expansion.Repetition])
	}
	return c.expansion.Collect(func(i int) cty.Value {
		fields := make(map[string]cty.Value, len(outputs))
		for _, output := range outputs {
			fields[output.Name] = c.children[i].result(output).value
		}
		return cty.ObjectVal(fields)
	})
}
