package validate

import (
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
)

// checkScopedData reports the meta-arguments that a data source can't have inside a check block.
func checkScopedData(e *eval.Evaluator, d *config.Decl) {
	if !d.Advisory {
		return
	}
	const title = "A data source in a check block"
	for _, name := range []string{"count", "for_each"} {
		if attr := d.Block.Body.Attributes[name]; attr != nil {
			e.Report(failure(problem.InvalidArgument, attr.NameRange, title+" can't have "+name+". Move it to the top level."))
		}
	}
	for _, block := range d.Nested("lifecycle") {
		e.Report(failure(problem.InvalidArgument, block.TypeRange, title+" can't have a lifecycle block. Write its conditions as assert blocks."))
	}
}

// isOutOfScope reports whether target is a data source in a check block that does not also hold n.
func isOutOfScope(n, target *config.Node) bool {
	sameBlock := n.Advisory && n.File == target.File && n.Offset == target.Offset
	return target.Advisory && !sameBlock && !n.IsAdopted()
}
