package complete

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
)

// choices offers the values that the provider lists for the cursor's argument. end is the number of frames around the value.
// write turns a string into the text of an item.
func (r *request) choices(end int, write func(string) string) {
	// The value may be the argument's own, or an element of a list.
	isDirect := end == 1 || end == 2 && r.frames[1].kind == '[' && r.frames[0].startsValue()
	if !isDirect || !r.frames[end-1].startsValue() || r.file.Kind != syntax.Config {
		return
	}
	rules := r.ownBody().Rules
	if rules == nil || rules.Values[r.line.name()] == nil {
		return
	}
	wanted := r.wanted(end)
	if !wanted.IsPrimitiveType() {
		return
	}
	for _, choice := range rules.Values[r.line.name()].Choices() {
		text := choice
		if wanted == cty.String {
			text = write(choice)
		}
		r.offer(choice, Keyword, first, func(item *Item) {
			item.Label = labelOf(text)
			item.Filter = labelOf(choice)
			item.Text = text
			item.Detail = "allowed value"
		})
	}
}
