package eval

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// maxPrefix is how much of a string's start hcl lets the plan know.
const maxPrefix = 128

func (e *Evaluator) interpolate(x *hclsyntax.TemplateExpr) cty.Value {
	if x.IsStringLiteral() {
		if literal := x.Parts[0].(*hclsyntax.LiteralValueExpr); literal.Val.Type() == cty.String {
			return literal.Val
		}
	}
	n := len(e.Problems)
	parts := make([]cty.Value, 0, len(x.Parts))
	for _, part := range x.Parts {
		if v, ok := e.asText(part, e.Value(part)); ok {
			parts = append(parts, v)
		}
	}
	result, prefix := e.concatenate(parts)
	if result.IsKnown() {
		return result
	}
	refined := cty.UnknownVal(cty.String).Refine().NotNull()
	if prefix != "" && !e.Failed(n) {
		refined = refined.StringPrefix(prefix[:min(len(prefix), maxPrefix)])
	}
	return value.Inherit(value.HoleOf(result).On(refined.NewValue()), result)
}

func (e *Evaluator) asText(x hclsyntax.Expression, v cty.Value) (cty.Value, bool) {
	switch {
	case v.IsNull():
		e.fail(problem.InvalidExpression, x.Range(), "This is null, so it can't be put in a string.")
		return v, false
	case !v.IsKnown():
		if !v.Type().IsPrimitiveType() || !value.NotNull(v) {
			e.riskUnless(v, cty.String)
		}
		return v, true
	}
	text, err := Convert(v, cty.String)
	if err != nil {
		e.Mismatch(x.Range(), v, cty.String, "A value in a template", err)
	}
	return text, err == nil
}

// concatenate joins strings and unknowns. If the result is unknown, it also returns the text before the first unknown.
func (e *Evaluator) concatenate(parts []cty.Value) (result cty.Value, prefix string) {
	s := e.scan(parts...)
	var text strings.Builder
	first := cty.NilVal
	for _, part := range parts {
		if first = part; !part.IsKnown() {
			break
		}
		text.WriteString(value.Bare(part).AsString())
	}
	if !s.Holes {
		return value.Inherit(cty.StringVal(text.String()), parts...), ""
	}
	// The plan's prefix is ours only if it lacks the first part that we lack.
	h := value.Hole{May: unknownIfAny(parts...), Exact: value.IsUnknown(first), Origins: s.Origins}
	for i := 0; i < len(parts) && !e.Validating && e.secretive == 0; i++ {
		h.Pieces = append(h.Pieces, piecesOf(parts[i])...)
	}
	e.spend(len(h.Pieces))
	return secret.Reveal(value.Inherit(h.New(cty.String), parts...)), text.String()
}

// repeatText evaluates %{ for }.
func (e *Evaluator) repeatText(x *hclsyntax.TemplateJoinExpr) cty.Value {
	tuple := e.Value(x.Tuple)
	if tuple.IsKnown() {
		var parts []cty.Value
		for _, element := range value.Elements(tuple) {
			if v, ok := e.asText(x.Tuple, element); ok {
				parts = append(parts, v)
			}
		}
		result, _ := e.concatenate(parts)
		if !result.IsKnown() {
			h := *value.HoleOf(result)
			h.Exact = h.May == value.Unknown
			result = h.On(result)
		}
		return value.Inherit(result, tuple)
	}
	source := value.HoleOf(tuple)
	h := value.Hole{May: textOf(source.May), Origins: source.Origins}
	h.Exact = h.May == value.Unknown
	result := value.Inherit(cty.UnknownVal(cty.String), tuple)
	if loop, ok := x.Tuple.(*hclsyntax.ForExpr); ok && source.Elem != cty.NilVal {
		names := strings.TrimPrefix(loop.KeyVar+", "+loop.ValVar, ", ")
		h.Pieces = append(h.Pieces, value.Piece{Kind: value.Directive, Text: "for " + names + " in " + e.text(loop.CollExpr)})
		h.Pieces = append(h.Pieces, value.PiecesOf(source.Elem)...)
		h.Pieces = append(h.Pieces, value.Piece{Kind: value.Directive, Text: "endfor"})
		result = value.Inherit(result, source.Elem)
	}
	return h.On(result)
}

// rendering is a template that is being rendered.
type rendering struct {
	text      string
	variables cty.Value
	// floor is where the template's own loop variables start in the scope.
	floor, depth int
}

// maxTemplateDepth bounds templates that render templates.
const maxTemplateDepth = 32

func (r *rendering) variable(name string) cty.Value {
	if v := value.At(r.variables, name); v != cty.NilVal {
		return v
	}
	return value.Blank(cty.DynamicPseudoType)
}

