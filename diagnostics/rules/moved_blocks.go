package rules

import (
	"cmp"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/change"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// This file has the fixes of unintended-destroy. Each is tried out, and offered only if the destruction then goes.

// A spelling returns the moved block for a destruction, and the block after which it is written.
type spelling func(Destruction) (from, to addrs.Address, after *config.Node)

// spellings go from the fewest blocks to the most. The later ones do where a module is shared, or an old block is still in use.
var spellings = []spelling{byModule, byBlock, byInstance, fromRoot}

// byInstance moves one instance, in the innermost module that holds both of its addresses.
func byInstance(d Destruction) (from, to addrs.Address, after *config.Node) {
	depth := slices.Index(d.Blocks, d.Node)
	return d.Via[depth:], d.To[depth:], d.Node
}

// byBlock moves all instances of a resource, if each keeps its key.
func byBlock(d Destruction) (from, to addrs.Address, after *config.Node) {
	from, to, after = byInstance(d)
	from, to = withoutEqualKeys(from, to)
	return from, to, after
}

// byModule moves a module, if the addresses end alike.
func byModule(d Destruction) (from, to addrs.Address, after *config.Node) {
	from, to, after = byInstance(d)
	for len(from) > 1 && len(to) > 1 && from.Last() == to.Last() {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	from, to = withoutEqualKeys(from, to)
	return from, to, after
}

// fromRoot moves one instance by its full addresses.
func fromRoot(d Destruction) (from, to addrs.Address, after *config.Node) {
	return d.Via, d.To, d.Blocks[0]
}

func withoutEqualKeys(from, to addrs.Address) (addrs.Address, addrs.Address) {
	if from.Last().Key != to.Last().Key {
		return from, to
	}
	return from.WithKey(addrs.Key{}), to.WithKey(addrs.Key{})
}

// addMovedBlocks returns the fix that moves the instances of a group. If they are kept only along with others, as subnets are with their VPC, it moves all.
func addMovedBlocks(q *Request, group, all []Destruction) []Fix {
	if q.SafeOnly {
		return nil
	}
	environments := EnvironmentsOf(group)
	together := slices.DeleteFunc(slices.Clone(all), func(d Destruction) bool {
		return d.Kind != change.Readdressed || !slices.Contains(environments, d.Plan.ID)
	})
	for _, moved := range [][]Destruction{group, together} {
		for _, spell := range spellings {
			edits, blocks := writeMovedBlocks(moved, spell)
			if blocks > 0 && mends(q, edits, moved) {
				return []Fix{offer("Add "+value.Count(blocks, "moved block"), edits...)}
			}
		}
	}
	return nil
}

// writeMovedBlocks returns the edits that add the blocks, each once, and their number. That is 0 if one can't be written.
func writeMovedBlocks(moved []Destruction, spell spelling) (edits []edit.Edit, blocks int) {
	var places []*config.Node
	texts := map[*config.Node][]string{}
	isWritten := map[string]bool{}
	for _, d := range moved {
		from, to, after := spell(d)
		if after.File.IsJSON() || after.File.Generator != nil || from.HasUnseenKey() || to.HasUnseenKey() {
			return nil, 0
		}
		text := "moved {\n  from = " + from.String() + "\n  to   = " + to.String() + "\n}"
		if isWritten[after.Module.Dir+text] {
			continue
		}
		isWritten[after.Module.Dir+text] = true
		// The units that run a module each have their own copy of its declarations.
		i := slices.IndexFunc(places, func(other *config.Node) bool { return other.Span(other.Range).Same(after.Span(after.Range)) })
		if i < 0 {
			i = len(places)
			places = append(places, after)
		}
		texts[places[i]] = append(texts[places[i]], text)
	}
	for _, n := range places {
		edits = append(edits, edit.AfterLine(n.Span(n.Range), "\n\n"+strings.Join(texts[n], "\n\n")))
	}
	return edits, len(isWritten)
}

// correctMovedBlock returns the fix that has a moved block lead to where the equals of its instances are.
func correctMovedBlock(q *Request, group []Destruction) []Fix {
	if q.SafeOnly {
		return nil
	}
	first := group[0]
	written := addrs.Parse(syntax.Argument(first.Node.Block.Body, "to"), nil)
	meant := slices.Clone(group)
	for i := range meant {
		meant[i].To = meant[i].Meant
	}
	// The block may lie in any module on the way, and may name a module.
	for start := range first.Meant {
		for end := start + 1; end <= len(first.Meant); end++ {
			target := first.Meant[start:end]
			if written.Last().Key == (addrs.Key{}) {
				target = target.WithKey(addrs.Key{})
			}
			correction := edit.Replace(first.At, target.String())
			isSameKind := target.Last().IsCall() == written.Last().IsCall()
			if isSameKind && mends(q, []edit.Edit{correction}, meant) {
				return []Fix{offer("Move it to "+target.String(), correction)}
			}
		}
	}
	return nil
}

// mends reports whether some edits keep the instances of some destructions, and harm no environment that plans the edited modules.
func mends(q *Request, edits []edit.Edit, kept []Destruction) bool {
	edit.Sort(edits)
	var dirs []string
	for _, e := range edits {
		dirs = append(dirs, e.At.File.Dir())
	}
	environments := q.Snapshot.EnvironmentsPlanning(dirs)
	before, okBefore := outcomeOf(q, q.Snapshot, environments)
	after, okAfter := outcomeOf(q, q.Snapshot.WithEdits(edits), environments)
	if !okBefore || !okAfter || after.errors > before.errors {
		return false
	}
	for destroyed := range after.destroyed {
		if !before.destroyed[destroyed] {
			return false
		}
	}
	return !slices.ContainsFunc(kept, func(d Destruction) bool { return after.destroyed[instanceIn{d.Plan.ID, d.From.String()}] })
}

// outcome is the harm that the plans of some environments do.
type outcome struct {
	// destroyed has the deployed instances that are certainly replaced, or that may be deleted.
	destroyed map[instanceIn]bool
	errors    int
}

type instanceIn struct {
	environment workspace.EnvironmentID
	address     string
}

func outcomeOf(q *Request, s *analysis.Snapshot, environments []workspace.EnvironmentID) (outcome, bool) {
	o := outcome{destroyed: map[instanceIn]bool{}}
	plans, err := change.PredictAll(q.Context, s, environments)
	for _, p := range plans {
		for _, c := range p.Changes {
			if c.Action == change.Delete || c.Action == change.Replace && c.Certain {
				o.destroyed[instanceIn{p.ID, c.Deployed().String()}] = true
			}
		}
	}
	for _, id := range environments {
		found, checkErr := s.CheckEnvironment(q.Context, id)
		err = cmp.Or(err, checkErr)
		o.errors += len(slices.DeleteFunc(found, func(f analysis.Finding) bool { return f.Severity != problem.Error }))
	}
	return o, err == nil
}
