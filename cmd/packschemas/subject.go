package main

import (
	"context"
	"errors"
	"log"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/cmd/packschemas/plugin"
)

const (
	// maxFields is the size of a type beyond which only the fields at its top are probed. The blocks of
	// WAFv2, QuickSight and Lex branch almost without end, and the provider takes seconds for each plan.
	maxFields = 1000
	// maxCrashes is the number after which the provider is asked no more about a type.
	maxCrashes = 36
	// crashesPerTimeout is what a call counts for that runs into its deadline, as that takes far longer.
	crashesPerTimeout = 6
)

// A subject is a managed resource type that is being probed.
type subject struct {
	plugin.Resource
	providers [2]provider // one under each of the target's configurations

	fields  map[string]field
	paths   []string            // of fields, from the outside in
	samples map[string][]string // the texts that are given, or that the provider has asked for, by path

	evidence   map[string]*evidence // by path
	legacy     *bool                // nil until it has been planned
	complaints []plugin.Complaint   // about the last plan that was refused
	crashes    int
	gaveUp     bool // the crashes ended the probe before it had changed every field
	fatal      error
}

func newSubject(r plugin.Resource, providers [2]provider) *subject {
	s := &subject{
		Resource: r, providers: providers,
		fields: map[string]field{}, samples: map[string][]string{}, evidence: map[string]*evidence{},
	}
	queue := fieldsOf(r.Schema, "")
	for ; len(queue) > 0 && len(s.paths) < maxFields; queue = queue[1:] {
		f := queue[0]
		s.fields[f.path] = f
		s.samples[f.path] = givenSamples[r.Type+"."+f.path]
		s.paths = append(s.paths, f.path)
		if f.settable() {
			queue = append(queue, f.inside()...)
		}
	}
	if len(queue) > 0 {
		s.paths = s.paths[:len(fieldsOf(r.Schema, ""))]
	}
	return s
}

func (s *subject) validate(sh shape) []plugin.Complaint {
	if s.crashes >= maxCrashes {
		return nil
	}
	complaints, err := s.providers[0].validate(s.Resource, s.config(sh))
	s.note(err)
	return complaints
}

// plan returns nil if the provider refuses the change. config is the index of the provider's configuration.
func (s *subject) plan(config int, change plugin.Change) *plugin.Plan {
	if s.crashes >= maxCrashes {
		return nil
	}
	plan, err := s.providers[config].plan(s.Resource, change)
	s.note(err)
	if err != nil {
		return nil
	}
	if plan.Complaints != nil || plan.Value.IsNull() {
		s.complaints = plan.Complaints
		return nil
	}
	return plan
}

// note counts a call that ended in err, which may be nil.
func (s *subject) note(err error) {
	switch {
	case errors.Is(err, errCannotRestart):
		s.fatal = err
		s.crashes = maxCrashes
	case errors.Is(err, context.DeadlineExceeded):
		s.crashes += crashesPerTimeout
	case errors.Is(err, plugin.ErrNoAnswer):
		s.crashes++
	case err != nil:
		log.Printf("%s: %v", s.Type, err)
	}
}

// An instance is a shape, with the value that its creation was planned as.
type instance struct {
	shape   shape
	planned cty.Value
}

// create plans a new instance, and takes the plan as evidence. It returns nil if the provider refuses.
func (s *subject) create(config int, sh shape) *instance {
	created := s.planNew(config, sh)
	if created != nil {
		s.observeUnset(config, sh, fieldsOf(s.Schema, ""), created.planned)
		s.observeRewrites(sh, created.planned)
	}
	return created
}

// planNew is [subject.create] without the evidence.
func (s *subject) planNew(config int, sh shape) *instance {
	value := s.config(sh)
	plan := s.plan(config, plugin.Change{Prior: cty.NullVal(s.Schema.Type()), Proposed: value, Config: value})
	if plan == nil {
		return nil
	}
	s.legacy = &plan.Legacy
	return &instance{sh, plan.Value}
}

// extend returns base with as many of some edits as the provider accepts. It halves a list that is refused.
func (s *subject) extend(base *instance, edits []edit) *instance {
	if len(edits) == 0 {
		return base
	}
	if next := s.create(0, s.edited(base.shape, edits)); next != nil {
		return next
	}
	if len(edits) == 1 {
		return base
	}
	half := len(edits) / 2
	return s.extend(s.extend(base, edits[:half]), edits[half:])
}
