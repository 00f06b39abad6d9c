package syntax

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// maxRepair is the size of the largest chunk that is parsed again to mend it.
const maxRepair = 256 << 10

// maxSuspectOpeners is how many of a chunk's last braces and heredocs are tried as the cause.
const maxSuspectOpeners = 4

var assignment = regexp.MustCompile(`(?m)^[ \t]*([\pL_][\pL\pN_-]*)[ \t]*=`)

// repair makes the best tree of a chunk with a syntax error. One half-typed
// line is the usual cause, so it blanks each suspect in turn. partial is what hcl made of the text.
func repair(text, id string, partial *hclsyntax.Body, problem *Problem) *Tree {
	if len(text) <= maxRepair {
		s := scanAll(text, codeMode)
		for _, at := range suspects(text, s, problem) {
			start := strings.LastIndexByte(text[:at], '\n') + 1
			line, _, _ := strings.Cut(text[start:], "\n")
			end := start + len(line)
			body, still := parseBody(text[:start]+blank(line)+text[end:], id)
			if still == nil && len(body.Blocks) >= len(partial.Blocks) {
				return &Tree{Body: body, Problem: problem, Damage: byteRange(start, end)}
			}
		}
		// Or the closing braces are not typed yet.
		body, still := parseBody(text+strings.Repeat("\n}", len(s.open)), id)
		if still == nil {
			return &Tree{Body: body, Problem: problem, Damage: byteRange(0, len(text))}
		}
	}
	declareNames(text, id, partial)
	return &Tree{Body: partial, Problem: problem, Damage: byteRange(0, len(text))}
}

// suspects returns an offset in each line that may have caused the problem.
func suspects(text string, s *scanner, problem *Problem) []int {
	var found []int
	if s.stray > 0 {
		found = append(found, s.stray-1)
	}
	at := min(problem.Start, len(text))
	before := strings.TrimRight(text[:strings.LastIndexByte(text[:at], '\n')+1], " \t\r\n")
	found = append(found, at, len(before))
	// An extra { takes the } of its block, so that the block is what stays open.
	if len(s.open) > 0 {
		i := len(text)
		for range maxSuspectOpeners {
			i = strings.LastIndexAny(text[:i], "{<")
			if i <= s.open[0].at {
				break
			}
			found = append(found, i)
		}
	}
	return found
}

// blank empties a line, but keeps the name that it declares.
func blank(line string) string {
	kept := ""
	if match := assignment.FindString(line); match != "" && len(match) < len(line) {
		kept = match + "0"
	}
	return kept + strings.Repeat(" ", len(line)-len(kept))
}

// declareNames adds every name that looks assigned to a locals block that
// could not be mended, so that its users stay quiet.
func declareNames(text, id string, body *hclsyntax.Body) {
	if len(body.Blocks) == 0 || body.Blocks[0].Type != "locals" {
		return
	}
	locals := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: body.Blocks[0].Body.SrcRange}
	for _, match := range assignment.FindAllStringSubmatchIndex(text, -1) {
		r := hcl.Range{Filename: id, Start: hcl.Pos{Byte: match[2]}, End: hcl.Pos{Byte: match[3]}}
		name := text[match[2]:match[3]]
		if locals.Attributes[name] == nil {
			locals.Attributes[name] = &hclsyntax.Attribute{Name: name, NameRange: r, SrcRange: r, Expr: &hclsyntax.ExprSyntaxError{SrcRange: r}}
		}
	}
	body.Blocks[0].Body = locals
}
