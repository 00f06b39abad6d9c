package schema

import "hcl-ls/analysis/dialect"

// The rows that several blocks share.
var (
	count       = CoreArgument{Name: "count", Type: "number", Doc: "How many instances to make. It must be known at plan."}
	forEach     = CoreArgument{Name: "for_each", Type: "map or set(string)", Doc: "Makes one instance for each key. The keys must be known at plan."}
	dependsOn   = CoreArgument{Name: "depends_on", Type: "list of references", Final: true, Names: Dependencies, Addressing: OwnAddresses, Doc: "What must be applied first. It puts off reading data sources while those have changes."}
	providerArg = CoreArgument{Name: "provider", Type: "provider reference", Static: true, Names: Providers, Doc: "The provider configuration to use, such as aws.west."}
	description = CoreArgument{Name: "description", Type: "string", Static: true, Constant: true, Doc: "What it is for."}
	sensitive   = CoreArgument{Name: "sensitive", Type: "bool", Constant: true, Doc: "Hides the value, and all that is derived from it, in output."}
	ephemeral   = CoreArgument{Name: "ephemeral", Type: "bool", Constant: true, Doc: "Keeps the value out of plans and states."}
	deprecated  = CoreArgument{Name: "deprecated", Type: "string", Constant: true, Doc: "A warning for those who still use it."}
	defaultArg  = CoreArgument{Name: "default", Type: "any", Doc: "The value when none is given."}
	nullable    = CoreArgument{Name: "nullable", Type: "bool", Constant: true, Doc: "If false, a null argument takes the default."}
	typeArg     = CoreArgument{Name: "type", Type: "type constraint", Static: true, Doc: "The type that the value is converted to."}

	conditionArguments = []CoreArgument{
		{Name: "condition", Type: "bool", Required: true, MustRefer: true, Doc: "What must be true."},
		{Name: "error_message", Type: "string", Required: true, Doc: "What to say when it is false."},
	}
	precondition  = &Core{Name: "precondition", Final: true, Doc: "Must hold before this is evaluated.", Arguments: conditionArguments}
	postcondition = &Core{Name: "postcondition", Final: true, HasSelf: true, Doc: "Must hold of the result, which is self.", Arguments: conditionArguments}
	validation    = &Core{Name: "validation", Final: true, Doc: "A rule for the value.", Arguments: conditionArguments}
	enabled       = CoreArgument{Name: "enabled", Type: "bool", Dialects: dialect.OnlyOpenTofu, Doc: "OpenTofu only: whether the single instance exists."}

	connection  = &Core{Name: "connection", Single: true, HasSelf: true, Open: true, Fixed: connectionBodies, Doc: "How provisioners reach the machine."}
	provisioner = &Core{Name: "provisioner", Labels: []string{"type"}, HasSelf: true, Open: true, Escapes: true, Fixed: provisionerBodies,
		Doc: "A command to run after creating, or before destroying.",
		Arguments: []CoreArgument{
			{Name: "when", Type: "create or destroy", Static: true, Keywords: []string{"create", "destroy"}, MayQuote: true, Doc: "When it runs."},
			{Name: "on_failure", Type: "fail or continue", Static: true, Keywords: []string{"fail", "continue"}, MayQuote: true, Doc: "What a failure does to the apply."},
		}, Blocks: []*Core{connection}}
	readLifecycle = &Core{Name: "lifecycle", Single: true, Doc: "Conditions on the read.", Arguments: []CoreArgument{enabled}, Blocks: []*Core{precondition, postcondition},
		RefusedArguments: []string{"create_before_destroy", "prevent_destroy", "ignore_changes", "replace_triggered_by"}}
	dataSource = &Core{Name: "data", Labels: []string{"type", "name"}, FirstLabel: ResourceTypeLabel, Open: true, Escapes: true, Kind: Resource, Mode: Data, Root: "data", Prefix: "data.",
		Single: true, RefusedBlocks: []string{"locals"},
		Doc:       "Reads something that is managed elsewhere.",
		Arguments: []CoreArgument{count, forEach, providerArg, dependsOn}, Blocks: []*Core{readLifecycle}}
	variables = &Core{Name: "variables", Single: true, Open: true, Doc: "Values for the input variables."}
)

// Dynamic describes a dynamic block, which may stand for any of a provider's nested blocks.
var Dynamic = &Core{Name: "dynamic", Labels: []string{"type"}, FirstLabel: BlockTypeLabel, Doc: "Makes one nested block for each element.",
	Arguments: []CoreArgument{
		{Name: "for_each", Type: "collection", Required: true, Doc: "The elements. They need not be known at plan."},
		{Name: "iterator", Type: "name", Static: true, Doc: "The name for the current element. The default is the block's label."},
		{Name: "labels", Type: "list(string)", Doc: "The labels of each block."},
	},
	Blocks: []*Core{{Name: "content", Single: true, Open: true, Doc: "The body of each block."}}}

