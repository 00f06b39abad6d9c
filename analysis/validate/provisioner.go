package validate

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// checkProvisioners compares the provisioners of a resource, and the connections that they use, with their rows.
func checkProvisioners(e *eval.Evaluator, d *config.Decl) {
	row := d.Core().Block("provisioner")
	provisioners := d.Nested("provisioner")
	// A connection that no provisioner uses is never read.
	if row == nil || len(provisioners) == 0 {
		return
	}
	connection := row.Block("connection")
	shared := d.Nested("connection")
	for _, block := range shared {
		checkFixed(e, block, connection, connection.FixedBody("").AsSchema())
	}
	ownSchema := connection.FixedBody("").AsSchema()
	// A provisioner's own connection adds to that of the resource.
	ownSchema.Attribute("host").Required = len(shared) == 0
	for _, provisioner := range provisioners {
		checkProvisioner(e, provisioner, row)
		for _, block := range blocksOf(provisioner.Body, "connection") {
			checkFixed(e, block, connection, ownSchema)
		}
	}
	checkDestroyTime(e, d)
}

func checkProvisioner(e *eval.Evaluator, block *hclsyntax.Block, row *schema.Core) {
	if len(block.Labels) != 1 {
		return
	}
	name := block.Labels[0]
	if fixed := row.FixedBody(name); fixed != nil {
		checkFixed(e, block, row, fixed.AsSchema())
		checkOneOf(e, block, fixed.OneOf)
		return
	}
	builtIn := row.FixedNames()
	message := fmt.Sprintf("There is no provisioner %s, only %s.", value.Printable(name), value.Series(builtIn, "and"))
	e.Report(problem.Problem{
		Code: problem.InvalidArgument, Severity: problem.Warning, Range: block.LabelRanges[0], Message: message,
		Name: name, Candidates: builtIn, When: "unless a plugin of that name is installed",
	})
}

// checkFixed compares the names in a provisioner or a connection with arguments, which has those that its row leaves open.
func checkFixed(e *eval.Evaluator, block *hclsyntax.Block, row *schema.Core, arguments *schema.Block) {
	Body(e, eval.Body{Body: block.Body, Schema: arguments, Core: row, Match: schema.InUse}, block.DefRange(), titleOf(block))
}

func runsAtDestroy(provisioner *hclsyntax.Block) bool {
	return keywordOf(syntax.Argument(provisioner.Body, "when")) == "destroy"
}

// checkDestroyTime reports the references that a provisioner with when = destroy can't follow, in a resource or a removed block.
func checkDestroyTime(e *eval.Evaluator, d *config.Decl) {
	blocks := slices.DeleteFunc(d.Nested("provisioner"), func(block *hclsyntax.Block) bool { return !runsAtDestroy(block) })
	if len(blocks) == 0 {
		return
	}
	for _, connection := range d.Nested("connection") {
		if inOneFile(connection, blocks[0]) {
			blocks = append(blocks, connection)
		}
	}
	for _, ref := range d.Refs {
		outlives := config.IsBuiltin(ref.Target) && ref.Target != "each.value"
		if !outlives && slices.ContainsFunc(blocks, func(block *hclsyntax.Block) bool { return holds(block, ref.Expr) }) {
			const message = "A provisioner with when = destroy, and its connection, can read only self, count.index, each.key, path and terraform. " +
				"Keep this value in an argument of the resource, and read it from self."
			e.Report(failure(problem.InvalidExpression, ref.Range(), message))
		}
	}
}
