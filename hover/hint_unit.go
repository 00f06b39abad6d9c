package hover

import (
	"context"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
)

// unitHints returns the hints of a Terragrunt file: for its arguments, and for each entry of one that is an object, as inputs is.
func unitHints(ctx context.Context, s *analysis.Snapshot, in syntax.Span) ([]*hinted, error) {
	file := in.File
	sensitive := s.SensitiveInputs(file.Path)
	var all []*hinted
	var questions []unitQuestion
	for _, chunk := range file.Chunks {
		if chunk.Tree().Problem != nil || !file.Span(chunk.Offset, chunk.Offset+len(chunk.Text)).Overlaps(in) {
			continue
		}
		places := scope.SecretsIn(s, file, chunk)
		for _, x := range hintedExpressions(chunk.Tree().Body) {
			if at := chunk.Span(file, x.Range()); at.Overlaps(in) {
				all = append(all, &hinted{expr: x, at: at, end: at.End, secrecy: whole(x).secrecy(places)})
				questions = append(questions, unitQuestion{file: file, argument: x, focus: whole(x), sensitive: sensitive})
			}
		}
	}
	id := s.UnitsFor(file)[0]
	if len(s.UnitsUsing(file.Path)) > 0 {
		id = s.Shown(id.Dir)
	}
	err := s.VisitUnit(ctx, id, file, func(seen, _ *terragrunt.Evaluation) {
		for i, q := range questions {
			values, _ := q.answers(seen)
			for _, v := range values {
				all[i].noteValue(v)
			}
		}
	})
	return all, err
}

// hintedExpressions returns those in a Terragrunt body whose values are more than their text, and are no paths or whole files.
func hintedExpressions(body *hclsyntax.Body) []hclsyntax.Expression {
	var found []hclsyntax.Expression
	var add func(x hclsyntax.Expression)
	add = func(x hclsyntax.Expression) {
		object, isObject := x.(*hclsyntax.ObjectConsExpr)
		call, isCall := x.(*hclsyntax.FunctionCallExpr)
		switch {
		case isObject:
			for _, item := range object.Items {
				add(item.ValueExpr)
			}
		case isCall && call.Name == "merge":
			for _, layer := range call.Args {
				if _, isObject := layer.(*hclsyntax.ObjectConsExpr); isObject {
					add(layer)
				}
			}
		case isCall && call.Name == "read_terragrunt_config":
		default:
			if _, fault := eval.Constant(x); fault != nil {
				found = append(found, x)
			}
		}
	}
	if inputs := syntax.Argument(body, "inputs"); inputs != nil {
		add(inputs)
	}
	for _, block := range body.Blocks {
		if block.Type == "locals" || block.Type == "remote_state" {
			for _, attr := range syntax.Attributes(block.Body) {
				add(attr.Expr)
			}
		}
	}
	return found
}
