package schema

import "strings"

// The [Core.Fixed] of the blocks that the language leaves open, yet no provider defines.
var (
	provisionerBodies = []*Core{
		fixed("file", "destination! source content"),
		fixed("local-exec", "command! working_dir interpreter:list(string) environment:map(string) quiet:bool"),
		fixed("remote-exec", "inline:list(string) script scripts:list(string)"),
	}
	connectionBodies = []*Core{fixed("", "host! type user password port:number timeout script_path private_key certificate agent:bool agent_identity host_key "+
		"target_platform bastion_host bastion_host_key bastion_port:number bastion_user bastion_password bastion_private_key bastion_certificate "+
		"proxy_scheme proxy_host proxy_port:number proxy_user_name proxy_user_password https:bool insecure:bool use_ntlm:bool cacert")}
	cloudBodies   = []*Core{fixed("", "organization hostname token", workspaces("name project tags:list(string)"))}
	backendBodies = []*Core{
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
		fixed("remote", "organization hostname token", workspaces("name prefix")),
		fixed("s3", "bucket! key! region profile encrypt:bool kms_key_id use_lockfile:bool dynamodb_table workspace_key_prefix acl "+
			"assume_role:object endpoints:object allowed_account_ids:list(string) use_path_style:bool skip_credentials_validation:bool "+
			"skip_region_validation:bool skip_requesting_account_id:bool skip_metadata_api_check:bool skip_s3_checksum:bool"),
	}
	mockProviderBodies = []*Core{mocking(fixed("", "alias source",
		mock("mock_resource", Managed), mock("mock_data", Data), overrides[0], overrides[1]))}
)

// fixed describes a body. Each argument is NAME:TYPE or the name of a string, with ! after a required one.
func fixed(name, arguments string, blocks ...*Core) *Core {
	core := &Core{Name: name, Blocks: blocks}
	for argument := range strings.FieldsSeq(arguments) {
		argument, required := strings.CutSuffix(argument, "!")
		name, typeName, typed := strings.Cut(argument, ":")
		if !typed {
			typeName = "string"
		}
		core.Arguments = append(core.Arguments, CoreArgument{Name: name, Type: typeName, Required: required})
	}
	return core
}

func workspaces(arguments string) *Core {
	core := fixed("workspaces", arguments)
	core.Single = true
	return core
}

// mock describes a block that gives defaults to a resource type of some mode.
func mock(name string, mode Mode) *Core {
	core := mocking(fixed(name, "defaults:object"))
	core.Labels = []string{"type"}
	core.FirstLabel = ResourceTypeLabel
	core.Mode = mode
	return core
}

// mocking adds the argument that says when mocked values become known.
func mocking(core *Core) *Core {
	core.Arguments = append(core.Arguments, CoreArgument{Name: "override_during", Type: "keyword", Static: true, Keywords: stages})
	return core
}
