package compute

import (
	"reflect"
	"testing"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// TestKeyCoversEveryInput fails for a new field until it is set here, and then until the key has it.
func TestKeyCoversEveryInput(t *testing.T) {
	some := digest.Of("some")
	base := Inputs{Decl: &config.Decl{}, Call: &Result{}}
	other := reflect.ValueOf(Inputs{
		Decl: &config.Decl{Hash: some}, Dir: "dir", Language: Language{Newer: true}, Validating: true,
		Uses: some, BadReferences: []BadReference{{}}, Files: &sandbox.Scope{}, FunctionProviders: []eval.Provider{{}},
		InRoot: true, Supply: Supply{Input: &workspace.Input{Hash: some}}, Call: &Result{Hashed: Hashed{Hash: some}},
		Secrecy: secret.Declared, Provider: workspace.Provider{Hash: some}, ProviderBlock: &Result{}, Waits: value.Unknown, DoubtsArguments: true,
		Identifies: true, Edited: []eval.EditedFile{{Path: "path"}},
		Existing: &Existing{Module: addrs.Address{{Name: "module.m"}}},
	})
	for i := range other.NumField() {
		changed := base
		reflect.ValueOf(&changed).Elem().Field(i).Set(other.Field(i))
		if changed.Key() == base.Key() {
			t.Errorf("the key does not change with %s", other.Type().Field(i).Name)
		}
	}
}
