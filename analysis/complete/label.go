package complete

import (
	"maps"
	"slices"
	"strings"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/schema"
)

// maxTypes cuts a list of resource types: each one's schema is read for its snippet.
const maxTypes = 50

// label offers the first label of a block.
func (r *request) label() {
	if len(r.header) != 1 || r.header[0].kind != word {
		return
	}
	slot, ok := r.labelSlot()
	if !ok {
		return
	}
	outer := r.ownBody()
	b := outer.enter(r.line.name())
	if b.Core == nil {
		return
	}
	switch b.Core.FirstLabel {
	case schema.BlockTypeLabel:
		for _, f := range outer.fields() {
			if outer.Provider.BlockBody(f.name) != nil {
				slot.offer(f.name, "block", usual, func() body { return b })
			}
		}
	case schema.ResourceTypeLabel:
		r.resourceTypes(b.Core.Mode, func(provider *schema.Provider, name string, rank rank) {
			slot.offer(name, provider.Source, rank, func() body {
				if b.Core.Kind != schema.Resource {
					// A mock names a type, but holds none of its arguments.
					return b
				}
				return bodyOf(b.Core, provider.Resource(b.Core.Mode, name))
			})
		})
	case schema.ProviderLabel:
		for name, rank := range r.providers() {
			slot.offer(name, r.module().Requirement(name).Source, rank, func() body { return b })
		}
	default:
		for _, fixed := range b.Core.Fixed {
			slot.offer(fixed.Name, "", usual, func() body { return body{Body: b.Body, fixed: fixed} })
		}
	}
}

// labelSlot is where a label is being typed.
type labelSlot struct {
	request *request
	// opening and closing are the quotes that an item must bring.
	opening, closing string
	// endsLine says that nothing follows, so that an item may bring the rest of the block.
	endsLine bool
}

// labelSlot sets what a label replaces. It returns false if the cursor is in a bracket.
func (r *request) labelSlot() (labelSlot, bool) {
	_, inside, after := r.split(r.line)
	slot := labelSlot{request: r, closing: `"`}
	switch {
	case inside == nil:
		slot.opening = `"`
	case inside.kind != quoted:
		return labelSlot{}, false
	case !inside.closed:
		r.replace(inside.start+1, r.offset)
	case len(after) > 0:
		r.replace(inside.start+1, inside.end()-1)
		slot.closing = ""
	default:
		// The closing quote is replaced too, so that a snippet can go on after it.
		r.replace(inside.start+1, inside.end())
	}
	slot.endsLine = len(after) == 0 && strings.TrimSpace(r.restOfLine()) == ""
	return slot, true
}

// offer offers a label. inner describes the block that it would start, and is called only if the item stays.
func (s labelSlot) offer(label, detail string, rank rank, inner func() body) {
	s.request.offer(label, Type, rank, func(item *Item) {
		b := inner()
		item.Detail = detail
		item.Text = s.opening + unquoted(label) + s.closing
		if b.Provider != nil {
			item.Doc = b.Provider.Description
			item.Deprecated = b.Provider.Deprecated
		}
		if !s.endsLine {
			item.Fill = s.request.fill(b)
			return
		}
		w := s.request.newSnippet()
		item.Snippet = escapeSnippet(item.Text)
		if len(b.Core.Labels) > 1 {
			item.Snippet += ` "` + w.stop() + `"`
		}
		item.Snippet += w.block(b, "")
	})
}

// fill returns the lines that b requires, for the block whose label is being typed. It returns nil unless that has an empty body.
func (r *request) fill(b body) *Insertion {
	braces := last(r.line)
	required := b.required()
	if braces.kind != '{' || !braces.closed || len(required) == 0 {
		return nil
	}
	inside := braces.text[1 : len(braces.text)-1]
	if strings.TrimSpace(inside) != "" {
		return nil
	}
	lineEnd := r.file.LineEnd()
	indent, _ := edit.IndentAt(r.file, r.line[0].start)
	var lines strings.Builder
	for line := range strings.SplitSeq(plainLines(required), "\n") {
		lines.WriteString(indent + "  " + line + lineEnd)
	}
	if i := strings.IndexByte(inside, '\n'); i >= 0 {
		return &Insertion{Offset: braces.start + 1 + i + 1, Text: lines.String()}
	}
	return &Insertion{Offset: braces.end() - 1, Text: lineEnd + lines.String() + indent}
}

// restOfLine returns the text between what items replace and the end of the line.
func (r *request) restOfLine() string {
	rest, _, _ := strings.Cut(r.text[r.to:], "\n")
	return rest
}

// resourceTypes yields the types of a mode that fit the typed text, each with its provider.
func (r *request) resourceTypes(mode schema.Mode, yield func(*schema.Provider, string, rank)) {
	r.limit = maxTypes
	providers := r.providers()
	used := slices.Contains(slices.Collect(maps.Values(providers)), first)
	for name, rank := range providers {
		isTyped := r.typed != "" && (strings.HasPrefix(r.typed, name) || strings.HasPrefix(name, r.typed))
		// Thousands of types of other providers would hide those of the module's own.
		if rank != first && used && !isTyped {
			r.cut = true
			continue
		}
		provider := r.snapshot.Provider(r.module(), name).Schema
		if provider == nil {
			continue
		}
		for _, resourceType := range provider.Types(mode) {
			if match(resourceType, r.typed) != noFit {
				yield(provider, resourceType, rank)
			}
		}
	}
}
