package analysis

import (
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
)

// cycles gives, for each declaration of a module that is in a cycle, the cycle's members. All are by Index.
type cycles map[int][]int

func (c cycles) holds(n *config.Node) bool { return len(c) > 0 && c[n.Index] != nil }

// members returns the cycle that a declaration is in.
func (c cycles) members(n *config.Node) []*config.Node {
	var nodes []*config.Node
	for _, i := range c[n.Index] {
		nodes = append(nodes, n.Module.Nodes[i])
	}
	return nodes
}

func (s *Snapshot) cyclesOf(m *config.Module) cycles {
	if !m.MayCycle() {
		return nil
	}
	return s.cycles.get(m.Dir, func() cycles {
		key := s.outlook(m.Dir).Mix(m.Hash).Text("cycles")
		c, ok := s.shared.memo.get(key).(cycles)
		if ok {
			return c
		}
		c = cycles{}
		for _, cycle := range m.Cycles(s.needs(map[*config.Module]bool{m: true})) {
			members := make([]int, len(cycle))
			for i, n := range cycle {
				members[i], c[n.Index] = n.Index, members
			}
		}
		s.shared.memo.put(key, c, entryBytes*(1+len(c)))
		return c
	})
}

// outlook changes with what a module can see of the modules under it without evaluating them.
func (s *Snapshot) outlook(dir string) digest.Hash {
	key := s.filesHash()
	for _, below := range s.Reach(dir)[1:] {
		key = key.Mix(s.Module(below).Surface())
	}
	return key
}

// needs follows an output through its module to the arguments behind it. It
// finds none in a module that is not here, so that a cycle is never a guess.
func (s *Snapshot) needs(entered map[*config.Module]bool) config.Needs {
	variables := map[*config.Node][]string{}
	var needs config.Needs
	needs = func(call *config.Node, name string) []*config.Node {
		callee := s.Callee(call)
		if callee == nil || entered[callee] || callee.Output(name) == nil || len(entered) > MaxModuleDepth {
			return nil
		}
		output := callee.Output(name)
		if _, ok := variables[output]; !ok {
			entered[callee], variables[output] = true, nil
			seen := map[*config.Node]bool{}
			var visit func(*config.Node)
			visit = func(n *config.Node) {
				if seen[n] {
					return
				}
				if seen[n] = true; n.Kind == config.Variable {
					variables[output] = append(variables[output], n.Name)
				}
				n.Edges(needs, visit)
			}
			visit(output)
			delete(entered, callee)
		}
		var arguments []*config.Node
		for _, variable := range variables[output] {
			if argument := call.Argument(variable); argument != nil {
				arguments = append(arguments, argument)
			}
		}
		return arguments
	}
	return needs
}
