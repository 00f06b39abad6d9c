package hover

import (
	"context"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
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

// visitUnits calls visit for the units that use a Terragrunt file, up to most of them. A file that none uses is evaluated alone.
// It reports whether there are more. Then those that it visits are spread over them all, since neighbours tend to be alike.
func visitUnits(ctx context.Context, s *analysis.Snapshot, file *syntax.File, most int, visit func(Holder, *terragrunt.Evaluation, *terragrunt.Evaluation)) (bool, error) {
	units := s.UnitsUsing(file.Path)
	path := ""
	if len(units) == 0 {
		units = []workspace.EnvironmentID{{Dir: file.Dir()}}
		path = file.Path
	}
	sensitive := s.SensitiveInputs(file.Path)
	visits := min(len(units), most)
	for i := range visits {
		id := units[i*len(units)/visits]
		holder := Holder{Environment: id}
		if len(units) > 1 {
			holder.Name = id.Spelt(s.Spell(id.Dir))
		}
		err := s.VisitUnit(ctx, id, path, sensitive, func(seen, expected *terragrunt.Evaluation) { visit(holder, seen, expected) })
		if err != nil {
			return false, err
		}
	}
	return len(units) > most, nil
}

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

// gatherUnits adds the answers of the units to the card.
func (r *request) gatherUnits(q unitQuestion) {
	r.card.Unseen, r.err = visitUnits(r.ctx, r.snapshot, q.file, hoverUnits, func(holder Holder, seen, expected *terragrunt.Evaluation) {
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
			if analysis.NeedsOtherRoot(v) {
				if then, _ := q.answers(expected); i < len(then) {
					result.expect(then[i], q.secrecy)
				}
			}
		}
	})
}

// ExplainInUnit is like [Explain], for an expression in the scope of a Terragrunt file.
func ExplainInUnit(ctx context.Context, s *analysis.Snapshot, file *syntax.File, text string) (*Card, []problem.Problem, error) {
	if _, fault := syntax.ParseExpression(text, "expression"); fault != nil {
		return nil, []problem.Problem{{Code: problem.Syntax, Severity: problem.Error, Message: fault.Message}}, nil
	}
	// The expression is put at the end of the file, in a block that nothing reads.
	before := file.Text + "\nstack {\n  explained = "
	s = s.WithText(file.Path, before+text+"\n}\n")
	at := s.File(file.Path).Span(len(before), len(before)+len(text))
	var failures []problem.Problem
	if units := s.UnitsUsing(file.Path); len(units) > 0 {
		for _, p := range s.Unit(units[0]).Problems {
			if p.Severity == problem.Error && p.At.File.Path == file.Path && at.Contains(p.At) {
				failures = append(failures, p.Problem)
			}
		}
	}
	if len(failures) > 0 {
		return nil, failures, nil
	}
	card, err := At(ctx, s, at)
	return card, nil, err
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

// terragruntFunctionDocs describes one of Terragrunt's own functions, or else one of Terraform's.
func terragruntFunctionDocs(name string) Docs {
	f := terragrunt.FindFunction(name)
	if f == nil {
		return functionDocs(name)
	}
	var params []string
	for _, param := range f.Params {
		params = append(params, param.Name+" "+value.TypeName(param.Type))
	}
	if param := f.Variadic; param != nil {
		params = append(params, param.Name+" …"+value.TypeName(param.Type))
	}
	return Docs{Signature: f.Name + "(" + strings.Join(params, ", ") + ") " + value.TypeName(f.Returns), Text: f.Description}
}
