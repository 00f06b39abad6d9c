package release

// Since gives the first release of each program that may have something. Zero stands for all of a program's releases.
// Where the release is in doubt it is the earlier one, so that no error is false.
type Since struct{ Terraform, OpenTofu Minor }

// What is more than a name.
var (
	// Refinements tell that an unknown is not null, or how it starts.
	Refinements = Since{Terraform: 106}
	// ShortCircuit lets && and || pass over a side that they don't need.
	ShortCircuit = Since{112, 110}
	// Namespaces are those of functions: provider::aws::arn_parse, core::upper.
	Namespaces = Since{108, 107}
	// OpenValidation lets a validation read more than its own variable.
	OpenValidation = Since{109, 109}
	// AttributeDefaults are the second argument of optional.
	AttributeDefaults = Since{Terraform: 103}
	ComputedImportID  = Since{Terraform: 106}
	ComputedSource    = Since{115, 108}
	TerraformData     = Since{Terraform: 104}
	Ephemeral         = Since{110, 111}
)

// Functions holds the built-in functions that came after Terraform 1.0.
var Functions = map[string]Since{
	"startswith":      {Terraform: 103},
	"endswith":        {Terraform: 103},
	"timecmp":         {Terraform: 103},
	"strcontains":     {Terraform: 105},
	"plantimestamp":   {Terraform: 105},
	"issensitive":     {108, 107},
	"templatestring":  {109, 107},
	"ephemeralasnull": Ephemeral,
	"convert":         {115, Never},
}

// Members holds the core blocks and arguments that came after Terraform 1.0, by their paths from the top of a file.
var Members = map[string]Since{
	"moved":             {Terraform: 101},
	"variable.nullable": {Terraform: 101},
	"terraform.cloud":   {Terraform: 101},
	"resource.lifecycle.replace_triggered_by": {Terraform: 102},
	"resource.lifecycle.precondition":         {Terraform: 102},
	"resource.lifecycle.postcondition":        {Terraform: 102},
	"data.lifecycle":                          {Terraform: 102},
	"output.precondition":                     {Terraform: 102},
	"check":                                   {Terraform: 105},
	"import":                                  {Terraform: 105},
	"import.for_each":                         {107, 107},
	"import.identity":                         {112, Never},
	"removed":                                 {107, 107},
	"removed.lifecycle":                       {OpenTofu: 110},
	"removed.provisioner":                     {109, 110},
	"provider.for_each":                       {Never, 109},
	"ephemeral":                               Ephemeral,
	"variable.ephemeral":                      Ephemeral,
	"output.ephemeral":                        Ephemeral,
	"resource.lifecycle.enabled":              {Never, 111},
	"data.lifecycle.enabled":                  {Never, 111},
	"module.lifecycle":                        {Never, 111},
	"action":                                  {112, Never},
	"variable.deprecated":                     {115, 110},
	"output.deprecated":                       {115, 110},
	"variable.const":                          {115, Never},
	"output.type":                             {115, Never},
}
