package syntax

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// InJSON reports whether an argument is a property in a JSON file, where it may stand for nested blocks.
// The question is one for each argument, since an override file may add JSON to a native block.
func InJSON(attr *hclsyntax.Attribute) bool { return attr.EqualsRange.Empty() }

// addProperty adds a JSON property to body, as an argument. key and at are the ranges of its name and its value.
// A name may be repeated only for blocks, which then become one list. It returns false for any other repeat.
//
//	"rule": { "id": "a" }, "rule": { "id": "b" }
func addProperty(body *hclsyntax.Body, name string, key hcl.Range, value hclsyntax.Expression, at hcl.Range) bool {
	first := body.Attributes[name]
	if first == nil {
		body.Attributes[name] = &hclsyntax.Attribute{Name: name, NameRange: key, Expr: value, SrcRange: hcl.RangeBetween(key, at)}
		return true
	}
	list := &hclsyntax.TupleConsExpr{SrcRange: hcl.RangeBetween(first.Expr.Range(), at)}
	for _, object := range slices.Concat(objectsIn(first.Expr), objectsIn(value)) {
		list.Exprs = append(list.Exprs, object)
	}
	if len(list.Exprs) == 0 {
		return false
	}
	first.Expr = list
	first.SrcRange = hcl.RangeBetween(first.NameRange, at)
	return true
}

// objectsIn returns x if it is an object, or else the objects in it if it is a list.
func objectsIn(x hclsyntax.Expression) (found []*hclsyntax.ObjectConsExpr) {
	items := []hclsyntax.Expression{x}
	if tuple, ok := x.(*hclsyntax.TupleConsExpr); ok {
		items = tuple.Exprs
	}
	for _, item := range items {
		if object, ok := item.(*hclsyntax.ObjectConsExpr); ok {
			found = append(found, object)
		}
	}
	return found
}

// JSONBlocks returns the nested blocks that an argument in a JSON file stands for.
func JSONBlocks(attr *hclsyntax.Attribute) []*hclsyntax.Block {
	return blocksIn(attr.Expr, hclsyntax.Block{Type: attr.Name, TypeRange: attr.NameRange})
}

// blocksIn returns a block for each object in x. head has their type and labels.
func blocksIn(x hclsyntax.Expression, head hclsyntax.Block) (blocks []*hclsyntax.Block) {
	for _, object := range objectsIn(x) {
		block := head
		block.Body = bodyOf(object, head.Type)
		block.OpenBraceRange = object.OpenRange
		block.CloseBraceRange = object.SrcRange
		blocks = append(blocks, &block)
	}
	return blocks
}

// bodyOf reads an object as the body of a provider's nested block, or of a dynamic block inside one.
func bodyOf(object *hclsyntax.ObjectConsExpr, blockType string) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: object.SrcRange}
	for _, item := range object.Items {
		key := item.KeyExpr.Range()
		switch name, isPlain := String(item.KeyExpr); {
		case !isPlain || name == jsonComment:
		case name == "dynamic":
			body.Blocks = append(body.Blocks, dynamicBlocksIn(item.ValueExpr)...)
		case name == "content" && blockType == "dynamic":
			body.Blocks = append(body.Blocks, blocksIn(item.ValueExpr, hclsyntax.Block{Type: name, TypeRange: key})...)
		default:
			addProperty(body, name, key, item.ValueExpr, item.ValueExpr.Range())
		}
	}
	return body
}

// dynamicBlocksIn returns the blocks in the value of a property named dynamic:
//
//	"dynamic": { "transition": { "for_each": "${var.days}", "content": { … } } }
func dynamicBlocksIn(x hclsyntax.Expression) (blocks []*hclsyntax.Block) {
	for _, object := range objectsIn(x) {
		for _, item := range object.Items {
			label, _ := String(item.KeyExpr)
			key := item.KeyExpr.Range()
			head := hclsyntax.Block{Type: "dynamic", TypeRange: key, Labels: []string{label}, LabelRanges: []hcl.Range{key}}
			blocks = append(blocks, blocksIn(item.ValueExpr, head)...)
		}
	}
	return blocks
}
