package main

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// maxRounds is the number of times that a type is built up from its least shape.
const maxRounds = 3

// probe plans the type in many shapes, and returns what the plans show.
func (s *subject) probe() (*schema.Measured, error) {
	s.learnSamples("")
	base := s.firstInstance()
	if base == nil {
		return nil, s.fatal
	}
	s.createTwin(base.shape)
	pending := slices.DeleteFunc(slices.Clone(s.paths), func(path string) bool { return !s.isChangeable(path) })
	fullest := base
	// A further round has the fields that the provider refused along with the others.
	for round := range maxRounds {
		full := s.buildUp(base, pending)
		if round > 0 && len(full.shape) == len(base.shape) {
			break
		}
		if round == 0 {
			fullest = full
		}
		s.varyValues(full)
		s.trySpellings(full)
		pending = slices.DeleteFunc(pending, full.shape.writes)
	}
	// What follows only adds to the facts, so crashes in it don't void those above.
	s.gaveUp = s.crashes >= maxCrashes
	s.changeWithinKinds(base, fullest)
	s.settle(base)
	s.changeEachAlone(base)
	if s.recomputesAny() {
		s.changeEachAlone(s.withoutComputed(fullest))
	}
	return s.measured(), s.fatal
}

// firstInstance returns the least shape that the provider plans, or nil.
// Some want more than the schema requires: the arguments that they name, or else any one more.
func (s *subject) firstInstance() *instance {
	demanded := s.least()
	for range maxRounds + 1 {
		if first := s.createSomehow(demanded); first != nil {
			return first
		}
		edits := s.toDemanded(demanded)
		if edits == nil {
			break
		}
		demanded = s.edited(demanded, edits)
	}
	// The blocks come first: the plugin framework's schema does not show that one is required.
	for _, f := range slices.Backward(fieldsOf(s.Schema, "")) {
		if !f.settable() || f.Required() {
			continue
		}
		withOneMore := s.edited(s.least(), []edit{{f.path, s.sample(f, 0)}})
		s.fillEmptyBlocks(withOneMore)
		if first := s.createSomehow(withOneMore); first != nil {
			return first
		}
	}
	return nil
}

// createSomehow plans a shape, with unknowns in place of the samples that the provider refuses or wants to look up.
func (s *subject) createSomehow(sh shape) *instance {
	if created := s.create(0, sh); created != nil {
		return created
	}
	if created := s.create(0, s.edited(sh, s.toUnknown(sh))); created != nil {
		return s.extend(created, created.shape.editsTo(sh))
	}
	return nil
}

var word = regexp.MustCompile(`\w+`)

// toDemanded returns the edits that add the first further field which each of the last complaints names:
//
//	Attribute "port" must be specified when "target_type" is "instance".
func (s *subject) toDemanded(sh shape) []edit {
	var edits []edit
	for _, c := range s.complaints {
		for _, name := range word.FindAllString(messageOf(c), -1) {
			if f, ok := s.addable(sh, name); ok {
				edits = append(edits, edit{f.path, s.sample(f, 0)})
				break
			}
		}
	}
	return edits
}

// addable returns the outermost field of some name that a shape leaves out of the blocks that it writes.
func (s *subject) addable(sh shape, name string) (field, bool) {
	for _, path := range s.paths {
		f := s.fields[path]
		isLeftOut := !sh.writes(path) && sh.writes(parent(path))
		if f.Name == name && f.settable() && isLeftOut {
			return f, true
		}
	}
	return field{}, false
}

// buildUp adds the fields at some paths to base in steps: the blocks, a level at a time, and then the arguments.
func (s *subject) buildUp(base *instance, paths []string) *instance {
	var blocksByDepth [][]edit
	var arguments []edit
	for _, path := range paths {
		f := s.fields[path]
		depth := strings.Count(path, ".")
		switch {
		case base.shape.writes(path) || f.Required():
		case f.Nested == nil:
			arguments = append(arguments, edit{path, s.sample(f, 0)})
		default:
			for len(blocksByDepth) <= depth {
				blocksByDepth = append(blocksByDepth, nil)
			}
			blocksByDepth[depth] = append(blocksByDepth[depth], edit{path, s.sample(f, 0)})
		}
	}
	for _, blocks := range blocksByDepth {
		next := s.step(base, blocks)
		if next != base {
			s.createTwin(next.shape)
		}
		base = next
	}
	s.step(base, s.toMoreBlocks(base.shape))
	return s.step(base, arguments)
}

