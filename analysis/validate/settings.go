package validate

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// checkExperiments reports experiments in a terraform block, which no stable release has.
func checkExperiments(e *eval.Evaluator, d *config.Decl) {
	list, isList := syntax.Argument(d.Block.Body, "experiments").(*hclsyntax.TupleConsExpr)
	if !isList || len(list.Exprs) == 0 {
		return
	}
	e.Report(problem.Problem{
		Code: problem.InvalidArgument, Severity: problem.Warning, Range: list.Range(),
		Message: "Only alpha releases have experiments. Remove this.", When: "with Terraform 1.3 or later, and with OpenTofu",
	})
}

// checkProviderSettings reports an alias that a provider block can't have.
func checkProviderSettings(e *eval.Evaluator, d *config.Decl) {
	x := syntax.Argument(d.Block.Body, "alias")
	if alias, isPlain := syntax.String(x); isPlain {
		checkName(e, alias, x.Range())
	}
}

// checkRepeatedSettings reports a block inside the terraform block n that an earlier one of its module rules out.
// One in an override file replaces those of other files.
func checkRepeatedSettings(e *eval.Evaluator, n *config.Node) {
	seen := map[string]bool{}
	for _, settings := range n.Module.All(config.Settings) {
		if config.IsOverride(n.File.Path) && settings.File != n.File {
			continue
		}
		for _, block := range settings.Block.Body.Blocks {
			setting := settingOf(block)
			if seen[setting] && setting != "" && settings == n {
				e.Report(failure(problem.InvalidArgument, block.TypeRange, "This module already has "+setting+". Keep one."))
			}
			seen[setting] = true
		}
	}
}

// settingOf names what a block inside a terraform block sets, if a module can set that only once.
func settingOf(block *hclsyntax.Block) string {
	switch block.Type {
	case "backend", "cloud":
		return "a backend or a cloud block"
	case "encryption":
		return "an encryption block"
	case "provider_meta":
		return "a provider_meta block for " + value.Printable(strings.Join(block.Labels, ""))
	}
	return ""
}
