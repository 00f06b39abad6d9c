// Package resource predicts what a provider plans for an instance.
//
// An [Object] joins an instance's configuration with its schema, the facts
// probed from the provider, the table of exceptions and the prior state. It is
// immutable, and computes an attribute only when asked for it.
package resource

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/value"
)

// Action is what the plan does with an instance.
type Action uint8

// The actions.
const (
	Create     Action = iota // it is new, or takes the place of one that is replaced
	Keep                     // it is in the state, and its configuration matches
	Update                   // it is in the state, and may be updated, but is not replaced
	Change                   // it is in the state, and may be updated or replaced
	Import                   // it is read, and then managed
	Read                     // a data source or an ephemeral resource, while planning
	Defer                    // likewise, but during apply
	MaybeDefer               // one or the other
	Validate                 // nothing: every attribute is unknown
)

// reasons gives the origin of the attributes that the provider decides, for all but Create and Keep.
var reasons = map[Action]value.Reason{
	Update: value.Changed, Change: value.Changed, Import: value.Imported, Read: value.Read, Defer: value.Deferred, MaybeDefer: value.MaybeDeferred,
}

// Object is one instance of a resource.
type Object struct {
	// Dir and Address say where it is, without the path of module calls.
	Dir      string
	Address  addrs.Step
	Provider string
	Type     string
	Mode     schema.Mode
	// Schema is nil if there is none. SchemaInUse says that it is that of the version in use.
	Schema      *schema.Block
	SchemaInUse bool
	Config      *eval.Config
	Action      Action
	// Prior is its entry in the state, and Before the instance as the base has applied it. At most one is set. From is the full address that it has there.
	Prior  *state.Instance
	Before *Object
	From   addrs.Address
	// Differences are what may have changed since.
	Differences []Difference
	// Triggered says whether replace_triggered_by replaces it: Unknown if so, and Whole too if that depends.
	Triggered value.May
	// Identity is set in a plan that is compared with another. It goes into the terms of what the provider gives.
	// Applied then says that the plan is that of the base, and Account is the term of its provider block, without tags and labels.
	Identity, Account digest.Hash
	Applied           bool
	// Settings is what [SettingsOf] gives for its provider block, or cty.NilVal.
	Settings cty.Value
	// DoubtsArguments makes a hole of each argument that is read back, unless something shows what the provider plans for it.
	DoubtsArguments bool
	// ReplacedBy names the member, or the argument of lifecycle, that forces the replacement of Prior, if one certainly does.
	ReplacedBy string
	// Differs says that the plan certainly changes Prior, though it may not replace it.
	Differs bool

	// ignoredChanges holds the members whose configuration differs from Prior in what ignore_changes names.
	// Each has the value that an update takes, or cty.NilVal if we can't tell.
	ignoredChanges map[string]cty.Value
	// respelt lists the arguments whose text differs from Prior, though the provider may keep that as the same value.
	respelt []string
}

// audience is who asks for an attribute.
type audience uint8

const (
	expression audience = iota // a reference, which gets what the provider planned
	person                     // someone who wants to see what they wrote
)

// Names returns the attributes and block types, sorted.
func (o *Object) Names() []string {
	if o.Schema != nil {
		return namesOf(o.Schema)
	}
	names := slices.Collect(maps.Keys(o.Config.Arguments))
	names = slices.AppendSeq(names, maps.Keys(o.Config.Blocks))
	slices.Sort(names)
	return names
}

func namesOf(block *schema.Block) []string {
	names := make([]string, 0, len(block.Attributes)+len(block.Blocks))
	for _, attr := range block.Attributes {
		names = append(names, attr.Name)
	}
	for _, nested := range block.Blocks {
		names = append(names, nested.Name)
	}
	slices.Sort(names)
	return names
}

// Attribute returns what a reference to an attribute gives. It returns false if there is certainly none.
func (o *Object) Attribute(name string) (cty.Value, bool) {
	v := o.attribute(name, expression)
	if v == cty.NilVal {
		return v, false
	}
	if o.Mode == schema.Ephemeral {
		v = v.Mark(value.Ephemeral)
	}
	return v, true
}

