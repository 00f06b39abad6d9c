package main

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/cmd/packschemas/plugin"
)

// spellings are texts that providers like to rewrite. The first telling of them tell the rewrites apart.
var spellings = []string{
	" West Europe\n",
	"Example.COM.",
	`{ "Version": "1", "Statement": [ 2.0, "<" ] }`,
	"/probe/",
	"all", // a protocol
}

const telling = 3

// A rewriteEvidence is what the plans of new instances held for the texts of an argument.
type rewriteEvidence struct {
	refuted [schema.OtherRewrite]bool
	// seen has those that explained a changed text. A rewrite that makes no claim about any of the texts is never refuted.
	seen    [schema.OtherRewrite]bool
	spelled [telling]bool // which of the spellings were planned
}

// trySpellings plans full with each spelling in all of its strings. Only the old SDK may rewrite them.
func (s *subject) trySpellings(full *instance) {
	if !*s.legacy {
		return
	}
	for i, spelling := range spellings {
		edits := s.toValues(full.shape, func(f field) cty.Value { return spelled(f.Attribute.Type, spelling) })
		edits = slices.DeleteFunc(edits, func(e edit) bool { return !s.fields[e.path].holdsText() })
		created := s.extend(full, edits)
		for _, e := range edits {
			if i < telling && created.shape[e.path].RawEquals(e.value) {
				s.of(e.path).rewrites.spelled[i] = len(valuesAt(created.planned, e.path)) == 1
			}
		}
	}
}

// observeRewrites notes the rewrites that don't explain a plan.
func (s *subject) observeRewrites(sh shape, plan cty.Value) {
	complaints := sync.OnceValue(func() []plugin.Complaint { return s.validate(sh) })
	for path, written := range sh {
		f, isProbed := s.fields[path]
		if !isProbed || !f.holdsText() || !written.IsKnown() || !*s.legacy {
			continue
		}
		// Repeated blocks hold other samples too.
		planned := valuesAt(plan, path)
		if len(planned) != 1 {
			continue
		}
		// The old SDK drops a value that the provider takes to equal none, as junk often does.
		isDropped := !planned[0].IsKnown() || isZero(planned[0])
		if isDropped && (isSpelling(written) || isRefused(complaints(), path)) {
			continue
		}
		s.of(path).rewrites.observe(written, planned[0])
	}
}

func isSpelling(v cty.Value) bool {
	return slices.ContainsFunc(spellings, func(text string) bool { return v.RawEquals(spelled(v.Type(), text)) })
}

func isRefused(complaints []plugin.Complaint, path string) bool {
	return slices.ContainsFunc(complaints, func(c plugin.Complaint) bool { return c.Path == path })
}

// spelled returns a string, or a collection of one.
func spelled(t cty.Type, text string) cty.Value { return sampleOf(t, []string{text}, 0) }

func (e *rewriteEvidence) observe(written, planned cty.Value) {
	for r := schema.AsWritten; r < schema.OtherRewrite; r++ {
		switch expected, ok := rewritten(r, written); {
		case !ok:
		case !expected.RawEquals(planned):
			e.refuted[r] = true
		case !expected.RawEquals(written):
			e.seen[r] = true
		}
	}
}

// rewritten applies r to each string in v. It returns false if r makes no claim about one of them.
func rewritten(r schema.Rewrite, v cty.Value) (cty.Value, bool) {
	appliesToAll := true
	v, _ = cty.Transform(v, func(_ cty.Path, inner cty.Value) (cty.Value, error) {
		if inner.Type() != cty.String {
			return inner, nil
		}
		text, applies := r.Apply(inner.AsString())
		appliesToAll = appliesToAll && applies
		return cty.StringVal(text), nil
	})
	return v, appliesToAll
}

// rewrite returns the first rewrite that explains all the plans.
func (e *rewriteEvidence) rewrite() schema.Rewrite {
	if !slices.Contains(e.spelled[:], false) {
		for r := schema.AsWritten; r < schema.OtherRewrite; r++ {
			if !e.refuted[r] && (r == schema.AsWritten || e.seen[r]) {
				return r
			}
		}
	}
	if e.refuted[schema.AsWritten] {
		return schema.OtherRewrite
	}
	return schema.MayRewrite
}
