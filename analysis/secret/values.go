package secret

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// Hide returns a value for display, in which all that is under a secret's name
// is marked, at any depth. name is that of the value itself, and may be empty.
func Hide(name string, v cty.Value) cty.Value {
	if IsName(name) {
		return Named.Hide(v)
	}
	return Open.Hide(v)
}

// Hide returns a value for display, with the marks that the level and the value's own keys ask for.
func (l Level) Hide(v cty.Value) cty.Value {
	if l == Declared {
		return v.Mark(value.Sensitive)
	}
	return l.Conceal(v)
}

// Conceal puts [value.Concealed] on the strings and numbers in v that are under a secret's
// name, which is all of them unless the level is [Open]. The result may be evaluated further.
func (l Level) Conceal(v cty.Value) cty.Value {
	if value.IsContainer(v) && value.Scan(v).Huge() {
		return v
	}
	reach := outside
	if l == Named {
		reach = under
	}
	if v.HasMark(value.Concealed) {
		v = Reveal(v)
		reach = derived
	}
	hidden, _ := hide(v, reach)
	return hidden
}

// Reveal takes the concealment off v itself. It is for a value whose secret parts are masked.
func Reveal(v cty.Value) cty.Value {
	if !v.HasMark(value.Concealed) {
		return v
	}
	bare, marks := v.Unmark()
	delete(marks, value.Concealed)
	return bare.WithMarks(marks)
}

// Narrow keeps concealment from spreading to what tells nothing, such as var.password != "".
// It also moves it from a collection to the elements, since each.value would lose it.
func Narrow(v cty.Value) cty.Value {
	if v.HasMark(value.Concealed) {
		return Named.Conceal(v)
	}
	return v
}

// reach says how a part of a value stands to the nearest secret's name above it.
type reach uint8

const (
	outside  reach = iota
	inRecord       // in an object that describes a secret, where only keys such as value and data hold one
	under          // the value of the name itself
	deep           // under a further key
	derived        // in a result that a secret went into, where it may be anywhere
)

// hide marks the secrets in v, and reports whether it found any.
func hide(v cty.Value, r reach) (hidden cty.Value, found bool) {
	if !value.IsContainer(v) {
		if r >= under && tells(v) {
			return v.Mark(value.Concealed), true
		}
		return v, false
	}
	if (r == under || r == deep) && isRecord(v, r) {
		r = inRecord
	}
	var marked map[int]cty.Value
	i := 0
	for key, element := range value.Elements(v) {
		if hidden, found := hide(element, r.at(v, key)); found {
			if marked == nil {
				marked = map[int]cty.Value{}
			}
			marked[i] = hidden
		}
		i++
	}
	switch {
	case marked == nil:
		return v, false
	case v.Type().IsSetType():
		// The elements of a set can't carry marks.
		return v.Mark(value.Concealed), true
	}
	i = -1
	return value.Map(v, func(_, element cty.Value) cty.Value {
		i++
		if hidden, ok := marked[i]; ok {
			return hidden
		}
		return element
	}), true
}

// at returns the reach of the element of a container under a key.
func (r reach) at(container, key cty.Value) reach {
	if value.ShapeOf(container) != value.Mapping {
		return r
	}
	switch name := key.AsString(); {
	case r >= under:
		return max(r, deep)
	case IsName(name), contents[name] && (r == inRecord || hasSecretLabel(container)):
		return under
	}
	return r
}

func hasSecretLabel(object cty.Value) bool {
	return slices.ContainsFunc(labels, func(label string) bool {
		text, _ := value.Field(object, label)
		return namesSecret(text)
	})
}

// namesSecret reports whether v, which may be cty.NilVal, is a string that is a secret's name.
func namesSecret(v cty.Value) bool {
	return v != cty.NilVal && isText(v) && IsName(value.Bare(v).AsString())
}

// isRecord reports whether an object under a secret's name only describes the secret, or points to it:
//
//	secrets       = { db = { location = "eu", labels = {}, iam = […], data = "hunter2" } }
//	client_secret = { name = "oauth", key = "secret" }
func isRecord(v cty.Value, r reach) bool {
	fields := value.Fields(v)
	if len(fields) == 2 && fields["name"] != cty.NilVal && namesSecret(fields["key"]) {
		return true
	}
	if fields["valueFrom"] != cty.NilVal {
		// A container's secrets in ECS.
		return true
	}
	count := 0
	for name := range fields {
		if describes(name) {
			count++
		}
	}
	return r == deep && count >= 2
}

func isText(v cty.Value) bool { return v.Type() == cty.String && v.IsKnown() && !v.IsNull() }

// tells reports whether showing a value that is no container could give a secret away.
func tells(v cty.Value) bool {
	switch {
	case v.Type() == cty.Bool || v.IsNull():
		return false
	case isText(v):
		return value.Bare(v).AsString() != ""
	case v.IsKnown():
		return true
	}
	// An unknown shows only what the editor has learnt of it, such as format("%s-hunter2", x).
	h := value.HoleOf(v)
	hasParts := h.Pieces != nil || h.Elem != cty.NilVal || h.Fields != nil
	return hasParts || strings.ContainsAny(h.Label, `("`)
}
