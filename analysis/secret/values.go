package secret

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/ctymarks"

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
	s := outside
	if l == Named {
		s = under
	}
	if v.HasMark(value.Concealed) {
		v = Reveal(v)
		s = mixedIn
	}
	hidden, _ := hide(v, s)
	return hidden
}

// OnlyConcealed returns v with [value.Concealed] in place of each [value.Sensitive] mark. It stays hidden, and fails no plan.
func OnlyConcealed(v cty.Value) cty.Value {
	if !value.Scan(v).Sensitive {
		return v
	}
	concealed, _ := v.WrangleMarksDeep(func(mark any, _ cty.Path) (ctymarks.WrangleAction, error) {
		if mark == value.Sensitive {
			return ctymarks.WrangleReplace(value.Concealed), nil
		}
		return ctymarks.WrangleKeep, nil
	})
	return concealed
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

// standing says how a part of a value stands to the nearest secret's name above it.
type standing uint8

const (
	outside  standing = iota
	inRecord          // in an object that describes a secret, where only keys such as value and data hold one
	under             // the value of the name itself
	deep              // under a further key
	mixedIn           // in a result that a secret went into, where it may be anywhere
)

// hide marks the secrets in v, and reports whether it found any.
func hide(v cty.Value, s standing) (hidden cty.Value, found bool) {
	if !value.IsContainer(v) {
		if s >= under && tells(v) || isText(v) && hasLogin(value.Bare(v).AsString()) {
			return v.Mark(value.Concealed), true
		}
		return v, false
	}
	if (s == under || s == deep) && isRecord(v, s) {
		s = inRecord
	}
	// marked holds the elements that have a secret, by their position.
	var marked map[int]cty.Value
	position := 0
	for key, element := range value.Elements(v) {
		if hidden, found := hide(element, s.at(v, key)); found {
			if marked == nil {
				marked = map[int]cty.Value{}
			}
			marked[position] = hidden
		}
		position++
	}
	switch {
	case marked == nil:
		return v, false
	case v.Type().IsSetType():
		// The elements of a set can't carry marks.
		return v.Mark(value.Concealed), true
	}
	return withElements(v, marked), true
}

// withElements returns a container in which the elements at some positions are replaced.
func withElements(container cty.Value, replacements map[int]cty.Value) cty.Value {
	position := 0
	return value.Map(container, func(_, element cty.Value) cty.Value {
		if replacement, ok := replacements[position]; ok {
			element = replacement
		}
		position++
		return element
	})
}

// at returns the standing of the element of a container under a key.
func (s standing) at(container, key cty.Value) standing {
	if value.ShapeOf(container) != value.Mapping {
		return s
	}
	switch name := key.AsString(); {
	case s >= under:
		return max(s, deep)
	case IsName(name), contents[name] && (s == inRecord || hasSecretLabel(container)):
		return under
	}
	return s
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
func isRecord(v cty.Value, s standing) bool {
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
	return s == deep && count >= 2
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
