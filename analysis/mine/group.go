package mine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
)

// A groupSearch finds the rules between the optional fields of one site. Groups in it have names, not paths.
type groupSearch struct {
	*asker
	site *site
	// optional has the fields by name, and names has their names in order.
	optional map[string]field
	names    []string
	// companions are the paths that the blocks around the site need.
	companions []string
}

func findGroups(a *asker, s *site) []constraint.Group {
	g := &groupSearch{asker: a, site: s, optional: map[string]field{}}
	for _, f := range s.fields {
		if !f.Required() {
			g.optional[f.Name] = f
			g.names = append(g.names, f.Name)
		}
	}
	if g.names == nil {
		return nil
	}
	g.companions = a.companionsOf(trial{site: s})
	suggested := g.suggested()
	// Asking all that each test starts with saves a round for each group.
	var edges []trial
	for _, group := range suggested {
		inside, outside := g.edgesOf(group, suggested)
		edges = slices.Concat(edges, inside, outside)
	}
	a.askExactly(edges...)
	kept := slices.DeleteFunc(slices.Clone(suggested), func(group constraint.Group) bool { return !g.holds(group, suggested) })
	if a.failed || len(kept) == 0 {
		return nil
	}
	return kept
}

// setting returns the trial that sets some fields, each to the value that fill gives for its type.
func (g *groupSearch) setting(fill func(cty.Type) string, names ...string) trial {
	t := trial{site: g.site, set: map[string]string{}}
	for _, name := range names {
		t.set[g.site.pathOf(name)] = ""
		if f := g.optional[name]; f.body == nil {
			t.set[g.site.pathOf(name)] = fill(f.Attribute.Type)
		}
	}
	return t.with(g.companions)
}

// suggested returns the groups that the provider names when no field is set, each alone, and all.
func (g *groupSearch) suggested() constraint.Groups {
	trials := []trial{g.setting(zero), g.setting(zero, g.names...)}
	for _, name := range g.names {
		trials = append(trials, g.setting(zero, name))
	}
	var found constraint.Groups
	for trials != nil {
		before := len(found)
		for _, complaints := range g.askExactly(trials...) {
			for _, group := range g.groupsIn(complaints) {
				if !hasGroup(found, group) {
					found = append(found, group)
				}
			}
		}
		// The old SDK names one conflict of a field at a time, so each is set again beside all that it may yet conflict with.
		trials = nil
		for _, name := range g.names {
			if rivals := found.Rivals(name); rivals != nil && len(found) > before {
				trials = append(trials, g.setting(zero, without(g.names, rivals)...))
			}
		}
	}
	// Where the plugin framework wants exactly one and has none, it leaves one out of its list.
	for _, group := range found {
		if twin := (constraint.Group{Demand: constraint.AtLeastOne, Names: group.Names}); group.Demand == constraint.AtMostOne && !hasGroup(found, twin) {
			found = append(found, twin)
		}
	}
	slices.SortFunc(found, func(a, b constraint.Group) int {
		return cmp.Or(cmp.Compare(a.Demand, b.Demand), slices.Compare(a.Names, b.Names))
	})
	return found
}

// groupsIn returns what some complaints demand of the site's optional fields.
func (g *groupSearch) groupsIn(complaints []Complaint) []constraint.Group {
	var groups []constraint.Group
	for _, group := range groupsIn(complaints) {
		var names []string
		for _, name := range g.names {
			if slices.Contains(group.Names, g.site.pathOf(name)) {
				names = append(names, name)
			}
		}
		// A complaint about an argument that is left out points at the block.
		isWhole := names != nil && len(names) == len(without(group.Names, []string{strings.Join(g.site.names, ".")}))
		if isWhole && group.Demand == constraint.FirstNeeds && g.site.pathOf(names[0]) != group.Names[0] {
			slices.Reverse(names)
		}
		// "At most one" holds for a part of the members too, and "at least one" only for all.
		isUsable := len(names) > 1
		if group.Demand == constraint.AtLeastOne {
			isUsable = isWhole
		}
		if isUsable {
			groups = append(groups, constraint.Group{Demand: group.Demand, Names: names})
		}
	}
	return groups
}

// edgesOf returns trials that just meet a group, and others that just fail it. all has the site's other groups too.
func (g *groupSearch) edgesOf(group constraint.Group, all constraint.Groups) (inside, outside []trial) {
	names := group.Names
	switch group.Demand {
	case constraint.AtMostOne:
		for i, name := range names {
			inside = append(inside, g.setting(zero, name))
			pair := []string{name, names[(i+1)%len(names)]}
			pair = slices.Concat(pair, all.Needed(pair[0]), all.Needed(pair[1]))
			outside = append(outside, g.setting(zero, pair...), g.setting(sample, pair...))
		}
	case constraint.AtLeastOne:
		for _, name := range names {
			inside = append(inside, g.setting(zero, name))
		}
		outside = []trial{g.setting(zero), g.setting(sample, without(g.names, names)...)}
	case constraint.FirstNeeds:
		needed := append([]string{names[0]}, all.Needed(names[0])...)
		inside = []trial{g.setting(zero, needed...)}
		lacking := without(needed, names[1:])
		outside = []trial{g.setting(zero, lacking...), g.setting(sample, lacking...)}
	}
	return inside, outside
}

// holds reports whether the provider names a group on the one side of its edge, and not on the other.
func (g *groupSearch) holds(group constraint.Group, all constraint.Groups) bool {
	inside, outside := g.edgesOf(group, all)
	namesIt := func(complaints []Complaint) bool {
		return slices.ContainsFunc(g.groupsIn(complaints), func(named constraint.Group) bool {
			return named.Demand == group.Demand && len(without(named.Names, group.Names)) == 0
		})
	}
	omitsIt := func(complaints []Complaint) bool { return !namesIt(complaints) }
	return !slices.ContainsFunc(g.askExactly(inside...), namesIt) && !slices.ContainsFunc(g.askExactly(outside...), omitsIt)
}

func hasGroup(groups []constraint.Group, group constraint.Group) bool {
	return slices.ContainsFunc(groups, func(other constraint.Group) bool {
		return other.Demand == group.Demand && slices.Equal(other.Names, group.Names)
	})
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}
