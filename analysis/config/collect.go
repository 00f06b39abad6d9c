package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// collector gathers the references of a declaration.
type collector struct {
	*Decl
	// uses gives the index of each in Uses.
	uses map[Use]int
	// iterators are those of the dynamic blocks around the current expression.
	iterators []string
	// model has the fields that a reference gets from where it stands.
	model Ref
}

func (d *Decl) collect() {
	c := &collector{Decl: d}
	if d.Kind == Other || d.Kind == Removed || d.Kind == Settings {
		c.model.Role = ForName
	}
	switch {
	case d.Block == nil:
		c.expression(d.Attribute.Expr)
	case d.Kind == Validation:
		for _, block := range d.Nested("validation") {
			c.body(block.Body, nil)
		}
	case d.Kind != Variable:
		c.body(d.Block.Body, d.Core())
	}
	slices.Sort(d.Functions)
	d.Functions = slices.Compact(d.Functions)
}

// body collects the references in a block's body. core is nil if a provider defines the block.
func (c *collector) body(body *hclsyntax.Body, core *schema.Core) {
	for _, attr := range syntax.Attributes(body) {
		row := core.Argument(attr.Name)
		// The input arguments of a module call are declarations of their own.
		isInput := row == nil && c.Kind == Call && body == c.Block.Body
		if !isInput {
			c.argument(attr, row)
		}
	}
	for _, block := range body.Blocks {
		c.block(block, core)
	}
}

// argument collects the references in attr. row is nil unless the language defines the argument.
func (c *collector) argument(attr *hclsyntax.Attribute, row *schema.CoreArgument) {
	defer c.restore(c.model)
	switch {
	case row == nil || row.Names == schema.Values && !row.Static:
		c.model.Counting = attr.Expr == c.Count || attr.Expr == c.ForEach
		c.expression(attr.Expr)
	case row.Names == schema.Dependencies:
		c.dependsOn(attr.Expr)
	case row.Names == schema.Providers:
		c.instanceKeys(attr.Expr)
	case row.Names == schema.Addresses:
		c.instanceKeys(attr.Expr)
		c.model.Role = ForName
		c.expression(attr.Expr)
	}
}

// block collects the references in a block that is nested in one with the row outer, which may be nil.
func (c *collector) block(block *hclsyntax.Block, outer *schema.Core) {
	defer c.restore(c.model)
	row := outer.Block(block.Type)
	switch {
	case block.Type == "dynamic":
		c.dynamic(block)
		return
	case row == nil:
		if outer != nil && !outer.Open {
			c.model.Role = ForName
		}
	case row.Kind == Resource && c.Kind == Check:
		// A data source in a check block is a declaration of its own.
		return
	case row == schema.Escape && c.Kind == Call:
		// So is each input argument.
		return
	case row.HasSelf:
		c.model.Late = true
	}
	c.body(block.Body, row)
}

func (c *collector) restore(model Ref) { c.model = model }

// instanceKeys collects the only parts of an address that are evaluated:
//
//	to = aws_instance.web[each.key]
func (c *collector) instanceKeys(address hclsyntax.Expression) {
	syntax.Walk(address, func(path []hclsyntax.Node) {
		if index, ok := path[len(path)-1].(*hclsyntax.IndexExpr); ok {
			c.expression(index.Key)
		}
	})
}

func (c *collector) dependsOn(expr hclsyntax.Expression) {
	list, ok := expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return
	}
	if c.model.Role == ForValue {
		c.model.Role = ForOrder
	}
	for _, item := range list.Exprs {
		if traversal := StaticTraversal(item); traversal != nil {
			c.add([]hclsyntax.Node{traversal})
		}
	}
}

func (c *collector) dynamic(block *hclsyntax.Block) {
	// Each for_each is checked, however deep it lies.
	if forEach := syntax.Argument(block.Body, "for_each"); forEach != nil {
		c.model.Dynamic = false
		c.expression(forEach)
	}
	c.model.Dynamic = true
	c.iterators = append(c.iterators, Iterator(block))
	if labels := syntax.Argument(block.Body, "labels"); labels != nil {
		c.expression(labels)
	}
	for _, content := range block.Body.Blocks {
		c.body(content.Body, nil)
	}
	c.iterators = c.iterators[:len(c.iterators)-1]
}

