// Package hover says what is known of a value, and why: in hovers, inlay hints and previews.
//
// Each kind of file finds what is hovered and puts a question to the module's
// instances. The answers are grouped into the results of a [Card]. What a name
// means, and what is secret, comes from package scope.
//
// It never shows a secret, and users' text stays text in what it renders.
package hover

import (
	"context"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// At returns the card for the tightest expression or name around a span, which
// is empty for a cursor. It returns nil if there is nothing to say.
func At(ctx context.Context, s *analysis.Snapshot, at syntax.Span) (*Card, error) {
	r := newRequest(ctx, s)
	switch at.File.Kind {
	case syntax.Config:
		r.inModule(at)
	case syntax.Plain:
		r.inTemplate(at)
	default:
		r.inStandalone(at)
	}
	if r.err != nil || r.card.isEmpty() {
		return nil, r.err
	}
	return r.card, nil
}

// request fills in one card.
type request struct {
	ctx      context.Context
	snapshot *analysis.Snapshot
	card     *Card
	// forPreview stops at the first result that has text to preview. It finds the fault of each result, and nothing of why it is as it is.
	forPreview bool
	// onlyShown asks only the environment that the editor shows.
	onlyShown bool
	// err is the first failure. After it, nothing is evaluated.
	err error
}

func newRequest(ctx context.Context, s *analysis.Snapshot) *request {
	return &request{ctx: ctx, snapshot: s, card: &Card{}}
}

// maxTitle is the length at which a hovered expression is cut.
const maxTitle = 80

// quote makes a span the subject of the card, with its source as the title unless that seems to spell out a secret.
// x is the expression there, or nil for a name.
func (r *request) quote(at syntax.Span, x hclsyntax.Expression) {
	r.card.At = at
	r.card.Title = value.Clip(at.Text(), maxTitle)
	if !secret.IsReference(x) && secret.SpelledIn(r.card.Title) {
		r.card.Title = standIn(x)
	}
}

// withhold is like quote, for source that may hold a secret. Only a plain reference is shown.
func (r *request) withhold(at syntax.Span, x hclsyntax.Expression) {
	r.quote(at, x)
	if !secret.IsReference(x) {
		r.card.Title = standIn(x)
	}
}

// standIn returns the title of an expression whose source is not shown.
func standIn(x hclsyntax.Expression) string {
	if call, ok := x.(*hclsyntax.FunctionCallExpr); ok {
		return call.Name + "(…)"
	}
	return "…"
}

// documentCall gives the card a function's docs, if its subject x is a call whose name is hovered.
func (r *request) documentCall(x hclsyntax.Expression, hovered hcl.Range) {
	if call, ok := x.(*hclsyntax.FunctionCallExpr); ok && holds(call.NameRange, hovered) {
		r.card.Docs = functionDocs(r.snapshot, r.card.At.File, call.Name)
	}
}
