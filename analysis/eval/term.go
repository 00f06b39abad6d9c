package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// This file gives each hole its [value.Term], where [Evaluator.Identifies] is set.
//
// Whatever makes a new hole leaves it without one. The expression around it then gives it the hash of its own operation
// and of all the values that were evaluated inside it. So a rule that knows nothing of terms can't make a wrong one.

// identifying is [Evaluator.dispatch] with a term on each hole of the result.
func (e *Evaluator) identifying(x hclsyntax.Expression) cty.Value {
	first := len(e.operands)
	v := e.dispatch(x)
	switch x.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.FunctionCallExpr,
		*hclsyntax.ForExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.TemplateExpr, *hclsyntax.TemplateJoinExpr:
		v = e.identified(x, v, first)
	default:
		// The rest only hand values on, or have given them terms. A hole with none comes straight from its origin.
		if h := value.HoleOf(v); h != nil && h.Term == nil {
			v = value.Identified(v, h.TermHash())
		}
	}
	e.operands = append(e.operands[:first], v)
	return v
}

// identified gives terms to v, the value of x. first is the place of x's first operand in e.operands.
func (e *Evaluator) identified(x hclsyntax.Expression, v cty.Value, first int) cty.Value {
	if !e.Identifies || !value.LacksTerm(v) {
		return v
	}
	operands := e.operands[first:]
	operation := digest.Of(fmt.Sprintf("%T", x))
	switch x := x.(type) {
	case *hclsyntax.TemplateExpr:
		v = value.Spelt(v)
	case *hclsyntax.BinaryOpExpr:
		operation = operation.Text(fmt.Sprintf("%p", x.Op))
	case *hclsyntax.UnaryOpExpr:
		operation = operation.Text(fmt.Sprintf("%p", x.Op))
	case *hclsyntax.ForExpr:
		operation = operation.Bool(x.KeyExpr != nil).Bool(x.CondExpr != nil).Bool(x.Group)
	case *hclsyntax.FunctionCallExpr:
		f := funcs.Find(x.Name)
		operation = operation.Text(funcs.Name(x.Name)).Bool(x.ExpandFinal)
		if f.Has(funcs.CopiesText) {
			v = value.Spelt(v)
		}
		if f.Has(funcs.ReadsFiles) && len(x.Args) > 0 && len(e.Edited) > 0 && e.mayReadEdited(f, x.Args) {
			operation = operation.Text("edited")
		}
	}
	for _, operand := range operands {
		operation = operation.Mix(value.TermOf(operand))
	}
	return value.Identified(v, operation)
}

// mayReadEdited reports whether a call that could not read its file may be given the path of an edited one:
//
//	file("settings/${terraform.workspace}.yaml")
func (e *Evaluator) mayReadEdited(f *funcs.Func, args []hclsyntax.Expression) bool {
	// A hole with a term has no branches in its preview.
	e.Identifies = false
	path := e.side(args[0]).value
	endings := value.NameEndingsOf(path)
	// fileset stays in its directory, unless its pattern climbs.
	isConfined := f.Has(funcs.FindsFiles) && len(args) == 2 && path.IsKnown() && !strings.Contains(value.Spelling(e.side(args[1]).value), "..")
	e.Identifies = true
	return slices.ContainsFunc(e.Edited, func(edited EditedFile) bool {
		switch {
		case f.TakesFile() && !endings.Fit(edited.Path):
			return false
		case isConfined && !e.Files.MayHold(value.Spelling(path), edited.Path):
			return false
		case f.Has(funcs.FindsFiles):
			return edited.IsNew || edited.IsGone
		}
		// The other revision has been applied, so it had each file that it fails without.
		return !edited.IsNew || e.attempts > 0
	})
}

// EditedFile is one that differs from the other revision's. IsNew says that only this revision has it, and IsGone that only the other does.
type EditedFile struct {
	Path          string
	IsNew, IsGone bool
}

