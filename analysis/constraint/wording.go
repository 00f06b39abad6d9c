package constraint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
	"hcl-ls/internal/markdown"
)

// Wants words a check to follow "must": `be "a" or "b"`. It lists at most limit values.
// spell writes one.
func (c *Check) Wants(limit int, spell func(string) string) string {
	switch {
	case c.Label != "":
		return c.Label
	case c.Kind == OneOf:
		return c.wantsOneOf(limit, spell)
	case c.Kind == Length && c.Max == nil && !c.Below(1):
		return "not be empty"
	case c.Kind == Length:
		return "have " + c.Counting("character")
	case c.Kind == Range:
		return "be " + c.String()
	case c.Kind == AnyOf:
		var wants []string
		for _, alternative := range c.Alternatives {
			wants = append(wants, alternative.Wants(limit, spell))
		}
		return strings.Join(wants, ", or ")
	}
	return "match " + markdown.Code(c.Text)
}

func (c *Check) wantsOneOf(limit int, spell func(string) string) string {
	words := spelt(c.Values[:min(len(c.Values), limit)], spell)
	if rest := len(c.Values) - limit; rest > 0 {
		words = append(words, fmt.Sprintf("one of %d more", rest))
	}
	if c.AnyCase {
		return "be " + value.Series(words, "or") + ", in any case"
	}
	return "be " + value.Series(words, "or")
}

// String words the bounds: "from 1 to 32".
func (b Bounds) String() string {
	switch {
	case b.Min == nil && b.Max == nil:
		return "any number"
	case b.Min == nil:
		return "at most " + Decimal(*b.Max)
	case b.Max == nil:
		return "at least " + Decimal(*b.Min)
	case *b.Min == *b.Max:
		return "exactly " + Decimal(*b.Min)
	}
	return "from " + Decimal(*b.Min) + " to " + Decimal(*b.Max)
}

// Counting words the bounds as those of a number of things: "at most 32 characters".
func (b Bounds) Counting(noun string) string {
	words := b.String()
	if strings.HasSuffix(words, " 1") {
		return words + " " + noun
	}
	return words + " " + noun + "s"
}

// Decimal returns the text by which a number is judged.
func Decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// maxDescribed is the number of allowed values that a description lists.
const maxDescribed = 40

// Describe words the rules of an argument or a block type, with code in backticks. typ is cty.NilType for a block type.
func (b *Block) Describe(name string, typ cty.Type) string {
	if b == nil {
		return ""
	}
	var sentences []string
	if rule := b.Values[name]; rule != nil && typ != cty.NilType {
		sentences = append(sentences, rule.describe(typ))
	}
	if size, isBounded := b.Sizes[name]; isBounded && typ == cty.NilType {
		sentences = append(sentences, "There may be "+size.Counting("block")+".")
	} else if isBounded {
		sentences = append(sentences, "It must have "+size.Counting("element")+".")
	}
	if rivals := b.Groups.Rivals(name); rivals != nil {
		sentences = append(sentences, "It conflicts with "+value.Series(spelt(rivals, markdown.Code), "and")+".")
	}
	if needed := b.Groups.Needed(name); needed != nil {
		sentences = append(sentences, "It needs "+value.Series(spelt(needed, markdown.Code), "and")+".")
	}
	for _, group := range b.Groups {
		if group.Demand == AtLeastOne && slices.Contains(group.Names, name) {
			sentences = append(sentences, lacking(spelt(group.Names, markdown.Code)))
		}
	}
	return strings.Join(sentences, " ")
}

// describe words the rule of an argument of some type.
func (r *Rule) describe(typ cty.Type) string {
	spell := func(text string) string { return markdown.Code(Speller(typ)(text)) }
	var wants []string
	for _, check := range r.Checks {
		wants = append(wants, check.Wants(maxDescribed, spell))
	}
	subject := "It"
	if typ.IsCollectionType() {
		subject = "Each element"
	}
	sentence := subject + " must " + strings.Join(wants, ", and must ") + "."
	// That an empty string passes for none is true of most arguments, and of no use.
	if exceptions := slices.DeleteFunc(slices.Clone(r.Except), func(text string) bool { return text == "" }); len(exceptions) > 0 {
		sentence += " It may also be " + value.Series(spelt(exceptions, spell), "or") + "."
	}
	return sentence
}

// lacking words the demand for at least one of some names.
func lacking(names []string) string {
	if len(names) == 1 {
		return names[0] + " must be set."
	}
	return "One of " + value.Series(names, "or") + " must be set."
}

func spelt(texts []string, spell func(string) string) []string {
	var words []string
	for _, text := range texts {
		words = append(words, spell(text))
	}
	return words
}
