package complete

import (
	"strings"

	"hcl-ls/analysis/schema"
)

// fixedBodies describes the blocks that the language leaves open, yet no
// provider defines: by block type, then by label.
var fixedBodies = map[string][]*schema.Core{
	"provisioner": {
		fixed("file", "destination! source content"),
		fixed("local-exec", "command! working_dir interpreter:list(string) environment:map(string) quiet:bool"),
		fixed("remote-exec", "inline:list(string) script scripts:list(string)"),
	},
	"connection": {fixed("", "host! type user password port:number timeout script_path private_key certificate agent:bool agent_identity host_key "+
		"target_platform bastion_host bastion_host_key bastion_port:number bastion_user bastion_password bastion_private_key bastion_certificate "+
		"proxy_scheme proxy_host proxy_port:number proxy_user_name proxy_user_password https:bool insecure:bool use_ntlm:bool cacert")},
	"cloud": {fixed("", "organization hostname token", fixed("workspaces", "name project tags:list(string)"))},
	"backend": {
		fixed("azurerm", "storage_account_name! container_name! key! resource_group_name subscription_id tenant_id client_id environment "+
			"use_azuread_auth:bool use_oidc:bool use_msi:bool snapshot:bool"),
		fixed("consul", "path! address scheme datacenter gzip:bool lock:bool"),
		fixed("cos", "bucket! region prefix key encrypt:bool acl"),
		fixed("gcs", "bucket! prefix credentials impersonate_service_account kms_encryption_key"),
		fixed("http", "address update_method lock_address lock_method unlock_address unlock_method username password retry_max:number"),
		fixed("kubernetes", "secret_suffix! namespace labels:map(string) in_cluster_config:bool config_path config_context"),
		fixed("local", "path workspace_dir"),
		fixed("oss", "bucket! region prefix key encrypt:bool acl tablestore_endpoint tablestore_table"),
		fixed("pg", "conn_str schema_name skip_schema_creation:bool skip_table_creation:bool skip_index_creation:bool"),
		fixed("remote", "organization hostname token", fixed("workspaces", "name prefix")),
		fixed("s3", "bucket! key! region profile encrypt:bool kms_key_id use_lockfile:bool dynamodb_table workspace_key_prefix acl "+
			"assume_role:object endpoints:object allowed_account_ids:list(string) use_path_style:bool skip_credentials_validation:bool "+
			"skip_region_validation:bool skip_requesting_account_id:bool skip_metadata_api_check:bool skip_s3_checksum:bool"),
	},
	"mock_provider": {fixed("", "alias source override_during:keyword",
		labelled(fixed("mock_resource", "defaults:object override_during:keyword")), labelled(fixed("mock_data", "defaults:object override_during:keyword")),
		schema.TestFile.Block("override_resource"), schema.TestFile.Block("override_data"))},
}

// fixed describes a body. Each argument is NAME:TYPE or the name of a string, with ! after a required one.
func fixed(name, arguments string, blocks ...*schema.Core) *schema.Core {
	core := &schema.Core{Name: name, Blocks: blocks}
	for argument := range strings.FieldsSeq(arguments) {
		argument, required := strings.CutSuffix(argument, "!")
		name, typeName, typed := strings.Cut(argument, ":")
		if !typed {
			typeName = "string"
		}
		core.Arguments = append(core.Arguments, schema.CoreArgument{Name: name, Type: typeName, Required: required, Static: typeName == "keyword"})
	}
	return core
}

func labelled(core *schema.Core) *schema.Core {
	core.Labels = []string{"type"}
	return core
}

// fixedBody returns the row of fixedBodies for a block, or nil.
func fixedBody(blockType, label string) *schema.Core {
	for _, core := range fixedBodies[blockType] {
		if core.Name == label || core.Name == "" {
			return core
		}
	}
	return nil
}
