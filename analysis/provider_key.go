package analysis

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/wiring"
)

// providerKeyFindings returns the instances of a resource or a call that pick an instance which their provider block does not have.
func (in *Instance) providerKeyFindings(n *config.Node) []Finding {
	if in.language.Dialect != dialect.OpenTofu {
		return nil
	}
	var found []Finding
	for _, key := range in.result(n).ProviderKeys {
		ref := wiring.References(n.Decl)[key.Reference]
		block := wiring.Named(in.Module, ref.Name).BlockIn(in.Module)
		if block == nil || block.ForEach == nil {
			continue
		}
		p := refusalOfKey(ref, key.Value, in.result(block).Expansion)
		isReported := slices.ContainsFunc(found, func(f Finding) bool { return f.Range == p.Range })
		if p.Severity != problem.Silent && !isReported && in.needsProvider(n, key.Instance, block) {
			p.Key = key.Instance
			found = append(found, in.finding(n, p))
		}
	}
	return found
}

// refusalOfKey returns the problem of key, the value of the key in ref. instances are those of the provider block, or nil.
func refusalOfKey(ref wiring.Reference, key cty.Value, instances *eval.Expansion) problem.Problem {
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: ref.Key.Range()}
	text, err := eval.Convert(key, cty.String)
	switch {
	case value.IsUnknown(key):
		p.Code = problem.UnknownArgument
		p.Name = "The key of " + ref.Name
		p.Value = key
		p.Message = p.Name + " is known only after apply."
	case err != nil || key.IsNull() || value.IsSensitive(key):
		p.Message = "The key of " + ref.Name + " must be a string, and neither null nor sensitive."
	case !key.IsKnown() || instances == nil || instances.Unseen != nil:
		return problem.Problem{}
	default:
		name := value.Bare(text).AsString()
		for _, instance := range instances.Instances {
			p.Candidates = append(p.Candidates, instance.Key.AsString())
		}
		if slices.Contains(p.Candidates, name) {
			return problem.Problem{}
		}
		p.Code = problem.UnknownKey
		p.Message = fmt.Sprintf("The for_each of the provider %s has no key %s.", ref.Name, value.Format(text, value.Brief))
		if !value.IsSecret(key) {
			p.Name = name
		}
	}
	return p
}

// needsProvider reports whether the instance of a resource or a call that has some key certainly plans a resource with a provider block.
func (in *Instance) needsProvider(n *config.Node, key addrs.Key, block *config.Node) bool {
	hasInstance := func(in *Instance, resource *config.Node) bool {
		set := in.Resource(resource)
		return set != nil && set.NonEmpty
	}
	if n.Kind == config.Resource {
		return hasInstance(in, n)
	}
	needed := false
	if child := in.called(n).child(key); child != nil {
		child.Walk(func(inner *Instance) bool {
			needed = needed || inner.when == in.when && slices.ContainsFunc(inner.Module.All(config.Resource), func(resource *config.Node) bool {
				_, used := inner.providerBlock(resource.ProviderName)
				return used == block && hasInstance(inner, resource)
			})
			return !needed
		})
	}
	return needed
}
