package validate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Core compares a block with core, the language's own description of it, and reports to e.
func Core(e *eval.Evaluator, block *hclsyntax.Block, core *schema.Core) {
	if len(block.Labels) != len(core.Labels) {
		e.Report(failure(problem.Syntax, block.DefRange(), describeLabels(block.Type, core.Labels)))
		return
	}
	// explained holds the arguments whose absence another report accounts for.
	var explained []string
	for _, attr := range syntax.Attributes(block.Body) {
		if core.Open || core.Argument(attr.Name) != nil {
			continue
		}
		candidates := core.ArgumentNames()
		unknownName(e, attr.NameRange, "This "+block.Type+" block has no argument "+attr.Name+".", attr.Name, candidates)
		explained = append(explained, syntax.NearMiss(attr.Name, candidates))
	}
	isCall := core.Kind == schema.Call
	for _, nested := range block.Body.Blocks {
		switch row := core.Block(nested.Type); {
		case row != nil:
			// A data source in a check block is validated as a declaration of its own.
			if row.Kind != schema.Resource {
				Core(e, nested, row)
			}
		case core.Open && !isCall:
			// The provider's schema judges it.
		case core.Argument(nested.Type) != nil || isCall && nested.Type != "dynamic":
			e.Report(argumentAsBlock(nested))
			explained = append(explained, nested.Type)
		default:
			unknownName(e, nested.TypeRange, "This "+block.Type+" block has no block "+nested.Type+".", nested.Type, core.BlockTypes())
		}
	}
	var missing []string
	for _, row := range core.Arguments {
		if row.Required && block.Body.Attributes[row.Name] == nil && !slices.Contains(explained, row.Name) {
			missing = append(missing, row.Name)
		}
	}
	e.Report(missingArguments(block.DefRange(), "This "+block.Type+" block", missing))
}

func describeLabels(blockType string, labels []string) string {
	if len(labels) == 0 {
		return fmt.Sprintf("A %s block takes no label.", blockType)
	}
	return fmt.Sprintf("A %s block needs %s: %s.", blockType, value.Count(len(labels), "label"), strings.Join(labels, ", "))
}

// argumentAsBlock returns the problem of a map that lacks its equals sign, as Terraform 0.11 allowed:
//
//	tags { Name = "web" }
func argumentAsBlock(block *hclsyntax.Block) problem.Problem {
	return failure(problem.LegacySyntax, block.TypeRange, fmt.Sprintf("%[1]s is an argument, not a block. Write %[1]s = { … }.", block.Type))
}

// missingArguments returns the problem of a block that lacks the required arguments in names.
// header is the range that stands for the block, and title names it.
func missingArguments(header hcl.Range, title string, names []string) problem.Problem {
	if len(names) == 0 {
		return none
	}
	p := failure(problem.InvalidArgument, header, title+" needs "+strings.Join(names, ", ")+".")
	p.Missing = names
	return p
}

// unknownName reports a name that the language lacks. It may be newer than we are, so only a typo of a candidate is an error.
func unknownName(e *eval.Evaluator, r hcl.Range, message, name string, candidates []string) {
	if e.Newer {
		return
	}
	p := failure(problem.InvalidArgument, r, message)
	p.Name = name
	p.Candidates = candidates
	if syntax.NearMiss(name, candidates) == "" {
		p.Severity = problem.Warning
		p.When = "unless it is newer than Terraform 1.15 and OpenTofu 1.11"
	}
	e.Report(p)
}
