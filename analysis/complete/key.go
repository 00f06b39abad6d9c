package complete

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/value"
)

const (
	// maxIndexes is how many positions of a list are offered.
	maxIndexes = 10
	// maxLabel cuts the label of a key, which may be any text.
	maxLabel = 120
)

// entriesOf returns the keys that a value has or may have, with their values. A secret has none.
func entriesOf(v cty.Value) map[string]cty.Value {
	if value.IsSecret(v) {
		return nil
	}
	entries := map[string]cty.Value{}
	if t := v.Type(); t.IsObjectType() && !value.IsContainer(v) {
		for name, attribute := range t.AttributeTypes() {
			entries[name] = partOf(v, value.At(v, name), attribute)
		}
	}
	if h := value.HoleOf(v); h != nil && !v.IsKnown() {
		for _, name := range h.Keys {
			entries[name] = partOf(v, value.At(v, name), cty.String)
		}
	}
	for name, element := range value.Fields(v) {
		entries[name] = partOf(v, element, element.Type())
	}
	return entries
}

// fields offers the keys of a value, after a dot.
func (s *evaluation) fields(v cty.Value) (found bool) {
	entries := entriesOf(v)
	for key, element := range entries {
		describe := func(item *Item) { s.describe(item, element) }
		if keyText(key) == key {
			s.offer(key, Key, usual, describe)
		} else {
			s.offerStep(key, "["+quote(key)+"]", describe)
		}
	}
	// Another instance may not know that the value is a secret.
	return len(entries) > 0 || value.IsSecret(v)
}

// offerStep offers an index in place of the dot before the cursor. Finish may be nil.
func (s *evaluation) offerStep(key, step string, finish func(*Item)) {
	if last(s.innermost().before).end() != s.start {
		return
	}
	s.offer(key, Key, usual, func(item *Item) {
		item.Label, item.Filter, item.Text, s.takesDot = labelOf(step), "."+labelOf(key), step, true
		if finish != nil {
			finish(item)
		}
	})
}

func labelOf(text string) string { return value.Printable(value.Clip(text, maxLabel)) }

// instanceKeys returns the keys of a block with for_each, or how many positions to offer of one with count.
func (s *evaluation) instanceKeys(n *config.Node) (keys []string, count int) {
	x := s.in.Expansion(n)
	if x.Unseen != nil {
		return nil, 0
	}
	// Terraform allows a sensitive count.
	if n.Count != nil && !value.IsSecret(s.evaluate(n.Count, 0)) {
		return nil, min(len(x.Instances), maxIndexes)
	}
	for _, instance := range x.Instances {
		if key, ok := plainString(instance.Key); ok {
			keys = append(keys, key)
		}
	}
	return keys, 0
}

// keys offers the keys of a collection as spell writes them, and if asked its positions.
func (r *request) keys(s *evaluation, collection []token, spell func(string) string, positions bool) (found bool) {
	offer := func(key, text string, element cty.Value) {
		found = true
		r.offer(key, Key, fitting, func(item *Item) {
			item.Label, item.Filter, item.Text = labelOf(text), labelOf(key), text
			s.describe(item, element)
		})
	}
	// The instances of a block are known without building their objects.
	names, rest := dotted(collection)
	if n := s.in.Module.Lookup(names); n != nil && len(rest) == 0 && (n.Kind == config.Resource || n.Kind == config.Call) && n.Repeated() {
		keys, count := s.instanceKeys(n)
		for _, key := range keys {
			offer(key, spell(key), cty.NilVal)
		}
		for i := 0; positions && i < count; i++ {
			offer(strconv.Itoa(i), strconv.Itoa(i), cty.NilVal)
		}
		return found
	}
	v := s.valueOf(collection)
	for key, element := range entriesOf(v) {
		offer(key, spell(key), element)
	}
	if t := v.Type(); positions && value.IsContainer(v) && !value.IsSecret(v) && (t.IsListType() || t.IsTupleType()) {
		for i, element := range value.Bare(v).AsValueSlice()[:min(maxIndexes, value.Bare(v).LengthInt())] {
			offer(strconv.Itoa(i), strconv.Itoa(i), element)
		}
	}
	return found || value.IsSecret(v)
}
