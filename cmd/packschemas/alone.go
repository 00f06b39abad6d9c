package main

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// This file changes one field at a time. Among all the others, a provider may refuse a change or overlook it:
//
//	source_dest_check = false # of aws_instance, and no change while there is a network_interface block

// formats are pairs of texts to try for an argument in whose samples the provider saw no change.
var formats = [][]string{
	{policyAllowing("s3:GetObject"), policyAllowing("s3:PutObject")},
	{`[{"name":"first","image":"first"}]`, `[{"name":"first","image":"second"}]`},
	{"true", "false"},
	{"0644", "0600"},
}

func policyAllowing(action string) string {
	return `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"` + action + `","Resource":"*"}]}`
}

// changeEachAlone plans, for each top-level field of an instance or that it may get, a change of that field alone.
// It shows which of them make a result unknown.
func (s *subject) changeEachAlone(from *instance) {
	u := s.newUpdate(from)
	for _, f := range fieldsOf(s.Schema, "") {
		if !s.isChangeable(f.path) || s.of(f.path).changes.all.replacement() == schema.Replaces {
			continue
		}
		if !from.shape.writes(f.path) {
			u.try(s.toAdded(f))
			continue
		}
		u.try(slices.DeleteFunc(s.toSample(from.shape, 1), func(e edit) bool {
			return !within(e.path, f.path) || s.of(e.path).changes.all.replaced && f.Nested != nil
		}))
	}
}

// withoutComputed returns an instance without the top-level arguments that the provider can compute, if it allows that.
// Only then does an update show what it does with them.
func (s *subject) withoutComputed(full *instance) *instance {
	var edits []edit
	for _, a := range s.Schema.Attributes {
		if a.Computed && s.of(a.Name).unset.unknown {
			edits = append(edits, edit{path: a.Name})
		}
	}
	return cmp.Or(s.planNew(0, s.edited(full.shape, edits)), full)
}

// isChangeable reports whether the probe changes the field at path.
func (s *subject) isChangeable(path string) bool {
	return s.fields[path].settable() && !s.isSDKsTimeouts(path)
}

// toAdded returns the edits that add a field. A block gets an argument that is updated in place, as an empty one is often overlooked.
func (s *subject) toAdded(f field) []edit {
	if f.Nested == nil && f.Attribute.Computed {
		// The made-up state has the first sample already.
		return []edit{{f.path, s.sample(f, 1)}}
	}
	edits := []edit{{f.path, s.sample(f, 0)}}
	for _, inner := range f.inside() {
		isPlain := inner.Nested == nil && !inner.Required()
		if isPlain && s.of(inner.path).changes.all.replacement() == schema.InPlace {
			return append(edits, edit{inner.path, s.sample(inner, 0)})
		}
	}
	return edits
}

// settle tries again each field of which no change has shown anything, with little more around it than base and its own blocks.
func (s *subject) settle(base *instance) {
	failures := map[string]int{} // by block
	// What is inside a block comes first, since the block is added along with it.
	for _, path := range slices.Backward(s.paths) {
		f := s.fields[path]
		isSettled := func() bool { return s.of(path).changes.isSettled(f) }
		if !s.isChangeable(path) || path == "tags_all" || isSettled() {
			continue
		}
		contexts := s.contexts(base.shape, f)
		if parent(path) != "" && failures[parent(path)] >= maxFailures {
			contexts = contexts[:1]
		}
		for _, sh := range contexts {
			switch {
			case isSettled():
			case f.Nested == nil:
				s.settleArgument(sh, f, s.sample(f, 0), s.sample(f, 1))
			default:
				s.settleBlock(contexts[0], sh, f)
			}
		}
		for _, texts := range formats {
			if !isSettled() && f.Nested == nil && f.Attribute.Type == cty.String {
				s.settleArgument(contexts[0], f, cty.StringVal(texts[0]), cty.StringVal(texts[1]))
			}
		}
		failures[parent(path)] += oneIf(!isSettled() && !s.of(path).changes.toUnknown)
	}
}

// maxFailures is the number of fields in a block that no context settles, after which the others get only the first.
const maxFailures = 2

// contexts returns base with the blocks around f, and then with each of the values that the provider has asked for
// in those blocks: first of the arguments that are required, and then of all.
//
//	type = "forward" # in an action of aws_lb_listener_rule, without which target_group_arn is overlooked
func (s *subject) contexts(base shape, f field) []shape {
	first := s.edited(base, nil)
	s.add(first, parent(f.path))
	shapes := []shape{first}
	for _, addsArguments := range []bool{false, true} {
		for n := range maxSamples {
			var edits []edit
			for _, path := range s.paths {
				other := s.fields[path]
				isAround := path != f.path && other.Nested == nil && within(f.path, parent(path))
				if isAround && s.isChoice(other) && (addsArguments || first.writes(path)) {
					edits = append(edits, edit{path, s.sample(other, n%len(s.samples[path]))})
				}
			}
			sh := s.edited(first, edits)
			if !slices.ContainsFunc(shapes, func(earlier shape) bool { return earlier.editsTo(sh) == nil }) {
				shapes = append(shapes, sh)
			}
		}
	}
	return shapes
}

var keyword = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)

// isChoice reports whether the provider has listed the words that an argument takes.
func (s *subject) isChoice(f field) bool {
	return f.settable() && len(s.samples[f.path]) > 0 && keyword.MatchString(s.samples[f.path][0])
}

// settleArgument plans the change of f from one value to another, back, and to an unknown.
func (s *subject) settleArgument(sh shape, f field, one, other cty.Value) {
	from := s.planNew(0, s.edited(sh, []edit{{f.path, one}}))
	if from == nil {
		return
	}
	s.update(from, []edit{{f.path, cty.UnknownVal(f.Attribute.Type)}})
	if one.RawEquals(other) {
		return
	}
	s.update(from, []edit{{f.path, other}})
	if to := s.planNew(0, s.edited(sh, []edit{{f.path, other}})); to != nil {
		s.update(to, []edit{{f.path, one}})
	}
}

// settleBlock plans adding a block of the type f, and removing it. The block may come with the arguments in
// which the context sh differs from the first, as a provider may insist on both or neither.
func (s *subject) settleBlock(first, sh shape, f field) {
	added := s.toAdded(f)
	removed := edit{path: f.path}
	if sh.writes(f.path) {
		added = []edit{{f.path, sh[f.path].Add(cty.NumberIntVal(1))}}
		removed.value = sh[f.path]
	}
	with := s.planNew(0, s.edited(sh, added))
	if with == nil {
		return
	}
	without := s.planNew(0, sh)
	if without == nil {
		without = s.planNew(0, first)
	}
	if without != nil {
		s.update(without, append(without.shape.editsTo(sh), added...))
		s.update(with, append(sh.editsTo(without.shape), removed))
	}
}
