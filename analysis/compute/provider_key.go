package compute

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/wiring"
)

// ProviderKey is the instance of a provider configuration that one instance of a resource or a call picks, in OpenTofu:
//
//	provider = aws.region[each.key]
type ProviderKey struct {
	// Reference is its index among the declaration's [wiring.References].
	Reference int
	Instance  addrs.Key
	Value     cty.Value
}

// providerKeys evaluates the keys in the provider references of a resource or a call that has the instances x.
func (v *evaluation) providerKeys(x *eval.Expansion) {
	if v.Validating || v.Dialect != dialect.OpenTofu {
		return
	}
	for i, ref := range wiring.References(v.decl) {
		if ref.Key == nil {
			continue
		}
		v.eachInstance(x, func(instance eval.Instance) {
			key := ProviderKey{i, addrs.KeyOf(instance.Key), v.keep(v.expression(ref.Key)).Value}
			v.result.ProviderKeys = append(v.result.ProviderKeys, key)
		})
	}
}