func (c *collector) expression(expr hclsyntax.Expression) {
	syntax.Walk(expr, func(path []hclsyntax.Node) {
		switch node := path[len(path)-1].(type) {
		case *hclsyntax.FunctionCallExpr:
			c.Functions = append(c.Functions, funcs.Name(node.Name))
			c.ReadsFiles = c.ReadsFiles || funcs.Find(node.Name).Has(funcs.ReadsFiles)
		case *hclsyntax.ScopeTraversalExpr:
			if name := node.Traversal.RootName(); !slices.Contains(c.iterators, name) && !boundIn(path, name) {
				c.add(path)
			}
		}
	})
}

// boundIn reports whether name, at the end of path, is a loop variable or a type, and so no reference.
func boundIn(path []hclsyntax.Node, name string) bool {
	for i, node := range path {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && isTypeArgument(call, path[i+1]) {
			return true
		}
		if scope, ok := node.(hclsyntax.ChildScope); ok {
			if _, bound := scope.LocalNames[name]; bound {
				return true
			}
		}
	}
	return false
}

// add records the traversal at the end of path.
func (c *collector) add(path []hclsyntax.Node) {
	ref := c.model
	ref.Expr = path[len(path)-1].(*hclsyntax.ScopeTraversalExpr)
	if _, seen := c.refIndex[ref.Expr]; seen {
		return
	}
	if c.refIndex == nil {
		c.refIndex = map[*hclsyntax.ScopeTraversalExpr]int{}
		c.uses = map[Use]int{}
	}
	ref.Target, ref.Steps = Target(ref.Expr.Traversal)
	ref.Use = -1
	if c.needsValue(ref) {
		ref.Use = c.indexOf(useOf(ref, path))
	}
	c.refIndex[ref.Expr] = len(c.Refs)
	c.Refs = append(c.Refs, ref)
}

// needsValue reports whether a reference reads a value from outside the declaration.
func (c *collector) needsValue(ref Ref) bool {
	switch {
	case ref.Role != ForValue || ref.Target == "":
		return false
	case ref.Late && ref.Target == c.Address:
		// A block may name itself once it exists.
		return false
	case IsBuiltin(ref.Target):
		// The evaluation binds count, each and self.
		return slices.Contains(BuiltinValues, ref.Target)
	}
	return true
}

// indexOf returns the index of use in Uses, and adds it if it is new.
func (c *collector) indexOf(use Use) int {
	index, ok := c.uses[use]
	if !ok {
		index = len(c.Uses)
		c.uses[use] = index
		c.Uses = append(c.Uses, use)
	}
	return index
}

// useOf finds the one attribute of a resource or a module call that a reference
// leads to. Building and hashing whole objects would cost far more.
func useOf(ref Ref, path []hclsyntax.Node) Use {
	use := Use{Target: ref.Target}
	if root := ref.Expr.Traversal.RootName(); root == "var" || root == "local" || root == "path" {
		return use
	}
	// with returns the use of the attribute that rest starts with, if it does.
	with := func(via Via, rest hcl.Traversal) Use {
		if len(rest) > 0 {
			if attr, ok := rest[0].(hcl.TraverseAttr); ok {
				return Use{ref.Target, attr.Name, via}
			}
		}
		return use
	}
	if rest := ref.Expr.Traversal[ref.Steps:]; len(rest) > 0 {
		if _, keyed := rest[0].(hcl.TraverseIndex); keyed {
			return with(StaticKey, rest[1:])
		}
		return with(Direct, rest)
	}
	if len(path) < 2 {
		return use
	}
	switch parent := path[len(path)-2].(type) {
	case *hclsyntax.FunctionCallExpr:
		if f := funcs.Find(parent.Name); f != nil && f.Rule == funcs.RuleLength && !parent.ExpandFinal {
			use.Via = KeysOnly
		}
	case *hclsyntax.SplatExpr:
		if each, ok := parent.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == parent.Item {
			return with(Splat, each.Traversal)
		}
	case *hclsyntax.IndexExpr:
		if len(path) > 2 && parent.Collection == ref.Expr {
			if outer, ok := path[len(path)-3].(*hclsyntax.RelativeTraversalExpr); ok {
				return with(ComputedKey, outer.Traversal)
			}
		}
	}
	return use
}

// isTypeArgument reports whether an argument of a call is a type constraint, as in convert("1", number).
func isTypeArgument(call *hclsyntax.FunctionCallExpr, argument hclsyntax.Node) bool {
	if len(call.Args) != 2 || argument != call.Args[1] {
		return false
	}
	f := funcs.Find(call.Name)
	return f != nil && f.Form == funcs.FormConvert
}
