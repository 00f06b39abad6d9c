package schema

import "hcl-ls/analysis/dialect"

// TestFile describes the top level of a .tftest.hcl file.
var TestFile = &Core{RefusedBlocks: ConfigFile.BlockTypes(), Blocks: []*Core{
	{Name: "run", Labels: []string{"name"}, Kind: Run, TestRoot: "run", Prefix: "run.",
		Doc: "One plan or apply, and what must hold after it.",
		Arguments: []CoreArgument{
			{Name: "command", Type: "plan or apply", Static: true, Keywords: stages, Doc: "What to run. The default is apply."},
			{Name: "providers", Type: "map of provider references", Static: true, Names: Providers, Doc: "The provider configurations for this run."},
			{Name: "expect_failures", Type: "list of references", Addressing: OwnAddresses, Doc: "The conditions that must fail."},
			{Name: "state_key", Type: "string", Dialects: dialect.OnlyTerraform, Doc: "Which state this run uses."},
			{Name: "parallel", Type: "bool", Constant: true, Dialects: dialect.OnlyTerraform, Doc: "Whether it may run beside others."},
		},
		Blocks: append([]*Core{
			variables,
			{Name: "assert", Doc: "Something that should be true.", Arguments: conditionArguments},
			{Name: "module", Single: true, Doc: "Another module to run.", Arguments: []CoreArgument{
				{Name: "source", Type: "string", Required: true, Doc: "A local path or a registry address."},
				{Name: "version", Type: "string", Doc: "A version constraint."},
			}},
			{Name: "plan_options", Single: true, Doc: "Flags for the plan.", Arguments: []CoreArgument{
				{Name: "mode", Type: "normal or refresh-only", Static: true, Keywords: []string{"normal", "refresh-only"}, Doc: "The planning mode."},
				{Name: "refresh", Type: "bool", Constant: true, Doc: "Whether to refresh first."},
				{Name: "replace", Type: "list of references", Addressing: DeepAddresses, Doc: "What to replace."},
				{Name: "target", Type: "list of references", Addressing: DeepAddresses, Doc: "What to limit the plan to."},
			}},
		}, overrides...)},
	variables,
	{Name: "variable", Labels: []string{"name"}, Dialects: dialect.OnlyTerraform, Doc: "An input of the test file.", Arguments: []CoreArgument{
		typeArg, description, sensitive, ephemeral, defaultArg, nullable,
	}, Blocks: []*Core{validation}},
	{Name: "test", Single: true, Dialects: dialect.OnlyTerraform, Doc: "Settings for the file.", Arguments: []CoreArgument{
		{Name: "parallel", Type: "bool", Constant: true, Doc: "Whether runs may overlap."},
	}},
	{Name: "provider", Labels: []string{"name"}, FirstLabel: ProviderLabel, Open: true, Doc: "Configures a provider for the test."},
	{Name: "mock_provider", Labels: []string{"name"}, FirstLabel: ProviderLabel, Open: true, Fixed: mockProviderBodies, Doc: "Stands in for a provider."},
	overrides[0], overrides[1], overrides[2],
}}

// stages are the keywords for when something happens in a run.
var stages = []string{"plan", "apply"}

var overrides = func() []*Core {
	target := CoreArgument{Name: "target", Type: "address", Required: true, Static: true, Names: Addresses, Addressing: DeepAddresses, Doc: "What to override."}
	during := CoreArgument{Name: "override_during", Type: "plan or apply", Static: true, Keywords: stages, Dialects: dialect.OnlyTerraform, Doc: "When the values become known."}
	values := CoreArgument{Name: "values", Type: "object", Doc: "Its computed attributes."}
	return []*Core{
		{Name: "override_resource", Doc: "Gives a resource fixed results.", Arguments: []CoreArgument{target, values, during}},
		{Name: "override_data", Doc: "Gives a data source fixed results.", Arguments: []CoreArgument{target, values, during}},
		{Name: "override_module", Doc: "Gives a module fixed outputs.", Arguments: []CoreArgument{target, {Name: "outputs", Type: "object", Doc: "Its outputs."}, during}},
	}
}()
