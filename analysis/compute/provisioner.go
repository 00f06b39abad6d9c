package compute

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
)

// provisioners evaluates the arguments of a resource's provisioners and connections.
func (v *evaluation) provisioners() {
	row := v.decl.Core().Block("provisioner")
	if row == nil {
		return
	}
	connections := v.decl.Nested("connection")
	provisioners := v.decl.Nested("provisioner")
	for _, block := range provisioners {
		v.decodeFixed(block, row)
		for _, nested := range block.Body.Blocks {
			if nested.Type == "connection" {
				connections = append(connections, nested)
			}
		}
	}
	// A plan does not read a connection that no provisioner uses.
	if len(provisioners) == 0 && v.tracer == nil {
		return
	}
	for _, block := range connections {
		v.decodeFixed(block, row.Block("connection"))
	}
}

// decodeFixed evaluates a block whose row describes the rest of its arguments by its label.
func (v *evaluation) decodeFixed(block *hclsyntax.Block, row *schema.Core) {
	arguments := row.FixedBody(strings.Join(block.Labels, "")).AsSchema()
	v.Decode(eval.Body{Body: block.Body, Core: row, Schema: arguments, Match: schema.InUse})
}
