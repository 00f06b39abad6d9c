package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// These give a for_each keys that the configuration knows, in the place of those that are known only after apply:
//
//	for_each = toset(aws_subnet.all[*].id)   # { for index, item in aws_subnet.all : index => item.id }
var (
	keysByName     = wayOut(keyedByName)
	keysByPosition = wayOut(keyedByPosition)
)

const newAddresses = ", which changes instance addresses"

// maxKeyNames is the number of arguments that are tried as keys.
const maxKeyNames = 4

func keyedByPosition(_ *Request, f *analysis.Finding) []Fix {
	l, ok := loopOf(f.Node)
	if !ok {
		return nil
	}
	title := "Key the instances by position"
	if l.hasOwnKeys {
		title = "Key the instances as those of " + l.list + " are"
	}
	return []Fix{offer(title+newAddresses, l.edits(f.Node, l.key+", "+l.item, l.key)...)}
}

// keyedByName tries the arguments of the resource that the unknown keys come from.
func keyedByName(_ *Request, f *analysis.Finding) []Fix {
	origin := f.Chain[len(f.Chain)-1].Node
	if origin == nil || origin.Kind != config.Resource {
		return nil
	}
	l, ok := loopOf(f.Node)
	if !ok || !l.overObjects || l.hasOwnKeys {
		return nil
	}
	variables := l.item
	if slices.Contains(syntax.Tokens(l.element+l.condition), l.key) {
		variables = l.key + ", " + l.item
	}
	var fixes []Fix
	for _, name := range likelyKeys(origin) {
		fixes = append(fixes, offer("Key the instances by "+name+newAddresses, l.edits(f.Node, variables, l.item+"."+name)...))
	}
	return fixes
}

// likelyKeys returns the arguments that may tell the instances of a resource apart, names first.
func likelyKeys(resource *config.Node) []string {
	var names, others []string
	for _, attr := range syntax.Attributes(resource.Block.Body) {
		// A constant is the same in every instance.
		if _, isConstant := syntax.Literal(attr.Expr); isConstant || resource.Core().Argument(attr.Name) != nil {
			continue
		}
		if strings.Contains(attr.Name, "name") {
			names = append(names, attr.Name)
		} else {
			others = append(others, attr.Name)
		}
	}
	keys := slices.Concat(names, others)
	return keys[:min(len(keys), maxKeyNames)]
}

// loop is a for_each, read as { for key, item in list : KEY => element if … }.
type loop struct {
	at                                  syntax.Span
	list, key, item, element, condition string
	// oldKey gives what each.key gave, or is empty if nothing does.
	oldKey string
	// overObjects says that the items may be whole resources.
	overObjects bool
	// hasOwnKeys says that the items are the instances of another for_each.
	hasOwnKeys bool
}

// loopOf reads the for_each of a block.
func loopOf(n *config.Node) (loop, bool) {
	if n.ForEach == nil {
		return loop{}, false
	}
	whole := form.Top(n).Down(n.ForEach)
	// A local may hold the set or the map.
	p := whole.ThroughLocals()
	if list, ok := p.OnlyArgument("toset"); ok {
		p = list.Inner()
	}
	l := loop{at: whole.Span(), list: p.Text(), key: "index", item: "item", element: "item", oldKey: "each.value"}
	if !p.IsPrimary() {
		l.list = p.Operand()
	}
	p = p.ThroughLocals()
	switch x := p.Last().(type) {
	case *hclsyntax.SplatExpr:
		marker := p.Owner.Span(x.MarkerRange)
		l.element += marker.File.Text[marker.End:p.Span().End]
		l.goOver(p.Down(x.Source))
	case *hclsyntax.ForExpr:
		l.copyFor(p, x)
		return l, !x.Group && l.key != l.item
	}
	return l, true
}

// copyFor takes the parts of the for expression x, which is at p.
func (l *loop) copyFor(p form.Path, x *hclsyntax.ForExpr) {
	l.item = x.ValVar
	l.element = p.Down(x.ValExpr).Text()
	l.goOver(p.Down(x.CollExpr))
	if x.KeyVar != "" {
		l.key = x.KeyVar
	}
	if x.CondExpr != nil {
		l.condition = " if " + p.Down(x.CondExpr).Text()
	}
	if x.KeyExpr == nil || p.Down(x.KeyExpr).Text() == l.element {
		return
	}
	// In { for s in list : s.id => s }, each.key was each.value.id.
	l.oldKey = ""
	steps, ofItem := strings.CutPrefix(p.Down(x.KeyExpr).Text(), l.item+".")
	if ofItem && form.Is[*hclsyntax.ScopeTraversalExpr](x.KeyExpr) && l.element == l.item {
		l.oldKey = "each.value." + steps
	}
}

// goOver sets the collection that the loop goes through.
func (l *loop) goOver(list form.Path) {
	l.list = list.Operand()
	l.overObjects = true
	if instances, ok := list.OnlyArgument("values"); ok {
		list = instances
	}
	if block := list.Repeated(); block != nil && block.ForEach != nil {
		l.list = block.Address
		l.key = "key"
		l.hasOwnKeys = true
	}
}

// edits writes the loop of n with some variables and another key, and keeps the meaning of each.key.
func (l loop) edits(n *config.Node, variables, key string) []edit.Edit {
	edits := []edit.Edit{edit.Replace(l.at, "{ for "+variables+" in "+l.list+" : "+key+" => "+l.element+l.condition+" }")}
	for _, part := range slices.Concat([]*config.Node{n}, n.Children) {
		for _, ref := range part.Refs {
			if ref.Target != "each.key" {
				continue
			}
			if l.oldKey == "" {
				return nil
			}
			edits = append(edits, edit.Replace(part.Span(ref.Range()), l.oldKey))
		}
	}
	return edits
}
