package schema

// Core describes a block that the language itself defines.
type Core struct {
	Name      string
	Labels    []string
	Doc       string
	Arguments []CoreArgument
	Blocks    []*Core
	// Open says that the block also holds what a provider, a module or the user defines.
	Open bool
}

// CoreArgument is an argument that the language itself defines.
type CoreArgument struct {
	Name, Type, Doc string
	Required        bool
	// Static says that the expression is read as written, and not evaluated.
	Static bool
}

// Argument returns the argument with that name, or nil.
func (c *Core) Argument(name string) *CoreArgument {
	for i := 0; c != nil && i < len(c.Arguments); i++ {
		if c.Arguments[i].Name == name {
			return &c.Arguments[i]
		}
	}
	return nil
}

// Block returns the nested block of that type, or nil.
func (c *Core) Block(name string) *Core {
	for i := 0; c != nil && i < len(c.Blocks); i++ {
		if c.Blocks[i].Name == name {
			return c.Blocks[i]
		}
	}
	return nil
}

var (
	count       = CoreArgument{Name: "count", Type: "number", Doc: "How many instances to make. It must be known at plan."}
	forEach     = CoreArgument{Name: "for_each", Type: "map or set(string)", Doc: "Makes one instance for each key. The keys must be known at plan."}
	dependsOn   = CoreArgument{Name: "depends_on", Type: "list of references", Doc: "What must be applied first. It puts off reading data sources while those have changes."}
	providerArg = CoreArgument{Name: "provider", Type: "provider reference", Static: true, Doc: "The provider configuration to use, such as aws.west."}
	description = CoreArgument{Name: "description", Type: "string", Static: true, Doc: "What it is for."}
	sensitive   = CoreArgument{Name: "sensitive", Type: "bool", Doc: "Hides the value, and all that is derived from it, in output."}
	ephemeral   = CoreArgument{Name: "ephemeral", Type: "bool", Doc: "Keeps the value out of plans and states."}
	deprecated  = CoreArgument{Name: "deprecated", Type: "string", Doc: "A warning for those who still use it."}
	typeArg     = CoreArgument{Name: "type", Type: "type constraint", Static: true, Doc: "The type that the value is converted to."}

	conditionArguments = []CoreArgument{
		{Name: "condition", Type: "bool", Required: true, Doc: "What must be true."},
		{Name: "error_message", Type: "string", Required: true, Doc: "What to say when it is false."},
	}
	precondition  = &Core{Name: "precondition", Doc: "Must hold before this is evaluated.", Arguments: conditionArguments}
	postcondition = &Core{Name: "postcondition", Doc: "Must hold of the result, which is self.", Arguments: conditionArguments}
	assert        = &Core{Name: "assert", Doc: "Something that should be true.", Arguments: conditionArguments}
	enabled       = CoreArgument{Name: "enabled", Type: "bool", Doc: "OpenTofu only: whether the single instance exists."}
	destroy       = CoreArgument{Name: "destroy", Type: "bool", Doc: "Whether to destroy the object, or only forget it."}

	connection  = &Core{Name: "connection", Open: true, Doc: "How provisioners reach the machine."}
	provisioner = &Core{Name: "provisioner", Labels: []string{"type"}, Open: true, Doc: "A command to run after creating, or before destroying.",
		Arguments: []CoreArgument{
			{Name: "when", Type: "create or destroy", Static: true, Doc: "When it runs."},
			{Name: "on_failure", Type: "fail or continue", Static: true, Doc: "What a failure does to the apply."},
		}, Blocks: []*Core{connection}}
	readLifecycle = &Core{Name: "lifecycle", Doc: "Conditions on the read.", Arguments: []CoreArgument{enabled}, Blocks: []*Core{precondition, postcondition}}
	dataSource    = &Core{Name: "data", Labels: []string{"type", "name"}, Open: true, Doc: "Reads something that is managed elsewhere.",
		Arguments: []CoreArgument{count, forEach, providerArg, dependsOn}, Blocks: []*Core{readLifecycle}}
	variables = &Core{Name: "variables", Open: true, Doc: "Values for the input variables."}
)

// Dynamic describes a dynamic block, which may stand for any of a provider's nested blocks.
var Dynamic = &Core{Name: "dynamic", Labels: []string{"type"}, Doc: "Makes one nested block for each element.",
	Arguments: []CoreArgument{
		{Name: "for_each", Type: "collection", Required: true, Doc: "The elements. They need not be known at plan."},
		{Name: "iterator", Type: "name", Static: true, Doc: "The name for the current element. The default is the block's label."},
		{Name: "labels", Type: "list(string)", Doc: "The labels of each block."},
	},
	Blocks: []*Core{{Name: "content", Open: true, Doc: "The body of each block."}}}

