package complete

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// members offers what may follow an operand and a dot.
func (r *request) members(subject []token) {
	names, rest := dotted(subject)
	r.evaluating(func(e *evaluation) bool {
		i := indexOf(e.bindings, subject[0].text)
		if i >= 0 && e.bindings[i].role == self && len(subject) == 1 {
			e.attributes(r.bodyAt(1).Provider, func(string) cty.Value { return cty.NilVal })
			return true
		}
		namesDeclaration := i < 0 && names != "" && r.file.Kind != syntax.Plain && e.in != nil
		if namesDeclaration && e.declaredMembers(names, rest) {
			return true
		}
		return e.fields(e.valueOf(subject))
	})
}

// declaredMembers offers the next names that follow from declarations alone, after some dotted
// names and the rest of an operand. It returns false if a value decides them.
func (e *evaluation) declaredMembers(names string, rest []token) bool {
	n := e.in.Module.Lookup(names)
	switch {
	case n == nil:
		return len(rest) == 0 && e.namespace(names)
	case !hasInstances(n):
		return false
	case n.Repeated() && len(rest) == 0:
		return e.instanceSteps(n)
	case !picksInstance(n, rest):
		return false
	case n.Kind == config.Call:
		e.outputs(n, e.source(rest))
		return true
	}
	set := e.in.Resource(n)
	return e.attributes(scope.SchemaOf(e.snapshot, n), func(name string) cty.Value {
		if set == nil {
			return cty.NilVal
		}
		return ofInstance(set.Instances, e.source(rest), func(i int) cty.Value {
			v, _ := set.Objects[i].Attribute(name)
			return v
		})
	})
}

func hasInstances(n *config.Node) bool { return n.Kind == config.Resource || n.Kind == config.Call }

// picksInstance reports whether the tokens after a block's address lead to an instance, and no further: [0], [*] or .*.
func picksInstance(n *config.Node, rest []token) bool {
	switch len(rest) {
	case 0:
		return !n.Repeated()
	case 1:
		return n.Repeated() && rest[0].kind == '['
	case 2:
		return n.Repeated() && rest[0].kind == '.'
	}
	return false
}

// instanceSteps offers the indexes that pick an instance of a block with count or for_each.
func (e *evaluation) instanceSteps(n *config.Node) (found bool) {
	keys, count := e.instanceKeys(n)
	for _, key := range keys {
		e.offerStep(key, "["+quote(key)+"]", nil)
	}
	for i := range count {
		e.offerStep(strconv.Itoa(i), "["+strconv.Itoa(i)+"]", nil)
	}
	if n.Count != nil {
		e.offerStep("0", "[0]", nil)
		e.offerStep("*", "[*]", nil)
	}
	return n.Count != nil || keys != nil
}

// maxJoined is the most instances of a block whose values are joined for one item.
const maxJoined = 16

// ofInstance returns the value for the instance with a suffix, such as [0], or else one
// that stands for any. It returns cty.NilVal if there are none or too many.
func ofInstance(instances []eval.Instance, suffix string, valueOf func(i int) cty.Value) cty.Value {
	hasSuffix := func(instance eval.Instance) bool { return addrs.KeyOf(instance.Key).String() == suffix }
	if i := slices.IndexFunc(instances, hasSuffix); i >= 0 {
		return valueOf(i)
	}
	if len(instances) > maxJoined {
		return cty.NilVal
	}
	joined := cty.NilVal
	for i := range instances {
		joined = value.Join(joined, valueOf(i), nil)
	}
	return joined
}

// attributes offers those of a resource's schema, which may be nil. valueOf may return cty.NilVal.
func (e *evaluation) attributes(block *schema.Block, valueOf func(name string) cty.Value) (found bool) {
	if block == nil {
		return false
	}
	offer := func(name, doc string, rank rank) {
		e.offer(name, Key, rank, func(item *Item) {
			item.Doc = doc
			item.Detail = value.TypeName(block.TypeOf(name))
			e.describe(item, valueOf(name))
		})
	}
	for _, attr := range block.Attributes {
		offer(attr.Name, attr.Description, attributeRank(attr))
	}
	for _, nested := range block.Blocks {
		offer(nested.Name, "", usual)
	}
	return true
}

// outputs offers those of a module call, for the instance with a suffix.
func (e *evaluation) outputs(call *config.Node, suffix string) {
	callee := e.snapshot.Callee(call)
	children := e.in.Children(call)
	if len(children) > 0 {
		callee = children[0].Module
	}
	if callee == nil {
		return
	}
	for _, output := range callee.All(config.Output) {
		e.offer(output.Name, Key, declarationRank(output), func(item *Item) {
			item.Doc = output.Var.Description
			if len(children) > 0 {
				valueOf := func(i int) cty.Value { return children[i].Value(output) }
				e.describe(item, ofInstance(e.in.Expansion(call).Instances, suffix, valueOf))
			}
		})
	}
}