// Escape describes the block whose members are those of the block around it, even if the language has taken their names:
//
//	_ { count = 2 }
var Escape = &Core{Name: "_", Single: true, Open: true, Doc: "Arguments for the provider or the module, whose names may be those of meta-arguments."}

// ConfigFile describes the top level of a .tf file.
var ConfigFile = &Core{RefusedBlocks: []string{"required_providers", "backend"}, Blocks: []*Core{
	{Name: "resource", Labels: []string{"type", "name"}, FirstLabel: ResourceTypeLabel, Open: true, Escapes: true, Kind: Resource, Mode: Managed, Root: "resource",
		RefusedBlocks: []string{"locals"},
		Doc:           "An object that this configuration manages.",
		Arguments:     []CoreArgument{count, forEach, providerArg, dependsOn},
		Blocks: []*Core{connection, provisioner, {Name: "lifecycle", Single: true, Doc: "How the resource is changed and replaced.",
			Arguments: []CoreArgument{
				{Name: "create_before_destroy", Type: "bool", Constant: true, Doc: "Creates a replacement before it destroys the old object."},
				{Name: "prevent_destroy", Type: "bool", Constant: true, LaterOpenTofu: true, Doc: "Fails any plan that would destroy the object."},
				{Name: "ignore_changes", Type: "list of attributes, or all", Static: true, Doc: "Arguments that only matter at creation."},
				{Name: "replace_triggered_by", Type: "list of references", Static: true, Names: Addresses, Addressing: OwnAddresses, Doc: "Replaces the object when these change."},
				enabled,
				{Name: "destroy", Type: "bool", Constant: true, Dialects: dialect.Neither, LaterOpenTofu: true, Doc: "OpenTofu after 1.11 only: whether to destroy the object, or only forget it."},
			},
			Blocks: []*Core{precondition, postcondition, {Name: "action_trigger", Dialects: dialect.OnlyTerraform, Doc: "Runs actions on events.", Arguments: []CoreArgument{
				{Name: "events", Type: "list of events", Required: true, Static: true, Doc: "When to run them, such as after_create.",
					Keywords: []string{"before_create", "after_create", "before_update", "after_update"}},
				{Name: "actions", Type: "list of references", Required: true, Static: true, Names: Addresses, Doc: "The actions to run."},
				{Name: "condition", Type: "bool", Static: true, Names: Addresses, Doc: "Whether to run them."},
			}}}}}},
	dataSource,
	{Name: "ephemeral", Labels: []string{"type", "name"}, FirstLabel: ResourceTypeLabel, Open: true, Escapes: true, Kind: Resource, Mode: Ephemeral, Root: "ephemeral", Prefix: "ephemeral.",
		RefusedBlocks: []string{"locals", "provisioner"},
		Doc:           "Something that is opened for one run and never stored.",
		Arguments:     []CoreArgument{count, forEach, providerArg, dependsOn}, Blocks: []*Core{readLifecycle}},
	{Name: "module", Labels: []string{"name"}, Open: true, Escapes: true, Kind: Call, Root: "module", Prefix: "module.",
		Doc: "Calls another module.",
		Arguments: []CoreArgument{
			{Name: "source", Type: "string", Required: true, Doc: "A local path, a registry address or a URL."},
			{Name: "version", Type: "string", Doc: "A version constraint, for a registry module."},
			count, forEach, dependsOn,
			{Name: "providers", Type: "map of provider references", Static: true, Names: Providers, Doc: "The provider configurations that the module gets."},
		},
		Blocks: []*Core{{Name: "lifecycle", Single: true, Dialects: dialect.OnlyOpenTofu, Doc: "OpenTofu only: whether the module exists.", Arguments: []CoreArgument{enabled}}}},
	{Name: "variable", Labels: []string{"name"}, Kind: Variable, Root: "var", Prefix: "var.",
		RefusedArguments: []string{"count", "for_each", "value"},
		Doc:              "An input of the module.",
		Arguments: []CoreArgument{
			typeArg, description, sensitive, ephemeral, deprecated, defaultArg, nullable,
			{Name: "const", Type: "bool", Constant: true, Dialects: dialect.OnlyTerraform, LaterOpenTofu: true, Doc: "Whether module sources may use the value."},
		},
		Blocks: []*Core{validation}},
	{Name: "output", Labels: []string{"name"}, Kind: Output, TestRoot: "output", Prefix: "output:",
		RefusedArguments: []string{"count", "for_each", "default"}, RefusedBlocks: []string{"postcondition"},
		Doc: "A result of the module.",
		Arguments: []CoreArgument{
			{Name: "value", Type: "any", Required: true, Doc: "The result."},
			{Name: "type", Type: typeArg.Type, Static: true, Dialects: dialect.OnlyTerraform, Doc: typeArg.Doc},
			description, sensitive, ephemeral, deprecated, dependsOn,
		},
		Blocks: []*Core{precondition}},
	{Name: "locals", Open: true, Kind: Local, Root: "local", Prefix: "local.",
		Doc: "Names for values inside the module."},
	{Name: "provider", Labels: []string{"name"}, FirstLabel: ProviderLabel, Open: true, Escapes: true, Kind: ProviderConfig, Prefix: "provider:",
		RefusedArguments: []string{"count", "depends_on", "source"}, RefusedBlocks: []string{"lifecycle", "locals"},
		Doc: "Configures a provider.",
		Arguments: []CoreArgument{
			{Name: "alias", Type: "string", Constant: true, Doc: "A name for an extra configuration."},
			{Name: "version", Type: "string", Constant: true, Doc: "A version constraint. Prefer required_providers."},
			{Name: "for_each", Type: "map or set(string)", Dialects: dialect.OnlyOpenTofu, Doc: "OpenTofu only: one configuration for each key."},
		}},
	{Name: "terraform", Kind: Settings, Doc: "Settings of Terraform itself.",
		Arguments: []CoreArgument{
			{Name: "required_version", Type: "string", Static: true, Doc: "The versions of Terraform that the module works with."},
			{Name: "experiments", Type: "list of names", Static: true, Doc: "Language experiments to turn on."},
			{Name: "language", Type: "name", Static: true, Keywords: []string{"TF2021"}, Doc: "The edition of the language."},
		},
		Blocks: []*Core{
			{Name: "required_providers", Single: true, Open: true, Doc: "The source and versions of each provider."},
			{Name: "backend", Labels: []string{"type"}, Single: true, Open: true, Fixed: backendBodies, Doc: "Where the state is kept."},
			{Name: "cloud", Single: true, Open: true, Fixed: cloudBodies, Doc: "Runs and state in HCP Terraform."},
			{Name: "provider_meta", Labels: []string{"provider"}, FirstLabel: ProviderLabel, Open: true, Constant: true, Doc: "Data about this module for a provider."},
			{Name: "encryption", Single: true, Open: true, Dialects: dialect.OnlyOpenTofu, Doc: "OpenTofu only: encryption of states and plans."},
		}},
	{Name: "check", Labels: []string{"name"}, Kind: Check, TestRoot: "check", Prefix: "check:", Final: true,
		Doc: "Assertions that warn, and never fail a plan.", Blocks: []*Core{
			dataSource,
			{Name: "assert", Required: true, Doc: "Something that should be true.", Arguments: conditionArguments},
		}},
	{Name: "import", Kind: Import, Final: true, OneOf: []string{"id", "identity"}, Doc: "Adopts an object that already exists.",
		Arguments: []CoreArgument{
			{Name: "to", Type: "resource address", Required: true, Static: true, Names: Addresses, Addressing: DeepAddresses, Doc: "The instance that will manage it."},
			{Name: "id", Type: "string", Doc: "The object's id. It must be known at plan."},
			{Name: "identity", Type: "object", Dialects: dialect.OnlyTerraform, LaterOpenTofu: true, Doc: "The object's identity, in place of id."},
			forEach, providerArg,
		}},
	{Name: "moved", Kind: Moved, Final: true, Doc: "Keeps an object when its address changes.",
		Arguments: []CoreArgument{
			{Name: "from", Type: "address", Required: true, Static: true, Names: Addresses, Addressing: DeepAddresses, Doc: "The old address."},
			{Name: "to", Type: "address", Required: true, Static: true, Names: Addresses, Addressing: DeepAddresses, Doc: "The new address."},
		}},
	{Name: "removed", Kind: Removed, Doc: "Stops managing an object.",
		Arguments: []CoreArgument{{Name: "from", Type: "address", Required: true, Static: true, Names: Addresses, Addressing: DeepAddresses, Doc: "The address that is gone."}},
		Blocks: []*Core{{Name: "lifecycle", Single: true, Doc: "What happens to the object.", Arguments: []CoreArgument{
			{Name: "destroy", Type: "bool", Constant: true, Doc: "Whether to destroy the object, or only forget it."},
		}}, connection, provisioner}},
	{Name: "action", Labels: []string{"type", "name"}, Open: true, Root: "action", Prefix: "action:", Dialects: dialect.OnlyTerraform,
		Doc:       "An operation of a provider that events can run.",
		Arguments: []CoreArgument{count, forEach, providerArg},
		Blocks:    []*Core{{Name: "config", Single: true, Open: true, Doc: "The action's arguments."}}},
}}
