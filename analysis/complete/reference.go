package complete

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

func kindOf(n *config.Node) Kind {
	switch n.Kind {
	case config.Resource:
		return Resource
	case config.Call:
		return Module
	}
	return Variable
}

// isOwn reports whether the cursor is in a declaration, which then may not refer to itself.
func (r *request) isOwn(n *config.Node) bool {
	if len(r.blocks) == 0 || r.file.Kind != syntax.Config {
		return false
	}
	switch b := r.blocks[0]; n.Kind {
	case config.Local:
		return n.Name == r.line.name() && b.name() == "locals"
	case config.Call:
		return n.Name == b.label(0) && b.name() == "module"
	case config.Resource:
		return n.Name == b.label(1) && n.Type == b.label(0) && n.Block.Type == b.name()
	}
	return false
}

// declarations yields what references may name, with its address.
func (s *evaluation) declarations(yield func(string, *config.Node) bool) {
	if s.file.Kind == syntax.Plain {
		return
	}
	// Outside its assertions, a test sees only variables.
	inModule := s.file.Kind == syntax.Config || s.within("assert")
	for _, n := range s.in.Module.Nodes {
		address := n.Address
		switch {
		case n.Kind == config.Variable:
		case n.Kind == config.Output && s.file.Kind == syntax.Test && inModule:
			address = n.Title()
		case n.Kind != config.Local && n.Kind != config.Resource && n.Kind != config.Call, !inModule, s.isOwn(n), n.Advisory && !s.within("check"):
			continue
		}
		if !yield(address, n) {
			return
		}
	}
}

// builtins returns the addresses that need no declaration.
func (s *evaluation) builtins() []string {
	if s.file.Kind == syntax.Plain {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(config.BuiltinValues), func(address string) bool {
		return strings.HasPrefix(address, "tofu.") && s.in.Root.Dialect != dialect.OpenTofu
	})
}

// roots offers the first names of references. Whole addresses fill a short list, so that "cidr" finds var.cidr.
func (r *request) roots(s *evaluation) {
	for i, b := range s.bindings {
		if b.name == "" || s.lookUp(b.name, len(s.bindings)) != i {
			continue
		}
		r.offer(keyText(b.name), Variable, first, func(item *Item) {
			if b.role == loopKey || b.role == loopElement || b.role == given {
				s.describe(item, s.bound(i))
			}
		})
	}
	namespaces := map[string]bool{}
	for address, n := range s.declarations {
		root, _, _ := strings.Cut(address, ".")
		if root == n.Type {
			s.offerDeclaration(atStart, address, n)
			continue
		}
		if namespaces[root] = true; r.typed != "" {
			s.offerDeclaration(inside, address, n)
		}
	}
	for _, address := range s.builtins() {
		root, _, _ := strings.Cut(address, ".")
		namespaces[root] = true
	}
	if len(r.earlierRuns()) > 0 {
		namespaces["run"] = true
	}
	for name := range namespaces {
		r.offer(name, Namespace, first, nil)
	}
	r.cut = true
}

func (s *evaluation) offerDeclaration(best fit, name string, n *config.Node) {
	if match(name, s.typed) == noFit {
		return
	}
	s.offerAs(best, name, kindOf(n), rankOf(false, n.Var != nil && n.Var.Deprecated != ""), func(item *Item) {
		switch n.Kind {
		case config.Resource:
			item.Detail = n.Block.Type
		case config.Call:
			item.Detail = "module"
		default:
			s.describe(item, s.in.Value(n))
		}
		if n.Var != nil {
			item.Doc = n.Var.Description
		}
	})
}

// maxTyped is the size of the largest value whose type is spelled out, which walks it again.
const maxTyped = 64 << 10

// describe gives an item its value, unless that is cty.NilVal. A test sets its own inputs and mostly applies, so there only the type holds.
func (s *evaluation) describe(item *Item, v cty.Value) {
	if v == cty.NilVal {
		return
	}
	v = secret.Hide(item.Label, v)
	summary := value.Scan(v)
	if item.Detail = value.Noun(v.Type()); summary.Size <= maxTyped {
		item.Detail = value.TypeOf(v)
	}
	if s.file.Kind == syntax.Test || s.byTypes {
		return
	}
	item.Value, item.Instance = v, s.in.Address.String()
	if state := summary.State(); state != value.Depends {
		item.Detail += " · " + state.Phrase()
	} else {
		item.Detail += " · depends"
	}
}

// dotted returns the names that an operand starts with, joined by dots, and the tokens after them.
func dotted(tokens []token) (names string, rest []token) {
	for n := 0; n < len(tokens) && tokens[n].kind == word && (n == 0 || tokens[n-1].kind == '.'); n += 2 {
		if rest = tokens[n+1:]; n > 0 {
			names += "."
		}
		// No address has more names.
		if names += tokens[n].text; n >= 6 {
			break
		}
	}
	return names, rest
}

// members offers what may follow an operand and a dot.
func (r *request) members(subject []token) {
	r.evaluating(func(s *evaluation) bool {
		names, rest := dotted(subject)
		if i := s.lookUp(subject[0].text, len(s.bindings)); i >= 0 && s.bindings[i].role == self && len(subject) == 1 {
			s.attributes(r.bodyOf(r.blocks[:1]).block, func(string) cty.Value { return cty.NilVal })
			return true
		} else if i < 0 && names != "" && r.file.Kind != syntax.Plain && s.declaredMembers(names, rest) {
			return true
		}
		return s.fields(s.valueOf(subject))
	})
}

