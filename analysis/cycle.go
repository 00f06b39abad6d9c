package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/wiring"
	"hcl-ls/analysis/workspace"
)

// cycles gives, for each declaration of a module that is in a cycle, the cycle's members. All are by Index.
type cycles map[int][]int

func (c cycles) holds(n *config.Node) bool { return len(c) > 0 && c[n.Index] != nil }

// cyclesOf returns the cycles of a module, if it may have one that evaluation would run into.
// They may pass through the modules that root has for its calls.
func (s *Snapshot) cyclesOf(m *config.Module, root *workspace.Root) cycles {
	if !m.MayCycle() {
		return nil
	}
	return s.allCyclesOf(m, root)
}

// allCyclesOf also looks for cycles that only the order of a plan closes: a resource waits for its provider,
// and a reader of a variable for its validation. That takes too long for a keystroke.
func (s *Snapshot) allCyclesOf(m *config.Module, root *workspace.Root) cycles {
	if !m.MayCycle() && !slices.ContainsFunc(m.Nodes, mayHoldUpOwnInput) {
		return nil
	}
	key := m.Hash.Mix(root.CalleesHash(m)).Text("cycles")
	if c, ok := s.shared.memo.get(key).(cycles); ok {
		return c
	}
	c := cycles{}
	for _, cycle := range m.Cycles(newPlanOrder(m, root).edges) {
		members := make([]int, len(cycle))
		for i, n := range cycle {
			members[i] = n.Index
			c[n.Index] = members
		}
	}
	s.shared.memo.put(key, c, compute.EntryBytes*(1+len(c)))
	return c
}

// mayHoldUpOwnInput reports whether n is a provider block or a validation that reads anything which may wait for it.
func mayHoldUpOwnInput(n *config.Node) bool {
	isOther := func(needed *config.Node) bool { return needed != nil && needed != n.Parent }
	return (n.Kind == config.Provider || n.Kind == config.Validation) && slices.ContainsFunc(n.Deps, isOther)
}

// cycleFinding reports a cycle once, at its first member. It returns false for any other declaration.
func (in *Instance) cycleFinding(n *config.Node) (Finding, bool) {
	if !in.cycles.holds(n) || in.cycles[n.Index][0] != n.Index {
		return Finding{}, false
	}
	var members []*config.Node
	for _, i := range in.cycles[n.Index] {
		members = append(members, n.Module.Nodes[i])
	}
	message := cmp.Or(describeProviderCycle(members, in.Root), describeCycle(members))
	f := in.finding(n, problem.Problem{Code: problem.Cycle, Severity: problem.Error, Range: n.NameRange, Message: message})
	f.ofWhole = true
	f.WhileLoading = true
	for _, member := range members[1:min(len(members), maxSteps)] {
		f.Chain = append(f.Chain, Step{At: member.Span(member.NameRange), Node: member, Subject: member.Title(), Note: "part of the cycle"})
	}
	return f, true
}

// maxNamedMembers is the number of members of a cycle that its message names.
const maxNamedMembers = 6

func describeCycle(members []*config.Node) string {
	var names []string
	advice := ""
	for _, n := range members {
		switch n.Kind {
		case config.Argument:
			names = append(names, "the argument "+n.Name+" of "+n.Parent.Address)
		case config.Validation:
			names = append(names, "the validation of "+n.Title())
			advice = " Whatever reads a variable waits for its validation. Make the rule a precondition."
		default:
			names = append(names, n.Title())
		}
	}
	if len(members) == 1 {
		return names[0] + " refers to itself."
	}
	if len(members) > maxNamedMembers {
		names = append(names[:maxNamedMembers], fmt.Sprint(len(members)-maxNamedMembers, " more"))
	}
	return "These need each other: " + strings.Join(names, ", ") + "." + advice
}

