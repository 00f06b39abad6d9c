package wiring

import (
	"fmt"
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// This file is for the nested blocks without which a provider can't be configured. Unlike an
// argument, one can't come from a prompt or the environment:
//
//	provider "azurerm" {
//	  features {}
//	}

// MissingBlocks returns the required blocks that a provider block lacks.
func MissingBlocks(block *config.Node, provider workspace.Provider) []Fault {
	isPlaceholder := !configures(block) && block.ProviderName != block.Name
	body := eval.Body{Body: block.Block.Body, Schema: provider.SchemaOf(block.Decl), Core: block.Core()}
	if isPlaceholder || body.Schema == nil {
		return nil
	}
	missing := requiredBlocks(provider)
	// A misspelt block has a diagnostic of its own.
	account := func(written string) {
		guess := syntax.NearMiss(written, missing)
		missing = slices.DeleteFunc(missing, func(name string) bool { return name == written || name == guess })
	}
	arguments, blocks := body.Members()
	for _, attr := range arguments {
		account(attr.Name)
	}
	for _, nested := range blocks {
		account(config.BlockType(nested))
	}
	if len(missing) == 0 {
		return nil
	}
	message := fmt.Sprintf("The provider %s needs the block %s, even if that is empty.", block.Name, value.List(missing, maxNamed))
	f := fault(problem.InvalidArgument, block.Block.DefRange(), message)
	f.Missing = missing
	return []Fault{against(f, provider)}
}

// requiredInAnyVersion are the blocks that a provider demands, though its schema may not say so.
var requiredInAnyVersion = map[string]string{"hashicorp/azurerm": "features"}

// against returns the fault of a missing block, no surer than what is known of the provider's version allows.
func against(f Fault, provider workspace.Provider) Fault {
	if requiredInAnyVersion[provider.Source] != "" {
		provider.Match = max(provider.Match, schema.MaybeInUse)
	}
	f.Problem = eval.Against(f.Problem, provider.Match)
	return f
}

func requiredBlocks(provider workspace.Provider) (names []string) {
	if provider.Schema == nil {
		return nil
	}
	for _, nested := range provider.Schema.Config().Blocks {
		if nested.Min > 0 || nested.Name == requiredInAnyVersion[provider.Source] {
			names = append(names, nested.Name)
		}
	}
	return names
}

// Unconfigured returns the fault of a use in a root module, at use.By, if it gets an empty configuration that its provider refuses.
func Unconfigured(use Use, provider workspace.Provider) []Fault {
	m := use.By.Module
	required := requiredBlocks(provider)
	if len(required) == 0 || use.Alias != "" || use.BlockIn(m) != nil {
		return nil
	}
	if MayHide(m) || isMeantToBeCalled(m) {
		return nil
	}
	const format = "%s uses the default configuration of %[2]s. No provider block declares that, and an empty one won't do. " +
		"Add a block for %[2]s with %[3]s {} and no alias."
	f := fault(problem.InvalidArgument, use.By.Block.DefRange(), fmt.Sprintf(format, use.By.Address, use.Resource.ProviderName, required[0]))
	f.Undeclared = true
	f.ProviderName = use.Resource.ProviderName
	f = against(f, provider)
	blocks := m.All(config.Provider)
	if i := slices.IndexFunc(blocks, func(block *config.Node) bool { return Named(m, block.Name).Source == use.Source }); i >= 0 {
		return []Fault{f.because(blocks[i], "which serves only what names its alias")}
	}
	// Without provider blocks it looks like a module for others to call.
	f.Severity = min(f.Severity, problem.Warning)
	if len(blocks) == 0 && provider.Match != schema.InUse {
		f.Severity = problem.Silent
	}
	f.When = "if the module is run as a root"
	return []Fault{f}
}
