package secret

import (
	"slices"

	"hcl-ls/analysis/schema"
)

// maxSchemaDepth ends the search of a schema. What lies deeper counts as secret.
const maxSchemaDepth = 6

// InAttribute reports whether a provider hides an attribute, or any part of it.
func InAttribute(attr *schema.Attribute) bool { return inAttribute(attr, 0) }

// InBlock reports whether a provider hides any part of a block.
func InBlock(block *schema.Block) bool { return inBlock(block, 0) }

func isHidden(attr *schema.Attribute) bool { return attr.Sensitive || attr.WriteOnly }

func inAttribute(attr *schema.Attribute, depth int) bool {
	return isHidden(attr) || attr.Nested != nil && inBlock(attr.Nested.Body(), depth+1)
}

func inBlock(block *schema.Block, depth int) bool {
	return depth > maxSchemaDepth ||
		slices.ContainsFunc(block.Attributes, func(attr *schema.Attribute) bool { return inAttribute(attr, depth) }) ||
		slices.ContainsFunc(block.Blocks, func(nested *schema.Nested) bool { return inBlock(nested.Body(), depth+1) })
}
