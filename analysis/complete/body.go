package complete

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// body says what a block may hold. Any part may be nil.
type body struct {
	core *schema.Core
	// block is the provider's part, and inputs the module whose variables are arguments.
	block  *schema.Block
	inputs *config.Module
	// fixed is what the language defines for this label.
	fixed *schema.Core
	// content is the schema of the blocks that a dynamic block makes.
	content *schema.Block
	// managed says that block is that of a managed resource.
	managed bool
}

// field is an argument, a block type or a key of an object.
type field struct {
	name, doc string
	// typ is cty.NilType for a block. TypeName, if set, stands for it.
	typ      cty.Type
	typeName string
	rank     rank
	labels   []string
	// once says that there may be only one such block.
	once bool
}

func (f field) isBlock() bool { return f.typ == cty.NilType }

var modes = map[string]schema.Mode{"resource": schema.Managed, "data": schema.Data, "ephemeral": schema.Ephemeral}

// bodyOf describes the inside of the last of some nested blocks.
func (r *request) bodyOf(blocks []statement) body {
	b := body{core: schema.ConfigFile}
	switch r.file.Kind {
	case syntax.Test:
		b.core = schema.TestFile
	case syntax.Variables:
		b = body{inputs: r.module()}
	}
	for _, block := range blocks {
		b = r.nested(b, block)
	}
	return b
}

func (r *request) nested(outer body, block statement) body {
	name := block.name()
	b := outer.child(name)
	if name == "dynamic" {
		return body{core: schema.Dynamic, content: outer.block.BlockBody(block.label(0))}
	}
	if b.core == nil || !b.core.Open {
		return b
	}
	if mode, ok := modes[name]; ok {
		provider, _, _ := strings.Cut(block.label(0), "_")
		if chosen := block.find("provider").value(); len(chosen) > 0 {
			provider = chosen[0].content()
		}
		b.block, b.managed = r.snapshot.Provider(r.module(), provider).Resource(mode, block.label(0)), mode == schema.Managed
	}
	switch name {
	case "provider":
		if provider := r.snapshot.Provider(r.module(), block.label(0)).Schema; provider != nil {
			b.block = provider.Config()
		}
	case "module":
		b.inputs = r.callee(block)
	case "variables":
		b.inputs = r.subject()
	}
	b.fixed = fixedBody(name, block.label(0))
	return b
}

// child describes a nested block, as far as its type tells.
func (b body) child(name string) body {
	switch {
	case b.core == schema.Dynamic:
		return body{block: b.content}
	case b.core.Block(name) != nil:
		return body{core: b.core.Block(name)}
	case b.fixed.Block(name) != nil:
		return body{core: b.fixed.Block(name)}
	}
	return body{block: b.block.BlockBody(name)}
}

func rankOf(required, deprecated bool) rank {
	switch {
	case required:
		return first
	case deprecated:
		return outdated
	}
	return usual
}

// fields yields all that the body may hold.
func (b body) fields(yield func(field) bool) {
	if !b.coreFields(b.core, yield) || !b.coreFields(b.fixed, yield) || b.block != nil && !b.providerFields(yield) || b.inputs == nil {
		return
	}
	for _, n := range b.inputs.Nodes {
		if n.Kind == config.Variable && !yield(field{name: n.Name, doc: n.Var.Description, typ: n.Var.Type, rank: rankOf(n.Required(), n.Var.Deprecated != "")}) {
			return
		}
	}
}

var coreTypes = map[string]cty.Type{"string": cty.String, "bool": cty.Bool, "number": cty.Number}

func (b body) coreFields(core *schema.Core, yield func(field) bool) bool {
	if core == nil {
		return true
	}
	optional := usual
	if core.Open {
		optional = rare
	}
	for _, argument := range core.Arguments {
		f := field{name: argument.Name, doc: argument.Doc, typ: cty.DynamicPseudoType, typeName: argument.Type, rank: optional}
		if t, ok := coreTypes[argument.Type]; ok {
			f.typ = t
		} else if strings.HasPrefix(argument.Type, "list") {
			f.typ = cty.List(cty.DynamicPseudoType)
		}
		if argument.Required {
			f.rank = first
		}
		if !yield(f) {
			return false
		}
	}
	for _, block := range core.Blocks {
		f := field{name: block.Name, doc: block.Doc, labels: block.Labels, rank: optional, once: slices.Contains(singleBlocks, block.Name) && core.Name != ""}
		if core == schema.Dynamic {
			f.rank = first
		}
		if !yield(f) {
			return false
		}
	}
	return true
}

