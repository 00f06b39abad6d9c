package hover

import (
	"crypto"
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// inStandalone hovers a file that no module instance evaluates: a variable file, a test or any other HCL.
// Outside Terragrunt's files, it shows only the values that need nothing but the file's own locals.
func (r *request) inStandalone(at syntax.Span) {
	file := at.File
	chunk, ok := file.ChunkAt(at.Start)
	if !ok {
		return
	}
	hovered := scope.RangeIn(chunk, at)
	path := syntax.PathTo(chunk.Tree().Body, hovered.Start.Byte, hovered.End.Byte)
	if len(path) == 0 {
		return
	}
	member := scope.DescribeIn(r.snapshot, file, chunk, path)
	last := path[len(path)-1]
	if block, ok := last.(*hclsyntax.Block); ok {
		if member.CoreBlock != nil && holds(block.TypeRange, hovered) {
			r.quote(chunk.Span(file, block.TypeRange), nil)
			r.card.Docs.Text = member.CoreBlock.Doc
		}
		return
	}

	attr := argumentOn(path)
	places := scope.SecretsIn(r.snapshot, file, chunk)
	parses := chunk.Tree().Problem == nil
	f := whole(attr.Expr)
	key, entry := entryOn(path)
	x, isExpression := last.(hclsyntax.Expression)
	switch {
	case entry != nil && parses && places.MayQuote(key.Range()):
		f = whole(entry)
		r.quote(chunk.Span(file, key.Range()), nil)
		r.card.Docs = settingDocs(r.snapshot, scope.Member{Variable: member.Variable})
	case isExpression:
		x = widen(path[len(path)-2], x)
		f = focusOn(x, hovered, 0)
		if parses && places.MayQuote(f.at) {
			r.quote(chunk.Span(file, f.at), x)
		} else {
			r.withhold(chunk.Span(file, f.at), x)
		}
		r.documentCall(x, hovered)
		if _, isReference := x.(*hclsyntax.ScopeTraversalExpr); isReference && file.Kind == syntax.Test {
			f = r.referenceInTest(at, f)
			r.withhold(chunk.Span(file, f.at), x)
		}
	case holds(attr.NameRange, hovered):
		r.quote(chunk.Span(file, attr.NameRange), nil)
		r.card.Docs = settingDocs(r.snapshot, member)
	}
	switch {
	case !parses:
	case r.snapshot.IsTerragrunt(file):
		r.gatherUnits(unitQuestion{file, attr.Expr, f, f.secrecy(places), r.snapshot.SensitiveInputs(file.Path)})
	case file.Kind == syntax.Test:
		r.gatherConstants(&eval.Evaluator{Secrets: places, Resolve: variablesOfTest(r.snapshot, file, chunk, path).resolve}, attr.Expr, f, places)
	default:
		r.gatherStandalone(file, attr.Expr, f, places)
	}
}

// entryOn returns the key and the value of an object's entry, if a path ends in a key that is a plain name.
func entryOn(path []hclsyntax.Node) (key, entry hclsyntax.Expression) {
	for i := 1; i < len(path); i++ {
		x, _ := path[i].(hclsyntax.Expression)
		if _, isName := syntax.KeyName(x); isName && valueOfKey(path[i-1], x) != nil {
			return x, valueOfKey(path[i-1], x)
		}
	}
	return nil, nil
}

// argumentOn returns the argument that a path leads through, or nil.
func argumentOn(path []hclsyntax.Node) *hclsyntax.Attribute {
	for _, node := range path {
		if attr, ok := node.(*hclsyntax.Attribute); ok {
			return attr
		}
	}
	return nil
}

// gatherStandalone adds the known values that the focus takes while the argument around it is evaluated.
func (r *request) gatherStandalone(file *syntax.File, argument hclsyntax.Expression, f focus, places secret.Places) {
	e := &eval.Evaluator{Secrets: slices.Clone(places)}
	locals := &fileLocals{evaluator: e, declared: map[string]*config.Node{}, values: map[*config.Node]cty.Value{}}
	if file.Kind == syntax.Generic {
		for _, n := range scope.NewResolver(r.snapshot).TopOf(file).Module.All(config.Local) {
			locals.declared[n.Address] = n
			e.Secrets = append(e.Secrets, secret.InDeclaration(n.Decl, secret.Receiver{})...)
		}
	}
	e.Resolve = locals.resolve
	r.gatherConstants(e, argument, f, places)
}

// gatherConstants is like gatherStandalone, with an evaluator that resolves references.
func (r *request) gatherConstants(e *eval.Evaluator, argument hclsyntax.Expression, f focus, places secret.Places) {
	e.Files = noFiles{}
	e.Newer = true
	e.Trace = func(x hclsyntax.Expression, at hcl.Range, v cty.Value) {
		if f.is(x, at) && len(e.Problems) == 0 && value.StateOf(v) == value.Known {
			r.card.add(answerOf(Holder{}, v), f.secrecy(places))
		}
	}
	e.Guard(f.at, func() { e.Value(argument) })
}

// fileLocals evaluates the locals of one file, each once.
type fileLocals struct {
	evaluator *eval.Evaluator
	// declared is by address.
	declared map[string]*config.Node
	values   map[*config.Node]cty.Value
}

// resolve returns the value that a reference starts with, and the number of steps that name it.
func (l *fileLocals) resolve(reference *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
	address, steps := config.Target(reference.Traversal)
	n := l.declared[address]
	if n == nil || n.Broken {
		return value.Gap(value.NoModule, address), len(reference.Traversal)
	}
	if v, ok := l.values[n]; ok {
		return v, steps
	}
	// A local that needs itself finds this.
	l.values[n] = value.Gap(value.Broken, address)

	e := l.evaluator
	trace := e.Trace
	e.Trace = nil
	l.values[n] = e.Value(n.Expr)
	e.Trace = trace
	e.Admit(value.Scan(l.values[n]))
	return l.values[n], steps
}

// noFiles refuses every read: other programs have their own rules for paths.
type noFiles struct{}

var errNoFiles = errors.New("files are not read here")

func (noFiles) Read(string) ([]byte, error)                { return nil, errNoFiles }
func (noFiles) Digest(string, crypto.Hash) ([]byte, error) { return nil, errNoFiles }
func (noFiles) Exists(string) (bool, error)                { return false, errNoFiles }
func (noFiles) Glob(string, string) ([]string, error)      { return nil, errNoFiles }
func (noFiles) Template(string) (*syntax.File, error)      { return nil, errNoFiles }
func (noFiles) MayHold(string, string) bool                { return false }
