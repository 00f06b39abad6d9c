package complete

import (
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/syntax"
)

// requirementType is that of an entry of required_providers.
var requirementType = cty.ObjectWithOptionalAttrs(
	map[string]cty.Type{"source": cty.String, "version": cty.String, "configuration_aliases": cty.List(cty.DynamicPseudoType)},
	[]string{"version", "configuration_aliases"})

// argumentType returns the type that the cursor's argument takes, or a dynamic one.
func (r *request) argumentType() cty.Type {
	name := r.line.name()
	switch {
	case r.file.Kind == syntax.Plain || r.within("locals"):
		return cty.DynamicPseudoType
	case r.inInputs():
		return r.inputsType()
	case r.within("required_providers"):
		return requirementType
	case name == "default" && r.inVariable():
		x, _ := syntax.ParseExpression(r.source(r.blocks[0].find("type").value()), "")
		if t, _, diags := typeexpr.TypeConstraintWithDefaults(x); !diags.HasErrors() {
			return t
		}
	}
	for _, f := range r.ownBody().fields() {
		if f.name == name && !f.isBlock() {
			return f.typ
		}
	}
	return cty.DynamicPseudoType
}

// wanted returns the type of the value that is being typed in the first few frames.
func (r *request) wanted(frames int) cty.Type {
	t := r.argumentType()
	for i := 1; i < frames; i++ {
		t = r.wantedInside(i, t)
	}
	return t
}

// wantedInside returns the type that is wanted at the cursor's place in the frame at an index, if all of the frame is of type t.
func (r *request) wantedInside(i int, t cty.Type) cty.Type {
	f := r.frames[i]
	if f.kind == '(' {
		if function, _ := r.call(i); function == "" || funcs.Find(function).Has(funcs.KeepsType) {
			return t
		}
	}
	head := loopOf(f.before)
	inCollection := head != nil && !head.complete
	isIndex := f.kind == '[' && endsOperand(r.frames[i-1].before)
	switch {
	case inCollection || isIndex:
	case f.kind == '[' && (t.IsListType() || t.IsSetType()), f.kind == '{' && t.IsMapType():
		return t.ElementType()
	case f.kind == '{' && t.IsObjectType():
		if entry := f.entry(); len(entry) > 1 && t.HasAttribute(entry[0].content()) {
			return t.AttributeType(entry[0].content())
		}
	}
	return cty.DynamicPseudoType
}

// objectKeys offers the keys that an object lacks.
func (r *request) objectKeys() {
	at := r.innermost()
	present := map[string]bool{}
	for entry := range parts(at.inner, newline, ',') {
		if len(entry) > 1 && entry[0].start != r.start {
			present[entry[0].content()] = true
		}
	}
	hasValue := len(firstPart(at.after, newline, ',')) > 0
	offer := func(f field) {
		switch {
		case present[f.name]:
		case hasValue:
			r.offerName(f)
		default:
			r.offerWhole(body{}, f)
		}
	}

	t := r.wanted(len(r.frames) - 1)
	function, arguments := r.call(len(r.frames) - 2)
	isEmpty := len(present) == 0 && !hasValue
	startsLoop := r.typed != "" && strings.HasPrefix("for", r.typed)
	switch {
	case r.inInputs() && t.Equals(r.inputsType()):
		for _, f := range r.inputFields() {
			offer(f)
		}
	case t.IsObjectType():
		for name, attribute := range t.AttributeTypes() {
			f := field{name: name, typ: attribute, rank: first}
			if t.AttributeOptional(name) {
				f.rank = usual
			}
			offer(f)
		}
	case funcs.Name(function) == "templatefile" && len(arguments) == 2:
		r.evaluating(func(e *evaluation) bool {
			names := e.templateNames(arguments[0])
			for _, name := range names {
				offer(field{name: name, typ: cty.DynamicPseudoType, rank: first})
			}
			return names != nil
		})
	case isEmpty && startsLoop && !r.constant():
		r.offerLoop("${3} => ${4}")
	}
}
