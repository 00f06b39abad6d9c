package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hcl-ls/internal/lazy"
)

const notSchemas = "not the output of `terraform providers schema -json`"

// Parse reads the output of `terraform providers schema -json`, and returns
// its providers sorted by source. It checks the syntax and the outline. The
// blocks are decoded on first use, and a resource type that is malformed then
// counts as missing.
func Parse(data []byte) ([]*Provider, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", notSchemas, err)
	}
	var file struct {
		Format    string                `json:"format_version"`
		Providers map[string]*jsonStore `json:"provider_schemas"`
		// Plans and states have a format_version too.
		TerraformVersion string `json:"terraform_version"`
	}
	if err := decode(data, &file); err != nil {
		return nil, fmt.Errorf("%s: %s", notSchemas, describeJSONError(err))
	}
	if file.Providers == nil && (file.Format == "" || file.TerraformVersion != "") {
		return nil, errors.New(notSchemas + ": it has no provider_schemas")
	}
	if major, _, _ := strings.Cut(file.Format, "."); !slices.Contains([]string{"", "0", "1"}, major) {
		return nil, fmt.Errorf("the schemas have format_version %q, and only 1.x is understood", file.Format)
	}
	var providers []*Provider
	for _, source := range slices.Sorted(maps.Keys(file.Providers)) {
		if s := file.Providers[source]; s != nil {
			providers = append(providers, &Provider{Source: Normalize(source), store: s})
		}
	}
	slices.SortStableFunc(providers, func(a, b *Provider) int { return strings.Compare(a.Source, b.Source) })
	return providers, nil
}

