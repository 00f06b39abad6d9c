package constraint

import (
	"slices"

	"hcl-ls/analysis/value"
)

// presence says whether an object sets a member.
type presence uint8

const (
	absent presence = iota
	present
	undecided
)

func (o object) presenceOf(name string) presence {
	if blocks := o.config.Blocks[name]; blocks != nil {
		switch {
		case blocks.Sure > 0:
			return present
		case blocks.Unseen != nil || o.schema.Block(name) == nil:
			return undecided
		}
		return absent
	}
	v, isWritten := o.config.Arguments[name]
	switch {
	case !isWritten || v.IsKnown() && v.IsNull():
		return absent
	case value.NotNull(v):
		return present
	}
	return undecided
}

// having returns those of some names that have a presence.
func (o object) having(wanted presence, names []string) []string {
	var found []string
	for _, name := range names {
		if o.presenceOf(name) == wanted {
			found = append(found, name)
		}
	}
	return found
}

func (j *judge) group(o object, group Group) {
	names := group.Names
	switch group.Demand {
	case AtMostOne:
		j.rivals(o, names)
	case AtLeastOne:
		if len(o.having(absent, names)) == len(names) && o.hasAll(names) {
			j.report(o, o.rangeOf(names...), lacking(names))
		}
	case FirstNeeds:
		if o.presenceOf(names[0]) == present && o.presenceOf(names[1]) == absent && o.hasAll(names) {
			j.report(o, o.rangeOf(names[1], names[0]), names[0]+" is set, so "+names[1]+" must be set too.", names[0])
		}
	}
}

// hasAll reports whether the schema has some members. The rules may be those of another version.
func (o object) hasAll(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return o.schema.Attribute(name) == nil && o.schema.Block(name) == nil })
}

// rivals reports an object that sets more than one of some names.
func (j *judge) rivals(o object, names []string) {
	set := o.having(present, names)
	if len(set) < 2 {
		return
	}
	last := slices.MaxFunc(set, func(a, b string) int { return o.rangeOf(a).Start.Byte - o.rangeOf(b).Start.Byte })
	message := value.Series(set, "and") + " can't be set together. Leave out all but one, or make the others null."
	if len(set) == 2 {
		message = value.Series(set, "and") + " can't both be set. Leave one out, or make it null."
	}
	if !j.Body.Schema.Legacy {
		// The plugin framework waits until all of them are known.
		set = names
	}
	j.report(o, o.rangeOf(last), message, set...)
}
