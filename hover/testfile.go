package hover

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// referenceInTest gives the card the docs of what a reference in a test names. It returns the focus, widened to hold the whole address.
// A run is not evaluated, and the module's own values would be those of other inputs.
func (r *request) referenceInTest(at syntax.Span, f focus) focus {
	reference := f.expr.(*hclsyntax.ScopeTraversalExpr)
	resolver := scope.NewResolver(r.snapshot)
	name, ok := resolver.NameAt(at.File, at.Start)
	if !ok {
		return f
	}
	symbols, _ := resolver.Nearest(name)
	if len(symbols) == 0 || symbols[0].Loop != nil {
		return f
	}
	address, addressSteps := scope.AddressOf(syntax.Test, reference.Traversal)
	if len(f.steps()) < addressSteps {
		f = focusOn(reference, reference.Traversal[0].SourceRange(), addressSteps)
	}
	var target *config.Node
	if m := resolver.ModuleOf(name.Scope); m != nil {
		target = m.Lookup(address)
	}
	switch steps := f.steps(); {
	case symbols[0].Node != nil && symbols[0].Node != target:
		// It is an output of a run or of a module call.
		r.card.Docs = declarationDocs(r.snapshot, symbols[0].Node)
	case target != nil && len(steps) > addressSteps:
		r.card.Docs = memberDocs(r.snapshot, target, scope.DescribeRead(r.snapshot, target, steps[addressSteps:]))
	case target != nil:
		r.card.Docs = declarationDocs(r.snapshot, target)
	}
	r.card.Docs.Declared = symbols[0].Name
	return f
}

// testVariables resolves the variables that a test gives a constant.
type testVariables struct {
	snapshot *analysis.Snapshot
	file     *syntax.File
	// blocks are the variables blocks in scope. The later ones win.
	blocks []variablesBlock
	// module is the one whose variables receive them. It is nil outside an assertion, where they are as written.
	module *config.Module
}

type variablesBlock struct {
	chunk syntax.FileChunk
	body  *hclsyntax.Body
}

// variablesOfTest returns those in scope at the end of a path, which starts in a chunk of a test.
func variablesOfTest(s *analysis.Snapshot, file *syntax.File, chunk syntax.FileChunk, path []hclsyntax.Node) *testVariables {
	all := &testVariables{snapshot: s, file: file}
	for _, top := range file.Chunks {
		all.add(top, top.Tree().Body)
	}
	isAssert := func(node hclsyntax.Node) bool {
		block, ok := node.(*hclsyntax.Block)
		return ok && block.Type == "assert"
	}
	if !slices.ContainsFunc(path, isAssert) {
		return all
	}
	resolver := scope.NewResolver(s)
	for _, run := range resolver.TopOf(file).Blocks() {
		if run.Offset == chunk.Offset && slices.Contains(path, hclsyntax.Node(run.Top)) {
			all.add(chunk, run.Top.Body)
			all.module = resolver.ModuleOf(run)
		}
	}
	return all
}

// add adds the variables blocks in a body of a chunk.
func (t *testVariables) add(chunk syntax.FileChunk, body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		if block.Type == "variables" {
			t.blocks = append(t.blocks, variablesBlock{chunk, block.Body})
		}
	}
}

// resolve returns the value that a reference starts with, and the number of steps that name it.
func (t *testVariables) resolve(reference *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
	address, steps := config.Target(reference.Traversal)
	name, isVariable := strings.CutPrefix(address, "var.")
	for _, block := range slices.Backward(t.blocks) {
		if setting := syntax.Argument(block.body, name); isVariable && setting != nil {
			return t.valueOf(name, setting, block.chunk), steps
		}
	}
	return value.Gap(value.NoModule, address), len(reference.Traversal)
}

// valueOf returns what the variable with a name gets from its setting in a chunk.
func (t *testVariables) valueOf(name string, setting hclsyntax.Expression, chunk syntax.FileChunk) cty.Value {
	unseen := value.Gap(value.NoModule, "var."+name)
	v, fault := eval.Constant(setting)
	if fault != nil || chunk.Tree().Problem != nil {
		return unseen
	}
	if t.module != nil && t.module.Variable(name) != nil {
		variable := t.module.Variable(name)
		converted, err := eval.Convert(eval.WithDefaults(v, variable.Var.Defaults), variable.Var.Type)
		// A null may give way to the default.
		if err != nil || v.IsNull() && !variable.Var.Nullable {
			return unseen
		}
		v = secret.OfVariable(variable.Decl).Hide(converted)
	}
	if !scope.SecretsIn(t.snapshot, t.file, chunk).MayQuote(setting.Range()) {
		return secret.Declared.Hide(v)
	}
	return secret.Hide(name, v)
}
