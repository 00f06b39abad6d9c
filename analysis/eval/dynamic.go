package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// WhenExpanded is the condition under which the content of a dynamic block is evaluated.
const WhenExpanded = "when the dynamic block has an element"

// dynamic evaluates a dynamic block of b. The blocks that it makes go to into, which belongs to c.
func (e *Evaluator) dynamic(b Body, block *hclsyntax.Block, c *Config, into *Blocks) {
	forEach := syntax.Argument(block.Body, "for_each")
	if forEach == nil || len(block.Body.Blocks) == 0 {
		into.uncounted = true
		return
	}
	collection := e.dynamicCollection(block, forEach)
	if collection.HasMark(value.Ephemeral) && b.Stored && !e.Validating {
		const message = "The plan records these blocks, so their for_each can't be ephemeral. Decide them by a value that is not."
		e.fail(problem.InvalidArgument, forEach.Range(), message)
	}
	defer e.enterSecret(collection)()
	into.Secret = into.Secret || value.IsSensitive(collection)
	name := config.Iterator(block)
	content := func(key, element cty.Value) *Config {
		iterator := cty.ObjectVal(map[string]cty.Value{"key": key, "value": element})
		if collection.HasMark(value.Concealed) {
			iterator = secret.Named.Conceal(iterator)
		}
		defer e.Bind(name, iterator)()
		return e.Decode(b.Nested(block.Body.Blocks[0].Body, into.Schema))
	}
	if collection.IsKnown() {
		into.uncounted = into.uncounted || mayLoseElements(collection)
		for key, element := range value.Elements(collection) {
			c.add(into, content(key, element), "")
		}
		return
	}
	key, element := e.standIn(collection, name+".key", name+".value")
	if value.IsUnknown(collection) {
		// The plan evaluates no content, and hcl's iterator has no type.
		key = exactUnknown(value.HoleOf(collection).Origins).New(cty.DynamicPseudoType)
		element = key
	}
	before := len(e.Problems)
	item := content(key, element)
	e.Soften(before, WhenExpanded)
	c.addUnseen(into, item, collection, e.termFor(collection))
}

// dynamicCollection evaluates the for_each of a dynamic block.
func (e *Evaluator) dynamicCollection(block *hclsyntax.Block, forEach hclsyntax.Expression) cty.Value {
	before := len(e.Problems)
	collection := e.Value(forEach)
	switch t := collection.Type(); {
	case collection.IsNull():
		e.fail(problem.InvalidArgument, forEach.Range(), "The for_each of a dynamic block is null. Use [] for no blocks.")
	case t.IsPrimitiveType():
		e.fail(problem.TypeMismatch, forEach.Range(), "The for_each of a dynamic block must be a collection, and this is a %s.", value.Noun(t))
	}
	if e.Failed(before) {
		return value.Gap(value.Broken, "dynamic."+config.BlockType(block))
	}
	return collection
}

// addUnseen adds an item that stands for one block for each element of collection, which is a hole. term is that of their number, or nil.
func (c *Config) addUnseen(into *Blocks, item *Config, collection cty.Value, term *value.Term) {
	origins := value.HoleOf(collection).Origins
	may := unknownIfAny(collection)
	number := value.Hole{May: may, Origins: origins, Term: term}
	if earlier := into.Unseen; earlier != nil {
		number.May = together(may, earlier.May)
		number.Origins = earlier.Origins.With(origins)
		if term != nil {
			number.Term = &value.Term{Hash: earlier.TermHash().Mix(term.Hash)}
		}
	}
	into.Unseen = &number
	into.Items = append(into.Items, item)
	into.Labels = append(into.Labels, "")
	if may != value.Unknown {
		may |= item.May
	}
	c.include(may, item.Origins)
	c.Origins = c.Origins.With(origins)
}
