package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics"
	"hcl-ls/internal/version"
)

const sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"

type object = map[string]any

var sarifLevels = map[problem.Severity]string{problem.Error: "error", problem.Warning: "warning", problem.Hint: "note"}

// SARIF prints a SARIF 2.1.0 log, as GitHub's code scanning reads it.
// A mistake in a file that several modules link to is one result, in the file itself.
func SARIF(w io.Writer, s *analysis.Snapshot, found []diagnostics.Diagnostic) error {
	repo := newRepository(s)
	groups := gatherRepeats(found, func(file *syntax.File) string { return repo.target(file.Path) })
	leaders := make([]diagnostics.Diagnostic, len(groups))
	for i, group := range groups {
		leaders[i] = group[0]
	}
	prints := fingerprints(s, leaders, func(path string) string { return repo.name(repo.target(path)) })

	var codes []problem.Code
	descriptors := []object{}
	results := []object{}
	for i, d := range leaders {
		if !slices.Contains(codes, d.Code) {
			codes = append(codes, d.Code)
			descriptors = append(descriptors, sarifRule(d.Code))
		}
		related := []object{}
		for id, r := range d.Related {
			cause := sarifLocation(repo, r.At)
			cause["id"] = id
			cause["message"] = sarifText(r.Message)
			related = append(related, cause)
		}
		results = append(results, object{
			"ruleId":           d.Code,
			"ruleIndex":        slices.Index(codes, d.Code),
			"level":            sarifLevels[d.Severity],
			"message":          sarifText(d.Message + linkingModules(repo, groups[i])),
			"locations":        []object{sarifLocation(repo, d.At)},
			"relatedLocations": related,
			// Of all fingerprints, GitHub reads only the one with this name.
			"partialFingerprints": object{"primaryLocationLineHash": prints[i]},
		})
	}
	run := object{
		"tool":       object{"driver": object{"name": "hcl-ls", "version": version.Number, "rules": descriptors}},
		"columnKind": "unicodeCodePoints",
		"results":    results,
	}
	return WriteJSON(w, object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{run}})
}

// linkingModules returns a sentence on where a mistake holds, if some module reads its file through a link.
func linkingModules(repo *repository, group repeats) string {
	var dirs []string
	linked := false
	for _, d := range group {
		file := d.At.File
		dirs = append(dirs, value.Printable(repo.name(file.Dir())))
		linked = linked || repo.name(file.Path) != repo.name(repo.target(file.Path))
	}
	if !linked {
		return ""
	}
	if len(dirs) > maxListed {
		dirs = append(dirs[:maxListed-1], fmt.Sprintf("and %d more", len(dirs)-(maxListed-1)))
	}
	return " This file is shared through links, and this holds in " + strings.Join(dirs, ", ") + "."
}

func sarifRule(code problem.Code) object {
	about, ok := explain(code)
	if !ok {
		about = explanation{title: string(code), summary: string(code), markdown: string(code)}
	}
	ignoring := "To accept one, put `" + diagnostics.IgnoreComment(code) + "` on the line above it."
	return object{
		"id":               code,
		"name":             code,
		"shortDescription": object{"text": about.title},
		"fullDescription":  object{"text": about.summary},
		"help":             object{"text": about.summary + " " + ignoring, "markdown": about.markdown + "\n\n" + ignoring},
	}
}

func sarifLocation(repo *repository, at syntax.Span) object {
	place := PlaceOf(at)
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": repo.uri(at.File.Path)},
		"region":           object{"startLine": place.Line, "startColumn": place.Column, "endLine": place.EndLine, "endColumn": place.EndColumn},
	}}
}

// In a SARIF message, brackets make links and braces make placeholders.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) object { return object{"text": sarifEscaper.Replace(text)} }
