package mine

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/schema"
)

// A field is one that a configuration may set.
type field struct {
	schema.Field
	// body is the schema of the objects in it, or nil.
	body *schema.Block
}

// fieldsOf returns what a configuration may set in a block.
func fieldsOf(b *schema.Block) []field {
	var fields []field
	for _, f := range b.Fields() {
		if !f.IsBlock() && !f.Required() && !f.Attribute.Optional {
			continue
		}
		body := b.ObjectBody(f.Name)
		if body == nil && b.Legacy {
			body = b.BlockBody(f.Name)
		}
		fields = append(fields, field{f, body})
	}
	return fields
}

// scalar returns the type of the strings or numbers that the field holds, alone or in a collection. It is cty.NilType for all else.
func (f field) scalar() cty.Type {
	if f.body != nil {
		return cty.NilType
	}
	t := f.Attribute.Type
	if t.IsCollectionType() {
		t = t.ElementType()
	}
	if t != cty.String && t != cty.Number {
		return cty.NilType
	}
	return t
}

// A site is the top of a resource type, or a kind of object in it. Paths are names joined by dots, without indexes.
type site struct {
	typ constraint.Type
	// top is the schema of the type.
	top *schema.Block
	// names lead to the site.
	names  []string
	fields []field
	// inSet says that it lies in a set, or in an argument that is written as blocks.
	inSet bool
}

// mayConcern reports whether a complaint's place may stand for one of the site's fields.
// Terraform can't point inside a set, and points at the block around it, which may be the resource.
func (s *site) mayConcern(c Complaint, name string) bool {
	if c.Path == "" {
		return s.inSet
	}
	return schema.Within(s.pathOf(name), c.Path)
}

// pathOf returns the path of one of the site's fields.
func (s *site) pathOf(name string) string {
	return strings.Join(append(slices.Clip(s.names), name), ".")
}

// rulesIn returns the place of the site's rules under those of its type, which it makes if need be.
func (s *site) rulesIn(top *constraint.Block) *constraint.Block {
	block := top
	for _, name := range s.names {
		if block.Inside[name] == nil {
			put(&block.Inside, name, &constraint.Block{})
		}
		block = block.Inside[name]
	}
	return block
}

// maxFields is the size beyond which only the top of a type is mined. A few of AWS's unfold to tens of
// thousands of fields, and are slow to validate.
const maxFields = 2000

// sitesOf returns the sites of a type, the shallowest first.
func sitesOf(t constraint.Type, top *schema.Block) []*site {
	isTheSDKs := func(f field) bool { return f.Name == "timeouts" || f.Name == "id" && top.LooksLegacy() }
	sites := []*site{{typ: t, top: top, fields: slices.DeleteFunc(fieldsOf(top), isTheSDKs)}}
	count := 0
	for i := 0; i < len(sites); i++ {
		count += len(sites[i].fields)
		if count > maxFields {
			return sites[:1]
		}
		for _, f := range sites[i].fields {
			if f.body != nil {
				sites = append(sites, sites[i].inside(f))
			}
		}
	}
	return sites
}

// inside returns the site of the objects in one of the fields.
func (s *site) inside(f field) *site {
	isSet := f.Nested == nil || f.Nested.Nesting == schema.Set
	return &site{typ: s.typ, top: s.top, names: append(slices.Clip(s.names), f.Name), fields: fieldsOf(f.body), inSet: s.inSet || isSet}
}
