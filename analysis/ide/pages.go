package ide

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hcl-ls/analysis/schema"
)

// pageOf returns the name of the page about a resource type in its provider's docs, or "" if it has none.
// Most are named after the type, without the provider's prefix.
func pageOf(mode schema.Mode, resourceType string) string {
	if page, isListed := oddPages[mode][resourceType]; isListed {
		return page
	}
	provider, name, _ := strings.Cut(resourceType, "_")
	switch {
	case provider == "aws" && (name == "alb" || strings.HasPrefix(name, "alb_")):
		return strings.TrimPrefix(name, "a")
	case provider == "google" && mode == schema.Managed:
		name = iamSuffix.ReplaceAllString(name, "_iam")
		if slices.Contains(prefixedGooglePages, name) {
			return "google_" + name
		}
	}
	return cmp.Or(name, resourceType)
}

// iamSuffix ends the types that share one page for each thing that they grant access to.
var iamSuffix = regexp.MustCompile(`_iam_(member|binding|policy|audit_config)$`)

// prefixedGooglePages are the pages of managed types that keep the provider's prefix. They are the same from 4.85 to 7.33.
var prefixedGooglePages = []string{
	"billing_subaccount", "folder", "folder_iam", "folder_organization_policy", "kms_crypto_key_iam", "kms_key_ring_iam",
	"organization_iam", "organization_iam_custom_role", "organization_policy", "project", "project_default_service_accounts",
	"project_iam", "project_iam_custom_role", "project_iam_member_remove", "project_organization_policy", "project_service",
	"service_account", "service_account_iam", "service_account_key", "service_networking_peered_dns_domain", "tags_location_tag_binding",
}

// oddPages follow no rule. An empty name stands for no page.
var oddPages = map[schema.Mode]map[string]string{
	schema.Managed: {
		"azurerm_databricks_workspace_customer_managed_key": "",
		"azurerm_extended_custom_location":                  "",
		"azurerm_network_packet_capture":                    "",
		"azurerm_restore_point_collection":                  "",
	},
	schema.Data: {
		"google_backup_dr_backup_plan":                "",
		"google_compute_region_ssl_policy":            "",
		"google_compute_storage_pool_types":           "compute_storage_pool_type",
		"google_dns_record_sets":                      "google_dns_record_sets",
		"google_project_service":                      "google_project_service",
		"google_service_networking_peered_dns_domain": "google_service_networking_peered_dns_domain",
		"google_storage_managed_folder_iam_policy":    "",
		"google_vertex_ai_index":                      "google_vertex_ai_index",
		"google_vertex_ai_reasoning_engine_query":     "google_vertex_ai_reasoning_engine_query",
		"google_vmwareengine_datastore":               "",
	},
}
