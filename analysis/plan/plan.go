// Package plan predicts what terraform plan will know of a root module's instances and outputs.
//
// Nothing in a [Plan] shows a secret.
package plan

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// Plan is keyed by Terraform's own addresses.
type Plan struct {
	// Inputs gives what wins among all that the environment supplies, before conversion to the variable's type.
	Inputs    map[string]Fact            `json:"inputs"`
	Resources map[string]map[string]Fact `json:"resources"`
	Outputs   map[string]Fact            `json:"outputs"`
	// Unexpanded names the resources and module calls whose instance keys can't be seen, and UnexpandedReasons says why for each.
	Unexpanded        []string          `json:"unexpanded"`
	UnexpandedReasons map[string]string `json:"unexpanded_reasons"`

	// only holds the addresses that are asked for. With none, all are.
	only []addrs.Address
	// isOfUnit says that the root is a Terragrunt unit, and lacksModule that its module is not here.
	isOfUnit, lacksModule bool
	// onlyWritten leaves out the attributes that only the provider sets.
	onlyWritten bool
	// modules are the module instances, each before those that it calls.
	modules []*module
	// unset names the variables that need a value, and have none here.
	unset  []string
	counts counts
}

// module is a module instance. Its address is empty for the root, which has no call.
type module struct {
	address string
	call    syntax.Span
	// blocks are in the order of the source.
	blocks []block
}

// block is a key of [Plan.Resources] or of [Plan.UnexpandedReasons], with the header that declares it.
type block struct {
	address string
	source  syntax.Span
}

// counts are of instances. Those that are added or replaced are among the resources too.
type counts struct{ resources, added, replaced, reads int }

func (c *counts) add(o *resource.Object) {
	if o.Mode != schema.Managed {
		c.reads++
		return
	}
	c.resources++
	if o.IsReplaced() {
		c.replaced++
	} else if o.Action == resource.Create {
		c.added++
	}
}

// Predict evaluates an environment. If any addresses are given, the plan has only what lies at or under one of them, such as module.network or output.url.
func Predict(ctx context.Context, s *analysis.Snapshot, id workspace.EnvironmentID, only ...addrs.Address) (*Plan, error) {
	p := newPlan(only)
	return p, p.predict(ctx, s, id)
}

func newPlan(only []addrs.Address) *Plan {
	return &Plan{
		Inputs: map[string]Fact{}, Resources: map[string]map[string]Fact{}, Outputs: map[string]Fact{},
		Unexpanded: []string{}, UnexpandedReasons: map[string]string{}, only: only,
	}
}

func (p *Plan) predict(ctx context.Context, s *analysis.Snapshot, id workspace.EnvironmentID) error {
	err := s.VisitRoot(ctx, id, func(root *analysis.Instance) {
		p.isOfUnit = root.Root.Unit != nil
		p.lacksModule = !root.Root.HasModule()
		var sensitive secret.Inputs
		if p.isOfUnit {
			sensitive = s.SensitiveInputs(root.Root.Unit.File.Path)
		}
		for name, input := range root.Environment.Inputs {
			if input.FromUnit {
				input.Value = sensitive.Hide(input.Value)
			}
			if p.wants(addrs.Address{{Name: "var." + name}}) {
				fact := factOfInput(name, input, root.Module.Variable(name))
				fact.Assumes = assume.Clauses(input.Assumes)
				fact.source = input.At
				p.Inputs[name] = fact
			}
		}
		for _, variable := range root.Module.All(config.Variable) {
			if variable.Required() && root.Environment.InputFor(variable.Name) == nil {
				p.unset = append(p.unset, variable.Address)
			}
		}
		for _, output := range root.Module.All(config.Output) {
			if p.wants(root.AddressOf(output)) {
				valueIn := func(in *analysis.Instance) cty.Value { return in.Value(output) }
				fact := factIn(root, secret.Hide(output.Name, valueIn(root)), valueIn)
				fact.source = output.Span(output.NameRange)
				p.Outputs[output.Name] = fact
			}
		}
		p.add(root)
	})
	slices.Sort(p.Unexpanded)
	return err
}

