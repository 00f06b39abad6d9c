package hover

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// inTemplate hovers a file that templatefile reads, with the variables of each call.
func (h *hovering) inTemplate(at syntax.Span) {
	root, problem := at.File.Template()
	if problem != nil {
		return
	}
	path := syntax.PathTo(root, at.Start, at.End)
	if len(path) == 0 {
		return
	}
	x := path[len(path)-1].(hclsyntax.Expression)
	if _, text := x.(*hclsyntax.LiteralValueExpr); text || x == root && len(path) == 1 && len(x.Variables()) != 1 {
		return
	}
	cursor := hcl.Range{Start: hcl.Pos{Byte: at.Start}, End: hcl.Pos{Byte: at.End}}
	r := upTo(nil, x, cursor)
	h.card.At = at.File.Span(r.Start.Byte, r.End.Byte)
	h.card.Title = value.Clip(h.card.At.Text(), maxTitle)
	if call, ok := x.(*hclsyntax.FunctionCallExpr); ok && holds(call.NameRange, cursor) {
		h.card.Docs = functionDocs(call.Name)
	}
	h.rendered(at.File, x, r)
}

// rendered gathers the values of a part of a template file, wherever that is rendered.
func (h *hovering) rendered(file *syntax.File, x hclsyntax.Expression, r hcl.Range) {
	for _, n := range h.snapshot.Renderers(file.Path) {
		h.instances = 0
		h.visit(n.Module.Dir, func(in *analysis.Instance) {
			var fresh []*Result
			in.Trace(n, hcl.Range{}, false, func(key string, traced hclsyntax.Expression, at hcl.Range, v cty.Value) {
				if traced == x && at.End.Byte == r.End.Byte {
					if result := h.add(in, n.Title()+key, v); result != nil {
						fresh = append(fresh, result)
					}
				}
			})
			for _, result := range fresh {
				result.Chain = in.Chain(n, n.Range, result.Value)
			}
		})
	}
}

// inOtherFile hovers variable files, tests and any other HCL. It knows only the file's own locals.
func (h *hovering) inOtherFile(at syntax.Span) {
	file := at.File
	chunk, ok := file.ChunkAt(at.Start)
	if !ok {
		return
	}
	cursor := hcl.Range{Start: hcl.Pos{Byte: at.Start - chunk.Offset}, End: hcl.Pos{Byte: at.End - chunk.Offset}}
	path := syntax.PathTo(chunk.Tree().Body, cursor.Start.Byte, cursor.End.Byte)
	title := func(r hcl.Range) {
		h.card.At = chunk.Span(file, r)
		h.card.Title = value.Clip(h.card.At.Text(), maxTitle)
	}
	core, inVariables := (*schema.Core)(nil), file.Kind == syntax.Variables
	if file.Kind == syntax.Test {
		core = schema.TestFile
	}
	for _, node := range path {
		switch node := node.(type) {
		case *hclsyntax.Block:
			core, inVariables = core.Block(node.Type), file.Kind == syntax.Test && node.Type == "variables"
			// Packer's variables are declared as Terraform's are.
			h.secret = h.secret || node.Body.Attributes["sensitive"] != nil
			if core != nil && holds(node.TypeRange, cursor) {
				title(node.TypeRange)
				h.card.Docs.Text = core.Doc
			}
		case *hclsyntax.Attribute:
			docs := h.describeSetting(file, node.Name, core, inVariables)
			x, r := node.Expr, node.Expr.Range()
			if inner, ok := path[len(path)-1].(hclsyntax.Expression); ok {
				x, r = inner, upTo(nil, inner, cursor)
				if title(r); h.secret {
					h.card.Title = value.Hidden
				}
				if call, ok := x.(*hclsyntax.FunctionCallExpr); ok && holds(call.NameRange, cursor) {
					h.card.Docs = functionDocs(call.Name)
				}
			} else if holds(node.NameRange, cursor) {
				title(node.NameRange)
				h.card.Docs = docs
			}
			if chunk.Tree().Problem == nil {
				h.selfContained(file, node.Expr, x, r)
			}
			return
		}
	}
}

// describeSetting returns the docs of an argument, and notes whether its value is a secret.
func (h *hovering) describeSetting(file *syntax.File, name string, core *schema.Core, isVariable bool) Docs {
	if known := core.Argument(name); known != nil {
		return Docs{Facts: []string{known.Type}, Text: known.Doc}
	}
	if m := h.snapshot.ModuleFor(file); isVariable && m != nil && m.Variable(name) != nil {
		variable := m.Variable(name)
		h.secret = variable.Broken || variable.Var.Sensitive || variable.Var.Ephemeral
		return variableDocs(variable)
	}
	// A variable that we can't find may be a sensitive one.
	h.secret = h.secret || isVariable || resource.MayBeSecret(name)
	return Docs{}
}

// selfContained gathers the values of x, inside whole, that need nothing but the file's locals.
func (h *hovering) selfContained(file *syntax.File, whole, x hclsyntax.Expression, r hcl.Range) {
	m := config.NewModule(file.Dir(), []*syntax.File{file}, false)
	e := &eval.Evaluator{Files: noFiles{}, Newer: true}
	trace := func(traced hclsyntax.Expression, at hcl.Range, v cty.Value) {
		if traced == x && at.End.Byte == r.End.Byte && len(e.Problems) == 0 && value.StateOf(v) == value.Known {
			h.add(nil, "", v)
		}
	}
	locals := map[*config.Node]cty.Value{}
	e.Resolve = func(ref *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
		address, steps := config.Target(ref.Traversal)
		n := m.Lookup(address)
		if n == nil || n.Kind != config.Local || n.Broken {
			return value.Gap(value.NoModule, address), len(ref.Traversal)
		}
		if _, ok := locals[n]; !ok {
			outer := e.Trace
			locals[n], e.Trace = value.Gap(value.Broken, address), nil
			if locals[n], e.Trace = e.Value(n.Expr), outer; resource.MayBeSecret(n.Name) {
				locals[n] = locals[n].Mark(value.Sensitive)
			}
			e.Admit(value.Scan(locals[n]))
		}
		return locals[n], steps
	}
	e.Trace = trace
	e.Guard(r, func() { e.Value(whole) })
}

// noFiles refuses every read: other programs have their own rules for paths.
type noFiles struct{}

var errNoFiles = errors.New("files are not read here")

func (noFiles) Read(string) ([]byte, error)           { return nil, errNoFiles }
func (noFiles) Exists(string) (bool, error)           { return false, errNoFiles }
func (noFiles) Glob(string, string) ([]string, error) { return nil, errNoFiles }
func (noFiles) Template(string) (*syntax.File, error) { return nil, errNoFiles }
