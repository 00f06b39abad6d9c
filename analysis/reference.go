package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// valueOf returns the part of a declaration that a use needs.
func (in *Instance) valueOf(target *config.Node, use config.Use) cty.Value {
	if target.Kind == config.Call {
		return in.callValue(target, use)
	}
	return in.project(target, use).Value
}

// hashOf returns a digest of what valueOf gives. For a module call it builds no value.
func (in *Instance) hashOf(target *config.Node, use config.Use) digest.Hash {
	if target.Kind == config.Call {
		return in.callHash(target, use)
	}
	return in.project(target, use).Hash
}

func (in *Instance) project(target *config.Node, use config.Use) compute.Hashed {
	r := in.result(target)
	if r.Set == nil {
		return r.Hashed
	}
	v, hash := r.Set.Project(use)
	if target.Type == workspace.RemoteStateType && !in.validating() && !in.tree.isCompared() {
		return compute.HashedOf(in.withOtherRoot(target, r.Set, v))
	}
	return compute.Hashed{Value: v, Hash: hash}
}

// builtin returns the value of an address that no declaration has.
func (in *Instance) builtin(address string) cty.Value {
	switch {
	case !slices.Contains(config.BuiltinValues, address):
		return value.Gap(value.Broken, address)
	case address == config.Unseen:
		return value.Gap(value.RunContext, "a value in the generate block")
	case in.validating():
		return value.Blank(cty.String)
	case address == "path.module":
		return cty.StringVal(in.modulePath())
	case address == "path.root":
		return cty.StringVal(".")
	case address == "path.cwd" && in.Root.Unit != nil:
		// Terragrunt runs Terraform in a copy of the module.
		return value.From(value.Origin{Reason: value.RunContext, Address: address}).On(cty.UnknownVal(cty.String).RefineNotNull())
	case address == "path.cwd":
		return cty.StringVal(filepath.ToSlash(in.Root.Dir))
	}
	if strings.HasSuffix(address, ".applying") {
		unknown := cty.UnknownVal(cty.Bool).RefineNotNull().Mark(value.Ephemeral)
		return value.From(value.Origin{Reason: value.RunContext, Address: address}).On(unknown)
	}
	if name := in.Environment.Workspace; name != "" && !in.doubts(workspaceAddress, in.Environment.Assumes.Workspace) {
		return cty.StringVal(name)
	}
	return value.From(value.Origin{Reason: value.RunContext, Address: workspaceAddress}).On(cty.UnknownVal(cty.String).RefineNotNull())
}
