package value

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/ctymarks"
)

// Mark is a cty mark that spreads to whatever is computed from a value.
type Mark string

const (
	// Sensitive hides a value, as in Terraform.
	Sensitive Mark = "sensitive"
	// Ephemeral hides a value and keeps it out of the plan, as in Terraform.
	Ephemeral Mark = "ephemeral"
	// Concealed hides a value that only its name calls a secret. Terraform has no such mark, so it never fails a plan.
	Concealed Mark = "concealed"
	// Loose says that the plan may have another type than we do: a tuple may
	// be a list or a set there, and an object may have more attributes.
	Loose Mark = "loose"
)

// IsSecret reports whether v itself must not be shown.
func IsSecret(v cty.Value) bool { return IsSensitive(v) || v.HasMark(Concealed) }

// IsSensitive reports whether Terraform hides v itself, as sensitive or as ephemeral.
func IsSensitive(v cty.Value) bool { return v.HasMark(Sensitive) || v.HasMark(Ephemeral) }

// MarkSecrets marks v as sensitive, ephemeral or concealed if anything in the summarised values is.
func (s Summary) MarkSecrets(v cty.Value) cty.Value {
	if s.Sensitive {
		v = v.Mark(Sensitive)
	}
	if s.Ephemeral {
		v = v.Mark(Ephemeral)
	}
	if s.Concealed {
		v = v.Mark(Concealed)
	}
	return v
}

// Inherit returns v with the marks that others carry at their top, holes aside.
func Inherit(v cty.Value, others ...cty.Value) cty.Value {
	for _, other := range others {
		if !other.IsMarked() {
			continue
		}
		for mark := range cty.ValueMarksOfType[Mark](other) {
			// The type of a primitive is never in doubt.
			applies := mark != Loose || !v.Type().IsPrimitiveType()
			if applies && !v.HasMark(mark) {
				v = v.Mark(mark)
			}
		}
	}
	return v
}

// Bare returns v with no marks at its top.
func Bare(v cty.Value) cty.Value {
	bare, _ := v.Unmark()
	return bare
}

// stripTop returns v without the holes at its top.
func stripTop(v cty.Value) cty.Value { return Inherit(Bare(v), v) }

// Strip returns v as Terraform would see it: with no hole and no [Loose] mark at any depth.
func Strip(v cty.Value) cty.Value {
	if v.Type().IsPrimitiveType() {
		return stripTop(v)
	}
	stripped, _ := v.WrangleMarksDeep(func(mark any, _ cty.Path) (ctymarks.WrangleAction, error) {
		if _, isHole := mark.(*Hole); isHole || mark == Loose {
			return ctymarks.WrangleDrop, nil
		}
		return ctymarks.WrangleKeep, nil
	})
	return stripped
}
