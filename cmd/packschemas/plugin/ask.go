package plugin

import (
	"context"
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"hcl-ls/analysis/schema"
)

// ErrNoAnswer says that the provider has crashed, or that the context ended first.
var ErrNoAnswer = errors.New("the provider did not answer")

// Complaint is one of a provider's errors.
type Complaint struct {
	// Path is names joined by dots, without indexes or keys. It may be empty, or stop at a set.
	Path            string
	Summary, Detail string
}

// Resource is a type of managed resource, with its schema.
type Resource struct {
	Type   string
	Schema *schema.Block
}

// The numbers of the fields in this file are those of tfplugin5.proto and tfplugin6.proto, which agree on them.
var (
	prepare   = method{"5": "PrepareProviderConfig", "6": "ValidateProviderConfig"}
	configure = method{"5": "Configure", "6": "ConfigureProvider"}
	plan      = method{"5": "PlanResourceChange", "6": "PlanResourceChange"}
	validate  = method{"5": "ValidateResourceTypeConfig", "6": "ValidateResourceConfig"}
)

// terraformVersion is the release that the provider is told it runs under.
const terraformVersion = "1.15.5"

// Configure gives the provider the value of its block, whose schema is block. It must come before [Provider.Plan].
func (p *Provider) Configure(ctx context.Context, block *schema.Block, config cty.Value) ([]Complaint, error) {
	encoded, err := encode(config, block)
	if err != nil {
		return nil, err
	}
	if _, err := p.call(ctx, prepare, message{}.with(1, encoded)); err != nil {
		return nil, err
	}
	answer, err := p.call(ctx, configure, message{}.with(1, []byte(terraformVersion)).with(2, encoded))
	return complaintsIn(answer.all(1)), err
}

// Validate returns what the provider refuses in the value of a resource block, which may hold unknowns.
func (p *Provider) Validate(ctx context.Context, r Resource, config cty.Value) ([]Complaint, error) {
	encoded, err := encode(config, r.Schema)
	if err != nil {
		return nil, err
	}
	answer, err := p.call(ctx, validate, message{}.with(1, []byte(r.Type)).with(2, encoded))
	return complaintsIn(answer.all(1)), err
}

// Change is a question for [Provider.Plan].
type Change struct {
	// Prior is null for a new instance. Proposed is Config, with what is computed and left out taken from Prior.
	Prior, Proposed, Config cty.Value
}

// Plan is what a provider makes of a [Change]. If it has complaints, it has nothing else.
type Plan struct {
	Complaints []Complaint
	Value      cty.Value
	// Replace has the paths, as in a [Complaint], that force replacement if their value changes.
	Replace []string
	// Legacy says that the type is on the old SDK, whose plans may differ from the configuration.
	Legacy bool
}

// Plan plans a managed resource. Unlike Terraform, it does not validate the configuration first.
func (p *Provider) Plan(ctx context.Context, r Resource, c Change) (*Plan, error) {
	prior, errPrior := encode(c.Prior, r.Schema)
	proposed, errProposed := encode(c.Proposed, r.Schema)
	config, errConfig := encode(c.Config, r.Schema)
	if err := errors.Join(errPrior, errProposed, errConfig); err != nil {
		return nil, err
	}
	answer, err := p.call(ctx, plan, message{}.with(1, []byte(r.Type)).with(2, prior).with(3, proposed).with(4, config))
	if err != nil {
		return nil, err
	}
	if complaints := complaintsIn(answer.all(4)); complaints != nil {
		return &Plan{Complaints: complaints}, nil
	}
	planned, err := msgpack.Unmarshal(answer.field(1).field(1), r.Schema.Type())
	if err != nil {
		return nil, err
	}
	result := &Plan{Value: planned, Legacy: answer.integer(5) != 0}
	for _, path := range answer.all(2) {
		result.Replace = append(result.Replace, pathOf(path))
	}
	return result, nil
}

// encode returns v, which has the type that block implies, as a DynamicValue.
func encode(v cty.Value, block *schema.Block) (message, error) {
	packed, err := msgpack.Marshal(v, block.Type())
	return message{}.with(1, packed), err
}

// complaintsIn returns the errors among some diagnostics.
func complaintsIn(diagnostics []message) []Complaint {
	const severityError = 1
	var complaints []Complaint
	for _, d := range diagnostics {
		if d.integer(1) == severityError {
			complaints = append(complaints, Complaint{Path: pathOf(d.field(4)), Summary: string(d.field(2)), Detail: string(d.field(3))})
		}
	}
	return complaints
}

// pathOf returns the names in an AttributePath.
func pathOf(path message) string {
	var names []string
	for _, step := range path.all(1) {
		if name := step.field(1); name != nil {
			names = append(names, string(name))
		}
	}
	return strings.Join(names, ".")
}
