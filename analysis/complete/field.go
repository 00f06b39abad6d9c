package complete

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// field is an argument, a block type or a key of an object.
type field struct {
	name, doc string
	// typ is cty.NilType for a block. typeName, if set, stands for it.
	typ      cty.Type
	typeName string
	rank     rank
	labels   []string
	// once says that there may be only one such block.
	once         bool
	onlyOpenTofu bool
	// isText says that the value is nearly always written in quotes, as a description is.
	isText bool
	// isBlockForm says that this is an argument that may be written as blocks, such as ingress.
	isBlockForm bool
	// listsLabels says that the first label is chosen from a list, and decides what the block holds.
	listsLabels bool
	// attribute or nested is set for a provider's field. rules are those of the block around it, or nil.
	attribute *schema.Attribute
	nested    *schema.Nested
	rules     *constraint.Block
	// otherMajor says that what was probed of them does not hold for the version in use.
	otherMajor bool
}

func (f field) isBlock() bool { return f.typ == cty.NilType }

func (f field) isRequired() bool { return f.rank == first }

func (f field) kind() Kind {
	if f.isBlock() {
		return Block
	}
	return Argument
}

// fields returns all that the body may hold.
func (b body) fields() []field {
	fields := append(coreFields(b.Core), coreFields(b.fixed)...)
	if b.Provider != nil {
		fields = b.appendProviderFields(fields)
	}
	if b.Inputs != nil {
		for _, n := range b.Inputs.All(config.Variable) {
			fields = append(fields, field{name: n.Name, doc: n.Var.Description, typ: n.Var.Type, rank: inputRank(n)})
		}
	}
	return fields
}

// required returns what the body must hold.
func (b body) required() []field {
	return slices.DeleteFunc(b.fields(), func(f field) bool { return !f.isRequired() })
}

// coreFields returns those of a block of the language, which may be nil.
func coreFields(core *schema.Core) []field {
	if core == nil {
		return nil
	}
	// In a resource, the provider's arguments matter more than count and the like.
	optional := usual
	if core.Open {
		optional = rare
	}
	var fields []field
	for _, argument := range core.Arguments {
		f := field{name: argument.Name, doc: argument.Doc, typ: coreType(argument.Type), typeName: argument.Type, rank: optional}
		f.onlyOpenTofu = !argument.Dialects.Has(dialect.Terraform)
		f.isText = f.typ == cty.String
		if argument.Required {
			f.rank = first
		}
		fields = append(fields, f)
	}
	isTopLevel := core.Name == ""
	for _, block := range core.Blocks {
		f := field{name: block.Name, doc: block.Doc, labels: block.Labels, rank: optional}
		f.onlyOpenTofu = block.Dialects == dialect.OnlyOpenTofu
		f.listsLabels = block.FirstLabel != schema.OtherLabel || len(block.Fixed) > 0
		f.once = !isTopLevel && block.Single
		if core == schema.Dynamic {
			f.rank = first
		}
		fields = append(fields, f)
	}
	return fields
}

// coreType returns the type that the words in [schema.CoreArgument.Type] stand for, as far as a snippet needs it.
func coreType(words string) cty.Type {
	switch {
	case words == "string":
		return cty.String
	case words == "bool":
		return cty.Bool
	case words == "number":
		return cty.Number
	case strings.HasPrefix(words, "list"):
		return cty.List(cty.DynamicPseudoType)
	}
	return cty.DynamicPseudoType
}

func (b body) appendProviderFields(fields []field) []field {
	block := b.Provider
	fields = slices.Grow(fields, len(block.Attributes)+len(block.Blocks)+1)
	for _, attr := range block.Attributes {
		// The old SDK calls every resource's id optional, but none may be set.
		isOwnID := b.managed && block.Legacy && attr.Name == "id"
		if attr.Required || attr.Optional && !isOwnID {
			fields = append(fields, field{name: attr.Name, doc: attr.Description, typ: settableType(attr), rank: argumentRank(attr), attribute: attr, rules: b.Rules, otherMajor: b.OtherMajor})
		}
	}
	for _, nested := range block.Blocks {
		f := field{name: nested.Name, doc: nested.Body().Description, rank: blockRank(nested), nested: nested, rules: b.Rules, otherMajor: b.OtherMajor}
		f.once = nested.Max == 1 || nested.Nesting == schema.Single || nested.Nesting == schema.Group
		if nested.Nesting == schema.Map {
			f.labels = []string{"key"}
		}
		fields = append(fields, f)
	}
	takesBlocks := len(block.Blocks) > 0
	for _, attr := range block.Attributes {
		if attr.Optional && block.BlockBody(attr.Name) != nil {
			fields = append(fields, field{name: attr.Name, doc: attr.Description, rank: argumentRank(attr), isBlockForm: true})
			takesBlocks = true
		}
	}
	if takesBlocks {
		fields = append(fields, field{name: "dynamic", doc: schema.Dynamic.Doc, labels: schema.Dynamic.Labels, listsLabels: true, rank: rare})
	}
	return fields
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

// offerName offers a field whose value or body is already there.
func (r *request) offerName(f field) { r.offer(f.name, f.kind(), f.rank, f.describe) }

// offerWhole offers a field of b with what follows its name: a value, or labels and a body.
func (r *request) offerWhole(b body, f field) {
	r.offer(f.name, f.kind(), f.rank, func(item *Item) {
		f.describe(item)
		if f.listsLabels {
			// The label's item brings the rest, with the arguments that it requires.
			item.Text += " "
			item.Then = OpenList
			return
		}
		item.Snippet = r.newSnippet().field(b, f, "")
		if !f.isBlock() {
			item.Text += " = "
			item.Then = r.afterArgument(f)
		}
	})
}

// afterArgument returns OpenList if a list helps with the value of a new argument.
func (r *request) afterArgument(f field) FollowUp {
	var helps bool
	switch {
	case f.isText:
		helps = f.name == "source" && r.within("module")
	case r.constant():
		helps = f.typ == cty.Bool || f.name == "type" && r.inVariable()
	default:
		helps = f.typ.IsPrimitiveType() || f.typ == cty.DynamicPseudoType || f.name == "depends_on"
	}
	if helps {
		return OpenList
	}
	return NoFollowUp
}

// documentation returns the field's description, and what was learnt of it from its provider.
func (f field) documentation() string {
	text := f.doc
	if f.otherMajor {
		return text
	}
	if rules := f.rules.Describe(f.name, f.typ); rules != "" {
		text += " " + rules
	}
	if attr := f.attribute; attr != nil {
		if attr.Unset == schema.Defaulted && !attr.Sensitive {
			text += " The default is `" + value.Format(attr.Default, value.Brief) + "`."
		}
		if attr.Replacement == schema.Replaces {
			text += " Changing it forces replacement."
		}
	}
	if f.nested != nil && f.nested.Replacement == schema.Replaces {
		text += " Adding or removing one forces replacement."
	}
	return strings.TrimSpace(text)
}

func (f field) describe(item *Item) {
	item.Label = value.Printable(f.name)
	item.Text = keyText(f.name)
	item.Doc = f.documentation()
	switch {
	case f.isBlock():
		item.Detail = "block"
	case f.typeName != "":
		item.Detail = f.typeName
	default:
		item.Detail = value.TypeName(f.typ)
	}
	if f.isRequired() {
		item.Detail += " · required"
	}
}