// describeProviderCycle words a cycle in which a provider is configured from something that uses it. It returns "" for any other.
func describeProviderCycle(members []*config.Node, root *workspace.Root) string {
	order := newPlanOrder(members[0].Module, root)
	isProvider := func(n *config.Node) bool { return n.Kind == config.Provider }
	for _, member := range members {
		message := ""
		member.Edges(func(call *config.Node, output string) []*config.Node {
			needed := order.needs(call, output)
			i := slices.IndexFunc(needed, func(n *config.Node) bool { return isProvider(n) && slices.Contains(members, n) })
			switch {
			case i < 0:
			case output == "":
				const format = "%s waits for all of %s, which uses that provider. Read one output, as in %[2]s.NAME or %[2]s[0].NAME: " +
					"a splat, a computed key, depends_on or the whole object waits for every resource in the module."
				message = fmt.Sprintf(format, needed[i].Title(), call.Address)
			default:
				const format = "%s is configured from %s.%s, which needs a resource of that provider. Pass the module another configuration."
				message = fmt.Sprintf(format, needed[i].Title(), call.Address, output)
			}
			return nil
		}, func(*config.Node) {})
		if member.Kind == config.Resource {
			if block := providerOf(member); slices.Contains(members, block) {
				const format = "%s uses %s, whose configuration depends on it. Give the resource another configuration, with an alias."
				message = fmt.Sprintf(format, member.Address, block.Title())
			}
		}
		if message != "" {
			return message
		}
	}
	return ""
}

// waitsForCheck warns of a resource or a call whose depends_on names a module with a data source in a check block.
// That is read after every change, so no change can wait for it.
func (in *Instance) waitsForCheck(n *config.Node) []Finding {
	var found []Finding
	isScopedRead := func(inner *config.Node) bool { return isResource(inner) && inner.Advisory }
	for _, ref := range n.Refs {
		if ref.Role != config.ForOrder || ref.Output() != "" {
			continue
		}
		call := n.TargetOf(ref)
		if call == nil || call.Kind != config.Call || !isManaged(n) && n.Kind != config.Call {
			continue
		}
		if read := wiring.FindUnder(call, in.Root.Callee, isScopedRead); read != nil {
			const format = "%s has a check with a data source, which is read after all changes. So nothing can wait for the whole module. Depend on one of its outputs."
			p := problem.Problem{
				Code: problem.Cycle, Severity: problem.Warning, Range: ref.Expr.SrcRange,
				Message: fmt.Sprintf(format, call.Address), When: "whenever it changes " + n.Address,
			}
			found = append(found, in.findingsOf(n, []wiring.Fault{{Problem: p, Cause: read, Note: "which is in a check block"}})...)
		}
	}
	return found
}

// siblingCycle returns the problem of a resource whose instances wait for each other. Any key but a constant names them all:
//
//	provisioner "local-exec" {
//	  command = "ping ${aws_instance.node[count.index].private_ip}"
//	}
func (in *Instance) siblingCycle(n *config.Node) problem.Problem {
	awaited := ""
	for _, ref := range n.Refs {
		if ref.Target != n.Address {
			continue
		}
		isTrigger := n.IsTrigger(ref)
		if !ref.Late && !isTrigger {
			continue
		}
		set := in.Resource(n)
		if set == nil || len(set.Objects) == 0 {
			break
		}
		p := problem.Problem{Code: problem.Cycle, Severity: problem.Error, Range: ref.Expr.SrcRange}
		if set.Unseen != nil {
			p.Severity = problem.Warning
			p.When = "if there are several instances"
		}
		if isTrigger {
			p.Message = n.Address + " can't be replaced by its own change. Name another resource."
			return p
		}
		// All may wait for one, but no two for each other.
		if key := constantKeyOf(ref); key != "" && (awaited == "" || awaited == key) {
			awaited = key
			continue
		}
		if len(set.Objects) > 1 || set.Unseen != nil && n.Repeated() {
			p.Message = "This makes the instances of " + n.Address + " wait for each other. Use self, or move the provisioner to a terraform_data resource."
			return p
		}
	}
	return problem.Problem{}
}

// constantKeyOf returns the instance key that a reference spells out, or "".
func constantKeyOf(ref config.Ref) string {
	if rest := ref.Expr.Traversal[ref.Steps:]; len(rest) > 0 {
		if index, ok := rest[0].(hcl.TraverseIndex); ok {
			return addrs.KeyOf(index.Key).String()
		}
	}
	return ""
}
