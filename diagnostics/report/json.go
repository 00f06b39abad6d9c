package report

import (
	"context"
	"encoding/json"
	"io"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/problem"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/fix"
	"hcl-ls/internal/parallel"
)

type jsonDiagnostic struct {
	Code     problem.Code `json:"code"`
	Severity string       `json:"severity"`
	Message  string       `json:"message"`
	Place
	Environments []string      `json:"environments"`
	Assumes      []string      `json:"assumes,omitempty"`
	Related      []jsonRelated `json:"related"`
	Fixes        []jsonFix     `json:"fixes"`
}

type jsonRelated struct {
	Place
	Message string `json:"message"`
}

type jsonFix struct {
	Title string `json:"title"`
	Safe  bool   `json:"safe"`
}

// JSON prints every diagnostic, with the titles of its fixes.
func JSON(ctx context.Context, w io.Writer, s *analysis.Snapshot, found []diagnostics.Diagnostic) error {
	items := make([]jsonDiagnostic, len(found))
	// An internal error in a fix is logged, and costs only that diagnostic's fixes.
	_ = parallel.Each(found, func(i int, d diagnostics.Diagnostic) error {
		item := &items[i]
		*item = jsonDiagnostic{
			Code: d.Code, Severity: d.Severity.String(), Message: d.Message, Place: PlaceOf(d.At),
			Environments: []string{}, Assumes: assume.Clauses(d.Assumes), Related: []jsonRelated{}, Fixes: []jsonFix{},
		}
		for _, id := range d.Environments {
			item.Environments = append(item.Environments, id.Spelt(Relative(id.Dir)))
		}
		for _, r := range d.Related {
			item.Related = append(item.Related, jsonRelated{Place: PlaceOf(r.At), Message: r.Message})
		}
		for _, f := range fix.Answers(ctx, s, d) {
			item.Fixes = append(item.Fixes, jsonFix{Title: f.Title, Safe: f.Safe})
		}
		return nil
	})
	return WriteJSON(w, map[string]any{"diagnostics": items})
}

// WriteJSON prints a value on one line, and leaves <, > and & as they are.
func WriteJSON(out io.Writer, v any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
