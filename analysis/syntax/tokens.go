package syntax

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Tokens returns the tokens of a text, without line ends and comments.
func Tokens(text string) []string {
	var all []string
	tokens, _ := hclsyntax.LexExpression([]byte(text), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			all = append(all, string(token.Bytes))
		}
	}
	return all
}
