package terragrunt

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Function is the row of one of Terragrunt's own functions.
type Function struct {
	schema.Function
	// optional counts the last Params that may be left out.
	optional int
	// run is given known arguments. A function with none gives what only Terragrunt can know.
	run func(call *call) cty.Value
	// hides says that its result is a secret.
	hides bool
}

// call is one of a [Function], with its arguments converted.
type call struct {
	*scope
	*configuration
	expr *hclsyntax.FunctionCallExpr
	args []cty.Value
}

// Functions returns Terragrunt's own functions. It has those of Terraform too.
func Functions() []*Function { return functions }

var functions []*Function

// Some functions evaluate other files, which leads back to this table, so it can't be the variable's initialiser.
func init() {
	text := func(names ...string) (params []schema.Param) {
		for _, name := range names {
			params = append(params, schema.Param{Name: name, Type: cty.String})
		}
		return params
	}
	row := func(name string, params []schema.Param, returns cty.Type, doc string) schema.Function {
		return schema.Function{Name: name, Params: params, Returns: returns, Description: doc}
	}
	commands := func(need, flag string, names ...string) *Function {
		doc := "Lists the Terraform commands that take " + flag + "."
		list, _ := gocty.ToCtyValue(names, cty.List(cty.String))
		return &Function{Function: row("get_terraform_commands_that_need_"+need, nil, list.Type(), doc), run: func(*call) cty.Value { return list }}
	}
	texts := cty.List(cty.String)
	runCommand := row("run_cmd", nil, cty.String, "Runs a command, and gives its output. hcl-ls never runs it.")
	runCommand.Variadic = &schema.Param{Name: "words", Type: cty.String}
	fallback := schema.Param{Name: "fallback", Type: cty.DynamicPseudoType}

	functions = []*Function{
		{Function: row("find_in_parent_folders", text("name", "fallback"), cty.String, "Gives the path of the nearest file of that name above the unit's directory."),
			optional: 2, run: (*call).findInParents},
		{Function: row("read_terragrunt_config", append(text("path"), fallback), cty.DynamicPseudoType, "Evaluates another Terragrunt file, and gives its locals, inputs and blocks."),
			optional: 1, run: (*call).readConfiguration},
		{Function: row("read_tfvars_file", text("path"), cty.String, "Gives the values in a variable file, as JSON."), run: (*call).readVariables},
		{Function: row("mark_as_read", text("path"), cty.String, "Gives the path back, and counts the file as one that the unit reads."),
			run: func(c *call) cty.Value { return c.args[0] }},
		{Function: row("get_env", text("name", "default"), cty.String, "Gives an environment variable. Declare its value with env in .hcl-ls.hcl."),
			optional: 1, run: (*call).environmentVariable},
		{Function: row("constraint_check", text("version", "constraint"), cty.Bool, "Tells whether a version meets a constraint."), run: (*call).meetsConstraint},

		{Function: row("get_terragrunt_dir", nil, cty.String, "Gives the directory of the unit, or of the file that read_terragrunt_config has opened."),
			run: func(c *call) cty.Value { return slashed(c.dir()) }},
		{Function: row("get_original_terragrunt_dir", nil, cty.String, "Gives the directory of the unit, also in a file that it reads."),
			run: func(c *call) cty.Value { return slashed(c.top.dir()) }},
		{Function: row("get_parent_terragrunt_dir", text("include"), cty.String, "Gives the directory of the included file."),
			optional: 1, run: withIncludedDir(func(_, included string) string { return included })},
		{Function: row("path_relative_to_include", text("include"), cty.String, "Gives the path from the included file's directory to the unit's."),
			optional: 1, run: withIncludedDir(func(unit, included string) string { return relative(included, unit) })},
		{Function: row("path_relative_from_include", text("include"), cty.String, "Gives the path from the unit's directory to the included file's."),
			optional: 1, run: withIncludedDir(relative)},
		{Function: row("get_repo_root", nil, cty.String, "Gives the top of the git repository."),
			run: withRepository(func(_, top string) string { return top })},
		{Function: row("get_path_from_repo_root", nil, cty.String, "Gives the path from the top of the git repository to the unit's directory."),
			run: withRepository(func(unit, top string) string { return relative(top, unit) })},
		{Function: row("get_path_to_repo_root", nil, cty.String, "Gives the path from the unit's directory to the top of the git repository."),
			run: withRepository(relative)},

		commands("vars", "-var", "apply", "console", "destroy", "import", "plan", "push", "refresh"),
		commands("locking", "-lock", "apply", "destroy", "import", "plan", "refresh", "taint", "untaint"),
		commands("input", "-input", "apply", "import", "init", "plan", "refresh"),
		commands("parallelism", "-parallelism", "apply", "plan", "destroy"),

		{Function: runCommand},
		{Function: row("sops_decrypt_file", text("path"), cty.String, "Decrypts a file with SOPS. hcl-ls never does."), hides: true},
		{Function: row("get_aws_account_id", nil, cty.String, "Asks AWS for the id of the account.")},
		{Function: row("get_aws_account_alias", nil, cty.String, "Asks AWS for the alias of the account.")},
		{Function: row("get_aws_caller_identity_arn", nil, cty.String, "Asks AWS for the ARN of the caller.")},
		{Function: row("get_aws_caller_identity_user_id", nil, cty.String, "Asks AWS for the user id of the caller.")},
		{Function: row("get_platform", nil, cty.String, "Gives the operating system that Terragrunt runs on.")},
		{Function: row("get_working_dir", nil, cty.String, "Gives the directory that Terraform runs in.")},
		{Function: row("get_terraform_command", nil, cty.String, "Gives the Terraform command that is being run.")},
		{Function: row("get_terraform_cli_args", nil, texts, "Gives the arguments of the Terraform command that is being run.")},
		{Function: row("get_terragrunt_source_cli_flag", nil, cty.String, "Gives the value of --source.")},
		{Function: row("get_default_retryable_errors", nil, texts, "Lists the patterns of the errors that are retried by default.")},
	}
}

