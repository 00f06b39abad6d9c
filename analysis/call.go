package analysis

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// A root may have this many module instances, nested this deeply.
const (
	MaxModuleInstances = 100_000
	MaxModuleDepth     = 32
)

// called is a module call in one instance.
type called struct {
	// module is nil if it is not here.
	module *config.Module
	// copy and assumes are as in [workspace.Callee].
	copy      workspace.Copy
	assumes   string
	expansion *eval.Expansion
	children  []*Instance
	// byKey holds the children too, once one has been looked for.
	byKey map[addrs.Key]*Instance
	// gap says why the outputs can't be evaluated, if they can't.
	gap value.Reason
}

// child returns the instance with a key, or the one that stands for any, or nil.
func (c *called) child(key addrs.Key) *Instance {
	if c.byKey == nil {
		c.byKey = make(map[addrs.Key]*Instance, len(c.children))
		for _, child := range c.children {
			c.byKey[child.Address.Last().Key] = child
		}
	}
	return cmp.Or(c.byKey[key], c.byKey[addrs.Unseen])
}

// callee returns what a call leads to.
func (in *Instance) callee(call *config.Node) workspace.Callee {
	switch {
	case in.overridesSource(call):
		return workspace.Callee{}
	case in.validating():
		return in.Root.AnyCallee(call)
	}
	return in.Root.CalleeAt(in.callKey, call)
}

// overridesSource reports whether an input may give a computed source another value than the workspace has taken from the defaults.
func (in *Instance) overridesSource(call *config.Node) bool {
	x := workspace.ComputedSource(call)
	if x == nil {
		return false
	}
	assumed := in.session.snapshot.SourceOf(call).Address
	if assumed == "" || in.validating() {
		return assumed != ""
	}
	source := in.Module.Adopt(config.Expression(x, call.Text(x.Range())), call.File)
	return workspace.TextOf(in.Value(source)) != assumed
}

func (in *Instance) called(call *config.Node) *called {
	call = in.own(call)
	if c := in.calls[call]; c != nil {
		return c
	}
	callee := in.callee(call)
	c := &called{expansion: in.Expansion(call), module: callee.Module, copy: callee.Copy, assumes: callee.Assumes}
	if in.calls == nil {
		in.calls = map[*config.Node]*called{}
	}
	in.calls[call] = c
	switch {
	case c.module == nil:
		c.gap = value.NoModule
	case in.validating():
	case len(in.Address) >= MaxModuleDepth || in.tree.size+len(c.expansion.Instances) > MaxModuleInstances:
		c.gap = value.Limit
	case in.isWithin(c.module):
		c.gap = value.Broken
	default:
		in.enter(c, call)
	}
	return c
}

// isWithin reports whether the instance is one of a module, or lies under one that is.
func (in *Instance) isWithin(module *config.Module) bool {
	files := in.session.snapshot.View()
	target := files.Resolve(module.Dir)
	for above := in; above != nil; above = above.Parent {
		if files.Resolve(above.Module.Dir) == target {
			return true
		}
	}
	return false
}

// enter makes the instances of a call.
func (in *Instance) enter(c *called, call *config.Node) {
	arguments := make(map[string]*config.Node, len(call.Children))
	for _, argument := range call.Children {
		arguments[argument.Name] = argument
	}
	when := in.when
	if !c.expansion.NonEmpty && when == "" {
		when = "if " + call.Address + " has an instance"
	}
	callKey := workspace.CallKey(in.callKey, call)
	s := in.session.snapshot
	// A module that this root's program reads otherwise than the editor shows it can't take findings either.
	downloaded := in.downloaded || s.Downloaded(c.module.Dir) || c.module != s.Module(c.module.Dir)
	in.tree.size += len(c.expansion.Instances)
	for i, instance := range c.expansion.Instances {
		child := &Instance{
			Module: c.module, Root: in.Root, Environment: in.Environment, Parent: in, Call: call,
			Address: in.Address.Child(call.Address, addrs.KeyOf(instance.Key)),
			session: in.session, tree: in.tree, index: i, arguments: arguments, callKey: callKey, when: when, downloaded: downloaded,
			copy: cmp.Or(c.copy, in.copy),
		}
		c.children = append(c.children, child.init())
	}
}

// Children returns the instances of a module call.
func (in *Instance) Children(call *config.Node) []*Instance { return in.called(call).children }

// outputsFor returns the outputs that a use of a module call needs, or else why they can't be evaluated.
// Only these are evaluated, and so only the arguments that they need. That is how two modules can feed each other.
func (in *Instance) outputsFor(call *config.Node, use config.Use) (outputs []*config.Node, gap value.Reason) {
	if call.Broken || in.cycles.holds(call) || in.results[call.Index] == inProgress {
		return nil, value.Broken
	}
	c := in.called(call)
	switch {
	case c.gap != 0:
		return nil, c.gap
	case c.module.Output(use.Attr) != nil:
		return []*config.Node{c.module.Output(use.Attr)}, 0
	case use.Via == config.KeysOnly:
		return nil, 0
	case c.module.Incomplete:
		return nil, value.Broken
	}
	return c.module.All(config.Output), 0
}

// callHash returns a digest of what callValue gives.
func (in *Instance) callHash(call *config.Node, use config.Use) digest.Hash {
	outputs, gap := in.outputsFor(call, use)
	if gap != 0 {
		return in.unseenOutputs(call, gap).Hash
	}
	hash := in.result(call).Hash
	children := in.Children(call)
	for _, output := range outputs {
		hash = hash.Text(output.Name)
		for _, child := range children {
			hash = hash.Mix(child.result(output).Hash)
		}
	}
	return hash
}

// callValue returns what a reference to a module call gives.
func (in *Instance) callValue(call *config.Node, use config.Use) cty.Value {
	outputs, gap := in.outputsFor(call, use)
	if gap != 0 {
		return in.unseenOutputs(call, gap).Value
	}
	c := in.called(call)
	if in.validating() {
		return value.Blank(typeOfCall(c.expansion.Repetition, outputs))
	}
	return c.expansion.Collect(func(i int) cty.Value {
		fields := make(map[string]cty.Value, len(outputs))
		for _, output := range outputs {
			fields[output.Name] = c.children[i].result(output).Value
		}
		return cty.ObjectVal(fields)
	})
}

// typeOfCall returns all that validation knows of a module call: the names of its outputs.
func typeOfCall(repetition eval.Repetition, outputs []*config.Node) cty.Type {
	types := make(map[string]cty.Type, len(outputs))
	for _, output := range outputs {
		types[output.Name] = cty.DynamicPseudoType
	}
	switch repetition {
	case eval.Counted:
		return cty.List(cty.Object(types))
	case eval.Keyed:
		return cty.Map(cty.Object(types))
	case eval.Switched:
		return cty.DynamicPseudoType
	}
	return cty.Object(types)
}