// declaredMembers offers the next names that follow from declarations alone. It returns false if a value decides them.
func (s *evaluation) declaredMembers(names string, rest []token) bool {
	n := s.in.Module.Lookup(names)
	oneInstance := len(rest) == 1 && rest[0].kind == '[' || len(rest) == 2 && rest[0].kind == '.'
	switch {
	case n == nil:
		return len(rest) == 0 && s.namespace(names+".")
	case n.Kind != config.Resource && n.Kind != config.Call:
		return false
	case n.Repeated() && len(rest) == 0:
		names, count := s.instanceKeys(n)
		for _, key := range names {
			s.offerStep(key, "["+quote(key)+"]", nil)
		}
		for i := range count {
			s.offerStep(strconv.Itoa(i), "["+strconv.Itoa(i)+"]", nil)
		}
		if n.Count != nil {
			s.offerStep("0", "[0]", nil)
			s.offerStep("*", "[*]", nil)
		}
		return n.Count != nil || names != nil
	case n.Repeated() && !oneInstance, !n.Repeated() && len(rest) > 0:
		return false
	case n.Kind == config.Call:
		s.outputs(n, s.source(rest))
		return true
	}
	set := s.in.Resource(n)
	return s.attributes(s.schemaOf(n), func(name string) cty.Value {
		if set == nil {
			return cty.NilVal
		}
		return ofInstance(set.Instances, s.source(rest), func(i int) cty.Value {
			v, _ := set.Objects[i].Attribute(name)
			return v
		})
	})
}

// namespace offers the next name of each address that has a prefix.
func (s *evaluation) namespace(prefix string) (found bool) {
	for address, n := range s.declarations {
		if name, ok := strings.CutPrefix(address, prefix); ok {
			found = true
			s.offerDeclaration(atStart, name, n)
		}
	}
	for _, address := range s.builtins() {
		if name, ok := strings.CutPrefix(address, prefix); ok {
			found = true
			s.offer(name, Variable, usual, func(item *Item) { s.describe(item, s.evaluateText(address, 0)) })
		}
	}
	for _, run := range s.earlierRuns() {
		if prefix == "run." {
			s.offer(run.label(0), Module, usual, nil)
		} else if prefix == "run."+run.label(0)+"." {
			for _, output := range s.tested(run).All(config.Output) {
				s.offer(output.Name, Key, usual, func(item *Item) { item.Doc = output.Var.Description })
			}
		}
	}
	return found || !strings.Contains(strings.TrimSuffix(prefix, "."), ".") || strings.HasPrefix(prefix, "run.")
}

// earlierRuns returns the run blocks of a test file that end before the cursor.
func (r *request) earlierRuns() (runs []statement) {
	for _, chunk := range r.file.Chunks {
		end := chunk.Offset + len(chunk.Text)
		if r.file.Kind != syntax.Test || end > r.offset || !r.within("run") {
			break
		}
		if strings.HasPrefix(chunk.Text, "run") && len(chunk.Text) <= maxChunk {
			tokens, _ := (&scanner{text: r.text[:end], at: chunk.Offset}).code(0, true)
			if run := statement(firstPart(tokens, newline)); run.label(0) != r.blocks[0].label(0) {
				runs = append(runs, run)
			}
		}
	}
	return runs
}

func (s *evaluation) schemaOf(n *config.Node) *schema.Block {
	return s.snapshot.Provider(s.in.Module, n.ProviderName).Resource(n.Mode, n.Type)
}

// maxJoined is the most instances of a block whose values are joined for one item.
const maxJoined = 16

// ofInstance returns the value for the instance with a suffix, or else one that
// stands for any. It returns cty.NilVal if there are none or too many.
func ofInstance(instances []eval.Instance, suffix string, of func(i int) cty.Value) cty.Value {
	if i := slices.IndexFunc(instances, func(instance eval.Instance) bool { return addrs.KeyOf(instance.Key).String() == suffix }); i >= 0 {
		return of(i)
	}
	joined := cty.NilVal
	for i := 0; i < len(instances) && len(instances) <= maxJoined; i++ {
		joined = value.Join(joined, of(i), nil)
	}
	return joined
}

// attributes offers those of a resource. ValueOf may return cty.NilVal.
func (s *evaluation) attributes(block *schema.Block, valueOf func(name string) cty.Value) (found bool) {
	if block == nil {
		return false
	}
	offer := func(name, doc string, t func() cty.Type, deprecated bool) {
		s.offer(name, Key, rankOf(false, deprecated), func(item *Item) {
			item.Doc, item.Detail = doc, value.TypeName(t())
			s.describe(item, valueOf(name))
		})
	}
	for _, attr := range block.Attributes {
		offer(attr.Name, attr.Description, func() cty.Type { return attr.Type }, attr.Deprecated)
	}
	for _, nested := range block.Blocks {
		offer(nested.Name, "", nested.Type, false)
	}
	return true
}

// outputs offers those of a module call, for the instance with a suffix.
func (s *evaluation) outputs(call *config.Node, suffix string) {
	callee, children := s.snapshot.Callee(call), s.in.Children(call)
	if len(children) > 0 {
		callee = children[0].Module
	}
	if callee == nil {
		return
	}
	for _, output := range callee.All(config.Output) {
		s.offer(output.Name, Key, rankOf(false, output.Var.Deprecated != ""), func(item *Item) {
			if item.Doc = output.Var.Description; len(children) > 0 {
				s.describe(item, ofInstance(s.in.Expansion(call).Instances, suffix, func(i int) cty.Value { return children[i].Value(output) }))
			}
		})
	}
}
