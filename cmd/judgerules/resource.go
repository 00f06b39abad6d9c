package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/mine"
	"hcl-ls/analysis/schema"
)

// A resource is one that was drawn.
type resource struct {
	typ    string
	number int
	top    *member
	// lines has the member on each line of its last text.
	lines []*member
}

// A member is an argument or a block, or the top of a resource.
type member struct {
	name       string
	parent     *member
	isRequired bool
	// attribute and value are those of an argument. value is cty.NilVal for an unknown.
	attribute *schema.Attribute
	value     cty.Value
	// refusals counts the values that the provider has refused for it.
	refusals int
	// The rest is that of a block.
	schema  *schema.Block
	rules   *constraint.Block
	members []*member
}

func (m *member) path() string {
	if m.parent == nil || m.parent.parent == nil {
		return m.name
	}
	return m.parent.path() + "." + m.name
}

func (m *member) has(name string) bool {
	return slices.ContainsFunc(m.members, func(inner *member) bool { return inner.name == name })
}

func (m *member) remove() {
	m.parent.members = slices.DeleteFunc(m.parent.members, func(other *member) bool { return other == m })
}

func (m *member) expression() string {
	if m.value == cty.NilVal {
		return mine.Unknown
	}
	return strings.ReplaceAll(string(hclwrite.TokensForValue(m.value).Bytes()), "\n", " ")
}

func (r *resource) file() string { return fmt.Sprintf("r%d.tf", r.number) }

// text writes the resource, for the provider with some local name.
func (r *resource) text(provider string) string {
	var text strings.Builder
	r.lines = nil
	line := func(m *member, format string, args ...any) {
		fmt.Fprintf(&text, format+"\n", args...)
		r.lines = append(r.lines, m)
	}
	var write func(block *member)
	write = func(block *member) {
		for _, m := range block.members {
			if m.attribute != nil {
				line(m, "%s = %s", m.name, m.expression())
				continue
			}
			line(m, "%s {", m.name)
			write(m)
			line(m, "}")
		}
	}
	line(r.top, `resource %q "r%d" {`, r.typ, r.number)
	line(r.top, "provider = %s", provider)
	write(r.top)
	line(r.top, "}")
	return text.String()
}
