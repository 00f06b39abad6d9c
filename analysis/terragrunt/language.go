package terragrunt

import (
	"path/filepath"

	"hcl-ls/analysis/schema"
)

func optional(name, typeName, doc string) schema.CoreArgument {
	return schema.CoreArgument{Name: name, Type: typeName, Doc: doc}
}

func required(name, typeName, doc string) schema.CoreArgument {
	return schema.CoreArgument{Name: name, Type: typeName, Doc: doc, Required: true}
}

type arguments = []schema.CoreArgument

var named = []string{"name"}

func hook(name, doc string, more ...schema.CoreArgument) *schema.Core {
	return &schema.Core{Name: name, Labels: named, Doc: doc, Arguments: append(arguments{
		required("commands", "list(string)", "The Terraform commands that it goes with."),
		required("execute", "list(string)", "The program to run, and its arguments."),
		optional("working_dir", "string", "Where it runs."),
		optional("suppress_stdout", "bool", "Whether its output is dropped."),
	}, more...)}
}

var (
	hookConditions = arguments{optional("if", "bool", "Whether it runs."), optional("run_on_error", "bool", "Whether it runs after an earlier failure.")}
	localsRow      = &schema.Core{Name: "locals", Open: true, Single: true, Doc: "Names for values, which only this file sees as local.NAME."}
)

// UnitLanguage describes a unit's file, and those that it includes or reads.
var UnitLanguage = &schema.Core{
	Arguments: arguments{
		optional("inputs", "map", "The values of the module's variables. Any variable file outranks them."),
		optional("terraform_binary", "string", "The program to run: tofu or terraform."),
		optional("terraform_version_constraint", "string", "The versions of that program that may be run."),
		optional("terragrunt_version_constraint", "string", "The versions of Terragrunt that may run the unit."),
		optional("download_dir", "string", "Where the module is copied to, in place of .terragrunt-cache."),
		optional("prevent_destroy", "bool", "Whether destroy is refused."),
		optional("iam_role", "string", "The AWS role to assume."),
		optional("iam_assume_role_duration", "number", "For how many seconds the role is assumed."),
		optional("iam_assume_role_session_name", "string", "The name of the session in that role."),
		optional("iam_web_identity_token", "string", "The token with which the role is assumed, or the path of its file."),
	},
	Blocks: []*schema.Core{
		localsRow,
		{Name: "include", Labels: named, Doc: "Merges another file into this one.", Arguments: arguments{
			required("path", "string", "The file, mostly from find_in_parent_folders."),
			optional("expose", "bool", "Whether this file can read it as include.NAME."),
			optional("merge_strategy", "string", `"shallow" replaces each input whole. "deep" joins lists and merges maps. "no_merge" takes nothing.`),
		}},
		{Name: "terraform", Single: true, Doc: "The module, and how Terraform is run on it.", Arguments: arguments{
			optional("source", "string", "Where the module is. All before // is copied, and the module lies at what follows."),
			optional("include_in_copy", "list(string)", "Patterns of hidden files that are copied too."),
			optional("exclude_from_copy", "list(string)", "Patterns of files that are not copied."),
			optional("copy_terraform_lock_file", "bool", "Whether the lock file is copied back into the unit."),
			optional("update_source_with_cas", "bool", "Whether a relative source is rewritten for the content store."),
			optional("mutable", "bool", "Whether the copy of the module may be changed."),
		}, Blocks: []*schema.Core{
			{Name: "extra_arguments", Labels: named, Doc: "Flags and environment variables for some commands.", Arguments: arguments{
				required("commands", "list(string)", "The Terraform commands that get them."),
				optional("arguments", "list(string)", "The flags."),
				optional("env_vars", "map(string)", "The environment variables."),
				optional("required_var_files", "list(string)", "Variable files that must exist."),
				optional("optional_var_files", "list(string)", "Variable files that are used if they exist."),
			}},
			hook("before_hook", "A program to run before Terraform.", hookConditions...),
			hook("after_hook", "A program to run after Terraform.", hookConditions...),
			hook("error_hook", "A program to run when Terraform fails.", required("on_errors", "list(string)", "Patterns of the errors that it is for.")),
		}},
		{Name: "dependency", Labels: named, Doc: "Another unit, whose outputs are read as dependency.NAME.outputs.", Arguments: arguments{
			required("config_path", "string", "The directory of the other unit."),
			optional("enabled", "bool", "Whether this unit depends on it at all."),
			optional("skip_outputs", "bool", "Whether only the mocks are used."),
			optional("mock_outputs", "map", "What stands in for the outputs until the other unit is applied."),
			optional("mock_outputs_allowed_terraform_commands", "list(string)", "The commands that may use the mocks."),
			optional("mock_outputs_merge_strategy_with_state", "string", `Whether mocks fill in missing outputs: "no_merge", "shallow" or "deep_map_only".`),
			optional("mock_outputs_merge_with_state", "bool", "The older form of mock_outputs_merge_strategy_with_state."),
		}},
		{Name: "dependencies", Single: true, Doc: "Units to apply first, whose outputs are not needed.", Arguments: arguments{
			required("paths", "list(string)", "Their directories."),
		}},
		{Name: "generate", Labels: named, Doc: "A file to write into the module before Terraform runs.", Arguments: arguments{
			required("path", "string", "The name of the file."),
			required("if_exists", "string", `What to do if it is there: "overwrite", "overwrite_terragrunt", "skip" or "error".`),
			required("contents", "string", "Its text."),
			optional("disable", "bool", "Whether it is left out."),
			optional("if_disabled", "string", `What to do then with one that is there: "remove", "remove_terragrunt" or "skip".`),
			optional("comment_prefix", "string", "What starts the comment with Terragrunt's signature."),
			optional("disable_signature", "bool", "Whether that comment is left out."),
			optional("hcl_fmt", "bool", "Whether the text is formatted."),
		}},
		{Name: "remote_state", Single: true, Doc: "Where the unit's state is kept.", Arguments: arguments{
			required("backend", "string", "The type of the backend, such as s3."),
			required("config", "map", "The arguments of the backend."),
			optional("generate", "map", "The path and if_exists of a file to write the backend block to."),
			optional("encryption", "map", "How OpenTofu encrypts the state."),
			optional("disable_init", "bool", "Whether Terragrunt leaves the backend's own resources alone."),
			optional("disable_dependency_optimization", "bool", "Whether other units run init to read this one's outputs."),
		}},
		{Name: "feature", Labels: named, Doc: "A flag that --feature can set, which is read as feature.NAME.value.", Arguments: arguments{
			optional("default", "any", "Its value with no such flag."),
		}},
		{Name: "exclude", Single: true, Doc: "Leaves the unit out of runs of many units.", Arguments: arguments{
			required("if", "bool", "Whether it is left out."),
			required("actions", "list(string)", `The commands that leave it out, "all" or "all_except_output".`),
			optional("exclude_dependencies", "bool", "Whether its dependencies are left out too."),
			optional("no_run", "bool", "Whether a run of this unit alone does nothing either."),
		}},
		{Name: "errors", Single: true, Doc: "Which failures are retried or ignored.", Blocks: []*schema.Core{
			{Name: "retry", Labels: named, Doc: "Failures after which the command is run again.", Arguments: arguments{
				required("retryable_errors", "list(string)", "Patterns of their messages."),
				required("max_attempts", "number", "How often the command is run."),
				required("sleep_interval_sec", "number", "The seconds between two runs."),
			}},
			{Name: "ignore", Labels: named, Doc: "Failures that don't count.", Arguments: arguments{
				required("ignorable_errors", "list(string)", "Patterns of their messages."),
				optional("message", "string", "What is said in their place."),
				optional("signals", "map", "What is written to error-signals.json."),
			}},
		}},
		{Name: "catalog", Single: true, Doc: "Where the catalog command looks for modules.", Arguments: arguments{
			required("urls", "list(string)", "The repositories."),
			optional("default_template", "string", "The template for new units."),
			optional("no_shell", "bool", "Whether templates may not run commands."),
			optional("no_hooks", "bool", "Whether templates may not run hooks."),
		}},
		{Name: "engine", Single: true, Doc: "A plugin that runs Terraform in Terragrunt's place.", Arguments: arguments{
			required("source", "string", "Where it is."),
			optional("version", "string", "Its version."),
			optional("type", "string", "How it is called."),
			optional("meta", "map", "Its own settings."),
		}},
	},
}

