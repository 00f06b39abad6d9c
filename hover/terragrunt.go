package hover

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/value"
)

// unitQuestion asks for the value of a part of a Terragrunt file, under each unit that uses it.
type unitQuestion struct {
	file *syntax.File
	// argument is the whole expression that the focus lies in.
	argument hclsyntax.Expression
	focus    focus
	// secrecy is that of the focus, and sensitive has the names of the variables that Terraform hides.
	secrecy   secret.Level
	sensitive secret.Inputs
}

// hoverUnits is the number of units under which a shared file is evaluated.
const hoverUnits = 12

// answers returns the values that the focus takes in an evaluation, and what they assume.
func (q unitQuestion) answers(unit *terragrunt.Evaluation) (values []cty.Value, assumes []assume.Assumption) {
	values, assumes = unit.Trace(q.file.Path, q.argument, q.focus.is)
	for i, v := range values {
		if isBlank(v) {
			v = failedExpression
		}
		values[i] = q.sensitive.Hide(v)
	}
	return values, assumes
}

// gatherUnits adds the answers of the units to the card. Of too many, it asks some that are spread over them all, since neighbours tend to be alike.
func (r *request) gatherUnits(q unitQuestion) {
	units := r.snapshot.UnitsFor(q.file)
	asked := min(len(units), hoverUnits)
	for i := 0; i < asked && r.err == nil; i++ {
		id := units[i*len(units)/asked]
		holder := Holder{Environment: id}
		if len(units) > 1 {
			holder.Name = id.Spelt(r.snapshot.Spell(id.Dir))
		}
		r.err = r.snapshot.VisitUnit(r.ctx, id, q.file, func(seen, expected *terragrunt.Evaluation) { r.askUnit(q, holder, seen, expected) })
	}
	r.card.Unseen = asked < len(units)
}

// askUnit adds the answers of one unit, from the evaluations that [analysis.Snapshot.VisitUnit] gives.
func (r *request) askUnit(q unitQuestion, holder Holder, seen, expected *terragrunt.Evaluation) {
	values, assumes := q.answers(seen)
	for i, v := range values {
		before := len(r.card.Results)
		r.card.add(answerOf(holder, v), q.secrecy)
		if len(r.card.Results) == before {
			continue
		}
		result := r.card.Results[before]
		result.Assumes = assumes
		result.Chain = chainInUnit(r.snapshot, seen, v)
		if !analysis.NeedsOtherRoot(v) {
			continue
		}
		if then, _ := q.answers(expected); i < len(then) {
			result.expect(then[i], q.secrecy)
		}
	}
}

// chainInUnit leads to the call or the reference at which the hole in a value starts, and on to the output that this reads.
func chainInUnit(s *analysis.Snapshot, unit *terragrunt.Evaluation, v cty.Value) []analysis.Step {
	summary := value.Scan(v)
	origin, _ := summary.Origins.Main(summary.May)
	at, isWritten := unit.Origin(origin)
	if !isWritten {
		return nil
	}
	steps := []analysis.Step{{At: at, Subject: origin.Name(), Note: "which " + origin.Reason.Clause()}}
	if output, ok := s.StepToOutput(origin); ok {
		steps = append(steps, output)
	}
	return steps
}