// varyValues takes the arguments of full through their samples, and then to unknowns.
func (s *subject) varyValues(full *instance) {
	s.createHalves(full.shape)
	current := full
	for n := 1; n <= maxSamples; n++ {
		var edits []edit
		for _, e := range s.toSample(full.shape, n) {
			if !e.value.RawEquals(s.sample(s.fields[e.path], n-1)) {
				edits = append(edits, e)
			}
		}
		current = s.step(current, edits)
		if n == 1 {
			s.createHalves(current.shape)
		}
	}
	s.update(full, s.toUnknown(full.shape))
}

// step extends an instance, and plans the change from the one to the other, and back.
func (s *subject) step(from *instance, edits []edit) *instance {
	to := s.extend(from, edits)
	s.update(from, from.shape.editsTo(to.shape))
	s.update(to, to.shape.editsTo(from.shape))
	return to
}

// createTwin plans a shape under the second provider configuration, with its arguments as different as the provider allows.
// What the plan has from either then differs from the first plan, and is not mistaken for a default.
func (s *subject) createTwin(sh shape) {
	for _, edits := range [][]edit{s.toUnknown(sh), s.toSample(sh, 1), nil} {
		if s.create(1, s.edited(sh, edits)) != nil {
			return
		}
	}
}

// createHalves plans shapes that leave out half of the optional fields, such that each is left out while each of its
// neighbours is written. That shows a default which depends on another argument:
//
//	numeric = false # random_string.number, which is otherwise true, follows it
func (s *subject) createHalves(full shape) {
	positions := map[string]int{} // among the optional fields of a block
	counts := map[string]int{}
	last := 0
	paths := slices.DeleteFunc(s.varied(full), func(path string) bool { return s.fields[path].Required() })
	for _, path := range paths {
		positions[path] = counts[parent(path)]
		counts[parent(path)]++
		last = max(last, positions[path])
	}
	for bit := range bits.Len(uint(last)) {
		var halves [2][]edit
		for _, path := range paths {
			half := positions[path] >> bit & 1
			halves[half] = append(halves[half], edit{path: path})
		}
		s.create(0, s.edited(full, halves[0]))
		s.create(0, s.edited(full, halves[1]))
	}
}

// varied returns the paths of a shape that are among the probed fields, from the outside in.
func (s *subject) varied(sh shape) []string {
	return slices.DeleteFunc(slices.Clone(s.paths), func(path string) bool { return !sh.writes(path) })
}

// toValues returns the edits that give each argument of a shape another value.
func (s *subject) toValues(sh shape, valueOf func(field) cty.Value) []edit {
	var edits []edit
	for _, path := range s.varied(sh) {
		if f := s.fields[path]; f.Nested == nil {
			edits = append(edits, edit{path, valueOf(f)})
		}
	}
	return edits
}

func (s *subject) toSample(sh shape, n int) []edit {
	return s.toValues(sh, func(f field) cty.Value { return s.sample(f, n) })
}

func (s *subject) toUnknown(sh shape) []edit {
	return s.toValues(sh, func(f field) cty.Value { return cty.UnknownVal(f.Attribute.Type) })
}

// toMoreBlocks returns the edits that add a second block of each type that may be repeated, outside other such blocks.
func (s *subject) toMoreBlocks(sh shape) []edit {
	var edits []edit
	for _, path := range s.varied(sh) {
		n := s.fields[path].Nested
		if n == nil || n.Nesting.IsSingle() || n.Max != 0 && n.Max <= max(n.Min, 1) {
			continue
		}
		if !slices.ContainsFunc(edits, func(e edit) bool { return within(path, e.path) }) {
			edits = append(edits, edit{path, sh[path].Add(cty.NumberIntVal(1))})
		}
	}
	return edits
}

// changeWithinKinds sets, changes and unsets the arguments of full again for each further kind of instance that the type makes:
//
//	load_balancer_type = "network" # only such an aws_lb is replaced when it gets its first security group
func (s *subject) changeWithinKinds(base, full *instance) {
	for n := 1; n < maxSamples; n++ {
		var kind []edit
		for _, f := range fieldsOf(s.Schema, "") {
			if s.isChoice(f) && n < len(s.samples[f.path]) && s.of(f.path).changes.between.replaced {
				kind = append(kind, edit{f.path, s.sample(f, n)})
			}
		}
		if kind == nil {
			return
		}
		least := s.planNew(0, s.edited(base.shape, kind))
		if least == nil {
			continue
		}
		most := s.step(least, least.shape.editsTo(s.edited(full.shape, kind)))
		s.update(most, slices.DeleteFunc(s.toSample(most.shape, 1), func(e edit) bool {
			return s.of(e.path).changes.all.replacement() != schema.InPlace
		}))
	}
}
