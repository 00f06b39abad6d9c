package diagnostics

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/parallel"
)

// inTerragruntFile returns the mistakes of a Terragrunt file that need no unit: in its blocks and arguments, and all those of a stack.
func inTerragruntFile(s *analysis.Snapshot, file *syntax.File) []Diagnostic {
	language := terragrunt.LanguageOf(file.Path)
	if language == nil {
		return nil
	}
	var found []Diagnostic
	seen := map[string]bool{}
	for _, chunk := range file.Chunks {
		if tree := chunk.Tree(); tree.Problem == nil {
			found = append(found, problemsIn(file, chunk, shapeProblems(tree.Body, language, seen), "")...)
		}
	}
	if language != terragrunt.StackLanguage {
		return found
	}
	if stack := s.Alone(file); stack != nil {
		c := &unitCheck{}
		for _, p := range stack.Problems {
			c.report(p.Problem, p.At, p.Assumes...)
		}
		found = append(found, inNodes(s, nil, c.found)...)
	}
	return found
}

// shapeProblems compares the top of a chunk with the language. seen holds the arguments and blocks of the earlier chunks, and gains this one's.
func shapeProblems(body *hclsyntax.Body, language *schema.Core, seen map[string]bool) []problem.Problem {
	e := &eval.Evaluator{}
	top := &hclsyntax.Body{Attributes: maps.Clone(body.Attributes)}
	maps.DeleteFunc(top.Attributes, func(name string, _ *hclsyntax.Attribute) bool { return slices.Contains(terragrunt.OtherForms, name) })
	for _, attr := range syntax.Attributes(body) {
		if seen[attr.Name+" ="] {
			message := "This file already has an argument " + attr.Name + ". Terragrunt allows only one."
			e.Report(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: attr.NameRange, Message: message})
		}
		seen[attr.Name+" ="] = true
	}
	for _, block := range body.Blocks {
		if block.Type == "include" && len(block.Labels) == 0 {
			// The only include of a file needs no name.
			named := *block
			named.Labels = []string{""}
			named.LabelRanges = []hcl.Range{block.TypeRange}
			block = &named
		}
		title := strings.TrimSpace(block.Type + " " + strings.Join(block.Labels, " "))
		// Of two dependency blocks with one name, Terragrunt takes the last.
		mayRepeat := language.Block(block.Type) == nil || block.Type == "dependency" || block.Type == "feature"
		if seen[title] && !mayRepeat {
			message := "This file already has a block " + title + ". Terragrunt allows only one."
			e.Report(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: block.DefRange(), Message: message})
			continue
		}
		seen[title] = true
		top.Blocks = append(top.Blocks, block)
	}
	e.Guard(hcl.Range{}, func() { validate.File(e, top, language) })
	for i := range e.Problems {
		if p := &e.Problems[i]; p.When != "" {
			p.When = terragrunt.UnlessOtherRelease
		}
	}
	return e.Problems
}

// inUnits returns the diagnostics of those environments that are units in some directories, and of the files that these use elsewhere.
func inUnits(ctx context.Context, s *analysis.Snapshot, environments []workspace.EnvironmentID, dirs []string) ([]Diagnostic, error) {
	isInside := func(dir string) bool {
		_, inside := slices.BinarySearch(dirs, dir)
		return inside
	}
	units := slices.DeleteFunc(slices.Clone(environments), func(id workspace.EnvironmentID) bool { return !isInside(id.Dir) || s.RootOf(id).Unit == nil })
	findings := make([][]analysis.Finding, len(units))
	err := parallel.Each(units, func(i int, id workspace.EnvironmentID) error {
		own, ownErr := findingsOfUnit(ctx, s, id)
		refusals, err := s.ExpectedRefusals(ctx, id)
		findings[i] = append(own, refusals...)
		return cmp.Or(ownErr, err)
	})
	found := inNodes(s, nil, slices.Concat(findings...))
	seen := map[string]bool{}
	for _, id := range units {
		u := s.RootOf(id).Unit
		found = append(found, selectionFaults(s, s.Environment(id), u.File)...)
		for _, file := range u.Files {
			if !isInside(file.Dir()) && !seen[file.Path] {
				seen[file.Path] = true
				found = append(found, inOtherFile(s, file, nil)...)
			}
		}
	}
	return found, err
}
