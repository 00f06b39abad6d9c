package rename_test

import (
	"strings"
	"testing"

	"hcl-ls/analysis/scope/scopetest"
)

func TestRenameReachesAComputedSource(t *testing.T) {
	const text = "locals { modules = \"./modules\" }\nmodule \"m\" { source = \"${local.modules}/m\" }\n"
	m := scopetest.Load(t, text)
	got, err := renamed(t, m, m.Join("main.tf"), strings.Index(text, "modules"), "shared")
	want := "locals { shared = \"./modules\" }\nmodule \"m\" { source = \"${local.shared}/m\" }\n"
	if err != nil || got["main.tf"] != want {
		t.Errorf("%v:\n%s", err, got["main.tf"])
	}
}
