package funcs

import (
	"cmp"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"go.yaml.in/yaml/v3"
)

func guardCSV(args []cty.Value) error {
	s := text(args[0])
	return size{elements: strings.Count(s, ",") + strings.Count(s, "\n")}.check()
}

// guardJSON measures the document without parsing it.
func guardJSON(args []cty.Value) error {
	s := text(args[0])
	var total size
	var depth, steps int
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
			depth++
			if depth > maxDepth {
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
		return (&yamlWalk{open: map[*yaml.Node]bool{}}).visit(&root, 0)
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

type yamlWalk struct {
	size
	open map[*yaml.Node]bool // anchors around the current node
}

func (w *yamlWalk) visit(n *yaml.Node, depth int) error {
	n = cmp.Or(n.Alias, n)
	if w.open[n] {
		return nil // cty reports an anchor that holds itself.
	}
	if n.Anchor != "" {
		w.open[n] = true
		defer delete(w.open, n)
	}
	if depth > maxDepth {
		return errDepth
	}
	w.elements++
	w.bytes += len(n.Value)
	const stringStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle
	mayBeNumber := n.Style&stringStyles == 0 || n.Style&yaml.TaggedStyle != 0
	if mayBeNumber {
		if err := checkNumeral(n.Value); err != nil {
			return err
		}
	}
	for i, child := range n.Content {
		// Our decoder is newer than that of Terraform and OpenTofu, and would merge the list.
		isMerged := n.Kind == yaml.MappingNode && i%2 == 1 && n.Content[i-1].Value == "<<"
		if isMerged && cmp.Or(child.Alias, child).Kind == yaml.SequenceNode {
			return function.NewArgErrorf(0, "on line %d, << has a list, but can merge only one mapping; write one << for each", child.Line)
		}
		if err := w.visit(child, depth+1); err != nil {
			return err
		}
	}
	return w.check()
}
