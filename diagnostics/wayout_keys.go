package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

const newAddresses = ", which changes instance addresses"

// loop is a for_each, read as { for key, item in list : KEY => element if … }.
type loop struct {
	at                                  syntax.Span
	list, key, item, element, condition string
	// oldKey gives what each.key gave, or is empty if nothing does.
	oldKey string
	// objects says that the items may be whole resources, and mapped that they have keys of their own.
	objects, mapped bool
}

// loopOf reads the for_each of a block.
func loopOf(n *config.Node) (loop, bool) {
	if n.ForEach == nil {
		return loop{}, false
	}
	whole := site{n, []hclsyntax.Node{n.Syntax(), n.ForEach}}
	p := whole.inner()
	if call := p.call("toset"); call != nil && len(call.Args) == 1 {
		p = p.down(call.Args[0]).inner()
	} else if _, ok := p.node().(*hclsyntax.ForExpr); !ok {
		// A local may hold the set or the map.
		if p = definition(nil, p); p.call("toset") != nil && len(p.call("toset").Args) == 1 {
			p = p.down(p.call("toset").Args[0]).inner()
		}
	}
	o := loop{at: whole.span(), list: p.text(), key: "index", item: "item", element: "item", oldKey: "each.value"}
	if !p.primary() {
		o.list = p.operand()
	}
	switch x := definition(nil, p).node().(type) {
	case *hclsyntax.SplatExpr:
		p = definition(nil, p)
		marker := p.n.Span(x.MarkerRange)
		o.element += marker.File.Text[marker.End:p.span().End]
		o.over(p.down(x.Source))
	case *hclsyntax.ForExpr:
		p = definition(nil, p)
		o.item, o.element = x.ValVar, p.down(x.ValExpr).text()
		if o.over(p.down(x.CollExpr)); x.KeyVar != "" {
			o.key = x.KeyVar
		}
		if x.CondExpr != nil {
			o.condition = " if " + p.down(x.CondExpr).text()
		}
		if x.KeyExpr != nil && p.down(x.KeyExpr).text() != o.element {
			_, plain := x.KeyExpr.(*hclsyntax.ScopeTraversalExpr)
			steps, ofItem := strings.CutPrefix(p.down(x.KeyExpr).text(), o.item+".")
			if o.oldKey = ""; plain && ofItem && o.element == o.item {
				o.oldKey = "each.value." + steps
			}
		}
		return o, !x.Group && o.key != o.item
	}
	return o, true
}

func (o *loop) over(list site) {
	o.list, o.objects = list.operand(), true
	if call := list.call("values"); call != nil && len(call.Args) == 1 {
		list = list.down(call.Args[0])
	}
	if block := list.repeated(); block != nil && block.ForEach != nil {
		o.list, o.key, o.mapped = block.Address, "key", true
	}
}

// edits writes the loop with another key, and keeps the meaning of each.key.
func (o loop) edits(n *config.Node, names, key string) []edit.Edit {
	edits := []edit.Edit{edit.Replace(o.at, "{ for "+names+" in "+o.list+" : "+key+" => "+o.element+o.condition+" }")}
	for _, part := range slices.Concat([]*config.Node{n}, n.Children) {
		for _, ref := range part.Refs {
			if ref.Target != "each.key" {
				continue
			}
			if o.oldKey == "" {
				return nil
			}
			edits = append(edits, edit.Replace(part.Span(ref.Range()), o.oldKey))
		}
	}
	return edits
}

func keyedByPosition(n *config.Node) []Fix {
	o, ok := loopOf(n)
	if !ok {
		return nil
	}
	title := "Key the instances by position" + newAddresses
	if o.mapped {
		title = "Key the instances as those of " + o.list + " are" + newAddresses
	}
	return []Fix{{title, false, o.edits(n, o.key+", "+o.item, o.key)}}
}

// maxKeyNames is the number of arguments that are tried as keys.
const maxKeyNames = 4

// keyedByName tries the arguments of the resource that the unknown keys come from, names first.
func keyedByName(f *analysis.Finding) []Fix {
	origin := f.Chain[len(f.Chain)-1].Node
	o, ok := loopOf(f.Node)
	if !ok || !o.objects || o.mapped || origin == nil || origin.Kind != config.Resource {
		return nil
	}
	var names, others []string
	for _, attr := range syntax.Attributes(origin.Block.Body) {
		// A constant is the same in every instance.
		if _, same := syntax.Literal(attr.Expr); same || origin.Core().Argument(attr.Name) != nil {
			continue
		}
		if strings.Contains(attr.Name, "name") {
			names = append(names, attr.Name)
		} else {
			others = append(others, attr.Name)
		}
	}
	variables := o.item
	if slices.Contains(words(o.element+o.condition), o.key) {
		variables = o.key + ", " + o.item
	}
	var fixes []Fix
	for _, name := range slices.Concat(names, others)[:min(len(names)+len(others), maxKeyNames)] {
		fixes = append(fixes, Fix{"Key the instances by " + name + newAddresses, false, o.edits(f.Node, variables, o.item+"."+name)})
	}
	return fixes
}
