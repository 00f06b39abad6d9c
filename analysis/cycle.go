package analysis

import (
	"fmt"
	"strings"

	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/workspace"
)

// cycles gives, for each declaration of a module that is in a cycle, the cycle's members. All are by Index.
type cycles map[int][]int

func (c cycles) holds(n *config.Node) bool { return len(c) > 0 && c[n.Index] != nil }

// cyclesOf returns the cycles of a module. They may pass through the modules that root has for its calls.
func (s *Snapshot) cyclesOf(m *config.Module, root *workspace.Root) cycles {
	if !m.MayCycle() {
		return nil
	}
	key := m.Hash.Mix(root.CalleesHash(m)).Text("cycles")
	if c, ok := s.shared.memo.get(key).(cycles); ok {
		return c
	}
	search := &argumentSearch{root: root, entered: map[*config.Module]bool{m: true}, variables: map[*config.Node][]string{}}
	c := cycles{}
	for _, cycle := range m.Cycles(search.needs) {
		members := make([]int, len(cycle))
		for i, n := range cycle {
			members[i] = n.Index
			c[n.Index] = members
		}
	}
	s.shared.memo.put(key, c, compute.EntryBytes*(1+len(c)))
	return c
}

// argumentSearch follows outputs through their modules to the arguments behind them.
type argumentSearch struct {
	root *workspace.Root
	// entered holds the modules that the search is inside.
	entered map[*config.Module]bool
	// variables gives the names of the variables that an output needs.
	variables map[*config.Node][]string
}

// needs is a [config.Needs]. It finds no argument for a module that is not here, so that a cycle is never a guess.
func (a *argumentSearch) needs(call *config.Node, output string) []*config.Node {
	callee := a.root.Callee(call)
	if callee == nil || callee.Output(output) == nil {
		return nil
	}
	if a.entered[callee] || len(a.entered) > MaxModuleDepth {
		return nil
	}
	var arguments []*config.Node
	for _, name := range a.variablesBehind(callee.Output(output)) {
		if argument := call.Argument(name); argument != nil {
			arguments = append(arguments, argument)
		}
	}
	return arguments
}

func (a *argumentSearch) variablesBehind(output *config.Node) []string {
	if names, known := a.variables[output]; known {
		return names
	}
	a.entered[output.Module] = true
	defer delete(a.entered, output.Module)
	var names []string
	seen := map[*config.Node]bool{}
	var visit func(*config.Node)
	visit = func(n *config.Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		if n.Kind == config.Variable {
			names = append(names, n.Name)
		}
		n.Edges(a.needs, visit)
	}
	visit(output)
	a.variables[output] = names
	return names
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
	f := in.finding(n, problem.Problem{Code: problem.Cycle, Severity: problem.Error, Range: n.NameRange, Message: describeCycle(members)})
	for _, member := range members[1:min(len(members), maxSteps)] {
		f.Chain = append(f.Chain, Step{At: member.Span(member.NameRange), Node: member, Subject: member.Title(), Note: "part of the cycle"})
	}
	return f, true
}

// maxNamedMembers is the number of members of a cycle that its message names.
const maxNamedMembers = 6

func describeCycle(members []*config.Node) string {
	var names []string
	for _, n := range members[:min(len(members), maxNamedMembers)] {
		if n.Kind == config.Argument {
			names = append(names, "the argument "+n.Name+" of "+n.Parent.Address)
		} else {
			names = append(names, n.Title())
		}
	}
	if len(members) == 1 {
		return names[0] + " refers to itself."
	}
	if len(members) > maxNamedMembers {
		names = append(names, fmt.Sprint(len(members)-maxNamedMembers, " more"))
	}
	return "These need each other: " + strings.Join(names, ", ") + "."
}
