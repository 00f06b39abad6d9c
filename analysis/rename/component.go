package rename

import (
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// checkComponents refuses if another kind of HCL file runs the module and mentions the name, as a stack does:
//
//	component "vpc" { source = "./modules/vpc" }
func (n *renaming) checkComponents() error {
	target := n.realPath(n.node.Module.Dir)
	word := wordPattern(n.old)
	files := n.files(syntax.Generic)
	for _, file := range files {
		for _, at := range (scope.Scope{File: file}).Blocks() {
			if at.Top.Body == nil || at.Top.Type == "terraform" {
				continue
			}
			source, _ := syntax.String(syntax.Argument(at.Top.Body, "source"))
			if n.targetOf(file.Dir(), source) != target {
				continue
			}
			for _, sibling := range n.snapshot.Files(file.Dir(), syntax.Generic) {
				if use, ok := find(word, wholeOf(sibling)); ok {
					return n.errorAt(use, "%s may be that of this module, which the %s block at %s runs; rename by hand",
						n.old, value.Printable(at.Top.Type), n.place(at.SpanOf(at.Top.TypeRange)))
				}
			}
		}
	}
	return nil
}
