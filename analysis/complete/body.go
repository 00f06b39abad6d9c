package complete

import (
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/value"
)

// body says what a block may hold. Any part may be nil.
type body struct {
	scope.Body
	// fixed is what the language defines for this label.
	fixed *schema.Core
	// managed says that the provider's part is that of a managed resource.
	managed bool
}

func bodyOf(core *schema.Core, provider *schema.Block) body {
	return body{Body: scope.Body{Body: schema.Body{Core: core, Provider: provider}}}
}

// languageAt describes the inside of the first few blocks around the cursor, as far
// as the language defines it. It reads no provider and no module.
func (r *request) languageAt(depth int) body {
	b := bodyOf(scope.LanguageOf(r.snapshot, r.file), nil)
	for _, block := range r.blocks[:depth] {
		b = b.enter(block.name())
		b.fixed = b.Core.FixedBody(block.label(0))
	}
	return b
}

// bodyAt is like languageAt, with what providers and modules add.
func (r *request) bodyAt(depth int) body {
	b := r.languageAt(depth)
	isClosed := b.Core != nil && !b.Core.Open && b.Core != schema.Dynamic
	if isClosed || r.isTerragrunt {
		return b
	}
	known := scope.BodyIn(r.snapshot, r.module(), r.file.Kind, r.around()[:depth])
	b.Provider = known.Provider
	b.Generated = known.Generated
	b.Inputs = known.Inputs
	b.Rules = known.Rules
	b.OtherMajor = known.OtherMajor
	b.managed = b.Core != nil && b.Core.Kind == schema.Resource && b.Core.Mode == schema.Managed
	return b
}

// ownBody describes the block that the cursor is directly in.
func (r *request) ownBody() body { return r.bodyAt(len(r.blocks)) }

// enter describes a nested block, as far as its type tells.
func (b body) enter(blockType string) body {
	if core := b.fixed.Block(blockType); core != nil {
		return bodyOf(core, nil)
	}
	return body{Body: scope.Body{Body: b.Enter(blockType)}}
}

// bodyNames offers the arguments and blocks that the cursor's body lacks.
func (r *request) bodyNames() {
	b := r.ownBody()
	present := r.presentIn(b)
	offer := r.offerName
	if r.isAloneOnLine() {
		offer = func(f field) { r.offerWhole(b, f) }
	}
	var missing []field
	for _, f := range b.fields() {
		isFull := present[f.name] && (f.once || !f.isBlock()) || f.isBlockForm && r.hasArgument(f.name)
		if isFull || f.onlyOpenTofu && r.dialect() != dialect.OpenTofu {
			continue
		}
		if f.isRequired() && !present[f.name] {
			missing = append(missing, f)
		}
		offer(f)
	}
	if len(missing) > 1 && r.isAloneOnLine() {
		r.offer("required arguments", Snippet, usual, func(item *Item) {
			item.Detail = value.Count(len(missing), "argument")
			item.Text = plainLines(missing)
			item.Snippet = r.newSnippet().lines(b, missing, "")
		})
	}
	if b.Core != nil && b.Core.Name == "required_providers" {
		r.providerRequirements(present)
	}
}

// isAloneOnLine reports whether the cursor's line holds no more than the word being typed.
// With more on it, only the name is being changed.
func (r *request) isAloneOnLine() bool {
	return len(r.line) == 0 || len(r.line) == 1 && r.line[0].kind == word
}

// hasArgument reports whether the cursor's body, or the line that is being changed, sets a name with an equals sign.
func (r *request) hasArgument(name string) bool {
	if len(r.line) > 1 && r.line[1].kind == '=' {
		return true
	}
	for s := range statements(r.siblings) {
		if s.name() == name && s[1].kind == '=' {
			return true
		}
	}
	return false
}

// presentIn returns the names that the cursor's body, which b describes, has or rules out.
func (r *request) presentIn(b body) map[string]bool {
	present := map[string]bool{}
	for s := range statements(r.siblings) {
		if s[0].start == r.start {
			continue
		}
		present[s.name()] = true
		if s.name() == "dynamic" {
			present[s.label(0)] = true
		}
	}
	if b.Core.Argument("count") != nil && (present["count"] || present["for_each"]) {
		present["count"] = true
		present["for_each"] = true
	}
	return present
}
