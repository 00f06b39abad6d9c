package rename

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

// move returns the edits that keep the objects of a resource or a module call under a new name.
func move(n *config.Node, name string) ([]edit.Edit, error) {
	from, to := n.Address, readdress(n, name)
	var back []edit.Edit
	for _, other := range n.Module.Nodes {
		if other.Kind != config.Moved && other.Kind != config.Removed ||
			!slices.ContainsFunc(other.Refs, func(ref config.Ref) bool { return ref.Target == to }) {
			continue
		}
		// Going back to the last name turns its move round: a second one would make a cycle.
		source, target := syntax.Argument(other.Block.Body, "from"), syntax.Argument(other.Block.Body, "to")
		spells := func(x hclsyntax.Expression, address string) bool { return x != nil && other.Text(x.Range()) == address }
		if back != nil || !spells(source, to) || !spells(target, from) {
			return nil, fmt.Errorf("the %s block at %s already gives %s a meaning", other.Block.Type, other.Span(other.NameRange), to)
		}
		back = []edit.Edit{edit.Replace(other.Span(source.Range()), from), edit.Replace(other.Span(target.Range()), to)}
	}
	if back != nil {
		return back, nil
	}
	after := endOfLine(n.Span(n.Range))
	if after.File.IsJSON() {
		i := slices.IndexFunc(n.Module.Files, func(file *syntax.File) bool { return !file.IsJSON() && !strings.Contains(file.Path, "override.") })
		if i < 0 {
			return nil, errors.New("the module has no .tf file to hold the moved block")
		}
		file := n.Module.Files[i]
		end := len(strings.TrimRight(file.Text, "\r\n"))
		after = file.Span(end, end)
	}
	block := "\n\nmoved {\n  from = " + from + "\n  to   = " + to + "\n}"
	return []edit.Edit{edit.Replace(after, strings.ReplaceAll(block, "\n", after.File.LineEnd()))}, nil
}
