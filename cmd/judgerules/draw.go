package main

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/mine"
	"hcl-ls/analysis/schema"
)

// A drawer makes resources of one provider at random. The rules help it to valid ones, and the provider decides which are.
type drawer struct {
	*rand.Rand
	miner *mine.Miner
	drawn int
}

func pick[T any](d *drawer, from []T) T { return from[d.IntN(len(from))] }

const (
	// optionalShare is that of the optional members which are written, down to maxDepth.
	optionalShare = 0.3
	maxDepth      = 3
	maxRepairs    = 6
)

// validResources returns n resources that the provider accepts, each of a managed type at random.
func (d *drawer) validResources(n int) ([]*resource, error) {
	var valid []*resource
	for len(valid) < n {
		before := len(valid)
		var pending []*resource
		for range 2*(n-len(valid)) + 10 {
			pending = append(pending, d.resource())
		}
		for round := 0; round < maxRepairs && pending != nil; round++ {
			refusals, err := d.refusals(pending)
			if err != nil {
				return nil, err
			}
			var refused []*resource
			for _, r := range pending {
				if refusals[r.file()] == nil {
					valid = append(valid, r)
				} else if d.repair(r, refusals[r.file()]) {
					refused = append(refused, r)
				}
			}
			pending = refused
		}
		if len(valid) == before {
			return nil, errors.New("it accepts none of the resources that were drawn")
		}
	}
	// Those that needed no repair came first, and must not crowd out the others.
	slices.SortFunc(valid, func(a, b *resource) int { return a.number - b.number })
	return valid[:n], nil
}

func (d *drawer) files(resources []*resource) map[string]string {
	files := map[string]string{}
	for _, r := range resources {
		files[r.file()] = r.text(d.miner.Name)
	}
	return files
}

// refusals returns the provider's errors by file. A resource that kills the provider counts as refused.
func (d *drawer) refusals(resources []*resource) (map[string][]mine.Error, error) {
	errs, err := d.miner.Validate.Errors(d.files(resources))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(errs, func(a, b mine.Error) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Message, b.Message)) })
	refusals := map[string][]mine.Error{}
	for _, e := range errs {
		refusals[e.File] = append(refusals[e.File], e)
	}
	cutOff := slices.DeleteFunc(slices.Clone(resources), func(r *resource) bool {
		return !slices.ContainsFunc(refusals[r.file()], func(e mine.Error) bool { return mine.Complaint{Message: e.Message}.IsCrash() })
	})
	if len(resources) == 1 || len(cutOff) == 0 {
		return refusals, nil
	}
	for half := range slices.Chunk(cutOff, (len(cutOff)+1)/2) {
		again, err := d.refusals(half)
		if err != nil {
			return nil, err
		}
		for _, r := range half {
			refusals[r.file()] = again[r.file()]
		}
	}
	return refusals, nil
}

// resource draws one of a type that has an argument to change.
func (d *drawer) resource() *resource {
	p := d.miner.Provider
	for {
		d.drawn++
		typ := pick(d, p.Types(schema.Managed))
		rules := constraint.Bundled(p.Source, p.Version).Rules(constraint.Type{Name: typ})
		top := &member{schema: p.Resource(schema.Managed, typ), rules: rules, isRequired: true}
		d.fill(top, 0)
		if slices.ContainsFunc(top.schema.Attributes, isDrawable) {
			return &resource{typ: typ, number: d.drawn, top: top}
		}
	}
}

// isDrawable reports whether an argument may be set, and holds primitives. The old SDK calls each id optional.
func isDrawable(a *schema.Attribute) bool {
	holdsPrimitives := a.Type.IsPrimitiveType() || a.Type.IsCollectionType() && a.Type.ElementType().IsPrimitiveType()
	return holdsPrimitives && (a.Required || a.Optional && a.Name != "id")
}

// fill gives a block its required members, and some others that go together.
func (d *drawer) fill(block *member, depth int) {
	block.rules = cmp.Or(block.rules, &constraint.Block{})
	groups := block.rules.Groups
	var add func(name string)
	add = func(name string) {
		if block.has(name) || slices.ContainsFunc(groups.Rivals(name), block.has) {
			return
		}
		d.add(block, name, depth)
		for _, needed := range groups.Needed(name) {
			add(needed)
		}
	}
	isWanted := func() bool { return depth < maxDepth && d.Float64() < optionalShare }
	for _, a := range block.schema.Attributes {
		if a.Required || isDrawable(a) && isWanted() {
			add(a.Name)
		}
	}
	for _, n := range block.schema.Blocks {
		if n.Min > 0 || n.Name != "timeouts" && isWanted() {
			add(n.Name)
		}
	}
	for _, group := range groups {
		if group.Demand == constraint.AtLeastOne && !slices.ContainsFunc(group.Names, block.has) {
			add(pick(d, group.Names))
		}
	}
}

// add gives a block the argument, or the fewest blocks, with some name.
func (d *drawer) add(block *member, name string, depth int) {
	if a := block.schema.Attribute(name); a != nil {
		m := &member{name: name, parent: block, attribute: a, isRequired: a.Required}
		m.value = d.value(a.Type, block.rules.Values[name])
		block.members = append(block.members, m)
		return
	}
	nested := block.schema.Block(name)
	for range max(nested.Min, 1) {
		m := &member{name: name, parent: block, schema: nested.Body(), rules: block.rules.Enter(name), isRequired: nested.Min > 0}
		d.fill(m, depth+1)
		block.members = append(block.members, m)
	}
}

// repair draws the values again that some errors point at, or does without them. It reports whether it could.
func (d *drawer) repair(r *resource, errs []mine.Error) bool {
	for _, e := range slices.CompactFunc(errs, func(a, b mine.Error) bool { return a.Line == b.Line }) {
		m := suspect(r, e)
		m.refusals++
		switch {
		case m.attribute != nil && m.refusals < 3:
			m.value = d.value(m.attribute.Type, m.parent.rules.Values[m.name])
		case m.attribute != nil && m.isRequired && m.parent == r.top:
			m.value = cty.NilVal
		default:
			for m != r.top && m.isRequired {
				m = m.parent
			}
			if m == r.top {
				return false
			}
			m.remove()
		}
	}
	return true
}

// suspect returns the member that an error is about. One inside a set points at a block around it, but mostly names the argument.
func suspect(r *resource, e mine.Error) *member {
	pointed := r.lines[e.Line-1]
	for _, m := range r.lines {
		isNested := m.attribute != nil && m.parent != r.top
		if pointed.attribute == nil && isNested && strings.Contains(e.Message, m.parent.name+".0."+m.name) {
			return m
		}
	}
	return pointed
}