// OtherForms are the top-level arguments that Terragrunt takes in place of blocks, or took before 1.0. They are not offered.
var OtherForms = []string{"generate", "remote_state", "skip", "retryable_errors", "retry_max_attempts", "retry_sleep_interval_sec"}

func component(name, doc string) *schema.Core {
	return &schema.Core{Name: name, Labels: named, Doc: doc, Arguments: arguments{
		required("source", "string", "Where it is copied from."),
		required("path", "string", "Where it is copied to, under .terragrunt-stack."),
		optional("values", "map", "What it reads as values.NAME."),
		optional("no_dot_terragrunt_stack", "bool", "Whether path starts from this directory."),
		optional("no_validation", "bool", "Whether the copy is left unchecked."),
		optional("update_source_with_cas", "bool", "Whether a relative source is rewritten for the content store."),
		optional("mutable", "bool", "Whether the copy may be changed."),
	}, Blocks: []*schema.Core{{Name: "autoinclude", Open: true, Doc: "Blocks and inputs that are added to the copy."}}}
}

// StackLanguage describes a terragrunt.stack.hcl.
var StackLanguage = &schema.Core{Blocks: []*schema.Core{
	localsRow,
	component("unit", "A unit of the stack."),
	component("stack", "A stack inside this one."),
	{Name: "include", Labels: named, Doc: "Takes the units and stacks of another stack file.", Arguments: arguments{required("path", "string", "The file.")}},
}}

// LanguageOf returns the description of a Terragrunt file. It returns nil for a values file, which may hold any argument.
func LanguageOf(path string) *schema.Core {
	switch filepath.Base(path) {
	case StackFile:
		return StackLanguage
	case ValuesFile:
		return nil
	}
	return UnitLanguage
}
