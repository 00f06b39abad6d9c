package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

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

// Use is what a declaration needs of a target: all of it, or the one attribute Attr.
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
var BuiltinValues = []string{"path.module", "path.root", "path.cwd", "terraform.workspace", "terraform.applying", "tofu.workspace", "tofu.applying", Unseen}

// Unseen stands in a generated file for a value that the generator puts there, and that the editor lacks. Users never see it.
const Unseen = "terraform.unseen_by_hcl_ls"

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

// RefIndex returns the index of a traversal in Refs, or -1.
func (d *Decl) RefIndex(expr *hclsyntax.ScopeTraversalExpr) int {
	if i, ok := d.refIndex[expr]; ok {
		return i
	}
	return -1
}

// Narrowed returns the use as it applies to its target: with no attribute, and
// via Entire, unless the way fits how the target is repeated.
func (u Use) Narrowed(target *Decl) Use {
	var fits bool
	switch u.Via {
	case Direct:
		fits = !target.Repeated()
	case Splat:
		fits = target.Count != nil
	case StaticKey, ComputedKey, KeysOnly:
		fits = target.Repeated()
	}
	if !fits {
		return Use{Target: u.Target}
	}
	return u
}
