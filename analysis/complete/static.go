package complete

import (
	"cmp"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
)

// typeConstraints gives the snippet of each type.
var typeConstraints = []struct{ name, snippet string }{
	{"string", ""}, {"number", ""}, {"bool", ""}, {"any", ""},
	{"list", "list(${1})"}, {"set", "set(${1})"}, {"map", "map(${1})"},
	{"object", "object({\n\t${1} = ${2}\n})"}, {"tuple", "tuple([${1}])"},
}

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
			if strings.HasSuffix(item.Snippet, "(${1})") {
				item.Then = OpenList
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
	before := r.innermost().before
	if last(before).kind != '.' {
		return
	}
	names := operand(before[:len(before)-1])
	if names != nil && !strings.Contains(r.text[names[0].start:r.offset], "\n") {
		r.replace(names[0].start, r.offset)
	}
}

// providerReference offers provider configurations. The keys of a module call's
// providers are those of the module that it calls: providers = { aws.east = aws.west }
func (r *request) providerReference() {
	r.replaceOperand()
	m := r.subject()
	at := r.innermost()
	inKey := at.kind == '{' && len(firstPart(at.entry(), '=', ':')) == len(at.entry())
	if inKey && r.within("module") {
		m = cmp.Or(r.bodyAt(1).Inputs, m)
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
	b := bodyOf(nil, r.bodyAt(1).Provider)
	b.managed = true
	for _, step := range path {
		if step.kind == word {
			b = b.enter(step.text)
		}
	}
	for _, f := range b.fields() {
		// What the resource sets comes first, whether or not it is required.
		if r.blocks[0].find(f.name) != nil {
			f.rank = max(f.rank, usual)
		} else {
			f.rank = max(f.rank, rare)
		}
		if f.name != "dynamic" {
			r.offerName(f)
		}
	}
}

// address offers whole addresses.
func (r *request) address(addresses schema.Addressing) {
	r.replaceOperand()
	m := r.subject()
	prefix := ""
	if addresses == schema.DeepAddresses {
		m, prefix = r.addressedModule()
	}
	if m == nil {
		return
	}
	for _, n := range m.Nodes {
		address, rank := addressIn(r.line.name(), n)
		isOwn := prefix == "" && hasInstances(n) && r.isOwn(n)
		if address != "" && !isOwn {
			r.offer(prefix+address, kindOf(n), rank, nil)
		}
	}
}

// addressIn returns the address by which an argument may name a declaration, or "".
func addressIn(argument string, n *config.Node) (string, rank) {
	if argument == "expect_failures" {
		switch n.Kind {
		case config.Variable, config.Output, config.Check, config.Resource:
			return n.Title(), usual
		}
		return "", usual
	}
	switch {
	case hasInstances(n):
		return n.Address, usual
	case argument == "depends_on" && (n.Kind == config.Variable || n.Kind == config.Local):
		return n.Address, rare
	}
	return "", usual
}

// addressedModule returns the module that the address before the cursor has led into, or nil if that
// is not here. prefix is the text that leads there, as in module.network[0].module.subnets.
func (r *request) addressedModule() (m *config.Module, prefix string) {
	// A call is named by three tokens: module . network
	const named = 3
	m = r.subject()
	steps := lastPart(r.innermost().before, ',')
	for m != nil && len(steps) > named && steps[0].is("module") {
		call := m.Lookup("module." + steps[2].text)
		dot := slices.IndexFunc(steps[named:], func(t token) bool { return t.kind == '.' })
		if call == nil || dot < 0 {
			break
		}
		m = r.snapshot.Callee(call)
		prefix += r.source(steps[:named+dot+1])
		steps = steps[named+dot+1:]
	}
	return m, prefix
}
