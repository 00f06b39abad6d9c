package complete

import (
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/value"
)

// Signature describes the call that a cursor is in.
type Signature struct {
	Label string
	// Doc is plain text.
	Doc string
	// Parameters are parts of Label.
	Parameters []Parameter
	// Active is the index of the cursor's parameter. It is past the last if there are too many arguments.
	Active int
}

// Parameter is a range of bytes in a signature's label.
type Parameter struct{ Start, End int }

// SignatureAt returns the innermost call of a known function around an offset of a file, or nil.
func SignatureAt(snapshot *analysis.Snapshot, file *syntax.File, offset int) *Signature {
	c := locate(file, offset)
	r := &request{cursor: c, snapshot: snapshot, file: file, isTerragrunt: snapshot.IsTerragrunt(file)}
	if c == nil || file.Kind == syntax.Variables || file.Kind == syntax.Generic && !r.isTerragrunt {
		return nil
	}
	for i := len(c.frames) - 1; i > 0; i-- {
		name, arguments := c.call(i)
		if name == "" || !r.isCode() {
			continue
		}
		if f := r.function(name); f != nil {
			signature := signatureOf(name, f)
			signature.Active = len(arguments) - 1
			if f.Variadic != nil {
				signature.Active = min(signature.Active, len(f.Params))
			}
			return signature
		}
	}
	return nil
}

// function finds a built-in function or one of a provider. It returns nil if there is none.
func (r *request) function(name string) *schema.Function {
	if f := scope.FunctionIn(r.snapshot, r.file, name, r.dialect()); f != nil {
		return f
	}
	if names := strings.Split(name, "::"); len(names) == 3 && names[0] == "provider" {
		for _, f := range r.providerFunctions(names[1]) {
			if f.Name == names[2] {
				return f
			}
		}
	}
	return nil
}

func (r *request) providerFunctions(name string) []*schema.Function {
	if provider := r.snapshot.Provider(r.module(), name).Schema; provider != nil {
		return provider.Functions()
	}
	return nil
}

func signatureOf(name string, f *schema.Function) *Signature {
	s := &Signature{Label: name + "(", Doc: f.Description}
	add := func(p schema.Param, dots string) {
		if len(s.Parameters) > 0 {
			s.Label += ", "
		}
		start := len(s.Label)
		s.Label += p.Name + " " + dots + value.TypeName(p.Type)
		s.Parameters = append(s.Parameters, Parameter{start, len(s.Label)})
	}
	for _, p := range f.Params {
		add(p, "")
	}
	if f.Variadic != nil {
		add(*f.Variadic, "...")
	}
	s.Label += ") " + value.TypeName(f.Returns)
	return s
}

// functions offers the built-in functions, and those of the providers that the module requires.
func (r *request) functions() {
	after := r.innermost().after
	offer := func(name string, describe func() *schema.Function) {
		r.offer(name, Function, rare, func(item *Item) {
			f := describe()
			item.Detail = signatureOf("", f).Label
			item.Doc = f.Description
			switch {
			case len(after) > 0 && after[0].kind == '(':
			case len(f.Params) == 0 && f.Variadic == nil:
				item.Text += "()"
			default:
				item.Snippet = escapeSnippet(name) + "(${1})"
				item.Then = OpenSignature
			}
		})
	}
	prefix := ""
	if strings.HasPrefix(r.typed, funcs.Namespace) {
		prefix = funcs.Namespace
	}
	for _, f := range funcs.All(r.dialect()) {
		offer(prefix+f.Name, func() *schema.Function { return scope.DescribeFunction(f) })
	}
	if r.isTerragrunt {
		for _, f := range terragrunt.Functions() {
			offer(f.Name, func() *schema.Function { return &f.Function })
		}
		return
	}
	for provider := range r.module().RequiredProviders() {
		for _, f := range r.providerFunctions(provider) {
			offer("provider::"+provider+"::"+f.Name, func() *schema.Function { return f })
		}
	}
}
