package terragrunt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// document is one file, as it is evaluated for one configuration.
type document struct {
	configuration *configuration
	file          *syntax.File
	// include is the block that has brought it in, or nil.
	include *include
	// top holds the arguments and blocks of all its chunks.
	top body
	// locals holds the arguments of its locals blocks.
	locals  body
	results map[*hclsyntax.Attribute]cty.Value
	// values is the terragrunt.values.hcl beside it, once that has been looked for.
	values *document
}

// body is the inside of a block, or the top of a file.
type body struct {
	arguments []argument
	blocks    []block
}

// argument is one with its place. The zero value stands for one that is absent.
type argument struct {
	*hclsyntax.Attribute
	document *document
	chunk    syntax.FileChunk
}

// block is one with its place.
type block struct {
	*hclsyntax.Block
	body
	document *document
	chunk    syntax.FileChunk
}

func (c *configuration) newDocument(file *syntax.File) *document {
	d := &document{configuration: c, file: file, results: map[*hclsyntax.Attribute]cty.Value{}}
	for _, chunk := range file.Chunks {
		part := d.bodyOf(chunk.Tree().Body, chunk)
		d.top.arguments = append(d.top.arguments, part.arguments...)
		d.top.blocks = append(d.top.blocks, part.blocks...)
	}
	for _, b := range d.top.all("locals") {
		d.locals.arguments = append(d.locals.arguments, b.arguments...)
	}
	c.documents = append(c.documents, d)
	return d
}

func (d *document) bodyOf(tree *hclsyntax.Body, chunk syntax.FileChunk) body {
	var b body
	if tree == nil {
		return b
	}
	for _, attr := range syntax.Attributes(tree) {
		b.arguments = append(b.arguments, argument{attr, d, chunk})
	}
	for _, nested := range tree.Blocks {
		b.blocks = append(b.blocks, block{nested, d.bodyOf(nested.Body, chunk), d, chunk})
	}
	return b
}

func (b body) argument(name string) argument {
	for _, a := range b.arguments {
		if a.Name == name {
			return a
		}
	}
	return argument{}
}

// all returns the nested blocks of a type.
func (b body) all(blockType string) []block {
	var found []block
	for _, nested := range b.blocks {
		if nested.Type == blockType {
			found = append(found, nested)
		}
	}
	return found
}

// label returns the block's name, or "".
func (b block) label() string { return strings.Join(b.Labels, " ") }

func (b block) header() syntax.Span { return b.chunk.Span(b.document.file, b.DefRange()) }

func (a argument) isSet() bool { return a.Attribute != nil }

// at returns the place of the argument's expression.
func (a argument) at() syntax.Span { return a.spanOf(a.Expr.Range()) }

func (a argument) spanOf(r hcl.Range) syntax.Span { return a.chunk.Span(a.document.file, r) }

// inProgress marks an argument that is being evaluated.
var inProgress = value.Gap(value.Broken, "a cycle")

// value evaluates the argument, once. It returns cty.NilVal for one that is absent.
func (a argument) value() cty.Value {
	if !a.isSet() {
		return cty.NilVal
	}
	d := a.document
	if v, begun := d.results[a.Attribute]; begun {
		if value.HoleOf(v) == value.HoleOf(inProgress) {
			d.configuration.fail(problem.Cycle, a.spanOf(a.NameRange), a.Name+" needs its own value.")
		}
		return v
	}
	d.results[a.Attribute] = inProgress
	v, problems := a.evaluate(a.Expr, d.evaluator(a.chunk))
	for _, p := range problems {
		d.configuration.report(p, a.spanOf(p.Range))
	}
	d.results[a.Attribute] = v
	return v
}

// part evaluates a part of the argument's expression, and reports nothing.
func (a argument) part(x hclsyntax.Expression) cty.Value {
	v, _ := a.evaluate(x, a.document.evaluator(a.chunk))
	return v
}

// evaluate returns the value of x, which lies in the argument. One that fails has a gap for its value.
func (a argument) evaluate(x hclsyntax.Expression, e *eval.Evaluator) (cty.Value, []problem.Problem) {
	v := value.Gap(value.Broken, a.Name)
	if a.chunk.Tree().IsDamaged(a.SrcRange) {
		return v, nil
	}
	places := secret.InDeclaration(&config.Decl{Name: a.Name, Attribute: a.Attribute}, secret.Receiver{})
	e.Secrets = slices.Concat(places, a.document.configuration.options.Sensitive.PlacesIn(a.Attribute, secret.Named))
	e.Guard(a.NameRange, func() {
		result := e.Value(x)
		e.Admit(value.Scan(result))
		switch last := len(e.Problems) - 1; {
		case !e.Failed(0):
			v = result
		case e.Problems[last].Code == problem.MissingFile:
			v = value.Gap(value.MissingFile, e.Problems[last].Name)
		}
	})
	return v, e.Problems
}

// evaluator returns one for the expressions of a chunk of the document. The chunk is zero for other text.
func (d *document) evaluator(chunk syntax.FileChunk) *eval.Evaluator {
	c := d.configuration
	s := &scope{document: d, chunk: chunk}
	s.Evaluator = &eval.Evaluator{
		Files: c.sandbox(d.file.Dir()), Remember: c.options.Remember, Dialect: dialect.OpenTofu,
		Resolve: s.resolve, Intercept: s.call, Identifies: c.options.Identifies, MissesFile: c.noteUnread,
	}
	if chunk.Chunk != nil {
		s.Text = func(r hcl.Range) string { return s.spanOf(r).Text() }
	}
	return s.Evaluator
}

// evaluateAll evaluates every argument in the body, as Terragrunt does whether or not anything uses it.
func (b body) evaluateAll() {
	for _, a := range b.arguments {
		a.value()
	}
	for _, nested := range b.blocks {
		// The locals of a block that is generated once more, in a stack, are not this file's.
		if nested.Type != "autoinclude" {
			nested.evaluateAll()
		}
	}
}

// object returns the values of the body's arguments.
func (b body) object() cty.Value {
	fields := make(map[string]cty.Value, len(b.arguments))
	for _, a := range b.arguments {
		fields[a.Name] = a.value()
	}
	return cty.ObjectVal(fields)
}

func (b body) names() []string {
	names := make([]string, len(b.arguments))
	for i, a := range b.arguments {
		names[i] = a.Name
	}
	return names
}