// ConfigFile describes the top level of a .tf file.
var ConfigFile = &Core{Blocks: []*Core{
	{Name: "resource", Labels: []string{"type", "name"}, Open: true, Doc: "An object that this configuration manages.",
		Arguments: []CoreArgument{count, forEach, providerArg, dependsOn},
		Blocks: []*Core{connection, provisioner, {Name: "lifecycle", Doc: "How the resource is changed and replaced.",
			Arguments: []CoreArgument{
				{Name: "create_before_destroy", Type: "bool", Doc: "Creates a replacement before it destroys the old object."},
				{Name: "prevent_destroy", Type: "bool", Doc: "Fails any plan that would destroy the object."},
				{Name: "ignore_changes", Type: "list of attributes, or all", Static: true, Doc: "Arguments that only matter at creation."},
				{Name: "replace_triggered_by", Type: "list of references", Static: true, Doc: "Replaces the object when these change."},
				enabled, destroy,
			},
			Blocks: []*Core{precondition, postcondition, {Name: "action_trigger", Doc: "Runs actions on events.", Arguments: []CoreArgument{
				{Name: "events", Type: "list of events", Required: true, Static: true, Doc: "When to run them, such as after_create."},
				{Name: "actions", Type: "list of references", Required: true, Static: true, Doc: "The actions to run."},
				{Name: "condition", Type: "bool", Static: true, Doc: "Whether to run them."},
			}}}}}},
	dataSource,
	{Name: "ephemeral", Labels: []string{"type", "name"}, Open: true, Doc: "Something that is opened for one run and never stored.",
		Arguments: []CoreArgument{count, forEach, providerArg, dependsOn}, Blocks: []*Core{readLifecycle}},
	{Name: "module", Labels: []string{"name"}, Open: true, Doc: "Calls another module.",
		Arguments: []CoreArgument{
			{Name: "source", Type: "string", Required: true, Doc: "A local path, a registry address or a URL."},
			{Name: "version", Type: "string", Doc: "A version constraint, for a registry module."},
			count, forEach, dependsOn,
			{Name: "providers", Type: "map of provider references", Static: true, Doc: "The provider configurations that the module gets."},
		},
		Blocks: []*Core{{Name: "lifecycle", Doc: "OpenTofu only: whether the module exists.", Arguments: []CoreArgument{enabled}}}},
	{Name: "variable", Labels: []string{"name"}, Doc: "An input of the module.",
		Arguments: []CoreArgument{
			typeArg, description, sensitive, ephemeral, deprecated,
			{Name: "default", Type: "any", Doc: "The value when none is given."},
			{Name: "nullable", Type: "bool", Doc: "If false, a null argument takes the default."},
			{Name: "const", Type: "bool", Doc: "Whether module sources may use the value."},
		},
		Blocks: []*Core{{Name: "validation", Doc: "A rule for the value.", Arguments: conditionArguments}}},
	{Name: "output", Labels: []string{"name"}, Doc: "A result of the module.",
		Arguments: []CoreArgument{{Name: "value", Type: "any", Required: true, Doc: "The result."}, typeArg, description, sensitive, ephemeral, deprecated, dependsOn},
		Blocks:    []*Core{precondition}},
	{Name: "locals", Open: true, Doc: "Names for values inside the module."},
	{Name: "provider", Labels: []string{"name"}, Open: true, Doc: "Configures a provider.",
		Arguments: []CoreArgument{
			{Name: "alias", Type: "string", Doc: "A name for an extra configuration."},
			{Name: "version", Type: "string", Doc: "A version constraint. Prefer required_providers."},
			{Name: "for_each", Type: "map or set(string)", Doc: "OpenTofu only: one configuration for each key."},
		}},
	{Name: "terraform", Doc: "Settings of Terraform itself.",
		Arguments: []CoreArgument{
			{Name: "required_version", Type: "string", Static: true, Doc: "The versions of Terraform that the module works with."},
			{Name: "experiments", Type: "list of names", Static: true, Doc: "Language experiments to turn on."},
			{Name: "language", Type: "name", Static: true, Doc: "The edition of the language."},
		},
		Blocks: []*Core{
			{Name: "required_providers", Open: true, Doc: "The source and versions of each provider."},
			{Name: "backend", Labels: []string{"type"}, Open: true, Doc: "Where the state is kept."},
			{Name: "cloud", Open: true, Doc: "Runs and state in HCP Terraform."},
			{Name: "provider_meta", Labels: []string{"provider"}, Open: true, Doc: "Data about this module for a provider."},
			{Name: "encryption", Open: true, Doc: "OpenTofu only: encryption of states and plans."},
		}},
	{Name: "check", Labels: []string{"name"}, Doc: "Assertions that warn, and never fail a plan.", Blocks: []*Core{dataSource, assert}},
	{Name: "import", Doc: "Adopts an object that already exists.",
		Arguments: []CoreArgument{
			{Name: "to", Type: "resource address", Required: true, Static: true, Doc: "The instance that will manage it."},
			{Name: "id", Type: "string", Doc: "The object's id. It must be known at plan."},
			{Name: "identity", Type: "object", Doc: "The object's identity, in place of id."},
			forEach, providerArg,
		}},
	{Name: "moved", Doc: "Keeps an object when its address changes.",
		Arguments: []CoreArgument{
			{Name: "from", Type: "address", Required: true, Static: true, Doc: "The old address."},
			{Name: "to", Type: "address", Required: true, Static: true, Doc: "The new address."},
		}},
	{Name: "removed", Doc: "Stops managing an object.",
		Arguments: []CoreArgument{{Name: "from", Type: "address", Required: true, Static: true, Doc: "The address that is gone."}},
		Blocks:    []*Core{{Name: "lifecycle", Doc: "What happens to the object.", Arguments: []CoreArgument{destroy}}, connection, provisioner}},
	{Name: "action", Labels: []string{"type", "name"}, Open: true, Doc: "An operation of a provider that events can run.",
		Arguments: []CoreArgument{count, forEach, providerArg},
		Blocks:    []*Core{{Name: "config", Open: true, Doc: "The action's arguments."}}},
}}

