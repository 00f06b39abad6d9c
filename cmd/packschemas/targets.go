package main

// A target is a provider to bundle.
type target struct {
	name    string
	version string // empty for the built-in provider

	// The bodies of two provider blocks, in which var.mock is the address of the
	// mock. They differ wherever they can, so that a value taken from one is not
	// mistaken for a default.
	configs [2]string

	samples map[string]string // expressions for arguments that no error message would suggest
	files   map[string]string // what those refer to
}

var targets = []target{
	{name: "archive", version: "2.8.0"},
	{name: "aws", version: "6.46.0", configs: [2]string{
		awsConfig + `
			region     = "us-east-1"
			access_key = "111111111111"`,
		awsConfig + `
			region     = "us-gov-west-1"
			access_key = "222222222222"
			default_tags { tags = { probe = "second" } }`,
	}},
	{name: "azurerm", version: "4.74.0", configs: [2]string{
		azureConfig + `
			subscription_id = "11111111-1111-1111-1111-111111111111"
			tenant_id       = "11111111-1111-1111-1111-111111111112"
			client_id       = "11111111-1111-1111-1111-111111111113"`,
		azureConfig + `
			subscription_id = "22222222-2222-2222-2222-222222222221"
			tenant_id       = "22222222-2222-2222-2222-222222222222"
			client_id       = "22222222-2222-2222-2222-222222222223"`,
	}},
	{name: "cloudinit", version: "2.4.0"},
	{name: "external", version: "2.4.0"},
	{name: "google", version: "7.33.0", configs: [2]string{
		googleConfig + `
			project = "first-project"
			region  = "us-central1"
			zone    = "us-central1-a"`,
		googleConfig + `
			project         = "second-project"
			region          = "europe-west1"
			zone            = "europe-west1-b"
			default_labels  = { probe = "second" }
			deletion_policy = "ABANDON"`,
	}},
	{name: "helm", version: "3.1.2", configs: [2]string{helmConfig, helmConfig},
		samples: map[string]string{"chart": `"./chart"`},
		files:   map[string]string{"chart/Chart.yaml": "apiVersion: v2\nname: probe\nversion: 1.0.0\n"}},
	{name: "kubernetes", version: "3.1.0", configs: [2]string{kubernetesConfig, kubernetesConfig}},
	{name: "local", version: "2.9.0"},
	{name: "null", version: "3.3.0"},
	{name: "random", version: "3.9.0"},
	{name: "terraform"},
	{name: "time", version: "0.14.0"},
	{name: "tls", version: "4.3.0"},
}

const (
	awsConfig = `
		secret_key              = "probe"
		max_retries             = 1
		skip_metadata_api_check = true`
	azureConfig = `
		features {}
		use_cli                         = false
		use_msi                         = true
		msi_endpoint                    = "${var.mock}/token"
		resource_provider_registrations = "none"`
	googleConfig = `
		access_token    = "probe"
		request_timeout = "2s"`
	helmConfig       = `kubernetes = { host = var.mock }`
	kubernetesConfig = `host = var.mock`
)
