package validate

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// checkBackend checks the backend of a root module, if the terraform block n has it. That of a called module is never read.
// No argument is required, since -backend-config may give it.
func checkBackend(e *eval.Evaluator, n *config.Node) {
	backend := workspace.BackendOf(n.Module)
	if backend.Node != n {
		return
	}
	block := backend.Block
	row := n.Core().Block(block.Type)
	if len(block.Labels) != len(row.Labels) {
		return
	}
	name := strings.Join(block.Labels, "")
	fixed := row.FixedBody(name)
	if fixed == nil {
		unknownName(e, block.LabelRanges[0], "There is no backend "+value.Printable(name)+".", name, row.FixedNames())
	} else {
		checkDialect(e, block.DefRange(), "the backend "+name, fixed.Dialects)
		checkMembers(e, block, fixed)
	}
	// Terraform takes each string in JSON as it is.
	if !n.File.IsJSON() {
		checkBackendValues(e, n.Module, block, fixed)
	}
}

// checkBackendValues checks the arguments in a block of m's backend, whose row may be nil.
func checkBackendValues(e *eval.Evaluator, m *config.Module, block *hclsyntax.Block, row *schema.Core) {
	for _, attr := range syntax.Attributes(block.Body) {
		given, fault := eval.Constant(attr.Expr)
		if fault != nil {
			checkComputedSetting(e, m, attr)
		} else if known := row.Argument(attr.Name); known != nil {
			checkType(e, attr, given, known.ValueType())
		}
	}
	for _, nested := range block.Body.Blocks {
		checkBackendValues(e, m, nested, row.Block(nested.Type))
	}
}

// checkComputedSetting reports an argument of m's backend that is no constant. OpenTofu allows variables and locals there.
func checkComputedSetting(e *eval.Evaluator, m *config.Module, attr *hclsyntax.Attribute) {
	message := attr.Name + " is read by init, so it can't use a reference or a function. Write the value itself, or pass it with -backend-config."
	p := failure(problem.InvalidExpression, attr.Expr.Range(), message)
	_, lacking := evaluateAtInit(m, attr.Expr, dialect.OpenTofu)
	for _, traversal := range attr.Expr.Variables() {
		target, _ := config.Target(traversal)
		if target != "" && !config.IsBuiltin(target) && m.Lookup(target) == nil && !m.Incomplete {
			lacking = target
		}
	}
	if lacking == "" {
		e.ReportOnlyIn(dialect.Terraform, p)
		return
	}
	if e.Dialect == dialect.OpenTofu {
		p.Message = attr.Name + " is read by init, which has no value for " + lacking + ". Use only constants, and the module's locals and variables."
	}
	e.Report(p)
}
