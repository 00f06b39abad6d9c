package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
	"hcl-ls/internal/version"
)

type object = map[string]any

var sarifLevels = map[problem.Severity]string{problem.Error: "error", problem.Warning: "warning", problem.Hint: "note"}

// SARIF prints a SARIF 2.1.0 log.
func SARIF(w io.Writer, found []diagnostics.Diagnostic) error {
	location := func(span syntax.Span) object {
		at := PlaceOf(span)
		return object{"physicalLocation": object{
			"artifactLocation": object{"uri": (&url.URL{Path: at.File}).String()},
			"region":           object{"startLine": at.Line, "startColumn": at.Column, "endLine": at.EndLine, "endColumn": at.EndColumn},
		}}
	}
	var codes []problem.Code
	rules, results := []object{}, []object{}
	for _, d := range found {
		if !slices.Contains(codes, d.Code) {
			codes, rules = append(codes, d.Code), append(rules, object{"id": d.Code})
		}
		related := []object{}
		for i, r := range d.Related {
			cause := location(r.At)
			cause["id"], cause["message"] = i, sarifText(r.Message)
			related = append(related, cause)
		}
		results = append(results, object{
			"ruleId": d.Code, "ruleIndex": slices.Index(codes, d.Code), "level": sarifLevels[d.Severity],
			"message": sarifText(d.Message), "locations": []object{location(d.At)}, "relatedLocations": related,
		})
	}
	return WriteJSON(w, object{"version": "2.1.0", "runs": []object{{
		"tool":       object{"driver": object{"name": "hcl-ls", "version": version.Number, "rules": rules}},
		"columnKind": "unicodeCodePoints",
		"results":    results,
	}}})
}

// In a SARIF message, brackets make links and braces make placeholders.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) object { return object{"text": sarifEscaper.Replace(text)} }
