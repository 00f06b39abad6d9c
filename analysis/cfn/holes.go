package cfn

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// hole matches ${…} on one line, with no brace inside.
var hole = regexp.MustCompile(`\$\{[^{}\n]*\}`)

// maskHoles respells each hole, at the same length, so that it fits in any
// scalar: the braces and quotes of ${a["k"]} would end a flow list or a string.
// That one becomes $(a__k__), and restore turns it back.
func maskHoles(text string) (masked string, restore *strings.Replacer) {
	var pairs []string
	masked = hole.ReplaceAllStringFunc(text, func(original string) string {
		mask := punctuationMask.Replace(original)
		pairs = append(pairs, mask, original)
		return mask
	})
	return masked, strings.NewReplacer(pairs...)
}

// punctuationMask replaces each character that has a meaning in JSON or YAML.
var punctuationMask = strings.NewReplacer(
	"{", "(", "}", ")",
	`"`, "_", "'", "_", "[", "_", "]", "_", ",", "_", ":", "_", "#", "_", "?", "_", `\`, "_",
)

// unmask puts the holes back in all the scalars under n.
func unmask(n *yaml.Node, restore *strings.Replacer) {
	n.Value = restore.Replace(n.Value)
	for _, child := range n.Content {
		unmask(child, restore)
	}
}
