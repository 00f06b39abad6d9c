// Package format lays out the text of HCL files.
//
// A file with syntax errors is never formatted. Callers must refuse deep
// nesting first, as hcl's parser recurses.
package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Terraform formats a configuration, variable or test file as `terraform fmt` does.
//
// It differs only where that command damages the file. It keeps a label that
// holds $ or %, the key in x[true] and x[null], and the quotes of a "${…}" of
// several lines that would not parse without them.
func Terraform(src []byte) ([]byte, error) {
	body, err := parse(src)
	if err != nil {
		return nil, err
	}
	return ParsedTerraform(src, body), nil
}

// ParsedTerraform is [Terraform] for a text that has been parsed into body, with no error.
func ParsedTerraform(src []byte, body *hclsyntax.Body) []byte {
	edits := rewriteBody(src, body, topLevel)
	slices.SortFunc(edits, func(a, b replacement) int { return a.Start - b.Start })
	out := apply(src, edits)
	if slices.ContainsFunc(edits, spansLines) {
		// This starts and ends with a parenthesis, so it gets no further pair, and then does not parse:
		//   a = "${(x) ?
		//   y : (z)}"
		if _, err := parse(out); err != nil {
			out = apply(src, slices.DeleteFunc(edits, spansLines))
		}
	}
	return hclwrite.Format(out)
}

// Generic formats any other HCL file. It changes only whitespace, and drops a byte order mark.
func Generic(src []byte) ([]byte, error) {
	if _, err := parse(src); err != nil {
		return nil, err
	}
	return hclwrite.Format(src), nil
}

func parse(src []byte) (*hclsyntax.Body, error) {
	file, diags := hclsyntax.ParseConfig(src, "", hcl.InitialPos)
	if diags.HasErrors() {
		// The detail may quote the source, which may be a secret.
		return nil, fmt.Errorf("syntax error on line %d: %s", diags[0].Subject.Start.Line, diags[0].Summary)
	}
	return file.Body.(*hclsyntax.Body), nil
}

// replacement puts Text in the place of the bytes from Start up to End.
type replacement struct {
	Start, End int
	Text       string
}

func spansLines(e replacement) bool {
	return strings.Contains(e.Text, "\n")
}

// apply returns src with the edits, which are sorted and do not overlap.
func apply(src []byte, edits []replacement) []byte {
	var out bytes.Buffer
	out.Grow(len(src))
	done := 0
	for _, e := range edits {
		out.Write(src[done:e.Start])
		out.WriteString(e.Text)
		done = e.End
	}
	out.Write(src[done:])
	return out.Bytes()
}
