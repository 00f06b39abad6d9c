package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Role is what a reference is there for.
type Role uint8

// The roles.
const (
	ForValue Role = iota
	ForOrder      // in depends_on
	// ForName only names something: in moved, import's to, replace_triggered_by,
	// and in blocks that are not evaluated.
	ForName
)

// Ref is a traversal that starts outside its declaration.
type Ref struct {
	Expr *hclsyntax.ScopeTraversalExpr
	// Target is the address that the first Steps steps spell: that of a
	// declaration, or path.module, count.index, self and the like. It is empty
	// if the traversal is too short.
	Target string
	Steps  int
	Role   Role
	// Use is an index into the declaration's Uses, or -1.
	Use int
	// Late says that it is in a provisioner, a connection or a postcondition, where self exists.
	Late bool
	// Dynamic says that it is in the content of a dynamic block, which Terraform checks only for each element.
	Dynamic bool
	// Counting says that it is in the declaration's own count or for_each.
	Counting bool
}

// Range returns the range of the steps that spell the target.
func (r Ref) Range() hcl.Range {
	return r.Expr.Traversal[:min(r.Steps, len(r.Expr.Traversal))].SourceRange()
}

// Via is how a reference gets from a resource or a module call to an attribute.
type Via uint8

// The ways.
const (
	Entire      Via = iota // x: all of it is needed
	Direct                 // x.a
	StaticKey              // x[0].a
	ComputedKey            // x[i].a
	Splat                  // x[*].a
	KeysOnly               // length(x)
)

// Use is the part of a target that a declaration needs.
type Use struct {
	Target string
	Attr   string
	Via    Via
}

// Target returns the address that a traversal starts with, and its number of steps.
// The address is empty if the traversal has too few names.
func Target(traversal hcl.Traversal) (address string, steps int) {
	root := traversal.RootName()
	if root == "self" {
		return root, 1
	}
	// A resource type, or a built-in name such as path, takes one more name.
	steps = 2
	if core := schema.Referenced(root); core != nil {
		address = core.Prefix
		steps = core.Steps()
	} else {
		address = root + "."
	}
	if len(traversal) < steps {
		return "", steps
	}
	separator := ""
	for _, step := range traversal[1:steps] {
		attr, ok := step.(hcl.TraverseAttr)
		if !ok {
			return "", steps
		}
		address += separator + attr.Name
		separator = "."
	}
	return address, steps
}

// BuiltinValues are the addresses that have a value in every module.
var BuiltinValues = []string{"path.module", "path.root", "path.cwd", "terraform.workspace", "terraform.applying", "tofu.workspace", "tofu.applying"}

// IsBuiltin reports whether an address belongs to the language and not to a declaration.
func IsBuiltin(address string) bool {
	root, _, _ := strings.Cut(address, ".")
	switch root {
	case "count", "each", "self", "path", "terraform", "tofu":
		return true
	}
	return false
}

// StaticTraversal returns the traversal that an expression spells, in the quotes of Terraform 0.11 or not.
func StaticTraversal(expr hclsyntax.Expression) *hclsyntax.ScopeTraversalExpr {
	if text, ok := syntax.String(expr); ok {
		start := expr.Range().Start
		start.Byte++
		traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), expr.Range().Filename, start)
		if diags.HasErrors() {
			return nil
		}
		return &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: traversal.SourceRange()}
	}
	for {
		switch e := syntax.Unwrap(expr).(type) {
		case *hclsyntax.ScopeTraversalExpr:
			return e
		case *hclsyntax.ObjectConsKeyExpr:
			return StaticTraversal(e.Wrapped)
		case *hclsyntax.IndexExpr:
			expr = e.Collection
		case *hclsyntax.RelativeTraversalExpr:
			expr = e.Source
		default:
			return nil
		}
	}
}

// StaticName returns the dotted names that an expression starts with, such as aws.west.
func StaticName(expr hclsyntax.Expression) string {
	traversal := StaticTraversal(expr)
	if traversal == nil {
		return ""
	}
	name := traversal.Traversal.RootName()
	for _, step := range traversal.Traversal[1:] {
		if attr, ok := step.(hcl.TraverseAttr); ok {
			name += "." + attr.Name
		}
	}
	return name
}

