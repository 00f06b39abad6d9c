package rules

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// mixedMap explains a map of strings, numbers or bools that is given a collection as an element:
//
//	tags = { Name = "a", Zones = ["a", "b"] }
var mixedMap = rule{codes: []problem.Code{problem.TypeMismatch}, explain: explainMixedMap}

// maxQuoted is the length at which a message cuts a key.
const maxQuoted = 60

func explainMixedMap(_ *linter, r *Report, p form.Path) bool {
	misfits := misfitsOf(r, p)
	if len(misfits) == 0 {
		return false
	}
	m := misfits[len(misfits)-1]
	element, ok := m.firstBadElement()
	if !ok || !m.isMixedBy(element) || value.IsSecret(r.Finding.Value) {
		return false
	}
	noun := value.WithArticle(value.Noun(element.value.Type()))
	roomyType := value.Clip(value.TypeName(constraintFor(m.value.Type())), 2*maxQuoted)
	r.Text = fmt.Sprintf("The element %q is %s, which a %s can't hold. The type %s would hold it. Where the type is fixed, encode the element with jsonencode.",
		value.Clip(element.key, maxQuoted), noun, value.TypeName(m.want), roomyType)
	if !element.isWritten() {
		return true
	}
	r.relate(element.Span(), "the element that is "+noun)
	if element.want == cty.String {
		edits := edit.Around(element.Span(), element.Inner().Span(), "jsonencode(", ")")
		r.Remedy.Propose = always(offer("Encode the element as JSON, which its readers must decode", edits...))
	}
	return true
}

// constraintFor returns the type constraint that a person would write for values of a type.
func constraintFor(t cty.Type) cty.Type {
	var parts []cty.Type
	switch {
	case t.IsTupleType():
		for _, element := range t.TupleElementTypes() {
			parts = append(parts, constraintFor(element))
		}
		if common := funcs.Unify(parts); len(parts) > 0 && common != cty.NilType {
			return cty.List(common)
		}
		return form.SomeList
	case t.IsObjectType() && len(t.AttributeTypes()) > 0:
		fields := map[string]cty.Type{}
		allSame := true
		for name, field := range t.AttributeTypes() {
			fields[name] = constraintFor(field)
			parts = append(parts, fields[name])
			allSame = allSame && fields[name].Equals(parts[0])
		}
		if allSame {
			return cty.Map(parts[0])
		}
		return cty.Object(fields)
	}
	return t
}
