// Package report prints diagnostics as text, JSON or SARIF, fixes as a diff, and what an edit changes as text, Markdown or JSON.
//
// It quotes no line that may spell out a secret, and lets no control character of the user's reach a terminal.
package report

import (
	"fmt"
	"os"
	"path/filepath"

	"hcl-ls/analysis/syntax"
)

// Place is a span with lines and columns from 1. Columns count characters.
type Place struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

// PlaceOf returns the place of a span, with its path from the working directory.
func PlaceOf(at syntax.Span) Place {
	start := at.File.Position(at.Start, syntax.Runes)
	end := at.File.Position(at.End, syntax.Runes)
	return Place{File: Relative(at.File.Path), Line: start.Line + 1, Column: start.Column + 1, EndLine: end.Line + 1, EndColumn: end.Column + 1}
}

// Line returns the start of a span as PATH:LINE.
func Line(at syntax.Span) string {
	return fmt.Sprintf("%s:%d", Relative(at.File.Path), at.File.Position(at.Start, syntax.Bytes).Line+1)
}

// Relative returns a path from the working directory, with forward slashes.
func Relative(path string) string {
	if cwd, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(cwd, path); err == nil {
			path = short
		}
	}
	return filepath.ToSlash(path)
}
