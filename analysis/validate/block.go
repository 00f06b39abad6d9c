package validate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Shape compares a declaration with the language's description of it, and reports to e.
func Shape(e *eval.Evaluator, d *config.Decl) {
	switch core := d.Core(); {
	case d.Kind == config.Other && d.Block == nil:
		e.Report(failure(problem.Syntax, d.NameRange, "An argument can't stand outside a block. Values for variables go in a .tfvars file."))
	case d.Kind == config.Other && d.Name == "locals":
		e.Report(failure(problem.LegacySyntax, d.NameRange, fmt.Sprintf("A local is an argument, not a block. Write %s = { … }.", d.Block.Type)))
	case d.Block == nil || d.Kind == config.Validation:
		// It is a part of a block, which is checked as a whole.
	case core == nil:
		unknownBlock(e, d.Block, schema.ConfigFile, "A configuration file")
	default:
		Core(e, d.Block, core)
		if d.Kind != config.Other {
			checkDeclaration(e, d)
		}
	}
	if d.Kind != config.Validation {
		checkTofuNames(e, d)
	}
}

// checkDeclaration applies the rules that the row of a block can't express.
func checkDeclaration(e *eval.Evaluator, d *config.Decl) {
	checkLabels(e, d)
	checkRepetition(e, d)
	switch d.Kind {
	case config.Variable:
		checkVariable(e, d)
	case config.Output:
		checkOutput(e, d)
	case config.Resource:
		checkLifecycle(e, d)
		checkProvisioners(e, d)
		checkScopedData(e, d)
	case config.Call:
		checkSource(e, d.Block)
	case config.Provider:
		checkProviderSettings(e, d)
	case config.Moved:
		checkMoved(e, d)
	case config.Removed:
		checkRemoved(e, d)
	case config.Import:
		checkImport(e, d)
	case config.Settings:
		checkExperiments(e, d)
	}
}

// checkLabels leaves out the label of a provider block, which has a stricter rule.
func checkLabels(e *eval.Evaluator, d *config.Decl) {
	for i, label := range d.Block.Labels {
		if d.Kind != config.Provider {
			checkName(e, label, d.Block.LabelRanges[i])
		}
	}
}

func checkName(e *eval.Evaluator, name string, r hcl.Range) {
	if !syntax.IsIdentifier(name) {
		const rule = "A name starts with a letter or an underscore, and holds only letters, digits, underscores and dashes."
		e.Report(failure(problem.Syntax, r, rule))
	}
}

// checkRepetition reports a block that has several of count, for_each and enabled. An override file may add a second.
func checkRepetition(e *eval.Evaluator, d *config.Decl) {
	if !d.Repeated() {
		return
	}
	first := cmp.Or(d.Count, d.ForEach)
	if forEach := d.Block.Body.Attributes["for_each"]; forEach != nil && forEach.Expr != first && inOneFile(forEach, first) {
		e.Report(failure(problem.InvalidArgument, forEach.NameRange, "A block can have count or for_each, but not both."))
	}
	for _, lifecycle := range d.Nested("lifecycle") {
		if enabled := lifecycle.Body.Attributes["enabled"]; enabled != nil && inOneFile(enabled, first) {
			e.Report(failure(problem.InvalidArgument, enabled.NameRange, "A block with count or for_each can't have enabled. Give it no instances instead."))
		}
	}
}

// inOneFile reports whether two parts of a block were written together, and not brought together by an override.
func inOneFile(a, b hclsyntax.Node) bool { return a.Range().Filename == b.Range().Filename }

// checkTofuNames reports OpenTofu's names for terraform.workspace and the like.
func checkTofuNames(e *eval.Evaluator, d *config.Decl) {
	for _, ref := range d.Refs {
		if name, ok := strings.CutPrefix(ref.Target, "tofu."); ok && ref.Use >= 0 && !ref.Dynamic {
			message := fmt.Sprintf("%s exists only in OpenTofu. Write terraform.%s, which both have.", ref.Target, name)
			e.ReportOnlyIn(dialect.Terraform, failure(problem.UndefinedReference, ref.Range(), message))
		}
	}
}
