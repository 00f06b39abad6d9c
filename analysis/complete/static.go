package complete

import (
	"slices"
	"strings"

	"hcl-ls/analysis/config"
)

// typeConstraint offers the types, and optional inside an object.
func (r *request) typeConstraint() {
	at := r.innermost()
	for i := range r.frames {
		// The second argument of optional is a value.
		if function, arguments := r.call(i); function == "optional" && len(arguments) > 1 {
			r.keywords(usual, "true", "false", "null")
			return
		}
	}
	if at.atKey() || endsOperand(at.before) {
		return
	}
	offer := func(name, snippet string) {
		r.offer(name, Type, usual, func(item *Item) {
			if len(at.after) == 0 || at.after[0].kind != '(' {
				item.Snippet = snippet
			}
		})
	}
	for _, t := range typeConstraints {
		offer(t.name, t.snippet)
	}
	if at.kind == '{' {
		offer("optional", "optional(${1})")
	}
}

// replaceOperand makes items replace the dotted names before the cursor too.
func (r *request) replaceOperand() {
	if before := r.innermost().before; last(before).kind == '.' {
		if names := operand(before[:len(before)-1]); names != nil && !strings.Contains(r.text[names[0].start:r.offset], "\n") {
			r.replace(names[0].start, r.offset)
		}
	}
}

func (r *request) providerReference() {
	r.replaceOperand()
	m, at := r.subject(), r.innermost()
	if at.kind == '{' && len(firstPart(at.entry(), '=', ':')) == len(at.entry()) && r.within("module") {
		if callee := r.callee(r.blocks[0]); callee != nil {
			m = callee
		}
	}
	for _, name := range providerConfigurations(m) {
		r.offer(name, Module, usual, func(item *Item) { item.Detail = m.Requirement(name).Source })
	}
}

// ownAttributes offers what ignore_changes may name.
func (r *request) ownAttributes() {
	if len(r.frames) == 1 {
		r.keywords(usual, "all")
	}
	path := lastPart(r.innermost().before, ',')
	if len(r.frames) != 2 || endsOperand(path) {
		return
	}
	b := r.bodyOf(r.blocks[:1])
	b.core = nil
	for _, step := range path {
		if step.kind == word {
			b = b.child(step.text)
		}
	}
	for f := range b.fields {
		if f.rank = max(f.rank, usual); r.blocks[0].find(f.name) == nil {
			f.rank = max(f.rank, rare)
		}
		if f.name != "dynamic" {
			r.offerField(b, f, false)
		}
	}
}

// address offers whole addresses. With deep set, those in called modules too.
func (r *request) address(deep bool) {
	r.replaceOperand()
	m, prefix := r.subject(), ""
	for steps := r.innermost().before; deep && len(steps) > 3; {
		steps = lastPart(steps, ',')
		head := slices.IndexFunc(steps[min(3, len(steps)):], func(t token) bool { return t.kind == '.' })
		if head < 0 || !steps[0].is("module") || m.Lookup("module."+steps[2].text) == nil {
			break
		}
		if m = r.snapshot.Callee(m.Lookup("module." + steps[2].text)); m == nil {
			return
		}
		prefix, steps = prefix+r.source(steps[:head+4]), steps[head+4:]
	}
	for _, n := range m.Nodes {
		address, rank := n.Address, usual
		switch checked := r.line.name() == "expect_failures"; {
		case r.line.name() == "depends_on" && (n.Kind == config.Variable || n.Kind == config.Local):
			rank = rare
		case checked && (n.Kind == config.Variable || n.Kind == config.Output || n.Kind == config.Check):
			address = n.Title()
		case n.Kind != config.Resource && (n.Kind != config.Call || checked), prefix == "" && r.isOwn(n):
			continue
		}
		r.offer(prefix+address, kindOf(n), rank, nil)
	}
}