// FindFunction returns Terragrunt's own function of that name, or nil.
func FindFunction(name string) *Function {
	for _, f := range functions {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// call evaluates a call unless it is one of Terraform's functions that does the same in Terragrunt.
func (s *scope) call(x *hclsyntax.FunctionCallExpr) (cty.Value, bool) {
	c := &call{scope: s, configuration: s.document.configuration, expr: x}
	if f := FindFunction(x.Name); f != nil {
		return c.evaluate(f), true
	}
	switch builtin := funcs.Find(x.Name); {
	case builtin == nil:
		c.reportUnknown()
		return c.unseen(cty.DynamicPseudoType), true
	case builtin.When == funcs.AtApply:
		// Terragrunt calls timestamp() before the plan, so that has the value.
		return c.unseen(builtin.Returns()), true
	case builtin.TakesFile() && len(x.Args) > 0:
		c.linkFile(x.Args[0])
	}
	return cty.NilVal, false
}

func (c *call) evaluate(f *Function) cty.Value {
	before := len(c.Problems)
	for _, x := range c.expr.Args {
		c.args = append(c.args, c.Value(x))
	}
	isCounted := !c.expr.ExpandFinal && f.Variadic == nil
	if isCounted {
		c.fitArguments(f)
	}
	if c.Failed(before) {
		return value.Blank(cty.DynamicPseudoType)
	}
	if len(c.args) > 0 && len(f.Params) > 0 && f.Params[0].Name == "path" && (f.hides || !c.args[0].IsKnown()) {
		c.noteUnread(c.args[0])
	}
	given := value.ScanAll(c.args...)
	switch {
	case f.hides:
		return c.unseen(f.Returns).Mark(value.Sensitive)
	case f.run == nil || !isCounted:
		return given.MarkSecrets(c.unseen(f.Returns))
	case len(c.args) > 0 && !c.args[0].IsKnown():
		c.Risk()
		return unseenLike(c.args[0])
	}
	return f.run(c)
}

// fitArguments checks the number of arguments, and converts each in place.
func (c *call) fitArguments(f *Function) {
	if len(c.args) < len(f.Params)-f.optional || len(c.args) > len(f.Params) {
		wanted := value.Count(len(f.Params), "argument")
		if f.optional > 0 {
			wanted = fmt.Sprintf("%d to %s", len(f.Params)-f.optional, wanted)
		}
		c.refuse(fmt.Sprintf("%s takes %s, and is given %d.", f.Name, wanted, len(c.args)))
		return
	}
	for i, arg := range c.args {
		param := f.Params[i]
		converted, err := eval.Convert(arg, param.Type)
		switch {
		case err != nil:
			c.Mismatch(c.expr.Args[i].Range(), arg, param.Type, "The argument "+param.Name+" of "+f.Name, err)
		case arg.IsNull() && param.Type == cty.String:
			c.refuse("The argument " + param.Name + " of " + f.Name + " must not be null.")
		}
		c.args[i] = converted
	}
}

// refuse reports that the call fails, and returns the value that stands for it.
func (c *call) refuse(message string) cty.Value {
	c.Report(problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: c.expr.Range(), Message: message})
	return value.Blank(cty.DynamicPseudoType)
}

// reportUnknown reports a function that Terragrunt lacks. It may be newer than we are, so only a typo of another is an error.
func (c *call) reportUnknown() {
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: c.expr.NameRange, Name: c.expr.Name}
	p.Message = "There is no function " + p.Name + "."
	for _, f := range functions {
		p.Candidates = append(p.Candidates, f.Name)
	}
	for _, f := range funcs.All(c.Dialect) {
		p.Candidates = append(p.Candidates, f.Name)
	}
	if syntax.NearMiss(p.Name, p.Candidates) == "" {
		p.Severity = problem.Warning
		p.When = UnlessOtherRelease
	}
	c.Report(p)
}

