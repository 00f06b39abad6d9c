package mine

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/schema"
)

// A field is an argument or a block type.
type field struct {
	name      string
	attribute *schema.Attribute // nil for a block type
	nested    *schema.Nested    // nil for a plain attribute
	// body is the schema of the objects in it, or nil.
	body *schema.Block
}

// fieldsOf returns what a configuration may set in a block.
func fieldsOf(b *schema.Block) []field {
	var fields []field
	for _, a := range b.Attributes {
		if !a.Required && !a.Optional {
			continue
		}
		f := field{name: a.Name, attribute: a, nested: a.Nested, body: b.ObjectBody(a.Name)}
		if f.body == nil && b.Legacy {
			f.body = b.BlockBody(a.Name)
		}
		fields = append(fields, f)
	}
	for _, n := range b.Blocks {
		fields = append(fields, field{name: n.Name, nested: n, body: n.Body()})
	}
	return fields
}

func (f field) required() bool {
	if f.attribute == nil {
		return f.nested.Min > 0
	}
	return f.attribute.Required
}

// scalar returns the type of the strings or numbers that the field holds, alone or in a collection. It is cty.NilType for all else.
func (f field) scalar() cty.Type {
	if f.body != nil {
		return cty.NilType
	}
	t := f.attribute.Type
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
	return within(s.pathOf(name), c.Path)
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
	isTheSDKs := func(f field) bool { return f.name == "timeouts" || f.name == "id" && top.LooksLegacy() }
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
	isSet := f.nested == nil || f.nested.Nesting == schema.Set
	return &site{typ: s.typ, top: s.top, names: append(slices.Clip(s.names), f.name), fields: fieldsOf(f.body), inSet: s.inSet || isSet}
}

// within reports whether path is outer, or lies inside it.
func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || rest[0] == '.')
}
