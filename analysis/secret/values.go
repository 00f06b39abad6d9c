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
	if value.Scan(v).Huge() {
		return v
	}
	hidden, _ := hide(v, l == Named)
	return hidden
}

// hide marks the secrets in v, and reports whether it found any. named says that v is under a secret's name.
func hide(v cty.Value, named bool) (hidden cty.Value, found bool) {
	if !value.IsContainer(v) {
		if named && tells(v) {
			return v.Mark(value.Sensitive), true
		}
		return v, false
	}
	var marked map[int]cty.Value
	i := 0
	for key, element := range value.Elements(v) {
		if hidden, found := hide(element, named || isSecretKey(v, key)); found {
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
		return v.Mark(value.Sensitive), true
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

// isSecretKey reports whether a container holds a secret under a key.
func isSecretKey(container, key cty.Value) bool {
	if value.ShapeOf(container) != value.Mapping {
		return false
	}
	name := key.AsString()
	if !contents[name] {
		return IsName(name)
	}
	return slices.ContainsFunc(labels, func(label string) bool {
		text, ok := value.Field(container, label)
		return ok && isText(text) && IsName(value.Bare(text).AsString())
	})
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