// UnlessOtherRelease is the condition under which a name fails that hcl-ls does not know.
const UnlessOtherRelease = "unless it is of another release than Terragrunt 1.0"

// unseen returns a result that only Terragrunt can know.
func (c *call) unseen(t cty.Type) cty.Value { return c.unseenAs(c.expr.Name+"()", t) }

func (c *call) unseenAs(name string, t cty.Type) cty.Value {
	c.Risk()
	unknown := cty.UnknownVal(t)
	if t != cty.DynamicPseudoType {
		unknown = unknown.RefineNotNull()
	}
	return c.holeAt(c.spanOf(c.expr.Range()), value.Origin{Reason: value.RunContext, Address: name}).On(unknown)
}

// text returns the argument at an index, which is known, or "" if there is none.
func (c *call) text(i int) string {
	if i >= len(c.args) {
		return ""
	}
	text, _ := textOf(c.args[i])
	return text
}

func (c *call) environmentVariable() cty.Value {
	name := c.text(0)
	level := secret.Open
	if secret.IsName(name) {
		level = secret.Named
	}
	if text, declared := c.options.Env[name]; declared {
		return level.Conceal(cty.StringVal(text))
	}
	spelt := fmt.Sprintf("get_env(%q)", name)
	if value.IsSecret(c.args[0]) {
		spelt = "get_env()"
	}
	if len(c.args) == 1 || c.options.ignoresDefaults {
		return c.unseenAs(spelt, cty.String)
	}
	if !slices.Contains(c.defaults, spelt) {
		c.defaults = append(c.defaults, spelt)
	}
	return level.Conceal(c.args[1])
}

func (c *call) meetsConstraint() cty.Value {
	if !c.args[1].IsKnown() {
		return unseenLike(c.args[1])
	}
	have, versionErr := version.NewSemver(c.text(0))
	constraints, constraintErr := version.NewConstraint(c.text(1))
	if versionErr != nil || constraintErr != nil {
		return c.refuse(`constraint_check needs a version and a constraint, such as "1.2.3" and ">= 1.2".`)
	}
	return cty.BoolVal(constraints.Check(have))
}
