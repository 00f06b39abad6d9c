// Package mine finds the rules by which a provider validates resources, by asking it through `terraform validate`.
//
// Each question is one small resource, and thousands go into a run. What the provider
// says of junk suggests rules. A rule is kept only if the provider accepts what lies
// just inside it, refuses what lies just outside, and has accepted nothing that it
// refuses. Validating needs no credentials and no network. See docs/provider-rules.md.
package mine

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/schema"
)

// Miner asks one provider.
type Miner struct {
	Provider *schema.Provider
	// Name is the provider's local name in the root module.
	Name     string
	Validate Validator
	// Answers are not asked for again. New ones are added.
	Answers Answers
}

// AllTypes returns the resource types of a provider, in every mode.
func AllTypes(p *schema.Provider) []constraint.Type {
	var types []constraint.Type
	for _, mode := range []schema.Mode{schema.Managed, schema.Data, schema.Ephemeral} {
		for _, name := range p.Types(mode) {
			types = append(types, constraint.Type{Mode: mode, Name: name})
		}
	}
	return types
}

// Mine returns the rules of some types, which the provider must have. A type with none has an empty block.
func (m *Miner) Mine(types []constraint.Type) (map[constraint.Type]*constraint.Block, error) {
	rules := map[constraint.Type]*constraint.Block{}
	known := lessons{}
	var jobs []job
	for _, t := range types {
		rules[t] = &constraint.Block{}
		for _, s := range sitesOf(t, m.Provider.Resource(t.Mode, t.Name)) {
			jobs = append(jobs, jobsAt(s, rules[t], known)...)
		}
	}
	return rules, m.runAll(jobs)
}

// jobsAt returns the jobs that find the rules of a site, and put them under those of its type.
func jobsAt(s *site, top *constraint.Block, known lessons) []job {
	jobs := []job{func(a *asker) {
		if groups := findGroups(a, s); groups != nil {
			s.rulesIn(top).Groups = groups
		}
	}}
	for _, f := range s.fields {
		if f.scalar() != cty.NilType {
			jobs = append(jobs, func(a *asker) {
				if rule := newInquiry(a, s, f).findRule(known); rule != nil {
					put(&s.rulesIn(top).Values, f.Name, rule)
				}
			})
		}
		if f.mayLimitSize() {
			jobs = append(jobs, func(a *asker) {
				if size := findSize(a, s, f); size != (constraint.Bounds{}) {
					put(&s.rulesIn(top).Sizes, f.Name, size)
				}
			})
		}
	}
	return jobs
}

// put sets a key of a map that may be nil.
func put[V any](m *map[string]V, key string, v V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = v
}
