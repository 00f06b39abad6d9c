package wiring

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Stranded reports the resources that a plan must destroy, and whose provider configuration has gone with them.
// The faults are at place, a declaration of the root module.
func Stranded(place *config.Node, deployed *state.State, calleeOf Callee) []Fault {
	var faults []Fault
	// mayStrand says of each configuration that it is gone, and not yet reported. Most are there, and then their resources cost nothing.
	mayStrand := map[string]bool{}
	for _, resource := range deployed.Resources() {
		if _, isJudged := mayStrand[resource.Provider]; !isJudged {
			mayStrand[resource.Provider] = lacksConfiguration(place.Module, resource.Provider, calleeOf)
		}
		if !mayStrand[resource.Provider] || !isGone(place.Module, addrs.ParseText(resource.Address).Keyless(), calleeOf) {
			continue
		}
		mayStrand[resource.Provider] = false
		const format = "The state has %s, which is no longer declared. Destroying it needs %s, which is gone too. " +
			"Keep that provider block until the resource is destroyed."
		f := fault(problem.UndefinedReference, place.NameRange, value.Printable(fmt.Sprintf(format, resource.Address, resource.Provider)))
		f.Undeclared = true
		faults = append(faults, f)
	}
	return faults
}

// isGone reports whether a module certainly has nothing to say of an address: no declaration, and no moved or removed block.
func isGone(m *config.Module, address addrs.Address, calleeOf Callee) bool {
	if m == nil || m.Incomplete || len(address) == 0 {
		return false
	}
	for _, block := range slices.Concat(m.All(config.Moved), m.All(config.Removed)) {
		from := addrs.Parse(syntax.Argument(block.Block.Body, "from"), nil).Keyless()
		if len(from) <= len(address) && slices.Equal(from, address[:len(from)]) {
			return false
		}
	}
	n := m.Lookup(address[0].Name)
	return n == nil || n.Kind == config.Call && isGone(calleeOf(n), address[1:], calleeOf)
}

// recordedProvider matches a configuration as a state names it: module.network.provider["registry.terraform.io/hashicorp/aws"].west
var recordedProvider = regexp.MustCompile(`^((?:module\.[^.\[]+\.)*)provider\["([^"]+)"\](?:\.([^\[]+))?`)

// lacksConfiguration reports whether the tree of modules under root certainly lacks the configuration that a state names.
func lacksConfiguration(root *config.Module, recorded string, calleeOf Callee) bool {
	match := recordedProvider.FindStringSubmatch(recorded)
	if match == nil {
		return false
	}
	calls := addrs.ParseText(strings.TrimSuffix(match[1], ".")).Keyless()
	c := Configuration{schema.Normalize(match[2]), match[3]}
	if len(calls) == 0 && c.Alias == "" {
		// Terraform makes an empty one.
		return false
	}
	m := root
	for _, step := range calls {
		call := m.Lookup(step.Name)
		if call == nil {
			return !m.Incomplete
		}
		m = calleeOf(call)
		if m == nil {
			return false
		}
		if _, passed := c.InCaller(call, m); passed && step == calls.Last() && len(Passes(call)) > 0 {
			return false
		}
	}
	return !MayHide(m) && c.BlockIn(m) == nil
}
