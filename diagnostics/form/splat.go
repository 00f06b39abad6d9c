package form

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Splat reads the same member of each instance of a block with count, as aws_vpc.main[*].id does.
type Splat struct {
	Of *config.Node
	// Steps follow the star.
	Steps hcl.Traversal
	// Legacy says that it is written .* and not [*].
	Legacy bool
	// suffix is the text of Steps.
	suffix string
}

// Splat returns false unless the expression is a [Splat] whose steps can be copied into one line.
func (p Path) Splat() (Splat, bool) {
	x, ok := p.Expr().(*hclsyntax.SplatExpr)
	if !ok {
		return Splat{}, false
	}
	marker := p.Owner.Span(x.MarkerRange)
	splat := Splat{Of: p.Down(x.Source).Repeated(), Legacy: strings.HasPrefix(marker.Text(), ".")}
	if each, ok := x.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == x.Item {
		splat.Steps = each.Traversal
		splat.suffix = marker.File.Text[marker.End:p.Inner().Span().End]
	} else if x.Each != x.Item {
		return Splat{}, false
	}
	counted := splat.Of != nil && splat.Of.Count != nil
	copyable := !strings.Contains(splat.suffix, "\n") && !strings.Contains(splat.suffix, "/*")
	return splat, counted && copyable
}

// Pick returns the text that reads the member of the instance with a key.
func (s Splat) Pick(key string) string { return s.Of.Address + "[" + key + "]" + s.suffix }

// MayFail reports whether the splat can fail for one instance and not for another, as x.*.tags.Name can.
func (s Splat) MayFail() bool { return len(s.Steps) > 1 }

// IsOptional reports whether the block has at most one instance, for all inputs.
func (s Splat) IsOptional() bool { return CountOf(s.Of).AtMostOne() }

// Attribute returns the attribute that the splat starts with, if every provider version in use has it so, or nil.
func (s Splat) Attribute(snapshot *analysis.Snapshot) *schema.Attribute {
	if s.Of.Kind != config.Resource || len(s.Steps) == 0 {
		return nil
	}
	name, _ := syntax.StepName(s.Steps[0])
	if block := Proven(snapshot).schemaFor(s.Of, name); block != nil {
		return block.Attribute(name)
	}
	return nil
}

// NeverSensitive reports whether neither the provider nor any input can make what the splat reads sensitive.
func (s Splat) NeverSensitive(snapshot *analysis.Snapshot) bool {
	attr := s.Attribute(snapshot)
	if attr == nil || attr.Sensitive || attr.Nested != nil {
		return false
	}
	body := s.Of.Block.Body
	if slices.ContainsFunc(body.Blocks, func(nested *hclsyntax.Block) bool { return config.BlockType(nested) == attr.Name }) {
		return false
	}
	argument := syntax.Argument(body, attr.Name)
	return argument == nil || Top(s.Of).Down(argument).isPlainText()
}

// SensitiveAsFirst reports whether the splat holds a sensitive part only if its first element is sensitive as a whole.
func (s Splat) SensitiveAsFirst(snapshot *analysis.Snapshot) bool {
	if !Proven(snapshot).Member(s.Of, s.Steps).IsPrimitiveType() {
		return false
	}
	attr := s.Attribute(snapshot)
	return s.IsOptional() || attr != nil && attr.Sensitive
}

// isPlainText reports whether the expression calls no function, and reads only constants and count.index.
func (p Path) isPlainText() bool {
	plain := true
	syntax.Walk(p.Last(), func(nodes []hclsyntax.Node) {
		switch x := nodes[len(nodes)-1].(type) {
		case *hclsyntax.FunctionCallExpr:
			plain = false
		case *hclsyntax.ScopeTraversalExpr:
			plain = plain && (p.Down(x).IsCountIndex() || p.Down(x).IsConstant())
		}
	})
	return plain
}
