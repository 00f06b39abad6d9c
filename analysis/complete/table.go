package complete

import (
	"github.com/zclconf/go-cty/cty"
)

// singleBlocks are the language's nested blocks of which a body may have only one.
var singleBlocks = []string{
	"backend", "cloud", "config", "connection", "content", "encryption", "lifecycle",
	"module", "plan_options", "required_providers", "variables", "workspaces",
}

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

// addressing says which addresses an argument holds.
type addressing uint8

const (
	noAddresses   addressing = iota
	ownAddresses             // those of the module's own declarations
	deepAddresses            // also those that lead into a module: module.network.aws_vpc.main
)

// addressArguments are the language's arguments that hold addresses.
var addressArguments = map[string]addressing{
	"depends_on": ownAddresses, "replace_triggered_by": ownAddresses, "expect_failures": ownAddresses,
	"from": deepAddresses, "to": deepAddresses, "target": deepAddresses, "replace": deepAddresses,
}

// keywordArguments gives the words that some of the language's arguments take.
var keywordArguments = map[string]string{
	"when": "create destroy", "on_failure": "fail continue", "command": "plan apply",
	"override_during": "plan apply", "mode": "normal refresh-only",
	"events": "before_create after_create before_update after_update",
}

// typePassers are the functions whose arguments have the type of their result.
var typePassers = []string{"coalesce", "concat", "distinct", "merge", "sensitive", "tolist", "tomap", "toset", "try"}
