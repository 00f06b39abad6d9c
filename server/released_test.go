package server

import (
	"strings"
	"testing"
)

// These tests hold what the manual of 0.1.0 promises, and no other test does. To change one is to break what users have set up.

func TestReleasedCommands(t *testing.T) {
	e := start(t, `
-- main.tf --
locals { name = upper("shop") }
output "name" { value = local.name$0 }
`, "", nil)
	const context = "roots root rootPinned automaticVarFiles varFiles varFileChoices stateFile stateFileChoices instance instances"
	for name, fields := range map[string]string{
		"context": context,
		"pin":     context,
		"preview": "title language text anchor",
		"plan":    "title language text",
		"explain": "title language text",
	} {
		result := command[obj](e, name, "main.tf", obj{"range": e.find("main.tf", "local.name")})
		for field := range strings.FieldsSeq(fields) {
			if _, ok := result[field]; !ok {
				t.Errorf("the result of %s has no %s: %v", name, field, result)
			}
		}
	}
	if commands["hcl-ls.loadSchemas"] == nil {
		t.Error("hcl-ls.loadSchemas is gone")
	}
}

func TestReleasedSettings(t *testing.T) {
	const archive = `
-- schemas.json --
{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/acme": {"resource_schemas": {
  "acme_thing": {"block": {"attributes": {"id": {"type": "string", "computed": true}}}}}}}}
-- main.tf --
resource "acme_thing" "a" {}
output "id" { value = acme_thing.a.id }
output "tofu" { value = tofu.workspace$0 }
`
	e := start(t, archive, "", obj{"dialect": "terraform"})
	e.diagnosed("main.tf", "undefined-reference")
	contains(t, e.hoverAt("main.tf", "id }"), "has no schema", "file://")

	e = start(t, archive, `{"experimental": {"noHoverLinks": true}}`, obj{"dialect": "opentofu", "schemaFiles": []string{"schemas.json"}})
	e.diagnosed("main.tf")
	if text := e.hoverAt("main.tf", "id }"); !strings.Contains(text, "known after apply") || strings.Contains(text, "file://") {
		t.Errorf("the hover is:\n%s", text)
	}
}
