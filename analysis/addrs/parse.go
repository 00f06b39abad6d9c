package addrs

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Parse returns the address that an expression spells, as in a moved or an import block, or nil if it spells none.
// evaluate gives the instance keys that are not literals. If it is nil, they are [Unseen].
func Parse(x hclsyntax.Expression, evaluate func(hclsyntax.Expression) cty.Value) Address {
	p := parser{evaluate: evaluate}
	p.expression(x)
	if p.failed || len(p.names) > 0 {
		return nil
	}
	return p.address
}

// ParseText returns the address in a text from outside, such as a state, or nil if there is none.
func ParseText(text string) Address {
	steps, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return Parse(&hclsyntax.ScopeTraversalExpr{Traversal: steps}, nil)
}

type parser struct {
	evaluate func(hclsyntax.Expression) cty.Value
	address  Address
	// names are those of the step that is not yet whole.
	names  []string
	failed bool
}

func (p *parser) expression(x hclsyntax.Expression) {
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		p.traversal(x.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		p.expression(x.Source)
		p.traversal(x.Traversal)
	case *hclsyntax.IndexExpr:
		p.expression(x.Collection)
		if p.evaluate == nil {
			p.key(Unseen)
		} else {
			p.key(KeyOf(p.evaluate(x.Key)))
		}
	default:
		p.failed = true
	}
}

func (p *parser) traversal(traversal hcl.Traversal) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			p.name(step.Name)
		case hcl.TraverseAttr:
			p.name(step.Name)
		case hcl.TraverseIndex:
			p.key(KeyOf(step.Key))
		}
	}
}

func (p *parser) name(name string) {
	// Only a module holds anything: aws_vpc.main.id is no address.
	if len(p.address) > 0 && !p.address.Last().IsCall() {
		p.failed = true
	}
	p.names = append(p.names, name)
	needed := 2
	if first := p.names[0]; first == "data" || first == "ephemeral" || first == "resource" {
		needed = 3
	}
	if len(p.names) == needed {
		p.address = append(p.address, Step{Name: strings.TrimPrefix(strings.Join(p.names, "."), "resource.")})
		p.names = nil
	}
}

func (p *parser) key(key Key) {
	if len(p.names) > 0 || len(p.address) == 0 || p.address.Last().Key != (Key{}) {
		p.failed = true
		return
	}
	p.address[len(p.address)-1].Key = key
}
