package complete

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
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

// declarations yields what a reference at the cursor may name, with its text.
func (e *evaluation) declarations(yield func(string, *config.Node) bool) {
	visibility := scope.VisibleIn(e.file.Kind, e.around())
	for _, n := range e.in.Module.Nodes {
		text, visible := visibility.Reference(n)
		if visible && !e.isOwn(n) && !yield(text, n) {
			return
		}
	}
}

// builtins returns the addresses that need no declaration.
func (e *evaluation) builtins() []string {
	if e.file.Kind == syntax.Plain {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(config.BuiltinValues), func(address string) bool {
		return address == config.Unseen || strings.HasPrefix(address, "tofu.") && e.in.Root.Dialect != dialect.OpenTofu
	})
}

// roots offers the first names of references. Whole addresses fill a short list, so that "cidr" finds var.cidr.
func (e *evaluation) roots() {
	e.offerBindings()
	if e.unit != nil {
		for _, name := range terragrunt.Namespaces {
			e.offerNamespace(name)
		}
		return
	}
	namespaces := map[string]bool{}
	for address, n := range e.declarations {
		root, _, _ := strings.Cut(address, ".")
		if root == n.Type {
			e.offerDeclaration(atStart, address, n)
			continue
		}
		namespaces[root] = true
		if e.typed != "" {
			e.offerDeclaration(inside, address, n)
		}
	}
	for _, address := range e.builtins() {
		root, _, _ := strings.Cut(address, ".")
		namespaces[root] = true
	}
	if len(e.earlierRuns()) > 0 {
		namespaces["run"] = true
	}
	for name := range namespaces {
		e.offerNamespace(name)
	}
	e.cut = true
}

// offerNamespace offers a name such as var, which is nothing without a dot and a further name.
func (e *evaluation) offerNamespace(name string) {
	e.offer(name, Namespace, first, func(item *Item) {
		if strings.TrimLeft(e.restOfLine(), " \t\r)]},\"") == "" {
			item.Text += "."
			item.Then = OpenList
		}
	})
}

func (e *evaluation) offerBindings() {
	for i, b := range e.bindings {
		if b.name == "" || indexOf(e.bindings, b.name) != i {
			continue
		}
		e.offer(keyText(b.name), Variable, first, func(item *Item) {
			if b.role == loopKey || b.role == loopElement || b.role == given {
				e.describe(item, e.bound(e.bindings, i))
			}
		})
	}
}

// offerDeclaration offers a declaration by a name that fits no better than best.
func (e *evaluation) offerDeclaration(best fit, name string, n *config.Node) {
	// A module has hundreds, so those that don't fit get no function to finish them.
	if match(name, e.typed) == noFit {
		return
	}
	e.offerAs(best, name, kindOf(n), declarationRank(n), func(item *Item) {
		switch n.Kind {
		case config.Resource:
			item.Detail = n.Block.Type
		case config.Call:
			item.Detail = "module"
		default:
			e.describe(item, e.in.Value(n))
		}
		if n.Var != nil {
			item.Doc = n.Var.Description
		}
	})
}

// maxTyped is the size of the largest value whose type is spelled out, which walks it again.
const maxTyped = 64 << 10

// describe gives an item its value, unless that is cty.NilVal.
func (e *evaluation) describe(item *Item, v cty.Value) {
	if v == cty.NilVal {
		return
	}
	v = secret.Hide(item.Label, v)
	if e.unit != nil {
		v = e.sensitive.Hide(cty.ObjectVal(map[string]cty.Value{item.Label: v})).GetAttr(item.Label)
	}
	summary := value.Scan(v)
	if summary.Size <= maxTyped {
		item.Detail = value.TypeOf(v)
	} else {
		item.Detail = value.Noun(v.Type())
	}
	// A test sets its own inputs and mostly applies, so there only the type holds.
	if e.file.Kind == syntax.Test || e.byTypes {
		return
	}
	item.Value = v
	if e.in != nil {
		item.Instance = e.in.Address.String()
	}
	if state := summary.State(); state != value.Depends {
		item.Detail += " · " + state.Phrase()
	} else {
		item.Detail += " · depends"
	}
}

// namespace offers the next name of each address that starts with some names, such as var or data.aws_vpc.
// It reports whether the names are no value, whose keys could be offered.
func (e *evaluation) namespace(names string) bool {
	prefix := names + "."
	found := false
	for address, n := range e.declarations {
		if name, ok := strings.CutPrefix(address, prefix); ok {
			found = true
			e.offerDeclaration(atStart, name, n)
		}
	}
	for _, address := range e.builtins() {
		if name, ok := strings.CutPrefix(address, prefix); ok {
			found = true
			e.offer(name, Variable, usual, func(item *Item) { e.describe(item, e.evaluateText(address, nil)) })
		}
	}
	if strings.HasPrefix(prefix, "run.") {
		e.runs(names)
		return true
	}
	return found || !strings.Contains(names, ".")
}

// runs offers the earlier runs of a test after the name run, and the outputs of one after run.setup.
func (r *request) runs(names string) {
	for _, run := range r.earlierRuns() {
		switch names {
		case "run":
			r.offer(run.label(0), Module, usual, nil)
		case "run." + run.label(0):
			m := scope.Tested(r.snapshot, r.module(), run.heading())
			if m == nil {
				continue
			}
			for _, output := range m.All(config.Output) {
				r.offer(output.Name, Key, usual, func(item *Item) { item.Doc = output.Var.Description })
			}
		}
	}
}

// earlierRuns returns the run blocks of a test file that end before the cursor's.
func (r *request) earlierRuns() (runs []statement) {
	if r.file.Kind != syntax.Test || !r.within("run") {
		return nil
	}
	for _, chunk := range r.file.Chunks {
		end := chunk.Offset + len(chunk.Text)
		if end > r.offset {
			break
		}
		if !strings.HasPrefix(chunk.Text, "run") || len(chunk.Text) > maxChunk {
			continue
		}
		s := &scanner{text: r.text[:end], at: chunk.Offset}
		tokens, _ := s.code(topLevel)
		if run := statement(firstPart(tokens, newline)); run.label(0) != r.blocks[0].label(0) {
			runs = append(runs, run)
		}
	}
	return runs
}
