package scope_test

import (
	"testing"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/scope/scopetest"
	"hcl-ls/analysis/secret"
)

// The roots have downloaded different versions of a module, and only that of b hides its variable.
func TestSecretUnderAnyRoot(t *testing.T) {
	const root = `module "shared" { source = "../shared" }`
	const manifest = `{"Modules": [
  {"Key": "shared", "Source": "../shared", "Dir": "../shared"},
  {"Key": "shared.door", "Source": "acme/door/aws", "Dir": ".terraform/modules/shared.door"}]}`
	m := scopetest.Load(t, `
-- shared/main.tf --
module "door" {
  source = "acme/door/aws"
  code   = "1234"
}
-- a/main.tf --
`+root+`
-- a/.terraform/modules/modules.json --
`+manifest+`
-- a/.terraform/modules/shared.door/main.tf --
variable "code" {}
-- b/main.tf --
`+root+`
-- b/.terraform/modules/modules.json --
`+manifest+`
-- b/.terraform/modules/shared.door/main.tf --
variable "code" { sensitive = true }`)
	s := m.Snapshot
	code := s.Module(m.Join("shared")).Lookup("module.door").Argument("code")
	if got := scope.SecretsUnder(s.Root(m.Join("a")), code).LevelAt(code.Expr.Range()); got != secret.Open {
		t.Errorf("under root a, the level is %v", got)
	}
	if got := scope.Secrets(s, code).LevelAt(code.Expr.Range()); got != secret.Declared {
		t.Errorf("under all roots, the level is %v", got)
	}
	if scope.NewQuoter(s).MayQuote(m.File("shared/main.tf"), 2) {
		t.Error("the line may be quoted")
	}
}