// IsEmpty reports whether the plan holds nothing at all.
func (p *Plan) IsEmpty() bool {
	return len(p.Inputs)+len(p.Resources)+len(p.Outputs)+len(p.Unexpanded) == 0
}

// wants reports whether an address lies on the way to one that is asked for, or under it.
func (p *Plan) wants(address addrs.Address) bool {
	return len(p.only) == 0 || slices.ContainsFunc(p.only, address.Overlaps)
}

// factOfInput takes the variable that the input is for, or nil. One that the root does not declare may be a secret.
func factOfInput(name string, input workspace.Input, variable *config.Node) Fact {
	switch {
	case input.FromUnit && variable == nil:
		// Most of what a unit inherits is for other modules, and its own may not be here.
		return FactOf(secret.Hide(name, input.Value))
	case input.FromUnit:
		return FactOf(secret.OfVariable(variable.Decl).Hide(input.Value))
	case variable == nil:
		return FactOf(secret.Declared.Hide(input.Untyped()))
	}
	v, _ := input.ValueFor(variable.Decl)
	return FactOf(secret.OfVariable(variable.Decl).Hide(v))
}

func (p *Plan) add(in *analysis.Instance) {
	m := &module{address: in.Address.String()}
	if in.Call != nil {
		m.call = in.Call.Span(in.Call.NameRange)
	}
	p.modules = append(p.modules, m)
	for _, n := range in.Module.Nodes {
		isPlanned := n.Kind == config.Call || n.Kind == config.Resource && n.Mode != schema.Ephemeral
		if !isPlanned || !p.wants(in.AddressOf(n)) {
			continue
		}
		if reason := in.WhyUnexpanded(n); reason != "" {
			address := in.AddressOf(n).String()
			p.Unexpanded = append(p.Unexpanded, address)
			p.UnexpandedReasons[address] = reason
			m.blocks = append(m.blocks, block{address, n.Span(n.NameRange)})
		} else if n.Kind == config.Resource {
			p.addResource(m, in, n)
		} else {
			for _, child := range in.Children(n) {
				p.add(child)
			}
		}
	}
}

func (p *Plan) addResource(to *module, in *analysis.Instance, n *config.Node) {
	places := scope.SecretsUnder(in.Root, n)
	for _, o := range in.Resource(n).Objects {
		address := in.Address.Child(o.Address.Name, o.Address.Key)
		if !p.wants(address) {
			continue
		}
		facts := map[string]Fact{}
		for _, name := range p.namesOf(n, o) {
			shown := SecrecyOf(n, places, name).Hide(o.Shown(name))
			if p.onlyWritten {
				shown = onlyWritten(shown, o.Config.Blocks[name])
			}
			facts[name] = factIn(in, shown, func(other *analysis.Instance) cty.Value {
				if twin := other.Resource(n).Object(o.Address.Key); twin != nil {
					return twin.Shown(name)
				}
				return cty.NilVal
			})
		}
		p.Resources[address.String()] = facts
		p.counts.add(o)
		to.blocks = append(to.blocks, block{address.String(), n.Span(n.NameRange)})
	}
}

// namesOf returns the attributes that the plan holds for an instance of n.
func (p *Plan) namesOf(n *config.Node, o *resource.Object) []string {
	if !p.onlyWritten {
		return o.Names()
	}
	if resource.WritesPolicy(n.Decl) && o.Schema != nil {
		// The JSON says all that the statements do.
		return []string{"json"}
	}
	return slices.DeleteFunc(o.Names(), func(name string) bool { return !isWritten(o.Config, name) })
}

// SecrecyOf returns the level of the argument of a resource with that name, given the resource's secret places.
func SecrecyOf(n *config.Node, places secret.Places, name string) secret.Level {
	x := syntax.Argument(n.Block.Body, name)
	if x == nil {
		return secret.Open
	}
	// The value carries the marks of what Terraform hides, each on its own part.
	return min(secret.Named, max(places.LevelAt(x.Range()), secret.OfReference(x, x.Range())))
}
