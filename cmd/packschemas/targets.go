package main

import (
	"path"

	"hcl-ls/analysis/schema"
)

// A target is a version of a provider to bundle.
type target struct {
	source  string
	version string // empty for the built-in provider

	// The members of two provider blocks, as JSON, in which $URL, $HOST and $PORT are those of the
	// mock. They differ wherever they can, so that a value taken from one is not mistaken for a default.
	configs [2]string

	files map[string]string // what its samples refer to
}

// name returns what -only matches, such as aws-6.46.0.
func (t target) name() string { return path.Base(t.source) + "-" + t.version }

// bundled returns the target's schema in the present bundle, or nil.
func (t target) bundled() *schema.Provider {
	for _, p := range schema.AllBundled() {
		if p.Source == t.source && p.Version == t.version {
			return p
		}
	}
	return nil
}

// targets has the versions of a provider from the newest, and no two of one major.
var targets = []target{
	{source: "alekc/kubectl", version: "2.1.3", configs: both(`"host": "$URL", "load_config_file": false`)},
	{source: schema.Builtin},
	{source: "cyrilgdn/postgresql", version: "1.26.0", configs: both(`"host": "$HOST", "port": $PORT, "connect_timeout": 1`)},
	{source: "grafana/grafana", version: "4.29.0", configs: both(`"url": "$URL", "auth": "probe", "retries": 0`)},
	{source: "hashicorp/archive", version: "2.8.0"},
	{source: "hashicorp/aws", version: "6.46.0", configs: awsConfigs},
	{source: "hashicorp/aws", version: "5.100.0", configs: awsConfigs},
	{source: "hashicorp/azuread", version: "3.8.0", configs: azureLogins},
	{source: "hashicorp/azurerm", version: "4.74.0", configs: azureConfigs(`"resource_provider_registrations": "none"`)},
	{source: "hashicorp/azurerm", version: "3.62.1", configs: azureConfigs(`"skip_provider_registration": true`)},
	{source: "hashicorp/cloudinit", version: "2.4.0"},
	{source: "hashicorp/dns", version: "3.5.0", configs: both(`"update": [{"server": "$HOST", "port": $PORT}]`)},
	{source: "hashicorp/external", version: "2.4.0"},
	{source: "hashicorp/google", version: "7.33.0", configs: [2]string{googleConfigs[0], googleConfigs[1] + `, "deletion_policy": "ABANDON"`}},
	{source: "hashicorp/google", version: "6.49.2", configs: googleConfigs},
	{source: "hashicorp/helm", version: "3.1.2", configs: both(`"kubernetes": {"host": "$URL"}`), files: charts},
	{source: "hashicorp/helm", version: "2.17.0", configs: both(`"kubernetes": [{"host": "$URL"}]`), files: charts},
	{source: "hashicorp/http", version: "3.6.0"},
	{source: "hashicorp/kubernetes", version: "3.1.0", configs: both(`"host": "$URL"`)},
	{source: "hashicorp/kubernetes", version: "2.38.0", configs: both(`"host": "$URL"`)},
	{source: "hashicorp/local", version: "2.9.0"},
	{source: "hashicorp/null", version: "3.3.0"},
	{source: "hashicorp/random", version: "3.9.0"},
	{source: "hashicorp/time", version: "0.14.0"},
	{source: "hashicorp/tls", version: "4.3.0"},
	{source: "hashicorp/vault", version: "5.9.0", configs: both(`"address": "$URL", "token": "probe", "skip_child_token": true, "max_retries": 0`)},
	{source: "integrations/github", version: "5.45.0", configs: both(`"base_url": "$URL/"`)},
	{source: "keycloak/keycloak", version: "5.7.0", configs: both(`"url": "$URL", "client_id": "probe", "client_secret": "probe", "initial_login": false`)},
	{source: "kreuzwerker/docker", version: "4.2.0", configs: both(`"host": "tcp://$HOST:$PORT", "disable_docker_daemon_check": true`)},
}

func both(config string) [2]string { return [2]string{config, config} }

