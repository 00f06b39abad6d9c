package funcs

import (
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

func guardCSV(args []cty.Value) error {
	s := text(args[0])
	return size{elements: strings.Count(s, ",") + strings.Count(s, "\n")}.check()
}

func guardJSON(args []cty.Value) error {
	s := text(args[0])
	var total size
	depth, steps := 0, 0
	for i := 0; i < len(s); i++ {
		start := i
		switch c := s[i]; {
		case c == '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
		case c == '[' || c == '{':
			if depth++; depth > maxDepth {
				return errDepth
			}
			total.elements++
		case c == ']' || c == '}':
			depth = max(0, depth-1)
		case c == ',':
			total.elements++
		case '0' <= c && c <= '9':
			i = len(s) - len(strings.TrimLeft(s[i:], "0123456789+-.eE")) - 1
			if err := checkNumeral(s[start : i+1]); err != nil {
				return err
			}
		}
		// cty scans a byte twice more for each level around it.
		steps += 2 * depth * (i + 1 - start)
	}
	if steps > maxSteps {
		return errSteps
	}
	return total.check()
}

// guardYAML measures the document on a syntax tree, in which aliases are not yet expanded.
func guardYAML(args []cty.Value) error {
	src := []byte(text(args[0]))
	var root yaml.Node
	err := yaml.Unmarshal(src, &root)
	if err == nil {
		return new(yamlWalk).visit(&root, 0)
	}
	if strings.Contains(err.Error(), "exceeded max depth") {
		return errDepth
	}
	// The two parsers differ at the edges. Without a type to convert to, cty's shares aliased values.
	if v, err := ctyyaml.Standard.Unmarshal(src, cty.DynamicPseudoType); err == nil {
		return guardValue([]cty.Value{v})
	}
	return nil
}

type yamlWalk struct{ size }

func (w *yamlWalk) visit(n *yaml.Node, depth int) error {
	if n.Alias != nil {
		n = n.Alias
	}
	if depth > maxDepth {
		return errDepth
	}
	w.elements++
	w.bytes += len(n.Value)
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle|yaml.LiteralStyle|yaml.FoldedStyle) == 0 || n.Style&yaml.TaggedStyle != 0 {
		if err := checkNumeral(n.Value); err != nil {
			return err
		}
	}
	for _, child := range n.Content {
		if err := w.visit(child, depth+1); err != nil {
			return err
		}
	}
	return w.check()
}
