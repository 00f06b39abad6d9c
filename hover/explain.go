package hover

import (
	"context"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// Explain returns the card for an expression in the module in dir, and the expression's errors.
// If it fails in only some instances, each error names its instance. If it fails alike in all, there is no card.
func Explain(ctx context.Context, s *analysis.Snapshot, dir, text string) (*Card, []problem.Problem, error) {
	expr, fault := syntax.ParseExpression(text, "expression")
	if fault != nil {
		return nil, syntaxError(fault), nil
	}
	r := newRequest(ctx, s)
	m := s.Module(dir)
	if name, ok := strings.CutPrefix(text, "output."); ok && m.Output(name) != nil {
		r.in(m.Output(name)).declaredName()
		return r.card, nil, r.err
	}
	n := m.Adopt(config.Expression(expr, text), syntax.NewFile("", text, nil))
	failures, everywhere := r.failuresOf(n)
	if everywhere {
		return nil, failures, r.err
	}
	r.in(n).expression(whole(expr))
	return r.card, failures, r.err
}

// failuresOf returns the first error of an expression in each instance that has one. If that is the same everywhere, it returns it once.
func (r *request) failuresOf(n *config.Node) (failures []problem.Problem, everywhere bool) {
	var names []string
	asked := 0
	r.err = r.snapshot.Visit(r.ctx, n.Module.Dir, func(in *analysis.Instance) bool {
		problems := in.Problems(n)
		if i := slices.IndexFunc(problems, isError); i >= 0 {
			failures = append(failures, problems[i])
			names = append(names, r.holder(in, "").Name)
		}
		asked++
		return asked < maxInstances
	})
	differ := slices.ContainsFunc(failures, func(p problem.Problem) bool { return p.Message != failures[0].Message })
	if asked > 0 && len(failures) == asked && !differ {
		return failures[:1], true
	}
	for i, name := range names {
		failures[i].Message += " It fails in " + name + "."
	}
	return failures, false
}

// ExplainInUnit is like [Explain], for an expression in the scope of a Terragrunt file.
func ExplainInUnit(ctx context.Context, s *analysis.Snapshot, file *syntax.File, text string) (*Card, []problem.Problem, error) {
	if _, fault := syntax.ParseExpression(text, "expression"); fault != nil {
		return nil, syntaxError(fault), nil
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

func syntaxError(fault *syntax.Problem) []problem.Problem {
	return []problem.Problem{{Code: problem.Syntax, Severity: problem.Error, Message: fault.Message}}
}