// decode allows duplicate names, since looking for them would take a third of the time.
func decode(data []byte, out any) error {
	return json.Unmarshal(data, out, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// describeJSONError says where the error is without quoting a value, in case
// the file is really a state or holds variables.
func describeJSONError(err error) string {
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Sprintf("the JSON is invalid or cut short at byte %d", e.ByteOffset)
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Sprintf("the value at byte %d has the wrong type", e.ByteOffset)
	}
	return "the JSON is invalid"
}

// A jsonStore is one provider in Terraform's JSON.
type jsonStore struct {
	Provider  jsonSchema              `json:"provider"`
	Managed   map[string]jsonSchema   `json:"resource_schemas"`
	Data      map[string]jsonSchema   `json:"data_source_schemas"`
	Ephemeral map[string]jsonSchema   `json:"ephemeral_resource_schemas"`
	Functions map[string]jsonFunction `json:"functions"`

	blocks lazy.Map[xxh3.Uint128, *Block] // by their text, so that equal ones are shared
}

type jsonSchema struct {
	Block jsontext.Value `json:"block"`
}

type jsonBlock struct {
	Attributes  map[string]jsonAttribute `json:"attributes"`
	BlockTypes  map[string]jsonNested    `json:"block_types"`
	Description string                   `json:"description"`
	Deprecated  bool                     `json:"deprecated"`
}

type jsonAttribute struct {
	Type        jsonType    `json:"type"`
	NestedType  *jsonNested `json:"nested_type"`
	Description string      `json:"description"`
	Required    bool        `json:"required"`
	Optional    bool        `json:"optional"`
	Computed    bool        `json:"computed"`
	Sensitive   bool        `json:"sensitive"`
	WriteOnly   bool        `json:"write_only"`
	Deprecated  bool        `json:"deprecated"`
}

type jsonNested struct {
	Mode       string                   `json:"nesting_mode"`
	Min        uint16                   `json:"min_items"`
	Max        uint64                   `json:"max_items"`
	Block      jsontext.Value           `json:"block"`      // of a block type
	Attributes map[string]jsonAttribute `json:"attributes"` // of a nested attribute
}

type jsonFunction struct {
	Description string      `json:"description"`
	Summary     string      `json:"summary"`
	Returns     jsonType    `json:"return_type"`
	Params      []jsonParam `json:"parameters"`
	Variadic    *jsonParam  `json:"variadic_parameter"`
}

type jsonParam struct {
	Name string   `json:"name"`
	Type jsonType `json:"type"`
}

// A jsonType is a type as cty writes it: "string", ["list", "string"] or
// ["object", {"name": "string"}].
type jsonType = any

var (
	nestings    = map[string]Nesting{"single": Single, "group": Group, "list": List, "set": Set, "map": Map}
	primitives  = map[string]cty.Type{"string": cty.String, "number": cty.Number, "bool": cty.Bool}
	collections = map[string]func(cty.Type) cty.Type{"list": cty.List, "set": cty.Set, "map": cty.Map}
)

// typeOf takes a type that it doesn't know to allow any value. cty's own
// decoder would reject it, and starts a new JSON decoder for each level.
func typeOf(j jsonType) cty.Type {
	if name, ok := j.(string); ok && primitives[name] != cty.NilType {
		return primitives[name]
	}
	pair, _ := j.([]any)
	if len(pair) < 2 {
		return cty.DynamicPseudoType
	}
	kind, _ := pair[0].(string)
	if collection := collections[kind]; collection != nil {
		return collection(typeOf(pair[1]))
	}
	if fields, ok := pair[1].(map[string]any); ok && kind == "object" {
		types := make(map[string]cty.Type, len(fields))
		for name, field := range fields {
			types[name] = typeOf(field)
		}
		return cty.Object(types)
	}
	if elements, ok := pair[1].([]any); ok && kind == "tuple" {
		types := make([]cty.Type, len(elements))
		for i, element := range elements {
			types[i] = typeOf(element)
		}
		return cty.Tuple(types)
	}
	return cty.DynamicPseudoType
}

func (s *jsonStore) schemas(m Mode) map[string]jsonSchema {
	return [modes]map[string]jsonSchema{s.Managed, s.Data, s.Ephemeral}[m]
}

func (s *jsonStore) types(m Mode) []string { return slices.Sorted(maps.Keys(s.schemas(m))) }

func (s *jsonStore) resource(m Mode, typ string) *Block { return s.block(s.schemas(m)[typ].Block) }

func (s *jsonStore) config() *Block { return cmp.Or(s.block(s.Provider.Block), noBlock) }

var noBlock = &Block{}

// block returns nil if the text is empty or malformed.
func (s *jsonStore) block(text jsontext.Value) *Block {
	return s.blocks.Get(xxh3.Hash128(text), func() *Block {
		var j jsonBlock
		if err := decode(text, &j); err != nil {
			return nil
		}
		b := &Block{Attributes: attributesOf(j.Attributes), Description: j.Description, Deprecated: j.Deprecated}
		for _, name := range slices.Sorted(maps.Keys(j.BlockTypes)) {
			blockType := j.BlockTypes[name]
			n := blockType.nested(name)
			n.load = func() *Block { return cmp.Or(s.block(blockType.Block), noBlock) }
			b.Blocks = append(b.Blocks, n)
		}
		return b
	})
}

func (j *jsonNested) nested(name string) *Nested {
	return &Nested{Name: name, Nesting: nestings[j.Mode], Min: int(j.Min), Max: int(min(j.Max, 1<<31-1))}
}

func attributesOf(all map[string]jsonAttribute) []*Attribute {
	attributes := make([]*Attribute, 0, len(all))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		j := all[name]
		a := &Attribute{
			Name: name, Description: j.Description, Type: typeOf(j.Type),
			Required: j.Required, Optional: j.Optional, Computed: j.Computed,
			Sensitive: j.Sensitive, WriteOnly: j.WriteOnly, Deprecated: j.Deprecated,
		}
		if j.NestedType != nil {
			a.Nested = j.NestedType.nested(name)
			a.Nested.body = &Block{Attributes: attributesOf(j.NestedType.Attributes)}
			a.Type = a.Nested.Type()
		}
		attributes = append(attributes, a)
	}
	return attributes
}

func (s *jsonStore) functions() []*Function {
	var functions []*Function
	for _, name := range slices.Sorted(maps.Keys(s.Functions)) {
		j := s.Functions[name]
		f := &Function{Name: name, Description: cmp.Or(j.Description, j.Summary), Returns: typeOf(j.Returns)}
		for _, p := range j.Params {
			f.Params = append(f.Params, Param{p.Name, typeOf(p.Type)})
		}
		if p := j.Variadic; p != nil {
			f.Variadic = &Param{p.Name, typeOf(p.Type)}
		}
		functions = append(functions, f)
	}
	return functions
}
