package hover

import (
	"crypto"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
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
	isSecret := func(n *config.Node) bool { return h.renderingLevel(n) != secret.Open }
	h.quote(at.File.Span(r.Start.Byte, r.End.Byte), x, !slices.ContainsFunc(h.snapshot.Renderers(at.File.Path), isSecret))
	if call, ok := x.(*hclsyntax.FunctionCallExpr); ok && holds(call.NameRange, cursor) {
		h.card.Docs = functionDocs(call.Name)
	}
	h.rendered(at.File, x, r)
}

// renderingLevel returns the secrecy that a template inherits from the calls of templatefile in a declaration.
func (h *hovering) renderingLevel(n *config.Node) secret.Level {
	places := scope.Secrets(h.snapshot, n)
	level := secret.Open
	syntax.Walk(n.Syntax(), func(path []hclsyntax.Node) {
		if call, ok := path[len(path)-1].(*hclsyntax.FunctionCallExpr); ok && strings.HasSuffix(call.Name, "templatefile") {
			level = max(level, places.LevelAt(call.Range()))
		}
	})
	return level
}

// rendered gathers the values of a part of a template file, wherever that is rendered.
func (h *hovering) rendered(file *syntax.File, x hclsyntax.Expression, r hcl.Range) {
	for _, n := range h.snapshot.Renderers(file.Path) {
		h.instances = 0
		h.secrecy = max(h.renderingLevel(n), secret.OfReference(x, r))
		h.visit(n.Module.Dir, func(in *analysis.Instance) {
			var fresh []*Result
			in.Trace(n, analysis.AsUsed, compute.Tracer{Visit: func(key addrs.Key, traced hclsyntax.Expression, at hcl.Range, v cty.Value) {
				if traced == x && at.End.Byte == r.End.Byte {
					if result := h.add(in, n.Title()+key.String(), v); result != nil {
						fresh = append(fresh, result)
					}
				}
			}})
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
	h.secrets = scope.SecretsIn(h.snapshot, file, chunk)
	title := func(r hcl.Range) { h.quote(chunk.Span(file, r), nil, true) }
	core, inVariables := (*schema.Core)(nil), file.Kind == syntax.Variables
	if file.Kind == syntax.Test {
		core = schema.TestFile
	}
	for _, node := range path {
		switch node := node.(type) {
		case *hclsyntax.Block:
			core, inVariables = core.Block(node.Type), file.Kind == syntax.Test && node.Type == "variables"
			if core != nil && holds(node.TypeRange, cursor) {
				title(node.TypeRange)
				h.card.Docs.Text = core.Doc
			}
		case *hclsyntax.Attribute:
			docs := h.describeSetting(file, node.Name, core, inVariables)
			x, r := node.Expr, node.Expr.Range()
			if inner, ok := path[len(path)-1].(hclsyntax.Expression); ok {
				x, r = inner, upTo(nil, inner, cursor)
				h.quote(chunk.Span(file, r), x, chunk.Tree().Problem == nil && h.secrets.MayQuote(r))
				if call, ok := x.(*hclsyntax.FunctionCallExpr); ok && holds(call.NameRange, cursor) {
					h.card.Docs = functionDocs(call.Name)
				}
			} else if holds(node.NameRange, cursor) {
				title(node.NameRange)
				h.card.Docs = docs
			}
			h.inherit(x, r)
			if chunk.Tree().Problem == nil {
				h.selfContained(file, node.Expr, x, r)
			}
			return
		}
	}
}

// describeSetting returns the docs of an argument.
func (h *hovering) describeSetting(file *syntax.File, name string, core *schema.Core, isVariable bool) Docs {
	if known := core.Argument(name); known != nil {
		return Docs{Facts: []string{known.Type}, Text: known.Doc}
	}
	if m := h.snapshot.ModuleFor(file); isVariable && m != nil && m.Variable(name) != nil {
		return variableDocs(m.Variable(name))
	}
	return Docs{}
}

// selfContained gathers the values of x, inside whole, that need nothing but the file's locals.
func (h *hovering) selfContained(file *syntax.File, whole, x hclsyntax.Expression, r hcl.Range) {
	m := config.NewModule(file.Dir(), []*syntax.File{file}, dialect.OpenTofu)
	e := &eval.Evaluator{Files: noFiles{}, Newer: true, Secrets: slices.Clone(h.secrets)}
	for _, local := range m.All(config.Local) {
		e.Secrets = append(e.Secrets, secret.InDeclaration(local.Decl, secret.Receiver{})...)
	}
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
			locals[n] = e.Value(n.Expr)
			e.Trace = outer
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

func (noFiles) Read(string) ([]byte, error)                { return nil, errNoFiles }
func (noFiles) Digest(string, crypto.Hash) ([]byte, error) { return nil, errNoFiles }
func (noFiles) Exists(string) (bool, error)                { return false, errNoFiles }
func (noFiles) Glob(string, string) ([]string, error)      { return nil, errNoFiles }
func (noFiles) Template(string) (*syntax.File, error)      { return nil, errNoFiles }
