package main

import "hcl-ls/analysis/schema"

// An evidence is what the plans have shown of one field.
type evidence struct {
	unset    unsetEvidence
	changes  changeEvidence
	rewrites rewriteEvidence
	results  recomputeEvidence
}

// of returns the evidence for the field at path, which it adds if need be.
func (s *subject) of(path string) *evidence {
	if s.evidence[path] == nil {
		s.evidence[path] = &evidence{}
	}
	return s.evidence[path]
}

// isSDKsTimeouts reports whether path is in the block that the old SDK adds and handles itself, alike for all types.
func (s *subject) isSDKsTimeouts(path string) bool {
	block := s.Schema.Block("timeouts")
	return *s.legacy && within(path, "timeouts") && block != nil && block.Nesting == schema.Single
}

// measured draws the facts from the evidence. The type must have been planned.
func (s *subject) measured() *schema.Measured {
	fields := fieldsOf(s.Schema, "")
	all := s.measuredFields(fields)
	var updatable []string
	for _, f := range fields {
		if m := all[f.Name]; m != nil && s.isChangeable(f.path) && (f.Nested != nil || m.Replacement != schema.Replaces) {
			updatable = append(updatable, f.Name)
		}
	}
	for name, m := range all {
		if s.crashes < maxCrashes {
			m.Recomputation = s.of(name).results.recomputation(updatable)
		}
	}
	return &schema.Measured{Legacy: s.legacy, Inside: all}
}

func (s *subject) measuredFields(fields []field) map[string]*schema.Measured {
	all := map[string]*schema.Measured{}
	for _, f := range fields {
		if s.isSDKsTimeouts(f.path) {
			all[f.Name] = &schema.Measured{Unset: schema.Empty, Replacement: schema.InPlace, Inside: s.measuredFields(f.inside())}
			continue
		}
		e := s.evidence[f.path]
		if e == nil {
			continue
		}
		m := &schema.Measured{Inside: s.measuredFields(f.inside())}
		m.Unset, m.Default = e.unset.fact(f)
		// If the probe gave up, the changes that it did not try might have gone the other way.
		if !s.gaveUp {
			m.Replacement = e.changes.replacement(f, m.Inside)
			if m.Replacement == schema.MayReplace {
				m.BetweenValues = e.changes.betweenValues(f)
			}
		}
		m.Rewrite = e.rewrites.rewrite()
		if f.settable() && f.holdsText() && !*s.legacy {
			// Terraform refuses a plan that differs from the configuration, except from the old SDK.
			m.Rewrite = schema.AsWritten
		}
		all[f.Name] = m
	}
	return all
}
