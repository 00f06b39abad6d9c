package value

import (
	"slices"
	"strings"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/advice"

	"github.com/zclconf/go-cty/cty"
)

// Reason says why the editor lacks a value.
type Reason uint8

// The reasons. Each is put in words in the table below.
const (
	// The plan lacks the value too.
	Computed Reason = iota + 1
	LeftNull
	Derived
	Replaced
	Recomputed
	Deferred
	Impure

	// The plan has the value.
	Input
	Read
	ProviderFills
	Defaulted
	Rewritten
	Unproven
	Written
	Imported
	Deployed
	RunContext
	OtherRoot
	Outside

	// The plan may or may not have it.
	MaybeDeferred
	ProviderDecides
	Changed
	NoSchema
	NoModule
	NoFunction
	MissingFile
	NoInstance
	Overwritten
	Broken
	Limit
	Internal
)

// reasons holds what the plan has for each reason, and the end of a sentence
// that starts with the origin's name.
var reasons = [...]struct {
	may  May
	text string
}{
	Computed:        {Unknown, "the provider sets when it creates the resource"},
	LeftNull:        {Unknown, "the provider sets during apply if it is given null"},
	Derived:         {Unknown, "the provider computes during apply for some arguments"},
	Replaced:        {Unknown, "the provider sets anew when it replaces the resource"},
	Recomputed:      {Unknown, "the provider sets anew when it updates the resource"},
	Deferred:        {Unknown, "is not read until apply"},
	Impure:          {Unknown, "gives a new result when the plan is applied"},
	Input:           {Whole, "has no value here; the plan is given one"},
	Read:            {Whole, "is read while planning"},
	ProviderFills:   {Whole, "the provider fills in while planning"},
	Defaulted:       {Whole, "is not set, so the provider may give it a default"},
	Rewritten:       {Whole, "the provider may rewrite while planning"},
	Unproven:        {Whole, "nothing shows the provider to plan as it is written"},
	Written:         {Whole, "names a file that is written while planning"},
	Imported:        {Whole, "is read while planning, because the resource is imported"},
	Deployed:        {Whole, "is in the state"},
	RunContext:      {Whole, "depends on where and when the plan runs"},
	OtherRoot:       {Whole, "is read from the state of another root while planning"},
	Outside:         {Whole, "is outside the workspace, so hcl-ls does not read it; the setting readPaths allows it"},
	MaybeDeferred:   {Any, "is read while planning or during apply, depending on values that the editor lacks"},
	ProviderDecides: {Any, "the provider may or may not know while planning"},
	Changed:         {Any, "may change, because the resource differs from what is deployed"},
	NoSchema:        {Any, "has no schema here; " + advice.Fetch},
	NoModule:        {Any, "is not installed; " + advice.Fetch},
	NoFunction:      {Any, "hcl-ls does not run"},
	MissingFile:     {Any, "does not exist now, though a build step may write it"},
	NoInstance:      {Any, "has no instances"},
	Overwritten:     {Any, "is in a file that the unit replaces"},
	Broken:          {Any, "has an error"},
	Limit:           {Any, "is over a limit of hcl-ls"},
	Internal:        {Any, "meets an internal error in hcl-ls"},
}

// May returns what the plan may hold for a value that the editor lacks for the reason r.
func (r Reason) May() May { return reasons[r].may }

// Clause describes an origin with the reason r, to follow "NAME, which".
func (r Reason) Clause() string { return reasons[r].text }

// Origin is the place where an unknown starts.
type Origin struct {
	Reason Reason
	// Dir is the directory of the module that Address is in. For [OtherRoot] it is that of the root whose output Attr is read.
	Dir string
	// Address is a resource, a variable, a function call or a file.
	Address string
	// Key is that of the instance, for a resource.
	Key addrs.Key
	// Attr is the path of an attribute of a resource instance, or empty.
	Attr string
}

// Name returns the origin as an expression.
func (o Origin) Name() string {
	if o.Attr == "" {
		return o.Address + o.Key.String()
	}
	return o.Address + o.Key.String() + "." + o.Attr
}

// Origins are the first origins of a value: at most one for each of apply, plan
// and depends, so that each state can name its cause.
type Origins []Origin

// With returns the origins of a value that is made from two, with the origins o and more. It changes neither.
func (o Origins) With(more Origins) Origins {
	if len(o) == 0 {
		return more
	}
	for _, origin := range more {
		if _, ok := o.Find(origin.Reason.May()); !ok {
			o = append(slices.Clip(o), origin)
		}
	}
	return o
}

// Find returns the origin for which the plan holds just may.
func (o Origins) Find(may May) (Origin, bool) {
	for _, origin := range o {
		if origin.Reason.May() == may {
			return origin, true
		}
	}
	return Origin{}, false
}

// OfKeys returns the origins of a collection that say which elements it has, and not what is in them.
// may is what the plan may hold for the collection. Of aws_subnet.all, that leaves whatever decides its for_each.
func (o Origins) OfKeys(may May) Origins {
	isInElement := func(origin Origin) bool { return origin.Attr != "" && origin.Reason.May() != Whole }
	if may.Has(Unknown) || !slices.ContainsFunc(o, isInElement) {
		return o
	}
	if rest := slices.DeleteFunc(slices.Clone(o), isInElement); len(rest) > 0 {
		return rest
	}
	return o
}

// InOtherRoot returns the origin that is an output of another root, or all of its outputs.
func (o Origins) InOtherRoot() (Origin, bool) {
	origin, _ := o.Find(Whole)
	return origin, origin.Reason == OtherRoot
}

// Main returns the origin that best explains a value for which the plan holds may.
func (o Origins) Main(may May) (Origin, bool) {
	// An origin of the value's own state comes first.
	order := []May{Any, Unknown, Whole}
	switch {
	case may == Whole:
		order = []May{Whole, Any, Unknown}
	case !may.Has(Whole):
		order = []May{Unknown, Any, Whole}
	}
	for _, wanted := range order {
		if origin, ok := o.Find(wanted); ok {
			return origin, true
		}
	}
	return Origin{}, false
}

// String lists the names.
func (o Origins) String() string {
	names := make([]string, len(o))
	for i, origin := range o {
		names[i] = origin.Name()
	}
	return strings.Join(names, ", ")
}

// ComesFrom reports whether origin is among the origins of any unknown in v.
func ComesFrom(v cty.Value, origin Origin) bool {
	if v == cty.NilVal {
		return false
	}
	for h := range cty.ValueMarksOfTypeDeep[*Hole](v) {
		if slices.Contains(h.Origins, origin) || ComesFrom(h.Elem, origin) {
			return true
		}
	}
	return false
}
