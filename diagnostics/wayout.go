package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

// maxWaysOut is the number of diagnostics in one check of a module that look for
// ways out, since each trial evaluates the module. An editor asks about one place at a time.
const maxWaysOut = 16

// unknownInstances answers a count or for_each that is known only after apply.
func (l *linter) unknownInstances(d *Diagnostic, _ site) bool {
	f := d.finding
	if l.unknowns++; l.unknowns > maxWaysOut || len(f.Chain) == 0 || !f.Node.Repeated() || f.EmptyOnly {
		return false
	}
	d.fixes = func(x *fixer) []Fix {
		if x.safeOnly {
			return nil
		}
		var fixes []Fix
		// Of each kind of way, the first that works is offered.
		for _, kind := range [][]Fix{withoutDependsOn(f), keyedByName(f), keyedByPosition(f.Node), x.decidedByBool(f)} {
			if i := slices.IndexFunc(kind, func(fix Fix) bool { return x.cures(f, fix.Edits) }); i >= 0 {
				fixes = append(fixes, kind[i])
			}
		}
		return fixes
	}
	return true
}

// cures reports whether some edits end a finding, and cause no other in the modules that they touch or in their callers.
func (x *fixer) cures(f *analysis.Finding, edits []edit.Edit) bool {
	if !prepare(edits) {
		return false
	}
	dir, edited := f.Node.Module.Dir, x.s.WithEdits(edits)
	dirs := slices.Concat(x.s.Callers(dir), []string{dir})
	for _, e := range edits {
		if dirs = append(dirs, e.At.File.Dir()); edited.File(e.At.File.Path).Broken() {
			return false
		}
	}
	// A module call hands its instances on.
	if f.Node.Kind == config.Call {
		if callee := x.s.Callee(f.Node); callee != nil {
			dirs = append(dirs, callee.Dir)
		}
	}
	dirs = distinct(dirs)
	before, _ := x.faults(x.s, dirs)
	after, err := x.faults(edited, dirs)
	_, left := after[fault{dir, f.Node.Address, f.Code}]
	return err == nil && !left && !worse(before, after)
}

// withoutDependsOn takes out the element of a depends_on that puts off a read, or else all of it.
func withoutDependsOn(f *analysis.Finding) []Fix {
	i := slices.IndexFunc(f.Chain, func(step analysis.Step) bool { return step.DependsOn })
	if i < 0 || f.Chain[i].Node.Block == nil {
		return nil
	}
	step := f.Chain[i]
	attr := step.Node.Block.Body.Attributes["depends_on"]
	tuple, ok := syntax.Argument(step.Node.Block.Body, "depends_on").(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil
	}
	var fixes []Fix
	const effect = ", so that the read no longer waits for it"
	if j := slices.IndexFunc(tuple.Exprs, func(x hclsyntax.Expression) bool { return within(step.Node.Span(x.Range()), step.At) }); j >= 0 && len(tuple.Exprs) > 1 {
		at := step.Node.Span(tuple.Exprs[j].Range())
		if rest := strings.TrimLeft(at.File.Text[at.End:], " \t"); strings.HasPrefix(rest, ",") {
			at.End = len(at.File.Text) - len(rest) + 1
		} else if _, first := indentAt(at.File, at.Start); !first && j > 0 {
			at.Start = step.Node.Span(tuple.Exprs[j-1].Range()).End
		}
		fixes = append(fixes, Fix{"Take " + step.Object + " out of the depends_on of " + step.Subject + effect, false, []edit.Edit{remove(at)}})
	}
	return append(fixes, Fix{"Remove the depends_on of " + step.Subject + effect, false, []edit.Edit{remove(step.Node.Span(attr.SrcRange))}})
}
