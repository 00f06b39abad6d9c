package analysis

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// spell returns the address that an expression spells. Key evaluates the instance keys that are not literals.
func spell(x hclsyntax.Expression, key func(hclsyntax.Expression) cty.Value) string {
	suffix := func(key cty.Value) string {
		if key = value.Bare(key); !key.IsKnown() || key.IsNull() || key.Type() != cty.String && key.Type() != cty.Number {
			key = cty.DynamicVal
		}
		return eval.Instance{Key: key}.Suffix()
	}
	steps := func(traversal hcl.Traversal) (text string) {
		for _, step := range traversal {
			if index, ok := step.(hcl.TraverseIndex); ok {
				text += suffix(index.Key)
			} else if name, ok := syntax.StepName(step); ok {
				text += "." + name
			}
		}
		return text
	}
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return steps(x.Traversal)[1:]
	case *hclsyntax.RelativeTraversalExpr:
		return spell(x.Source, key) + steps(x.Traversal)
	case *hclsyntax.IndexExpr:
		return spell(x.Collection, key) + suffix(key(x.Key))
	}
	return ""
}

func unseenKey(hclsyntax.Expression) cty.Value { return cty.DynamicVal }

func (v *evaluation) importBlock() {
	body := v.n.Block.Body
	v.instances(v.Expand(v.n.Decl), func(int, eval.Instance) {
		for _, name := range []string{"id", "identity"} {
			if x := syntax.Argument(body, name); x != nil {
				v.NeedKnown(eval.UnknownArgument, x, "The "+name+" of an import", v.expression(x), value.Part|value.Unknown)
			}
		}
		v.r.addresses = append(v.r.addresses, spell(syntax.Argument(body, "to"), func(x hclsyntax.Expression) cty.Value {
			key := v.expression(x)
			v.NeedKnown(eval.UnknownArgument, x, "The instance key of an import", key, value.Unknown)
			return key
		}))
	})
}

// imported returns the addresses of the instances of a resource that the root imports.
func (in *Instance) imported(n *config.Node) []string {
	top := in.top
	if top.imports == nil {
		top.imports = map[string][]*config.Node{}
		for _, block := range top.Module.All(config.Import) {
			target := keyless(spell(syntax.Argument(block.Block.Body, "to"), unseenKey))
			top.imports[target] = append(top.imports[target], block)
		}
	}
	if len(top.imports) == 0 {
		return nil
	}
	var addresses []string
	for _, block := range top.imports[keyless(in.Qualify(n.Address))] {
		r := top.result(block)
		if addresses = append(addresses, r.addresses...); r.value != cty.NilVal {
			// The block is not evaluated, so it may import any instance.
			addresses = append(addresses, "[*]")
		}
	}
	return addresses
}

// move is a moved block, with full addresses.
type move struct{ from, to string }

func (in *Instance) moves() []move {
	if in.moved == nil {
		in.moved = []move{}
		if in.Parent != nil {
			in.moved = slices.Clip(in.Parent.moves())
		}
		for _, n := range in.Module.All(config.Moved) {
			from, to := spell(syntax.Argument(n.Block.Body, "from"), unseenKey), spell(syntax.Argument(n.Block.Body, "to"), unseenKey)
			if from != "" && to != "" {
				in.moved = append(in.moved, move{in.Qualify(from), in.Qualify(to)})
			}
		}
	}
	return in.moved
}

func (in *Instance) movesHash() (hash digest.Hash) {
	for _, m := range in.moves() {
		hash = hash.Text(m.from).Text(m.to)
	}
	return hash
}

// maxMoves bounds a chain of moved blocks, which may be a circle.
const maxMoves = 64

// prior finds an instance in the state, under its address or one that it was moved from.
func (in *Instance) prior(address string) *state.Instance {
	candidates := []string{in.Qualify(address)}
	for i := 0; i < len(candidates) && i < maxMoves; i++ {
		address := candidates[i]
		// Terraform itself moves x to x[0] and back, when count comes or goes.
		twin, first := strings.CutSuffix(address, "[0]")
		if !first {
			twin += "[0]"
		}
		for _, name := range []string{address, twin} {
			if found := in.Root.state.Instance(name); found != nil {
				return found
			}
		}
		for _, m := range in.moves() {
			if rest, ok := strings.CutPrefix(address, m.to); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				candidates = append(candidates, m.from+rest)
			}
		}
	}
	return nil
}

// checkGone reports a moved or removed block whose old address is still declared.
func checkGone(n *config.Node) eval.Problem {
	if n.Kind != config.Moved && n.Kind != config.Removed {
		return eval.Problem{}
	}
	x := syntax.Argument(n.Block.Body, "from")
	from, to := spell(x, unseenKey), spell(syntax.Argument(n.Block.Body, "to"), unseenKey)
	// With an instance key on either side, only that instance has to be gone.
	if n.Module.Lookup(from) == nil || keyless(to) != to {
		return eval.Problem{}
	}
	return eval.Problem{Code: eval.InvalidArgument, Severity: eval.Error, Range: x.Range(), Message: from + " is still declared, so it can't be " + n.Block.Type + "."}
}