func (b body) providerFields(yield func(field) bool) bool {
	for _, attr := range b.block.Attributes {
		// The old SDK calls every resource's id optional, but none may be set.
		settable := attr.Required || attr.Optional && (!b.managed || !b.block.Legacy || attr.Name != "id")
		if settable && !yield(field{name: attr.Name, doc: attr.Description, typ: settableType(attr), rank: rankOf(attr.Required, attr.Deprecated)}) {
			return false
		}
	}
	for _, nested := range b.block.Blocks {
		once := nested.Max == 1 || nested.Nesting == schema.Single || nested.Nesting == schema.Group
		f := field{name: nested.Name, doc: nested.Body().Description, rank: rankOf(nested.Min > 0, nested.Body().Deprecated), once: once}
		if nested.Nesting == schema.Map {
			f.labels = []string{"key"}
		}
		if !yield(f) {
			return false
		}
	}
	holdsObjects := func(attr *schema.Attribute) bool {
		return attr.Optional && b.block.BlockBody(attr.Name) != nil
	}
	return len(b.block.Blocks) == 0 && !slices.ContainsFunc(b.block.Attributes, holdsObjects) || yield(field{name: "dynamic", doc: schema.Dynamic.Doc, labels: schema.Dynamic.Labels, rank: rare})
}

// settableType returns the type of an argument, less the attributes in it that only the provider sets.
func settableType(attr *schema.Attribute) cty.Type {
	if attr.Nested == nil {
		return attr.Type
	}
	types := map[string]cty.Type{}
	var optional []string
	for _, inner := range attr.Nested.Body().Attributes {
		if inner.Required || inner.Optional {
			types[inner.Name] = settableType(inner)
		}
		if inner.Optional {
			optional = append(optional, inner.Name)
		}
	}
	return attr.Nested.Nesting.Of(cty.ObjectWithOptionalAttrs(types, optional))
}

// names offers the arguments and blocks that the cursor's body lacks.
func (r *request) names() {
	b, present := r.bodyOf(r.blocks), map[string]bool{}
	for s := range statements(r.siblings) {
		if s[0].start != r.start {
			present[s.name()] = true
			if s.name() == "dynamic" {
				present[s.label(0)] = true
			}
		}
	}
	if b.core.Argument("count") != nil && (present["count"] || present["for_each"]) {
		present["count"], present["for_each"] = true, true
	}
	// With more on the line, only the name is being changed.
	alone := len(r.line) == 0 || len(r.line) == 1 && r.line[0].kind == word
	var missing []field
	for f := range b.fields {
		if present[f.name] && (f.once || !f.isBlock()) || strings.HasPrefix(f.doc, "OpenTofu only") && r.dialect() != dialect.OpenTofu {
			continue
		}
		if f.rank == first && !present[f.name] {
			missing = append(missing, f)
		}
		r.offerField(b, f, alone)
	}
	if len(missing) > 1 && alone {
		r.offer("required arguments", Snippet, usual, func(item *Item) {
			item.Detail = value.Count(len(missing), "argument")
			item.Text, item.Snippet = plainLines(missing), (&snippet{}).lines(b, missing, "")
		})
	}
	if b.core != nil && b.core.Name == "required_providers" {
		r.providerRequirements(present, alone)
	}
}

func (r *request) offerField(b body, f field, alone bool) {
	kind := Argument
	if f.isBlock() {
		kind = Block
	}
	r.offer(f.name, kind, f.rank, func(item *Item) {
		switch item.Doc, item.Detail = f.doc, f.typeName; {
		case f.isBlock():
			item.Detail = "block"
		case f.typeName == "":
			item.Detail = value.TypeName(f.typ)
		}
		if f.rank == first {
			item.Detail += " · required"
		}
		if item.Label, item.Text = value.Printable(f.name), keyText(f.name); !alone {
			return
		}
		if item.Snippet = (&snippet{}).field(b, f, ""); !f.isBlock() {
			item.Text += " = "
		}
	})
}
