package analysis

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// doubtArguments leaves open each argument that is read back from a resource, where nothing shows that the provider keeps it:
//
//	local.sizes[acme_server.web.tier] # the provider may plan "Large" as "large"
const doubtArguments doubt = "arguments"

// keptBehind returns the assumption that providers keep some arguments, if an error of the plan under a premise rests on it.
func (se *session) keptBehind(f Finding, p premise) []assume.Assumption {
	doubting := premise{start: p.start, doubt: doubtArguments}
	if f.Severity != problem.Error || se.holdsUnder(doubting, f) || !se.holdsUnder(p, f) {
		return nil
	}
	var inRange, anywhere []cty.Value
	if in := se.plan(f.Environment.ID, doubting).find(f.owner); in != nil {
		n := in.Module.Nodes[f.Node.Index]
		for c := range in.carriers(n) {
			anywhere = append(anywhere, c.value)
			if c.at.Overlaps(n.Rebase(f.Range, f.Node.Range)) {
				inRange = append(inRange, c.value)
			}
		}
	}
	names := unprovenIn(inRange...)
	if len(names) == 0 {
		// A loop, or another line of the block, has brought it in.
		names = unprovenIn(anywhere...)
	}
	if len(names) == 0 {
		names = []string{"each argument that is read back"}
	}
	return assumingKept(names)
}

// keptBehindValue is [session.keptBehind] for v, which valueIn gives in this instance. Only a known value makes that claim.
func (in *Instance) keptBehindValue(v cty.Value, valueIn func(*Instance) cty.Value) []assume.Assumption {
	if v == cty.NilVal || value.Scan(v).Holes {
		return nil
	}
	doubting := in.under(premise{start: in.tree.start, doubt: doubtArguments})
	if doubting == nil {
		return nil
	}
	return assumingKept(unprovenIn(valueIn(doubting)))
}

// unprovenIn returns the names of the doubted arguments that some values come from. A value may be cty.NilVal.
func unprovenIn(values ...cty.Value) []string {
	var names []string
	for _, v := range values {
		if v == cty.NilVal {
			continue
		}
		for h := range cty.ValueMarksOfTypeDeep[*value.Hole](v) {
			if origin, _ := h.Origins.Find(value.Whole); origin.Reason == value.Unproven {
				names = append(names, origin.Address+"."+origin.Attr)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func assumingKept(arguments []string) []assume.Assumption {
	if len(arguments) == 0 {
		return nil
	}
	return []assume.Assumption{{Kind: assume.Kept, Subject: value.List(arguments, maxNamed)}}
}
