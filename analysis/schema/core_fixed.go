package schema

import (
	"slices"
	"strings"

	"hcl-ls/analysis/dialect"
)

// The [Core.Fixed] of the blocks that the language leaves open, yet no provider defines.
var (
	provisionerBodies = []*Core{
		oneOf(fixed("file", "destination! source content"), "source", "content"),
		fixed("local-exec", "command! working_dir interpreter:list(string) environment:map(string) quiet:bool"),
		oneOf(fixed("remote-exec", "inline:list(string) script scripts:list(string)"), "inline", "script", "scripts"),
	}
	connectionBodies = []*Core{fixed("", "host! type user password port:number timeout script_path private_key certificate agent:bool agent_identity host_key "+
		"target_platform bastion_host bastion_host_key bastion_port:number bastion_user bastion_password bastion_private_key bastion_certificate "+
		"proxy_scheme proxy_host proxy_port:number proxy_user_name proxy_user_password https:bool insecure:bool use_ntlm:bool cacert")}
	cloudBodies = []*Core{fixed("", "organization hostname token", single("workspaces", "name project tags:collection"))}
	// backendBodies has the arguments of both programs, and of their earlier releases.
	backendBodies = []*Core{
		fixed("azurerm", "storage_account_name! container_name! key! resource_group_name subscription_id tenant_id environment metadata_host endpoint "+
			"client_id client_id_file_path client_secret client_secret_file_path client_certificate client_certificate_path client_certificate_password "+
			"access_key sas_token use_azuread_auth:bool use_oidc:bool use_msi:bool use_cli:bool use_aks_workload_identity:bool use_microsoft_graph:bool "+
			"msi_endpoint oidc_token oidc_token_file_path oidc_request_url oidc_request_token ado_pipeline_service_connection_id "+
			"snapshot:bool lookup_blob_endpoint:bool timeout_seconds:number"),
		fixed("consul", "path! address scheme datacenter access_token http_auth gzip:bool lock:bool ca_file cert_file key_file"),
		fixed("cos", "bucket! region prefix key encrypt:bool acl accelerate:bool endpoint domain secret_id secret_key security_token "+
			"shared_credentials_dir profile cam_role_name", open("assume_role")),
		fixed("gcs", "bucket! prefix credentials access_token impersonate_service_account impersonate_service_account_delegates:list(string) "+
			"encryption_key kms_encryption_key storage_custom_endpoint universe_domain"),
		fixed("http", "address update_method lock_address lock_method unlock_address unlock_method username password headers:map(string) "+
			"retry_max:number retry_wait_min:number retry_wait_max:number skip_cert_verification:bool "+
			"client_ca_certificate_pem client_certificate_pem client_private_key_pem"),
		fixed("inmem", "lock_id"),
		fixed("kubernetes", "secret_suffix! namespace labels:map(string) in_cluster_config:bool load_config_file:bool config_path config_paths:list(string) "+
			"config_context config_context_auth_info config_context_cluster host username password token insecure:bool proxy_url "+
			"client_certificate client_key cluster_ca_certificate", open("exec")),
		fixed("local", "path workspace_dir"),
		inTerraform(fixed("oci", "bucket! namespace! key region workspace_key_prefix kms_key_id sse_customer_key sse_customer_key_sha256 "+
			"sse_customer_algorithm auth config_file_profile tenancy_ocid user_ocid fingerprint private_key private_key_path private_key_password")),
		fixed("oss", "bucket! region prefix key encrypt:bool acl endpoint sts_endpoint tablestore_endpoint tablestore_instance_name tablestore_table "+
			"access_key secret_key security_token ecs_role_name shared_credentials_file profile "+
			"assume_role_role_arn assume_role_session_name assume_role_policy assume_role_session_expiration:number", open("assume_role")),
		fixed("pg", "conn_str schema_name table_name index_name skip_schema_creation:bool skip_table_creation:bool skip_index_creation:bool"),
		fixed("remote", "organization hostname token", single("workspaces", "name prefix")),
		fixed("s3", "bucket! key! region profile encrypt:bool kms_key_id sse_customer_key use_lockfile:bool dynamodb_table workspace_key_prefix acl "+
			"state_tags:map(string) lock_tags:map(string) access_key secret_key token use_legacy_workflow:bool "+
			"shared_config_files:list(string) shared_credentials_files:list(string) shared_credentials_file "+
			"allowed_account_ids:list(string) forbidden_account_ids:list(string) assume_role:object assume_role_with_web_identity:object "+
			"role_arn session_name external_id assume_role_duration_seconds:number assume_role_policy assume_role_policy_arns:list(string) "+
			"assume_role_tags:map(string) assume_role_transitive_tag_keys:list(string) "+
			"endpoints:object endpoint dynamodb_endpoint iam_endpoint sts_endpoint sts_region use_dualstack_endpoint:bool use_fips_endpoint:bool "+
			"ec2_metadata_service_endpoint ec2_metadata_service_endpoint_mode use_path_style:bool force_path_style:bool "+
			"custom_ca_bundle insecure:bool http_proxy https_proxy no_proxy max_retries:number retry_mode skip_credentials_validation:bool "+
			"skip_region_validation:bool skip_requesting_account_id:bool skip_metadata_api_check:bool skip_s3_checksum:bool"),
	}
	mockProviderBodies = []*Core{mocking(fixed("", "alias source for_each:collection",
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

// single is like fixed, for a nested block that may be written once.
func single(name, arguments string) *Core {
	core := fixed(name, arguments)
	core.Single = true
	return core
}

// open describes a nested block whose arguments are not listed.
func open(name string) *Core { return &Core{Name: name, Open: true} }

func oneOf(core *Core, names ...string) *Core {
	core.OneOf = names
	return core
}

func inTerraform(core *Core) *Core {
	core.Dialects = dialect.OnlyTerraform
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

// AsSchema returns the types of the row's arguments, in the form of a provider's schema. c may be nil.
func (c *Core) AsSchema() *Block {
	if c == nil {
		return nil
	}
	block := &Block{}
	for _, argument := range c.Arguments {
		attr := &Attribute{Name: argument.Name, Type: argument.ValueType(), Required: argument.Required, Optional: !argument.Required}
		block.Attributes = append(block.Attributes, attr)
	}
	slices.SortFunc(block.Attributes, func(a, b *Attribute) int { return strings.Compare(a.Name, b.Name) })
	return block
}