// standingFor gives terms to v, which stands for any key or any element of a collection, as role says.
// Two loops over one collection, one inside the other, differ in the names that are bound around them.
func (e *Evaluator) standingFor(role string, collection, v cty.Value) cty.Value {
	if !e.Identifies || v == cty.NilVal {
		return v
	}
	return value.Identified(value.Anonymous(v), digest.Of(role).Int(len(e.scope)).Mix(value.TermOf(collection)))
}

// termFor returns the term of the number or the keys that some value decides, or nil if it needs none.
func (e *Evaluator) termFor(decisive cty.Value) *value.Term {
	if !e.Identifies {
		return nil
	}
	return &value.Term{Hash: value.TermOf(decisive)}
}

// hasTerm reports whether v is a hole in a plan that is compared. What has no evaluator at hand goes by that.
func hasTerm(v cty.Value) bool {
	h := value.HoleOf(v)
	return h != nil && h.Term != nil
}

// convertedTerm gives terms to converted, which is the hole from in another type.
// Only a set or an object can lose anything of it.
func convertedTerm(from, converted cty.Value) cty.Value {
	if !hasTerm(from) {
		return converted
	}
	t := converted.Type()
	for t.IsListType() || t.IsMapType() {
		t = t.ElementType()
	}
	if !converted.IsKnown() && (t.IsPrimitiveType() || t == cty.DynamicPseudoType) {
		return value.WithTerm(converted, value.HoleOf(from).Term)
	}
	ofType, _ := value.Hash(cty.NullVal(converted.Type()))
	return value.Identified(converted, value.TermOf(from).Mix(ofType))
}

// identifiedLike gives terms to the new holes in converted, which is from in another type, if from has any. s summarises from.
func identifiedLike(from cty.Value, s value.Summary, converted cty.Value) cty.Value {
	if !s.Identified || !value.LacksTerm(converted) {
		return converted
	}
	return value.Identified(converted, value.TermOf(from).Text("converted"))
}

// derivedTerm gives terms to v, which an operation with some hash has made of the hole from.
func derivedTerm(from, v cty.Value, operation func() digest.Hash) cty.Value {
	if !hasTerm(from) {
		return v
	}
	return value.Identified(value.Anonymous(v), value.TermOf(from).Mix(operation()))
}

func hashOfDefaults(defaults *typeexpr.Defaults) digest.Hash {
	hash := value.TermOf(cty.ObjectVal(defaults.DefaultValues))
	for _, key := range slices.Sorted(maps.Keys(defaults.Children)) {
		hash = hash.Text(key).Mix(hashOfDefaults(defaults.Children[key]))
	}
	return hash
}

// Term returns a hash of all that a body sets. An argument that is null counts as left out.
func (c *Config) Term() digest.Hash {
	if known := c.term.Load(); known != nil {
		return *known
	}
	var hash digest.Hash
	for _, name := range slices.Sorted(maps.Keys(c.Arguments)) {
		if v := c.Arguments[name]; !v.IsNull() {
			hash = hash.Text(name).Mix(value.TermOf(v))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Blocks)) {
		if blocks := c.Blocks[name]; len(blocks.Items) > 0 {
			hash = hash.Text(name).Mix(blocks.Term())
		}
	}
	c.term.Store(&hash)
	return hash
}

// Term returns a hash of all that the blocks set, in their order.
func (b *Blocks) Term() digest.Hash {
	var hash digest.Hash
	if b.Unseen != nil {
		hash = b.Unseen.TermHash()
	}
	for i, item := range b.Items {
		hash = hash.Text(b.Labels[i]).Mix(item.Term())
	}
	return hash
}

// HasKeysOf reports whether two expansions whose keys can't be seen certainly have the same.
func (x *Expansion) HasKeysOf(other *Expansion) bool {
	return x.Unseen != nil && other.Unseen != nil && x.Repetition == other.Repetition && x.KeysTerm() == other.KeysTerm()
}

// KeysTerm returns the term of what decides the keys. It is zero if they can be seen, or if their expression fails.
func (x *Expansion) KeysTerm() digest.Hash {
	if x.Unseen == nil || x.Unseen.Term == nil {
		return digest.Hash{}
	}
	return x.Unseen.Term.Hash
}
