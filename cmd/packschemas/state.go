package main

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// state makes up what applying a plan would store: a sample stands in for each unknown.
func (s *subject) state(planned cty.Value) cty.Value {
	state, _ := cty.Transform(planned, func(steps cty.Path, v cty.Value) (cty.Value, error) {
		if v.IsKnown() {
			return v, nil
		}
		if f, isProbed := s.fields[pathOf(steps)]; isProbed && v.Type().IsPrimitiveType() && v.Type() == f.Attribute.Type {
			return s.sample(f, 0), nil
		}
		return emptyValue(v.Type()), nil
	})
	return state
}

// sparseState is [subject.state] with null for the arguments that were left out. A provider may refuse a sample in them:
//
//	fifo_throughput_scope = "Topic" # in an aws_sns_topic that is not FIFO
func (s *subject) sparseState(planned cty.Value) cty.Value {
	sparse, _ := cty.Transform(planned, func(steps cty.Path, v cty.Value) (cty.Value, error) {
		if f, isProbed := s.fields[pathOf(steps)]; isProbed && !v.IsKnown() && f.Nested == nil && f.settable() && !f.Required() {
			return emptyValue(v.Type()), nil
		}
		return v, nil
	})
	return s.state(sparse)
}

func pathOf(steps cty.Path) string {
	var names []string
	for _, step := range steps {
		if attribute, ok := step.(cty.GetAttrStep); ok {
			names = append(names, attribute.Name)
		}
	}
	return strings.Join(names, ".")
}

// proposed returns the object config with what it leaves to the provider taken from prior, as Terraform proposes it.
func proposed(fields []field, prior, config cty.Value) cty.Value {
	values := config.AsValueMap()
	for _, f := range fields {
		switch {
		case !f.IsBlock() && values[f.Name].IsNull():
			if f.Attribute.Computed {
				values[f.Name] = prior.GetAttr(f.Name)
			}
		case f.Nested != nil:
			values[f.Name] = proposedObjects(f, prior.GetAttr(f.Name), values[f.Name])
		}
	}
	return cty.ObjectVal(values)
}

// proposedObjects is [proposed] for a nested field. An object in a set that has changed is a new one.
func proposedObjects(f field, prior, config cty.Value) cty.Value {
	priors := objectsIn(prior)
	objects := objectsIn(config)
	for i, object := range objects {
		for j, old := range priors {
			merged := proposed(f.inside(), old, object)
			isSame := i == j
			if f.Nested.Nesting == schema.Set {
				isSame = merged.RawEquals(old)
			}
			if isSame {
				objects[i] = merged
			}
		}
	}
	return collect(f.Nested, objects)
}
