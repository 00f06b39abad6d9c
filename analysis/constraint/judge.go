package constraint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// Subject is one instance of a resource, to be judged.
type Subject struct {
	Body   eval.Body
	Config *eval.Config
	// Header is the range of the block's type and labels.
	Header hcl.Range
	// Secrets are the places whose values no message may describe.
	Secrets secret.Places
	// Validating says that every input is unknown, though the plan may know it.
	Validating bool
}

// Judge returns what the provider refuses in an instance, in the order of the text. Each is an error if the plan has that version of the provider and gets to see the fault.
func (b *Block) Judge(s Subject) []problem.Problem {
	if b == nil || s.Body.Schema == nil {
		return nil
	}
	j := &judge{Subject: s}
	j.object(object{rules: b, schema: s.Body.Schema, config: s.Config, body: s.Body, header: s.Header})
	slices.SortStableFunc(j.problems, func(a, b problem.Problem) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	return j.problems
}

type judge struct {
	Subject
	problems []problem.Problem
}

// An object is the top of a resource, a block in it, or an object in one of its arguments.
type object struct {
	rules  *Block
	schema *schema.Block
	config *eval.Config
	// body has no syntax for an object in an argument. Then header is the range of that argument's value.
	body   eval.Body
	header hcl.Range
	// outermost names the argument or block type at the top that the object lies in. It is empty at the top.
	outermost string
	isSecret  bool
	// when is the condition under which the object exists, or empty.
	when string
}

func (j *judge) object(o object) {
	if o.rules == nil || o.schema == nil {
		return
	}
	for name, v := range o.config.Arguments {
		j.argument(o, name, v)
	}
	for name, blocks := range o.config.Blocks {
		j.blocks(o, name, blocks)
	}
	for _, group := range o.rules.Groups {
		j.group(o, group)
	}
}

// inside returns what an object under a name has in common with the others there.
func (o object) inside(name string) object {
	return object{
		rules: o.rules.Enter(name), schema: cmp.Or(o.schema.ObjectBody(name), o.schema.BlockBody(name)),
		outermost: cmp.Or(o.outermost, name), isSecret: o.isSecret, when: o.when,
	}
}

func (j *judge) blocks(o object, name string, blocks *eval.Blocks) {
	// Equal blocks collapse in a set.
	if nested := o.schema.Block(name); nested != nil && nested.Nesting == schema.List && blocks.Unseen == nil {
		if size := o.rules.Sizes[name]; size.Above(float64(blocks.Sure)) {
			j.report(o, o.rangeOf(name), fmt.Sprintf("There are %d %s blocks, and the limit is %s.", blocks.Sure, name, Decimal(*size.Max)), name)
		}
	}
	if o.rules.Enter(name) == nil {
		return
	}
	_, written := o.body.Members()
	for i, item := range blocks.Items {
		block := written[item.Index]
		inner := o.inside(name)
		inner.config = item
		inner.header = block.DefRange()
		inner.body = o.body.Nested(contentOf(block), blocks.Schema)
		inner.isSecret = o.isSecret || blocks.Secret
		if i >= blocks.Sure {
			inner.when = eval.WhenExpanded
		}
		j.object(inner)
	}
}

// contentOf returns the body of the blocks that a block makes.
func contentOf(block *hclsyntax.Block) *hclsyntax.Body {
	if block.Type == "dynamic" {
		return block.Body.Blocks[0].Body
	}
	return block.Body
}

func (j *judge) argument(o object, name string, v cty.Value) {
	attr := o.schema.Attribute(name)
	rule := o.rules.Values[name]
	size, hasSize := o.rules.Sizes[name]
	hasRules := rule != nil || hasSize || o.rules.Enter(name) != nil
	if attr == nil || !hasRules {
		return
	}
	o.isSecret = o.isSecret || attr.Sensitive || attr.WriteOnly || value.IsSecret(v)
	// Unknown elements of a set may turn out to be equal.
	if hasSize && value.IsContainer(v) && (v.Type().IsListType() || !value.Scan(v).Holes) {
		if n := value.Bare(v).LengthInt(); size.Below(float64(n)) || size.Above(float64(n)) {
			j.report(o, o.rangeOf(name), fmt.Sprintf("%s has %s, but must have %s.", name, value.Count(n, "element"), size), name)
		}
	}
	if !value.IsContainer(v) || v.Type().IsObjectType() {
		j.element(o, name, name, v)
		return
	}
	if unconverted, ok := o.config.Unconverted[name]; ok && rule != nil && value.IsContainer(unconverted) {
		v = unconverted
	}
	for _, element := range value.Elements(v) {
		j.element(o, name, "An element of "+name, element)
	}
}

// element judges the value of the argument name, or one element of it. title is how a message calls it.
func (j *judge) element(o object, name, title string, v cty.Value) {
	if value.IsContainer(v) {
		inner := o.inside(name)
		inner.config = &eval.Config{Arguments: value.Fields(v)}
		inner.header = o.rangeOf(name)
		inner.isSecret = o.isSecret || value.IsSecret(v)
		j.object(inner)
		return
	}
	rule := o.rules.Values[name]
	if rule == nil {
		return
	}
	text, hasText := textOf(v)
	if !hasText {
		return
	}
	check := rule.Refusal(text)
	if check == nil {
		return
	}
	at := o.rangeOf(name)
	message := describeRefusal(title, check, v, text)
	isSecret := o.isSecret || value.IsSecret(v) || secret.IsSpelledIn(v)
	if isSecret || !j.Secrets.MayQuote(at) {
		message = describeSecretRefusal(title, check, v)
	}
	j.report(o, at, message, name)
}

// textOf returns what is known of a string or a number, with a [Hole] for each part that is not.
func textOf(v cty.Value) (string, bool) {
	var text strings.Builder
	knowsSome := false
	// depth counts the undecided branches and loops around a piece.
	depth := 0
	for _, piece := range value.PiecesOf(v) {
		switch {
		case piece.Kind == value.Text && depth == 0:
			text.WriteString(piece.Text)
			knowsSome = knowsSome || piece.Text != "" || v.IsKnown()
			continue
		case piece.Kind != value.Directive || piece.Text == "else":
		case strings.HasPrefix(piece.Text, "end"):
			depth--
		default:
			depth++
		}
		text.WriteString(Hole)
	}
	return text.String(), knowsSome
}

// written returns the range of an argument's value, or of the header of the first block of a type.
func (o object) written(name string) (hcl.Range, bool) {
	if o.body.Body == nil {
		return hcl.Range{}, false
	}
	arguments, blocks := o.body.Members()
	if i := slices.IndexFunc(arguments, func(attr *hclsyntax.Attribute) bool { return attr.Name == name }); i >= 0 {
		return arguments[i].Expr.Range(), true
	}
	if i := slices.IndexFunc(blocks, func(block *hclsyntax.Block) bool { return config.BlockType(block) == name }); i >= 0 {
		return blocks[i].DefRange(), true
	}
	return hcl.Range{}, false
}

// rangeOf returns where the first of some names is written, or else the header.
func (o object) rangeOf(names ...string) hcl.Range {
	for _, name := range names {
		if at, isWritten := o.written(name); isWritten {
			return at
		}
	}
	return o.header
}

// report adds a problem with some members of an object.
func (j *judge) report(o object, at hcl.Range, message string, members ...string) {
	p := problem.Problem{Code: problem.InvalidValue, Severity: problem.Error, Range: at, Message: message}
	switch awaited := j.awaited(o, members); {
	case awaited != "" && (j.Validating || o.when != ""):
		return
	case awaited != "":
		p.Severity = problem.Warning
		p.Message += " The provider checks this once all of " + awaited + " is known, so the plan may pass and the apply fail."
	case o.when != "":
		p.Severity = problem.Warning
		p.When = o.when
	}
	j.problems = append(j.problems, p)
}

// awaited names what keeps the provider from checking some members of an object while planning, or is empty.
// The old SDK passes over all of an outermost block that has an unknown anywhere in it:
//
//	health_check {
//	  interval = 9999 # is refused only at apply
//	  path     = random_pet.path.id
//	}
func (j *judge) awaited(o object, members []string) string {
	if j.Body.Schema.Legacy && o.outermost != "" {
		return firstNotWhole(j.Config, []string{o.outermost})
	}
	return firstNotWhole(o.config, members)
}

// firstNotWhole returns the first of some members in which the plan may have an unknown, or "".
func firstNotWhole(c *eval.Config, members []string) string {
	for _, name := range members {
		if v, isArgument := c.Arguments[name]; isArgument && value.MayOf(v) != value.Whole {
			return name
		}
		blocks := c.Blocks[name]
		if blocks == nil {
			continue
		}
		hasUnknown := slices.ContainsFunc(blocks.Items, func(item *eval.Config) bool { return item.May != value.Whole })
		if hasUnknown || blocks.Unseen != nil && blocks.Unseen.May != value.Whole {
			return name
		}
	}
	return ""
}
