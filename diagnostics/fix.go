package diagnostics

import (
	"context"

	"hcl-ls/analysis"
)

// Fixes returns the changes that answer a diagnostic of this snapshot, the best first.
func Fixes(_ context.Context, _ *analysis.Snapshot, _ Diagnostic) []Fix { return nil }
