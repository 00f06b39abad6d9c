package rules

import (
	"fmt"
	"slices"

	"hcl-ls/analysis/change"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// A Destruction is a hazard in one environment.
type Destruction struct {
	change.Hazard
	Plan *change.Plan
}

// UnintendedDestroy reports the hazards that several instances or environments have at one place. all holds those of every place.
//
//	resource "aws_db_instance" "orders" { … } # was "main", and no moved block says so
func UnintendedDestroy(group, all []Destruction) Report {
	first := group[0]
	r := Report{Code: problem.UnintendedDestroy, Severity: problem.Warning, At: first.At.Written(), Node: first.Node}
	instance := first.From.String()
	others := slices.DeleteFunc(slices.Clone(group), func(d Destruction) bool { return d.Plan != first.Plan })[1:]
	likewise := ""
	if len(others) > 0 {
		likewise = " So it goes with " + value.Count(len(others), "other instance") + "."
	}
	switch first.Kind {
	case change.Readdressed:
		r.Text = fmt.Sprintf("%s is destroyed, and made again as %s.%s To keep it, add a moved block.", instance, first.To, likewise)
		r.Remedy.Propose = func(q *Request) []Fix { return addMovedBlocks(q, group, all) }
	case change.Shifted:
		const format = "%s is destroyed, and made again as %s, because the indexes of count shift.%s " +
			"Keep the order, or first change to for_each with moved blocks."
		r.Text = fmt.Sprintf(format, instance, first.To, likewise)
	case change.Stray:
		r.Text = fmt.Sprintf("%s is destroyed, because this moves it to %s, which is not declared.%s", instance, first.To, likewise)
		if first.Meant != nil {
			r.Text += " Did you mean " + first.Meant.String() + "?"
			r.Remedy.Propose = func(q *Request) []Fix { return correctMovedBlock(q, group) }
		}
	case change.Protected:
		verb := map[change.Action]string{change.Delete: "destroys", change.Replace: "replaces"}[first.Action]
		r.Text = fmt.Sprintf("The plan fails, because it %s %s, which prevent_destroy protects.%s Undo the change, or lift the protection.", verb, instance, likewise)
		// The base is only taken to be applied.
		if slices.ContainsFunc(group, func(d Destruction) bool { return d.Plan.StateFile != "" && len(d.Plan.Assumes) == 0 }) {
			r.Severity = problem.Error
		}
	case change.Unprotected:
		const format = "%s is destroyed: its prevent_destroy has gone with its block.%s To keep it, add a removed block with destroy = false."
		r.Text = fmt.Sprintf(format, instance, likewise)
	}
	for _, step := range first.Plan.ChainOf(first.Hazard) {
		if !step.At.Same(r.At) {
			r.relate(step.At, value.Printable(step.String()))
		}
	}
	return r
}

// EnvironmentsOf returns those that some destructions are in, in order.
func EnvironmentsOf(group []Destruction) []workspace.EnvironmentID {
	ids := make([]workspace.EnvironmentID, len(group))
	for i, d := range group {
		ids[i] = d.Plan.ID
	}
	slices.SortFunc(ids, workspace.EnvironmentID.Compare)
	return slices.Compact(ids)
}
