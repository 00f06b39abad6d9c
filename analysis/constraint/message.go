package constraint

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// maxListed is the number of allowed values that a message lists.
const maxListed = 12

// describeRefusal says how the value v, of which text is known, fails a check. title is how to call it.
func describeRefusal(title string, check *Check, v cty.Value, text string) string {
	if length := KnownLength(text); check.Kind == Length && check.Above(float64(length)) {
		count := value.Count(length, "character")
		if HasHole(text) {
			count = "at least " + count
		}
		return fmt.Sprintf("%s has %s, and the limit is %s.", title, count, Decimal(*check.Max))
	}
	spell := Speller(v.Type())
	shown := spell(text)
	if preview, hasHoles := value.Preview(v); hasHoles {
		shown = `"` + value.Clip(preview, value.Brief.Size) + `"`
	}
	if offender := check.Offender(text); offender != "" && len(text) > value.Brief.Size {
		shown += ", with " + spell(offender) + " in it"
	}
	message := fmt.Sprintf("%s is %s, but must %s.", title, shown, check.Wants(maxListed, spell))
	if guess := syntax.NearMiss(text, check.Values); guess != "" && v.Type() == cty.String {
		message += " Did you mean " + spell(guess) + "?"
	}
	return message
}

// describeSecretRefusal is like describeRefusal, but tells nothing of the value.
func describeSecretRefusal(title string, check *Check, v cty.Value) string {
	return fmt.Sprintf("%s must %s. Its value is hidden, because it is sensitive.", title, check.Wants(maxListed, Speller(v.Type())))
}

// Speller returns the function that writes a rule's values as HCL, for an argument or an element of some type.
func Speller(t cty.Type) func(string) string {
	if t.IsCollectionType() {
		t = t.ElementType()
	}
	if t == cty.Number {
		return func(text string) string { return text }
	}
	return func(text string) string { return value.Format(cty.StringVal(text), value.Brief) }
}
