package validate

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// checkSource reports a source that Terraform can't install, and a version that does not go with it.
// block is a module call, or the module block of a test.
func checkSource(e *eval.Evaluator, block *hclsyntax.Block) {
	x := syntax.Argument(block.Body, "source")
	checkConstraint(e, syntax.Argument(block.Body, "version"))
	if _, isLiteral := syntax.Literal(x); isLiteral {
		address, _ := syntax.String(x)
		SourceAddress(e, block, address)
	}
}

// SourceAddress checks address, the value of the source in block, and reports to e. It may hold credentials, so no message quotes it.
func SourceAddress(e *eval.Evaluator, block *hclsyntax.Block, address string) {
	_, hasVersion := syntax.String(syntax.Argument(block.Body, "version"))
	switch {
	case workspace.Source{Address: address}.InRegistry():
	case !location.MatchString(address):
		const message = "This is no source of a module. A local path starts with ./ or ../, " +
			"a registry's address is NAMESPACE/NAME/SYSTEM, and a URL has a scheme, as in git::https://."
		e.Report(failure(problem.InvalidArgument, syntax.Argument(block.Body, "source").Range(), message))
	case hasVersion:
		const message = "Only a module from a registry has a version. Remove it: a local module has none, and a git source takes ?ref=."
		e.Report(failure(problem.InvalidArgument, block.Body.Attributes["version"].NameRange, message))
	}
}

// location matches a source that may be a path or a URL. Only a few hosts need no scheme.
var location = regexp.MustCompile(`^\.\.?[/\\]|^[/\\]|:|^(github\.com|bitbucket\.org)/|\.(amazonaws|googleapis)\.com/`)

// checkConstraint reports a plain string that is no version constraint. x may be nil.
func checkConstraint(e *eval.Evaluator, x hclsyntax.Expression) {
	text, isPlain := syntax.String(x)
	if !isPlain {
		return
	}
	if _, err := version.NewConstraint(text); err != nil {
		e.Report(failure(problem.InvalidArgument, x.Range(), `This is no version constraint. Write one such as "1.2.0" or "~> 1.2".`))
	}
}

// checkComputedSource reports the source or the version of a module call if init can't evaluate it.
func checkComputedSource(e *eval.Evaluator, call *config.Node) {
	for _, name := range []string{"source", "version"} {
		x := syntax.Argument(call.Block.Body, name)
		if _, isLiteral := syntax.Literal(x); x == nil || isLiteral {
			continue
		}
		needs := func(lacking, advice string) problem.Problem {
			return failure(problem.InvalidExpression, x.Range(), name+" is read by init, which has no value for "+lacking+". "+advice)
		}
		inOpenTofu, lacking := evaluateAtInit(call.Module, x, dialect.OpenTofu)
		if lacking != "" {
			e.Report(needs(lacking, "Use only constants, locals and variables."))
		} else if value.IsSensitive(inOpenTofu) {
			e.Report(failure(problem.InvalidExpression, x.Range(), name+" can't use a sensitive value, because init records it."))
		} else if _, lacking := evaluateAtInit(call.Module, x, dialect.Terraform); lacking != "" {
			e.ReportOnlyIn(dialect.Terraform, needs(lacking, "Use only constants, locals, and variables with const = true."))
		}
	}
}

// evaluateAtInit returns the value of x, an expression in m, while program installs modules.
// If that is certainly unknown, lacking is the first address that has no value yet.
func evaluateAtInit(m *config.Module, x hclsyntax.Expression, program dialect.Dialect) (result cty.Value, lacking string) {
	result = value.Gap(value.Broken, "the value")
	if config.Expression(x, "").ReadsFiles {
		return result, ""
	}
	e := &eval.Evaluator{Dialect: program}
	locals := map[*config.Node]cty.Value{}
	e.Resolve = func(reference *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
		address, steps := config.Target(reference.Traversal)
		n := m.Lookup(address)
		unseen := value.Gap(value.Broken, address)
		switch {
		case !existsAtInit(address, n, program):
			lacking = cmp.Or(lacking, address)
			return value.Blank(cty.DynamicPseudoType), steps
		case n == nil || n.Broken || n.ReadsFiles:
			return unseen, len(reference.Traversal)
		case n.Kind == config.Variable:
			return n.Var.Mark(unseen), steps
		}
		if _, begun := locals[n]; !begun {
			// A local may need itself.
			locals[n] = unseen
			locals[n] = e.Value(n.Expr)
		}
		return locals[n], steps
	}
	e.Guard(x.Range(), func() { result = e.Value(x) })
	if value.MayOf(result) != value.Unknown {
		return result, ""
	}
	return result, lacking
}

// existsAtInit reports whether program may have a value for an address before it plans. n is its declaration, or nil.
func existsAtInit(address string, n *config.Node, program dialect.Dialect) bool {
	switch {
	case n == nil && address == "terraform.workspace":
		return program == dialect.OpenTofu
	case n == nil:
		return address != "count.index" && !strings.HasPrefix(address, "each.")
	case n.Kind == config.Variable:
		return program == dialect.OpenTofu || n.Var.Const || n.Broken
	}
	return n.Kind == config.Local
}
