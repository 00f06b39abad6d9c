package config

// PlannedBehind returns a resource or a module call that n is, or reads directly or through locals. It returns nil for none. n may be nil.
func PlannedBehind(n *Node) *Node { return plannedBehind(n, map[*Node]bool{nil: true}) }

func plannedBehind(n *Node, seen map[*Node]bool) *Node {
	if seen[n] {
		return nil
	}
	seen[n] = true
	if n.Kind == Resource || n.Kind == Call {
		return n
	}
	for _, needed := range n.Deps {
		if planned := plannedBehind(needed, seen); planned != nil {
			return planned
		}
	}
	return nil
}