const (
	awsConfig    = `"secret_key": "probe", "max_retries": 1, "skip_metadata_api_check": "true", `
	azureLogin   = `"use_cli": false, "use_msi": true, "msi_endpoint": "$URL/token", `
	googleConfig = `"access_token": "probe", "request_timeout": "2s", `
)

var (
	awsConfigs = [2]string{
		awsConfig + `"region": "us-east-1", "access_key": "111111111111"`,
		awsConfig + `"region": "us-gov-west-1", "access_key": "222222222222", "default_tags": [{"tags": {"probe": "second"}}]`,
	}
	azureLogins = [2]string{
		azureLogin + `"tenant_id": "11111111-1111-1111-1111-111111111112", "client_id": "11111111-1111-1111-1111-111111111113"`,
		azureLogin + `"tenant_id": "22222222-2222-2222-2222-222222222222", "client_id": "22222222-2222-2222-2222-222222222223"`,
	}
	googleConfigs = [2]string{
		googleConfig + `"project": "first-project", "region": "us-central1", "zone": "us-central1-a"`,
		googleConfig + `"project": "second-project", "region": "europe-west1", "zone": "europe-west1-b", "default_labels": {"probe": "second"}`,
	}
)

// givenSamples has the texts to try for the arguments and results of which no complaint says enough.
var givenSamples = map[string][]string{
	"aws_dynamodb_table.hash_key":                                   {"name1", "name2"}, // those of its attribute
	"aws_dynamodb_table.local_secondary_index.range_key":            {"name1", "name2"},
	"aws_dynamodb_table.range_key":                                  {"name1", "name2"},
	"aws_ebs_volume.type":                                           {"gp3", "io2"},
	"aws_vpc_ipam.operating_regions.region_name":                    {"us-east-1"},
	"aws_vpc_ipam_resource_discovery.operating_regions.region_name": {"us-east-1"},
	"azurerm_monitor_activity_log_alert.location":                   {"global", "westeurope"},
	"helm_release.chart":                                            {"./first", "./second"},
	// The second differs in its data, and the third in its name, which replaces the object.
	"kubectl_manifest.yaml_body": {
		`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "first"}}`,
		`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "first"}, "data": {"a": "b"}}`,
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "second"}}`,
	},
	"time_offset.id":   times,
	"time_rotating.id": times,
	"time_sleep.id":    times,
	"time_static.id":   times,
}

// crashingBlocks has, for a resource type, the block type that the probe leaves out of its updates, since they crash the provider.
var crashingBlocks = map[string]string{"aws_dynamodb_table": "global_secondary_index"}

// The versions of the charts differ, since helm_release.version is planned as the chart's.
var charts = map[string]string{
	"first/Chart.yaml":  "apiVersion: v2\nname: first\nversion: 1.0.0\n",
	"second/Chart.yaml": "apiVersion: v2\nname: second\nversion: 2.0.0\n",
}

// azureConfigs returns those of azurerm. noRegistration is the setting that keeps it from registering resource providers.
func azureConfigs(noRegistration string) [2]string {
	shared := `, "features": [{}], ` + noRegistration
	return [2]string{
		azureLogins[0] + shared + `, "subscription_id": "11111111-1111-1111-1111-111111111111"`,
		azureLogins[1] + shared + `, "subscription_id": "22222222-2222-2222-2222-222222222221"`,
	}
}

// builtinFacts are from plans of Terraform itself, whose own provider has no binary to ask.
var builtinFacts = &schema.Measured{Inside: map[string]*schema.Measured{
	"terraform_data": {Inside: map[string]*schema.Measured{
		"id":               {Unset: schema.UnknownNotNull, Recomputation: schema.Recomputation{Kind: schema.NeverRecomputed}},
		"input":            {Unset: schema.Empty, Replacement: schema.InPlace},
		"output":           {Unset: schema.Varies, Recomputation: schema.Recomputation{Kind: schema.AlwaysRecomputed}},
		"triggers_replace": {Unset: schema.Empty, Replacement: schema.Replaces},
	}},
}}
