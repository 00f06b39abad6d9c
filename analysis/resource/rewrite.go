package resource

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// rewritten returns what a provider plans for the argument v, as far as the probe has shown how to compute that:
//
//	location = "West Europe" # "westeurope"
func rewritten(attr *schema.Attribute, v cty.Value) cty.Value {
	if _, isComputable := attr.Rewrite.Apply(""); !isComputable || attr.Rewrite == schema.AsWritten {
		return v
	}
	return rewriteTexts(attr.Rewrite, v)
}

func rewriteTexts(rewrite schema.Rewrite, v cty.Value) cty.Value {
	switch {
	case !v.IsKnown():
		// What is known of its text or of its elements no longer holds.
		h := value.HoleOf(v)
		unknown := cty.UnknownVal(v.Type())
		if value.NotNull(v) {
			unknown = unknown.RefineNotNull()
		}
		return value.Inherit(value.Hole{May: h.May, Origins: h.Origins}.On(unknown), v)
	case value.IsContainer(v):
		elements := value.Map(v, func(_, element cty.Value) cty.Value { return rewriteTexts(rewrite, element) })
		if v.Type().IsSetType() && !elements.Type().IsSetType() {
			return value.SetOf(elements)
		}
		return elements
	}
	text, ok := textOf(v)
	if !ok {
		return v
	}
	text, _ = rewrite.Apply(text)
	return value.Inherit(cty.StringVal(text), v)
}

// withoutNulls returns a map as the old SDK plans it. It returns any other value as it is.
//
//	tags = { team = null, app = "shop" } # { app = "shop" }
func withoutNulls(v cty.Value) cty.Value {
	if !v.Type().IsMapType() || !value.IsContainer(v) {
		return v
	}
	elements := value.Fields(v)
	before := len(elements)
	maps.DeleteFunc(elements, func(_ string, element cty.Value) bool { return element.IsNull() })
	switch len(elements) {
	case before:
		return v
	case 0:
		return value.Inherit(cty.MapValEmpty(v.Type().ElementType()), v)
	}
	return value.Inherit(cty.MapVal(elements), v)
}

// emptyArgument returns what the old SDK plans for v, which is "" or has no element. It returns cty.NilVal if that is v.
func (o *Object) emptyArgument(in body, attr *schema.Attribute, v cty.Value, who audience) cty.Value {
	path := in.path + attr.Name
	if attr.Computed && o.Action == Create && in.isTop() {
		// It can't tell an empty value from none:
		//
		//	vpc_security_group_ids = []
		unset := o.unset(in, attr, who)
		if !unset.IsKnown() {
			return value.Join(unset, o.hole(value.ProviderDecides, path, attr.Type), nil)
		}
	}
	null := value.Inherit(cty.NullVal(attr.Type), v)
	switch {
	case attr.Computed || !turnsNull(in, attr.Type) || who == person:
		return cty.NilVal
	case o.Action == Create && o.isSurelyLegacy():
		return null
	}
	// An update keeps whichever of the two the state has.
	return value.Join(v, null, value.Origins{o.origin(value.Rewritten, path)})
}

// turnsNull reports whether the old SDK plans an empty argument of type t as null, in a new resource:
//
//	tags    = {} # null
//	records = [] # null if it is a set, unless it lies in a set of blocks; a list stays empty
func turnsNull(in body, t cty.Type) bool {
	return holdsPrimitives(t) && (t.IsMapType() || t.IsSetType() && !in.inSet)
}

func holdsPrimitives(t cty.Type) bool {
	return t.IsCollectionType() && t.ElementType().IsPrimitiveType()
}

// Collapses reports whether the plan has nothing of a top-level argument because it lacks one of its elements.
func (o *Object) Collapses(name string) bool {
	if o.Schema == nil || o.Schema.Attribute(name) == nil {
		return false
	}
	return value.MayOf(o.given(name)) == value.Part && o.collapses(o.Schema.Attribute(name))
}

// collapses reports whether one unknown element certainly makes all of an argument unknown, as in the old SDK:
//
//	tags = { Name = random_pet.new.id, Tier = "private" } # tags["Tier"] is known after apply
func (o *Object) collapses(attr *schema.Attribute) bool {
	return o.isSurelyLegacy() && holdsPrimitives(attr.Type)
}

// isSurelyLegacy reports whether the probe has found that the type is on the old SDK. Otherwise that is a guess from its schema.
func (o *Object) isSurelyLegacy() bool {
	id := o.Schema.Attribute("id")
	isProbed := id != nil && id.Unset != schema.Unprobed
	return isProbed && o.Schema.Legacy && o.Mode == schema.Managed
}

// mayRespell reports whether the provider may plan another value for the argument v, in a way that we can't compute.
func (o *Object) mayRespell(in body, attr *schema.Attribute, v cty.Value) bool {
	switch {
	case attr.Rewrite == schema.OtherRewrite:
		return true
	case !in.schema.Legacy || o.Mode != schema.Managed:
		return false
	}
	// It may respace and reorder JSON:
	//
	//	policy = "{ \"Version\": \"2012-10-17\" }"
	return attr.Rewrite == schema.MayRewrite && isJSON(v)
}

// inPlaceOf returns a hole that the plan knows, for the argument v at path.
func (o *Object) inPlaceOf(v cty.Value, reason value.Reason, path string) cty.Value {
	unknown := cty.UnknownVal(v.Type())
	if value.NotNull(v) {
		unknown = unknown.RefineNotNull()
	}
	return value.Scan(v).MarkSecrets(value.From(o.origin(reason, path)).On(unknown))
}

// isJSON reports whether v, which is not null, is the text of a JSON object or array.
func isJSON(v cty.Value) bool {
	if !v.IsKnown() || v.Type() != cty.String {
		return false
	}
	text := value.Bare(v).AsString()
	return looksLikeJSON(text) && json.Valid([]byte(text))
}

func looksLikeJSON(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}