// render evaluates templatefile and templatestring.
func (e *Evaluator) render(x *hclsyntax.FunctionCallExpr, args []cty.Value, fromFile bool) cty.Value {
	source, variables := args[0], args[1]
	if source.IsNull() || variables.IsNull() {
		return e.fail(problem.InvalidExpression, x.Range(), "The arguments of %s must not be null.", x.Name)
	}
	if t := variables.Type(); t != cty.DynamicPseudoType && value.ShapeOf(variables) != value.Mapping {
		return e.fail(problem.TypeMismatch, argumentRange(x, 1), "The variables of a template must be a map or an object, not a %s.", value.Noun(t))
	}
	source, ok := e.operand(x.Args[0], source, cty.String)
	if !ok {
		return value.Blank(cty.DynamicPseudoType)
	}
	if !source.IsKnown() || value.MayBeUnknown(variables) {
		s, may := e.scan(source, variables), unknownIfAny(source, variables)
		if e.risks++; s.May != value.Whole {
			may |= value.Unknown
		}
		return s.MarkSecrets(holeFor(s, may).New(cty.DynamicPseudoType))
	}
	file := syntax.NewFile("", value.Bare(source).AsString(), nil)
	if fromFile {
		var err error
		if file, err = e.Files.Template(file.Text); err != nil {
			return e.failCall(x, args, err, cty.String)
		}
	}
	defer e.conceal(source)()
	defer e.conceal(variables)()
	n := len(e.Problems)
	result := e.renderFile(file, variables)
	for i := n; i < len(e.Problems); i++ {
		p := &e.Problems[i]
		if fromFile && p.Inner.Filename == "" && e.secretive == 0 {
			p.Inner = p.Range
		}
		if value.IsSecret(source) {
			p.Message, p.When, p.Name, p.Candidates = "This template fails. "+e.detail("", source), "", "", nil
		}
		p.Range = x.Range()
	}
	if e.Failed(n) {
		return value.Blank(cty.DynamicPseudoType)
	}
	return value.Inherit(result, source, variables)
}

func (e *Evaluator) renderFile(file *syntax.File, variables cty.Value) cty.Value {
	e.spend(len(file.Text) / 16)
	expr, fault := file.Template()
	if fault != nil {
		if fault.Limit {
			panic(overLimit("a template is nested too deeply"))
		}
		r := hcl.Range{Filename: file.Path, Start: hcl.Pos{Byte: fault.Start}, End: hcl.Pos{Byte: fault.End}}
		return e.fail(problem.Syntax, r, "The template has a syntax error. %s", fault.Message)
	}
	outer := e.template
	inner := &rendering{text: file.Text, variables: variables, floor: len(e.scope)}
	if outer != nil {
		if inner.depth = outer.depth + 1; inner.depth > maxTemplateDepth {
			panic(overLimit(fmt.Sprintf("templates render each other over the limit of %d deep", maxTemplateDepth)))
		}
	}
	if !variables.IsKnown() {
		e.risks++
	}
	missing := map[string]bool{}
	for _, traversal := range expr.Variables() {
		name := traversal.RootName()
		if _, ok := value.Field(variables, name); !ok && variables.IsKnown() && !missing[name] {
			missing[name] = true
			p := problem.Problem{Code: problem.UndefinedReference, Severity: problem.Error, Range: traversal[0].SourceRange(), Message: "The template uses " + name + ", which is not among the variables that it is given."}
			if e.secretive == 0 {
				p.Name, p.Candidates = name, keysOf(variables)
			}
			e.Report(p)
		}
	}
	e.template = inner
	defer func() { e.template = outer }()
	return e.Value(expr)
}

// fileProblem returns the value of a call that could not read its file, if that is the error.
func (e *Evaluator) fileProblem(x *hclsyntax.FunctionCallExpr, args []cty.Value, err error, t cty.Type) (cty.Value, bool) {
	var unavailable *FileError
	if !errors.As(err, &unavailable) {
		return cty.NilVal, false
	}
	name := unavailable.Path
	if e.hides(args[0]) {
		name = "the file"
	}
	switch unavailable.Reason {
	case value.MissingFile:
		e.Report(problem.Problem{Code: problem.MissingFile, Severity: problem.Warning, Range: argumentRange(x, 0), Aborts: true, Name: name,
			Message: "The plan fails unless a build step writes " + name + " first."})
	case value.Limit:
		panic(overLimit(fmt.Sprintf("%s is over the limit of %d MiB", name, value.MaxSize>>20)))
	}
	e.risks++
	s := value.ScanAll(args...)
	h := value.From(value.Origin{Reason: unavailable.Reason, Address: name})
	if h.Label, h.Origins = "", h.Origins.With(s.Origins); s.May != value.Whole {
		h.May |= value.Unknown
	}
	return s.MarkSecrets(h.New(t)), true
}