// TestFile describes the top level of a .tftest.hcl file.
var TestFile = &Core{Blocks: []*Core{
	{Name: "run", Labels: []string{"name"}, Doc: "One plan or apply, and what must hold after it.",
		Arguments: []CoreArgument{
			{Name: "command", Type: "plan or apply", Static: true, Doc: "What to run. The default is apply."},
			{Name: "providers", Type: "map of provider references", Static: true, Doc: "The provider configurations for this run."},
			{Name: "expect_failures", Type: "list of references", Doc: "The conditions that must fail."},
			{Name: "state_key", Type: "string", Doc: "Which state this run uses."},
			{Name: "parallel", Type: "bool", Doc: "Whether it may run beside others."},
		},
		Blocks: append([]*Core{
			variables, assert,
			{Name: "module", Doc: "Another module to run.", Arguments: []CoreArgument{
				{Name: "source", Type: "string", Required: true, Doc: "A local path or a registry address."},
				{Name: "version", Type: "string", Doc: "A version constraint."},
			}},
			{Name: "plan_options", Doc: "Flags for the plan.", Arguments: []CoreArgument{
				{Name: "mode", Type: "normal or refresh-only", Static: true, Doc: "The planning mode."},
				{Name: "refresh", Type: "bool", Doc: "Whether to refresh first."},
				{Name: "replace", Type: "list of references", Doc: "What to replace."},
				{Name: "target", Type: "list of references", Doc: "What to limit the plan to."},
			}},
		}, overrides...)},
	variables,
	{Name: "test", Doc: "Settings for the file.", Arguments: []CoreArgument{{Name: "parallel", Type: "bool", Doc: "Whether runs may overlap."}}},
	{Name: "provider", Labels: []string{"name"}, Open: true, Doc: "Configures a provider for the test."},
	{Name: "mock_provider", Labels: []string{"name"}, Open: true, Doc: "Stands in for a provider."},
	overrides[0], overrides[1], overrides[2],
}}

var overrides = func() []*Core {
	target := CoreArgument{Name: "target", Type: "address", Required: true, Static: true, Doc: "What to override."}
	during := CoreArgument{Name: "override_during", Type: "plan or apply", Static: true, Doc: "When the values become known."}
	values := CoreArgument{Name: "values", Type: "object", Doc: "Its computed attributes."}
	return []*Core{
		{Name: "override_resource", Doc: "Gives a resource fixed results.", Arguments: []CoreArgument{target, values, during}},
		{Name: "override_data", Doc: "Gives a data source fixed results.", Arguments: []CoreArgument{target, values, during}},
		{Name: "override_module", Doc: "Gives a module fixed outputs.", Arguments: []CoreArgument{target, {Name: "outputs", Type: "object", Doc: "Its outputs."}, during}},
	}
}()
