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
	checkDialect(e, block.TypeRange, value.WithArticle(block.Type)+" block", core.Dialects)
	explained := checkMembers(e, block, core)
	var missing []string
	for _, row := range core.Arguments {
		if row.Required && block.Body.Attributes[row.Name] == nil && !slices.Contains(explained, row.Name) {
			missing = append(missing, row.Name)
		}
	}
	e.Report(missingArguments(block.DefRange(), titleOf(block), missing))
	for _, row := range core.Blocks {
		if row.Required && len(blocksOf(block.Body, row.Name)) == 0 && !slices.Contains(explained, row.Name) {
			e.Report(failure(problem.InvalidArgument, block.DefRange(), titleOf(block)+" needs at least one "+row.Name+" block."))
		}
	}
	if len(explained) == 0 {
		checkOneOf(e, block, core.OneOf)
	}
}

// File is like [Core], for the top of a file, which requires nothing.
func File(e *eval.Evaluator, top *hclsyntax.Body, language *schema.Core) {
	checkMembers(e, &hclsyntax.Block{Body: top}, language)
}

// titleOf names a block as the subject of a message. One with no type stands for the top of a file.
func titleOf(block *hclsyntax.Block) string {
	if block.Type == "" {
		return "This file"
	}
	return "This " + block.Type + " block"
}

// blocksOf returns the blocks of one type in a body.
func blocksOf(body *hclsyntax.Body, blockType string) (found []*hclsyntax.Block) {
	for _, block := range body.Blocks {
		if block.Type == blockType {
			found = append(found, block)
		}
	}
	return found
}

// checkMembers compares what a block holds with core. It returns the names whose absence one of its reports accounts for.
func checkMembers(e *eval.Evaluator, block *hclsyntax.Block, core *schema.Core) (explained []string) {
	for _, attr := range syntax.Attributes(block.Body) {
		switch row := core.Argument(attr.Name); {
		case row != nil:
			checkArgument(e, attr, row)
		case slices.Contains(core.RefusedArguments, attr.Name):
			e.Report(refused(attr.NameRange, titleOf(block), attr.Name, core))
		case core.Constant:
			checkConstant(e, attr, &schema.CoreArgument{})
		case core.Open, syntax.InJSON(attr) && core.Block(attr.Name) != nil:
		default:
			candidates := core.ArgumentNames()
			unknownName(e, attr.NameRange, titleOf(block)+" has no argument "+attr.Name+".", attr.Name, candidates)
			explained = append(explained, syntax.NearMiss(attr.Name, candidates))
		}
	}
	isCall := core.Kind == schema.Call
	for _, nested := range block.Body.Blocks {
		switch {
		case core.Block(nested.Type) != nil:
			checkNested(e, block, nested, core)
		case core.Open && !isCall && !slices.Contains(core.RefusedBlocks, nested.Type):
			// The provider's schema judges it.
		case core.Argument(nested.Type) != nil || isCall && nested.Type != "dynamic":
			e.Report(argumentAsBlock(nested))
			explained = append(explained, nested.Type)
		default:
			unknownBlock(e, nested, core, titleOf(block))
			explained = append(explained, syntax.NearMiss(nested.Type, core.BlockTypes()))
		}
	}
	return explained
}

// checkNested compares nested, a block inside outer, with its row. core is the row of outer.
func checkNested(e *eval.Evaluator, outer, nested *hclsyntax.Block, core *schema.Core) {
	row := core.Block(nested.Type)
	if row.Single && blocksOf(outer.Body, nested.Type)[0] != nested {
		e.Report(failure(problem.InvalidArgument, nested.TypeRange, titleOf(outer)+" already has a "+nested.Type+" block. Keep one."))
	}
	if row == schema.Escape {
		checkEscaped(e, outer, nested, core)
	}
	// A data source in a check block is validated as a declaration of its own.
	if row.Kind != schema.Resource {
		Core(e, nested, row)
	}
}

// checkEscaped reports the arguments in an escaping block that outer, whose row is core, also gives to its provider or module.
func checkEscaped(e *eval.Evaluator, outer, escape *hclsyntax.Block, core *schema.Core) {
	for _, attr := range syntax.Attributes(escape.Body) {
		if other := outer.Body.Attributes[attr.Name]; other != nil && core.Argument(attr.Name) == nil && inOneFile(attr, other) {
			e.Report(failure(problem.InvalidArgument, attr.NameRange, attr.Name+" is already set, outside this block. Remove one of the two."))
		}
	}
}

// checkOneOf reports a block that sets none of the arguments in names, or several.
func checkOneOf(e *eval.Evaluator, block *hclsyntax.Block, names []string) {
	if len(names) == 0 || len(blocksOf(block.Body, schema.Escape.Name)) > 0 {
		return
	}
	var written, set []*hclsyntax.Attribute
	for _, name := range names {
		attr := block.Body.Attributes[name]
		if attr == nil {
			continue
		}
		written = append(written, attr)
		if isNeverNull(attr.Expr) {
			set = append(set, attr)
		}
	}
	rule := titleOf(block) + " needs exactly one of " + value.Series(names, "and") + "."
	if len(written) == 0 {
		e.Report(failure(problem.InvalidArgument, block.DefRange(), rule))
	} else if len(set) > 1 {
		e.Report(failure(problem.InvalidArgument, set[1].NameRange, rule))
	}
}

// isNeverNull reports whether validation certainly sees a value or an unknown in x. To it, each variable is unknown.
func isNeverNull(x hclsyntax.Expression) bool {
	switch x := syntax.Unwrap(x).(type) {
	case *hclsyntax.LiteralValueExpr:
		return !x.Val.IsNull()
	case *hclsyntax.ScopeTraversalExpr:
		return x.Traversal.RootName() == "var"
	case *hclsyntax.TemplateExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return true
	}
	return false
}

func describeLabels(blockType string, labels []string) string {
	block := value.WithArticle(blockType) + " block"
	if len(labels) == 0 {
		return problem.Sentence(block + " takes no label")
	}
	return problem.Sentence(fmt.Sprintf("%s needs %s: %s", block, value.Count(len(labels), "label"), strings.Join(labels, ", ")))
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

// unknownBlock reports a block that has no row in outer. title names what holds it.
func unknownBlock(e *eval.Evaluator, block *hclsyntax.Block, outer *schema.Core, title string) {
	if slices.Contains(outer.RefusedBlocks, block.Type) {
		e.Report(refused(block.TypeRange, title, value.WithArticle(block.Type)+" block", outer))
		return
	}
	unknownName(e, block.TypeRange, title+" has no block "+block.Type+".", block.Type, outer.BlockTypes())
}

// refused returns the problem of a member that the language rules out in a block with the row core. title names that block.
func refused(r hcl.Range, title, member string, core *schema.Core) problem.Problem {
	message := title + " can't have " + member + "."
	if core.Escapes {
		message += " Remove it or, if it is meant for the provider, put it inside _ { … }."
	}
	return failure(problem.InvalidArgument, r, message)
}
