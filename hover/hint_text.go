package hover

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

const (
	// arrow parts a value from the code before it, which may end in a digit.
	arrow      = "→ "
	afterApply = "after apply"
	// hintWidth is the length of the longest value in a hint. A part of a longer one would tell little.
	hintWidth = 48
)

// hintStyle writes enough of a value to see whether it fits.
var hintStyle = value.Style{Width: 4 * hintWidth, Lines: 1, Size: 5 * hintWidth}

func fits(text string) bool { return utf8.RuneCountInString(text) <= hintWidth }

func (h *hinted) noteValue(v cty.Value) {
	if !h.silent {
		h.note(h.valueText(h.secrecy.Hide(v)))
	}
}

// valueText returns the hint for a value, or "" if it tells nothing.
func (h *hinted) valueText(v cty.Value) string {
	state := value.StateOf(v)
	if state == value.Apply {
		return afterApply
	}
	if state != value.Known || value.Scan(v).Secret() || isEmpty(v) {
		return ""
	}
	text := value.Format(v, hintStyle)
	if !fits(text) || h.spellsOut(text) || secret.IsSpelledIn(v) {
		return ""
	}
	return arrow + text
}

// isEmpty reports whether a known value is null, "", [] or {}, which all stand for "not set".
func isEmpty(v cty.Value) bool {
	v = value.Bare(v)
	return v.IsNull() || v.RawEquals(cty.StringVal("")) || v.CanIterateElements() && v.LengthInt() == 0
}

// instancesText returns the hint for a count or a for_each.
func (h *hinted) instancesText(x *eval.Expansion) string {
	if x.Unseen != nil {
		return ""
	}
	text := arrow + value.Count(len(x.Instances), "instance")
	if x.Repetition != eval.Keyed || len(x.Instances) == 0 || len(x.Instances) > hintWidth {
		return text
	}
	var keys []string
	for _, instance := range x.Instances {
		keys = append(keys, value.Printable(instance.Key.AsString()))
	}
	switch list := strings.Join(keys, ", "); {
	case h.spellsOut(list) && len(h.expr.Variables()) == 0:
		return ""
	case fits(list) && !strings.ContainsAny(list, "\r\n"):
		return text + ": " + list
	}
	return text
}

// spellsOut reports whether the expression already has all the words and numbers of its value's text, as
// in "${path.module}/files" or toset(["a", "b"]). A conditional does not: the hint tells which branch is taken.
func (h *hinted) spellsOut(text string) bool {
	if _, isConditional := h.expr.(*hclsyntax.ConditionalExpr); isConditional {
		return false
	}
	written := wordsOf(h.at.Text())
	return !slices.ContainsFunc(wordsOf(text), func(word string) bool { return !slices.Contains(written, word) })
}

// wordsOf splits a text at white space and at the punctuation of the language.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"\\,.:=/()[]{}$", r) })
}