// Shown returns an attribute for display: as configured, if it is.
func (o *Object) Shown(name string) cty.Value {
	if v := o.attribute(name, person); v != cty.NilVal {
		return v
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// Value returns what a reference to the whole instance gives.
func (o *Object) Value() cty.Value {
	if o.Action == Validate {
		if !o.SchemaInUse || o.Schema == nil {
			return value.Blank(cty.DynamicPseudoType)
		}
		return value.Blank(o.Schema.Type())
	}
	fields := map[string]cty.Value{}
	for _, name := range o.Names() {
		fields[name], _ = o.Attribute(name)
	}
	switch {
	case o.Schema == nil:
		// It has the arguments that are written, and any others.
		rest := o.unlisted("", expression)
		h := value.Hole{May: value.Whole.With(value.MayOf(rest)), Shape: value.Mapping, Elem: rest, Fields: fields, Origins: value.HoleOf(rest).Origins}
		if o.Identity != (digest.Hash{}) {
			return value.Identified(h.New(cty.DynamicPseudoType), value.TermOf(o.compared("")).Mix(value.TermOf(cty.ObjectVal(fields))))
		}
		return h.New(cty.DynamicPseudoType)
	case !o.SchemaInUse:
		return cty.ObjectVal(fields).Mark(value.Loose)
	}
	return cty.ObjectVal(fields)
}

// attribute returns an attribute or a block type, or cty.NilVal if there is certainly none.
func (o *Object) attribute(name string, who audience) cty.Value {
	if o.Identity != (digest.Hash{}) && who == expression {
		return o.compared(name)
	}
	return o.uncompared(name, who)
}

// uncompared is [Object.attribute] with no regard to another revision.
func (o *Object) uncompared(name string, who audience) cty.Value {
	switch {
	case o.Schema == nil:
		return o.unlisted(name, who)
	case o.Schema.Attribute(name) != nil || o.Schema.Block(name) != nil:
		return o.member(body{schema: o.Schema, config: o.Config}, name, who)
	case o.SchemaInUse:
		return cty.NilVal
	}
	return o.unlisted(name, who)
}

// unlisted returns an attribute that the schema at hand does not describe.
func (o *Object) unlisted(name string, who audience) cty.Value {
	if o.Action == Validate {
		return value.Blank(cty.DynamicPseudoType)
	}
	// The missing schema may make an argument with a secret's name sensitive, which a reference would inherit.
	v := o.given(name)
	mayBeSensitive := v.Type() != cty.Bool && secret.IsName(name)
	if !v.IsNull() && !mayBeSensitive {
		if who == expression {
			v = o.doubted(body{}, nil, name, v)
		}
		if v.Type().IsPrimitiveType() {
			return v
		}
		return v.Mark(value.Loose)
	}
	reason := value.NoSchema
	if o.Action == Read || o.Action == Import {
		reason = reasons[o.Action]
	}
	return o.hole(reason, name, cty.DynamicPseudoType)
}

// given returns a top-level argument as it is configured, which is null if it is left out.
func (o *Object) given(name string) cty.Value { return argumentOf(o.Config, name) }

// argumentOf returns an argument of a body, which is null if it is left out.
func argumentOf(c *eval.Config, name string) cty.Value {
	if v, ok := c.Arguments[name]; ok {
		return v
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// notNullHole is [Object.hole] for a value that is certainly not null.
func (o *Object) notNullHole(reason value.Reason, path string, t cty.Type) cty.Value {
	return value.From(o.origin(reason, path)).On(cty.UnknownVal(t).RefineNotNull())
}

// hole returns an unknown of type t that comes from the attribute at path.
func (o *Object) hole(reason value.Reason, path string, t cty.Type) cty.Value {
	return value.From(o.origin(reason, path)).New(t)
}

func (o *Object) origin(reason value.Reason, path string) value.Origin {
	if reason == value.Computed && o.IsReplaced() {
		reason = value.Replaced
	}
	return value.Origin{Reason: reason, Dir: o.Dir, Address: o.Address.Name, Key: o.Address.Key, Attr: path}
}
