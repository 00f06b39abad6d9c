package edit

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// DropsComment reports whether edits replace a comment that they don't write again.
func DropsComment(edits []Edit) bool {
	gained := 0
	for _, e := range edits {
		gained += CountComments(e.Text) - CountComments(e.At.Text())
	}
	return gained < 0
}

// CountComments counts the comments in a text that starts between two tokens of an expression or a body.
func CountComments(text string) int {
	if !strings.ContainsAny(text, "#/") {
		return 0
	}
	// The text may close some "${…}" that it lies in.
	text = strings.Repeat(`"${ `, strings.Count(text, `}"`)) + text
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	comments := 0
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments++
		}
	}
	return comments
}
