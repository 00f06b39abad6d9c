// Package plan predicts what terraform plan will know of a root module's instances and outputs.
//
// Nothing in a [Plan] shows a secret.
package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// Plan is keyed by Terraform's own addresses.
type Plan struct {
	Resources map[string]map[string]Fact `json:"resources"`
	Outputs   map[string]Fact            `json:"outputs"`
	// Unexpanded names the resources and module calls whose instance keys can't be seen.
	Unexpanded []string `json:"unexpanded"`
}

// Fact is what is known of one value.
type Fact struct {
	State     value.State `json:"state"`
	Sensitive bool        `json:"sensitive,omitempty"`
	// Value points at the value's JSON form, if it is known.
	Value   *any   `json:"value,omitempty"`
	Preview string `json:"preview,omitempty"`
	// Reason follows "depends on".
	Reason string `json:"reason,omitempty"`

	value cty.Value
}

// Predict evaluates an environment.
func Predict(ctx context.Context, s *analysis.Snapshot, id workspace.EnvironmentID) (*Plan, error) {
	p := &Plan{Resources: map[string]map[string]Fact{}, Outputs: map[string]Fact{}, Unexpanded: []string{}}
	err := s.VisitRoot(ctx, id, func(root *analysis.Instance) {
		for _, output := range root.Module.All(config.Output) {
			p.Outputs[output.Name] = factOf(secret.Hide(output.Name, root.Value(output)))
		}
		p.add(root)
	})
	slices.Sort(p.Unexpanded)
	return p, err
}

func (p *Plan) add(in *analysis.Instance) {
	for _, n := range in.Module.Nodes {
		if n.Kind != config.Call && (n.Kind != config.Resource || n.Mode == schema.Ephemeral) {
			continue
		}
		x := in.Expansion(n)
		switch {
		case x.Unseen != nil,
			n.Kind == config.Call && len(in.Children(n)) < len(x.Instances),
			n.Kind == config.Resource && in.Resource(n) == nil:
			p.Unexpanded = append(p.Unexpanded, in.AddressOf(n).String())
		case n.Kind == config.Call:
			for _, child := range in.Children(n) {
				p.add(child)
			}
		default:
			places := scope.SecretsUnder(in.Root, n)
			for _, o := range in.Resource(n).Objects {
				facts := map[string]Fact{}
				for _, name := range o.Names() {
					facts[name] = factOf(secrecyOf(n, places, name).Hide(o.Shown(name)))
				}
				p.Resources[in.Address.Child(o.Address.Name, o.Address.Key).String()] = facts
			}
		}
	}
}

// secrecyOf returns the level of the argument of a resource with that name, given the resource's secret places.
func secrecyOf(n *config.Node, places secret.Places, name string) secret.Level {
	x := syntax.Argument(n.Block.Body, name)
	if x == nil {
		return secret.Open
	}
	// The value carries the marks of what Terraform hides, each on its own part.
	return min(secret.Named, max(places.LevelAt(x.Range()), secret.OfReference(x, x.Range())))
}

func factOf(v cty.Value) Fact {
	s := value.Scan(v)
	if s.Huge() {
		return factOf(value.Gap(value.Limit, "the value"))
	}
	f := Fact{State: s.State(), Sensitive: s.Secret(), value: v}
	switch {
	case f.State == value.Depends:
		f.Reason = s.Cause()
	case f.State == value.Known && !f.Sensitive:
		plain := plain(v)
		f.Value = &plain
	}
	f.Preview, _ = value.Preview(v)
	return f
}

// plain returns a known value as encoding/json takes it.
func plain(v cty.Value) any {
	switch v = value.Bare(v); {
	case v.IsNull():
		return nil
	case v.Type() == cty.String:
		return v.AsString()
	case v.Type() == cty.Bool:
		return v.True()
	case v.Type() == cty.Number && v.AsBigFloat().IsInf():
		return v.AsBigFloat().String()
	case v.Type() == cty.Number:
		return json.Number(v.AsBigFloat().Text('f', -1))
	case value.ShapeOf(v) == value.Mapping:
		fields := map[string]any{}
		for key, element := range value.Elements(v) {
			fields[key.AsString()] = plain(element)
		}
		return fields
	}
	items := []any{}
	for _, element := range value.Elements(v) {
		items = append(items, plain(element))
	}
	return items
}

// String returns the plan in HCL's syntax. It leaves out what is null or empty.
func (p *Plan) String() string {
	var out strings.Builder
	for _, address := range slices.Sorted(maps.Keys(p.Resources)) {
		facts := maps.Clone(p.Resources[address])
		maps.DeleteFunc(facts, func(_ string, f Fact) bool {
			return f.value.IsNull() || value.IsContainer(f.value) && !f.Sensitive && value.Bare(f.value).LengthInt() == 0
		})
		writeBlock(&out, address, facts)
	}
	if len(p.Outputs) > 0 {
		writeBlock(&out, "outputs", p.Outputs)
	}
	for _, address := range p.Unexpanded {
		fmt.Fprintf(&out, "# The instances of %s can't be seen here.\n", value.Printable(address))
	}
	return out.String()
}

func writeBlock(out *strings.Builder, title string, facts map[string]Fact) {
	names, width := slices.Sorted(maps.Keys(facts)), 0
	for _, name := range names {
		width = max(width, len(name))
	}
	fmt.Fprintf(out, "%s {\n", value.Printable(title))
	for _, name := range names {
		f := facts[name]
		text := value.Format(f.value, value.Full)
		switch {
		case f.value.IsKnown() || f.Sensitive:
		case f.Preview != "":
			text = "(" + f.State.Phrase() + ") " + text
		case f.Reason != "":
			text = "(depends on " + value.Printable(f.Reason) + ")"
		case strings.HasSuffix(title+"."+name, value.HoleOf(f.value).Name()):
			text = "(" + f.State.Phrase() + ")"
		}
		fmt.Fprintf(out, "  %-*s = %s\n", width, value.Printable(name), strings.ReplaceAll(text, "\n", "\n  "))
	}
	out.WriteString("}\n\n")
}
