package scope_test

import (
	"slices"
	"testing"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/scope/scopetest"
)

func TestSources(t *testing.T) {
	m := scopetest.Load(t, `
-- main.tf --
variable "given" {}
module "m" { source = "./m" }
locals {
  sizes = { small = 1, large = 2 }
  size  = var.given ? local.sizes.small : try(module.m.size, var.given)
}
-- m/main.tf --
output "size" { value = 3 }`)
	size := m.Snapshot.Module(m.Dir).Lookup("local.size")
	var got []string
	for _, source := range scope.NewResolver(m.Snapshot).Sources(scope.Of(size), size.Expr) {
		text := "unseen"
		if source.Expr != nil {
			text = source.SpanOf(source.Expr.Range()).Text()
		}
		got = append(got, text)
	}
	if want := []string{"1", "3", "unseen"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
