package validate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// TestFile is the validation of one .tftest.hcl file. Its blocks are checked in order.
type TestFile struct {
	file *syntax.File
	root *workspace.Root
	// module is the one under test. It and root are nil if there is none.
	module *config.Module
	// all holds the file's top-level blocks.
	all hclsyntax.Body
	// runs gives the module of each run so far, or nil if that can't be told.
	runs map[string]*config.Module
	// declared holds what the blocks so far have declared, of the things that can be declared only once.
	declared map[string]bool
}

// NewTestFile starts the validation of a file that tests the module of root, which may be nil.
func NewTestFile(file *syntax.File, root *workspace.Root) *TestFile {
	t := &TestFile{file: file, root: root, runs: map[string]*config.Module{}, declared: map[string]bool{}}
	if root != nil {
		t.module = readable(root.Module(root.Dir))
	}
	for _, chunk := range file.Chunks {
		t.all.Blocks = append(t.all.Blocks, chunk.Tree().Body.Blocks...)
	}
	return t
}

// readable returns m if all that it declares is known, and else nil.
func readable(m *config.Module) *config.Module {
	if m.Incomplete || len(m.Files) == 0 {
		return nil
	}
	return m
}

// Block checks the file's next top-level block, and reports to e.
func (t *TestFile) Block(e *eval.Evaluator, block *hclsyntax.Block) {
	row := schema.TestFile.Block(block.Type)
	if row == nil {
		unknownBlock(e, block, schema.TestFile, "A test file")
		return
	}
	Core(e, block, row)
	if len(block.Labels) != len(row.Labels) {
		return
	}
	t.checkRepeat(e, block, row)
	switch block.Type {
	case "run":
		t.checkRun(e, block)
	case "variables":
		if slices.ContainsFunc(blocksOf(&t.all, "run"), runsModuleUnderTest) {
			checkInputs(e, block, t.module)
		}
	case "provider":
		if attr := block.Body.Attributes["version"]; attr != nil {
			e.ReportOnlyIn(dialect.Terraform, failure(problem.InvalidArgument, attr.NameRange, "A provider in a test takes no version. Put it in required_providers."))
		}
	case "mock_provider":
		checkMembers(e, block, row.FixedBody(""))
	default:
		// A run may have another module, in which the target exists.
		checkOverride(e, block, nil)
	}
}

// checkRepeat reports a top-level block that an earlier one rules out.
func (t *TestFile) checkRepeat(e *eval.Evaluator, block *hclsyntax.Block, row *schema.Core) {
	var subject string
	switch {
	case row.Single:
		subject = "a " + block.Type + " block"
	case row.Kind == schema.Run:
		subject = "a run called " + block.Labels[0]
	case row.FirstLabel == schema.ProviderLabel:
		subject = "the provider " + providerNameOf(block)
	case targetOf(block) != nil:
		subject = "an override of " + targetOf(block).String()
	default:
		return
	}
	p := failure(problem.InvalidArgument, block.DefRange(), "This file already has "+value.Printable(subject)+".")
	switch {
	case !t.declared[subject]:
	case len(block.Labels) > 0:
		e.ReportOnlyIn(dialect.Terraform, p)
	default:
		e.Report(p)
	}
	t.declared[subject] = true
}

// providerNameOf returns the name that a provider or a mock_provider block declares: aws, aws.west.
func providerNameOf(block *hclsyntax.Block) string {
	name := strings.Join(block.Labels, "")
	if alias, ok := syntax.String(syntax.Argument(block.Body, "alias")); ok {
		return name + "." + alias
	}
	return name
}

// targetOf returns the address that an override block names, or nil.
func targetOf(block *hclsyntax.Block) addrs.Address {
	return addrs.Parse(syntax.Argument(block.Body, "target"), nil)
}

// checkOverride reports the target of an override block if it is of another kind, or m lacks it. m may be nil.
func checkOverride(e *eval.Evaluator, block *hclsyntax.Block, m *config.Module) {
	x := syntax.Argument(block.Body, "target")
	if x == nil || !strings.HasPrefix(block.Type, "override_") {
		return
	}
	target := targetOf(block)
	if target == nil {
		e.Report(failure(problem.InvalidExpression, x.Range(), "target must be the address of a resource or a module, with no quotes and no attribute."))
		return
	}
	fitting := "override_data"
	if last := target.Last(); last.IsCall() {
		fitting = "override_module"
	} else if last.IsManaged() {
		fitting = "override_resource"
	}
	if block.Type != fitting {
		e.Report(failure(problem.InvalidArgument, x.Range(), block.Type+" can't override "+target.String()+". Write "+fitting+"."))
	} else if m != nil && m.Lookup(target[0].Name) == nil {
		e.Report(notDeclared(x.Range(), target[0].Name, m.AddressesNear(target[0].Name)))
	}
}

// checkInputs reports the constants in a variables block that don't fit the variables of m, which may be nil.
func checkInputs(e *eval.Evaluator, block *hclsyntax.Block, m *config.Module) {
	if m == nil {
		return
	}
	for _, attr := range syntax.Attributes(block.Body) {
		variable := m.Variable(attr.Name)
		given, fault := eval.Constant(attr.Expr)
		if variable == nil || fault != nil {
			continue
		}
		if _, err := eval.Convert(eval.WithDefaults(given, variable.Var.Defaults), variable.Var.Type); err != nil {
			e.Mismatch(attr.Expr.Range(), secret.OfVariable(variable.Decl).Hide(given), variable.Var.Type, variable.Address, err)
		}
	}
}
