package diagnostics

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/change"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/rules"
)

// ChangesOfOpen returns what changes in the environments that the open files bear on. It opens their repositories, so no key may wait for it.
func ChangesOfOpen(ctx context.Context, s *analysis.Snapshot) ([]*change.Plan, error) {
	return change.PredictAll(ctx, s, s.EnvironmentsPlanning(distinct(focusOfOpen(s))))
}

// EffectOfOpen changes with each edit of a configuration file that can alter what [ChangesOfOpen] finds, its places aside.
func EffectOfOpen(s *analysis.Snapshot) (effect digest.Hash) {
	dirs := s.EditedModules()
	for _, id := range s.EnvironmentsPlanning(distinct(focusOfOpen(s))) {
		effect = effect.Text(id.Dir).Text(id.Name)
		dirs = append(dirs, s.Reach(id.Dir)...)
	}
	for _, dir := range distinct(dirs) {
		effect = effect.Text(dir).Mix(s.Module(dir).Effect())
	}
	return effect
}

// Destructions returns the diagnostics of the hazards in some plans.
func Destructions(s *analysis.Snapshot, plans []*change.Plan) []Diagnostic {
	type groupKey struct {
		place
		kind change.HazardKind
	}
	var all []rules.Destruction
	groups := map[groupKey][]rules.Destruction{}
	for _, p := range plans {
		for _, h := range p.Hazards {
			d := rules.Destruction{Hazard: h, Plan: p}
			all = append(all, d)
			key := groupKey{placeOf(h.At), h.Kind}
			groups[key] = append(groups[key], d)
		}
	}
	var found []Diagnostic
	for _, group := range groups {
		d := diagnose(rules.UnintendedDestroy(group, all))
		d.Environments = rules.EnvironmentsOf(group)
		d.Assumes = assumptionsOf(group, d)
		where := describeEnvironments(d.Environments)
		if where != "" {
			where = "This holds " + where + "."
		}
		d.Message = value.Printable(joinParts(d.Message, where, assume.Sentences(d.Assumes)))
		if !s.Downloaded(d.At.File.Path) {
			found = append(found, d)
		}
	}
	return finish(s, found)
}

// assumptionsOf returns what the diagnostic d of some destructions rests on.
func assumptionsOf(group []rules.Destruction, d Diagnostic) []assume.Assumption {
	if d.Severity == problem.Error {
		return nil
	}
	p := group[0].Plan
	assumes := p.Assumes
	if len(d.Environments) > 1 {
		assumes = assume.OfEach(assumes)
	}
	if p.StateFile == "" {
		return append([]assume.Assumption{{Kind: assume.BaseApplied, Subject: change.ShortCommit(p.Commit)}}, assumes...)
	}
	return assumes
}

// place is a span, whatever version of its file.
type place struct {
	path  string
	start int
}

func placeOf(at syntax.Span) place { return place{at.File.Path, at.Start} }

// maxListed is the number of instances that a mark lists.
const maxListed = 12

// Marks returns a hint for each edited line that destroys something in some plans: "replaces 3 instances in prod".
func Marks(s *analysis.Snapshot, plans []*change.Plan) []Diagnostic {
	marks := map[place]*mark{}
	for _, p := range plans {
		for i := range p.Changes {
			c := &p.Changes[i]
			at := c.Edit()
			// What a state leaves in doubt is so whatever the edit.
			if !c.Action.Destroys() || at.File == nil || s.Downloaded(at.File.Path) || !c.Certain && p.StateFile != "" {
				continue
			}
			line := place{at.File.Path, at.File.Position(at.Start, syntax.Bytes).Line}
			if marks[line] == nil {
				marks[line] = &mark{at: at}
			}
			marks[line].add(p.ID, c)
		}
	}
	var found []Diagnostic
	for _, m := range marks {
		found = append(found, m.diagnostic(s))
	}
	return finish(s, found)
}

// A mark gathers the destructions that one line makes.
type mark struct {
	at           syntax.Span
	changes      []*change.Change
	environments []workspace.EnvironmentID
}

func (m *mark) add(id workspace.EnvironmentID, c *change.Change) {
	m.changes = append(m.changes, c)
	if !slices.Contains(m.environments, id) {
		m.environments = append(m.environments, id)
	}
}

func (m *mark) diagnostic(s *analysis.Snapshot) Diagnostic {
	d := Diagnostic{Code: problem.Destroys, Severity: problem.Hint, At: m.at, Environments: m.environments}
	counts := map[string]int{}
	for i, c := range m.changes {
		counts[verbOf(c)]++
		if i < maxListed {
			text := fmt.Sprintf("%s %s, because %s", verbOf(c), c.Address, c.Cause)
			d.Related = append(d.Related, rules.Related{At: c.Chain[0].At, Message: value.Printable(text)})
		}
	}
	var parts []string
	for _, verb := range []string{"destroys", "replaces", "may destroy", "may replace"} {
		if counts[verb] > 0 {
			parts = append(parts, verb+" "+value.Count(counts[verb], "instance"))
		}
	}
	where := describeEnvironments(m.environments)
	if where == "" && (len(m.environments) > 1 || m.environments[0].Dir != m.at.File.Dir()) {
		var roots []string
		for _, id := range m.environments {
			roots = append(roots, s.Spell(id.Dir))
		}
		where = "in " + value.List(roots, maxNamedRoots)
	}
	d.Message = value.Printable(joinParts(strings.Join(parts, ", "), where))
	return d
}

const maxNamedRoots = 2

func verbOf(c *change.Change) string {
	switch {
	case c.Action == change.Delete && c.Certain:
		return "destroys"
	case c.Action == change.Delete:
		return "may destroy"
	case c.Certain:
		return "replaces"
	}
	return "may replace"
}