// Iterator returns the name for the current element in a dynamic block.
func Iterator(dynamic *hclsyntax.Block) string {
	if name := StaticName(syntax.Argument(dynamic.Body, "iterator")); name != "" || len(dynamic.Labels) == 0 {
		return name
	}
	return dynamic.Labels[0]
}

// RefOf returns the reference that a traversal in the declaration is, or nil for a loop variable.
func (d *Decl) RefOf(expr *hclsyntax.ScopeTraversalExpr) *Ref {
	if i := d.RefIndex(expr); i >= 0 {
		return &d.Refs[i]
	}
	return nil
}

// RefIndex returns the place of a traversal in Refs, or -1.
func (d *Decl) RefIndex(expr *hclsyntax.ScopeTraversalExpr) int {
	if i, ok := d.refIndex[expr]; ok {
		return i
	}
	return -1
}

// collector gathers the references of a declaration.
type collector struct {
	*Decl
	uses      map[Use]int
	iterators []string
	model     Ref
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
	tuple, ok := expr.(*hclsyntax.TupleConsExpr)
	if c.model.Role == ForValue {
		c.model.Role = ForOrder
	}
	for i := 0; ok && i < len(tuple.Exprs); i++ {
		if traversal := StaticTraversal(tuple.Exprs[i]); traversal != nil {
			c.add([]hclsyntax.Node{traversal})
		}
	}
}

func (c *collector) dynamic(block *hclsyntax.Block) {
	outer := c.model
	defer func() { c.model = outer }()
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

func boundIn(path []hclsyntax.Node, name string) bool {
	for i, node := range path {
		// The names in convert's second argument are types.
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

func (c *collector) add(path []hclsyntax.Node) {
	ref := c.model
	ref.Expr, ref.Use = path[len(path)-1].(*hclsyntax.ScopeTraversalExpr), -1
	if _, seen := c.refIndex[ref.Expr]; seen {
		return
	}
	ref.Target, ref.Steps = Target(ref.Expr.Traversal)
	if c.refIndex == nil {
		c.refIndex, c.uses = map[*hclsyntax.ScopeTraversalExpr]int{}, map[Use]int{}
	}
	// A block may name itself once it exists.
	itself := ref.Late && ref.Target == c.Address
	if ref.Role == ForValue && ref.Target != "" && !itself && (!IsBuiltin(ref.Target) || slices.Contains(BuiltinValues, ref.Target)) {
		use := useOf(ref, path)
		index, ok := c.uses[use]
		if !ok {
			index, c.uses[use] = len(c.Uses), len(c.Uses)
			c.Uses = append(c.Uses, use)
		}
		ref.Use = index
	}
	c.refIndex[ref.Expr] = len(c.Refs)
	c.Refs = append(c.Refs, ref)
}

// useOf finds the one attribute of a resource or a module call that a reference
// leads to. Building and hashing whole objects would cost far more.
func useOf(ref Ref, path []hclsyntax.Node) Use {
	use := Use{Target: ref.Target}
	if root := ref.Expr.Traversal.RootName(); root == "var" || root == "local" || root == "path" {
		return use
	}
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

// Narrowed returns the use as it applies to its target: with no attribute, and
// via Entire, unless the way fits how the target is repeated.
func (u Use) Narrowed(target *Decl) Use {
	fits := u.Via == Direct && !target.Repeated() ||
		u.Via == Splat && target.Count != nil ||
		(u.Via == StaticKey || u.Via == ComputedKey || u.Via == KeysOnly) && target.Repeated()
	if !fits {
		return Use{Target: u.Target}
	}
	return u
}

// isTypeArgument reports whether an argument of a call is a type constraint, as in convert("1", number).
func isTypeArgument(call *hclsyntax.FunctionCallExpr, argument hclsyntax.Node) bool {
	if len(call.Args) != 2 || argument != call.Args[1] {
		return false
	}
	f := funcs.Find(call.Name)
	return f != nil && f.Form == funcs.FormConvert
}
