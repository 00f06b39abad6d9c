package stack

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// maskHoles respells each hole, at the same length, so that it fits in any
// scalar: the braces and quotes of ${a["k"]} would end a flow list or a string.
func maskHoles(text string) (masked string, restore *strings.Replacer) {
	out := []byte(text)
	var pairs []string
	for start := 0; ; {
		skip := strings.Index(text[start:], "${")
		if skip < 0 {
			break
		}
		start += skip
		length := strings.IndexAny(text[start+2:], "{}\n")
		if length < 0 {
			break
		}
		end := start + 2 + length + 1
		if text[end-1] != '}' {
			start += 2
			continue
		}
		out[start+1], out[end-1] = '(', ')'
		for i := start + 2; i < end-1; i++ {
			if strings.IndexByte(`"'[],:#?\`, out[i]) >= 0 {
				out[i] = '_'
			}
		}
		pairs = append(pairs, string(out[start:end]), text[start:end])
		start = end
	}
	return string(out), strings.NewReplacer(pairs...)
}

func unmask(n *yaml.Node, restore *strings.Replacer) {
	n.Value = restore.Replace(n.Value)
	for _, child := range n.Content {
		unmask(child, restore)
	}
}
