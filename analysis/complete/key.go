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

// fields offers the keys of a value, after a dot.
func (e *evaluation) fields(v cty.Value) (found bool) {
	entries := entriesOf(v)
	for key, element := range entries {
		describe := func(item *Item) { e.describe(item, element) }
		if keyText(key) == key {
			e.offer(key, Key, usual, describe)
		} else {
			e.offerStep(key, "["+quote(key)+"]", describe)
		}
	}
	// Another instance may not know that the value is a secret.
	return len(entries) > 0 || value.IsSecret(v)
}

// offerStep offers an index in place of the dot before the cursor. finish may be nil.
func (e *evaluation) offerStep(key, step string, finish func(*Item)) {
	if last(e.innermost().before).end() != e.start {
		return
	}
	e.offer(key, Key, usual, func(item *Item) {
		item.Label = labelOf(step)
		item.Filter = "." + labelOf(key)
		item.Text = step
		e.takesDot = true
		if finish != nil {
			finish(item)
		}
	})
}

func labelOf(text string) string { return value.Printable(value.Clip(text, maxLabel)) }

// instanceKeys returns the keys of a block with for_each, or how many positions to offer of one with count.
func (e *evaluation) instanceKeys(n *config.Node) (keys []string, count int) {
	x := e.in.Expansion(n)
	if x.Unseen != nil {
		return nil, 0
	}
	// Terraform allows a sensitive count.
	if n.Count != nil && !value.IsSecret(e.evaluate(n.Count, nil)) {
		return nil, min(len(x.Instances), maxIndexes)
	}
	for _, instance := range x.Instances {
		if key, ok := plainString(instance.Key); ok {
			keys = append(keys, key)
		}
	}
	return keys, 0
}

// keys offers the keys and the positions of a collection, inside the brackets of an index.
// In a string it offers only keys, without their quotes.
func (e *evaluation) keys(collection []token) (found bool) {
	inString := e.innermost().kind == quoted
	offer := func(key, text string, element cty.Value) {
		found = true
		e.offer(key, Key, fitting, func(item *Item) {
			item.Label = labelOf(text)
			item.Filter = labelOf(key)
			item.Text = text
			e.describe(item, element)
		})
	}
	offerKey := func(key string, element cty.Value) {
		if inString {
			offer(key, unquoted(key), element)
		} else {
			offer(key, quote(key), element)
		}
	}
	offerPosition := func(i int, element cty.Value) {
		if !inString {
			offer(strconv.Itoa(i), strconv.Itoa(i), element)
		}
	}

	// The instances of a block are known without building their objects.
	if n := e.repeatedBlock(collection); n != nil {
		keys, count := e.instanceKeys(n)
		for _, key := range keys {
			offerKey(key, cty.NilVal)
		}
		for i := range count {
			offerPosition(i, cty.NilVal)
		}
		return found
	}
	v := e.valueOf(collection)
	for key, element := range entriesOf(v) {
		offerKey(key, element)
	}
	for i, element := range firstElements(v) {
		offerPosition(i, element)
	}
	return found || value.IsSecret(v)
}

// repeatedBlock returns the resource or module call with count or for_each that an operand is the address of, or nil.
func (e *evaluation) repeatedBlock(operand []token) *config.Node {
	if e.in == nil {
		return nil
	}
	names, rest := dotted(operand)
	n := e.in.Module.Lookup(names)
	if n == nil || len(rest) > 0 {
		return nil
	}
	if !hasInstances(n) || !n.Repeated() {
		return nil
	}
	return n
}

// firstElements returns those of a list or a tuple whose positions are offered. A secret has none.
func firstElements(v cty.Value) []cty.Value {
	hasPositions := v.Type().IsListType() || v.Type().IsTupleType()
	if !hasPositions || !value.IsContainer(v) || value.IsSecret(v) {
		return nil
	}
	elements := value.Bare(v).AsValueSlice()
	return elements[:min(len(elements), maxIndexes)]
}
