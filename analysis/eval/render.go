package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

const (
	// maxTemplateDepth bounds templates that render templates.
	maxTemplateDepth = 32
	// templateBytesPerStep is how much of a template's text one step pays for.
	templateBytesPerStep = 16
)

// rendering is a template that is being rendered.
type rendering struct {
	text      string
	variables cty.Value
	// floor is where the template's own loop variables start in the scope.
	floor int
	// depth counts the templates around it.
	depth int
	// lacks holds the names that it uses and is not given.
	lacks map[string]bool
}

// templateVariable returns what the template that is being rendered is given under a name.
func (e *Evaluator) templateVariable(name string) cty.Value {
	variables := e.template.variables
	switch v := value.At(variables, name); {
	case v == cty.NilVal:
		return value.Blank(cty.DynamicPseudoType)
	case hasTerm(variables):
		return value.Accessed(v, variables, cty.StringVal(name))
	default:
		return v
	}
}

// render evaluates a call of f, which is templatefile or templatestring.
func (e *Evaluator) render(x *hclsyntax.FunctionCallExpr, f *funcs.Func, args []cty.Value) cty.Value {
	variables := args[1]
	if args[0].IsNull() || variables.IsNull() {
		return e.fail(problem.InvalidExpression, x.Range(), "The arguments of %s must not be null.", x.Name)
	}
	if !isUntyped(variables) && value.ShapeOf(variables) != value.Mapping {
		return e.fail(problem.TypeMismatch, argumentRange(x, 1), "The variables of a template must be a map or an object, not a %s.", value.Noun(variables.Type()))
	}
	// source is the path of the template, or its text.
	source, ok := e.operand(x.Args[0], args[0], cty.String)
	if !ok {
		return value.Blank(cty.DynamicPseudoType)
	}
	if !source.IsKnown() || value.MayBeUnknown(variables) {
		return e.renderUnseen(source, variables)
	}
	file, err := e.templateOf(f, value.Bare(source).AsString())
	if err != nil {
		return e.failCall(x, f, args, err)
	}
	defer e.enterSecret(source)()
	defer e.enterSecret(variables)()
	before := len(e.Problems)
	result := e.renderFile(file, variables)
	// The template's problems are shown at the call.
	mayPointInside := f.Form == funcs.FormTemplateFile && e.secretDepth == 0
	for i := before; i < len(e.Problems); i++ {
		p := &e.Problems[i]
		if mayPointInside && p.Inner.Filename == "" {
			p.Inner = p.Range
		}
		if value.IsSecret(source) {
			p.Message = "This template fails. " + e.detail("", source)
			p.When = ""
			p.Name = ""
			p.Candidates = nil
		}
		p.Range = x.Range()
	}
	if e.Failed(before) {
		if _, hasPreview := value.Preview(result); hasPreview && !e.hides(source) && !value.IsSecret(variables) {
			return failedText(value.HoleOf(result).Pieces)
		}
		return value.Blank(cty.DynamicPseudoType)
	}
	return value.Inherit(result, source, variables)
}

func (e *Evaluator) templateOf(f *funcs.Func, source string) (*syntax.File, error) {
	if f.Form == funcs.FormTemplateFile {
		return e.Files.Template(source)
	}
	return syntax.NewFile("", source, nil), nil
}

// renderUnseen returns the result of a template that we can't run. It may use any unknown among its variables.
func (e *Evaluator) renderUnseen(source, variables cty.Value) cty.Value {
	s := e.scan(source, variables)
	e.risks++
	may := unknownIfAny(source, variables)
	if s.May != value.Whole {
		may |= value.Unknown
	}
	return s.MarkSecrets(holeFor(s, may).New(cty.DynamicPseudoType))
}

func (e *Evaluator) renderFile(file *syntax.File, variables cty.Value) cty.Value {
	e.spend(len(file.Text) / templateBytesPerStep)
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
		inner.depth = outer.depth + 1
	}
	if inner.depth > maxTemplateDepth {
		panic(overLimit(fmt.Sprintf("templates render each other over the limit of %d deep", maxTemplateDepth)))
	}
	if variables.IsKnown() {
		inner.lacks = e.checkVariables(expr, variables)
	} else {
		e.risks++
	}
	e.template = inner
	defer func() { e.template = outer }()
	return e.Value(expr)
}

// checkVariables reports and returns each name that a template uses and is not given. Terraform does so even in a branch that is not taken.
func (e *Evaluator) checkVariables(template hclsyntax.Expression, variables cty.Value) map[string]bool {
	reported := map[string]bool{}
	for _, traversal := range template.Variables() {
		name := traversal.RootName()
		if _, given := value.Field(variables, name); given || reported[name] {
			continue
		}
		reported[name] = true
		p := problem.Problem{
			Code: problem.UndefinedReference, Severity: problem.Error, Range: traversal[0].SourceRange(),
			Message: "The template uses " + name + ", which is not among the variables that it is given.",
		}
		if e.secretDepth == 0 {
			p.Name = name
			p.Candidates = keysOf(variables)
		}
		e.Report(p)
	}
	return reported
}
