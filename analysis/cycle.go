package analysis

import (
	"hcl-ls/analysis/config"
)

// cycles are the declarations of a module that need each other.
type cycles struct {
	// of gives the cycle that each is in.
	of map[*config.Node][]*config.Node
}

func (c *cycles) holds(n *config.Node) bool { return len(c.of) > 0 && c.of[n] != nil }

func (se *session) cyclesOf(m *config.Module) *cycles {
	if c := se.cycles[m]; c != nil {
		return c
	}
	c := &cycles{}
	for _, cycle := range m.Cycles(se.snapshot.needs(map[*config.Module]bool{m: true})) {
		if c.of == nil {
			c.of = map[*config.Node][]*config.Node{}
		}
		for _, n := range cycle {
			c.of[n] = cycle
		}
	}
	se.cycles[m] = c
	return c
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
