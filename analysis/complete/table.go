package complete

import (
	"github.com/zclconf/go-cty/cty"
)

// requirementType is that of an entry of required_providers.
var requirementType = cty.ObjectWithOptionalAttrs(
	map[string]cty.Type{"source": cty.String, "version": cty.String, "configuration_aliases": cty.List(cty.DynamicPseudoType)},
	[]string{"version", "configuration_aliases"})

// typeConstraints gives the snippet of each type.
var typeConstraints = []struct{ name, snippet string }{
	{"string", ""}, {"number", ""}, {"bool", ""}, {"any", ""},
	{"list", "list(${1})"}, {"set", "set(${1})"}, {"map", "map(${1})"},
	{"object", "object({\n\t${1} = ${2}\n})"}, {"tuple", "tuple([${1}])"},
}
