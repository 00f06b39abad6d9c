package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// discreetly evaluates an expression. In a secret place, messages and traces show no
// values. What only a name makes secret is concealed, so that all that is derived from it is too.
func (e *Evaluator) discreetly(x hclsyntax.Expression) cty.Value {
	level := e.levelOf(x)
	// A plain reference spells out nothing, and its messages are needed to find a typo.
	if level != secret.Open && !secret.IsReference(x) {
		defer e.enterPlace(level)()
	}
	var v cty.Value
	if e.Identifies {
		v = e.identifying(x)
	} else {
		v = e.dispatch(x)
	}
	if level == secret.Named && !isLoopVariable(x) {
		return secret.Named.Conceal(v)
	}
	call, isCall := x.(*hclsyntax.FunctionCallExpr)
	if isCall && funcs.Find(call.Name).Has(funcs.Decodes) && !e.scan(v).Secret() {
		// The source does not show the names in a document:
		//
		//	settings = yamldecode(file("settings.yaml"))
		return secret.Open.Conceal(v)
	}
	return secret.Narrow(v)
}

// isLoopVariable reports whether x is a bare name. In [for k, v in var.secrets : { secret = k }] that
// is only a key, and where it is an element, it has the marks of its collection.
func isLoopVariable(x hclsyntax.Expression) bool {
	reference, ok := x.(*hclsyntax.ScopeTraversalExpr)
	return ok && len(reference.Traversal) == 1
}

// maskedPiece stands for a concealed value in a preview, so that the text around it can be shown.
var maskedPiece = value.Piece{Kind: value.Slot, Text: value.Redacted}

// piecesOf is [value.PiecesOf] with a concealed value masked.
func piecesOf(v cty.Value) []value.Piece {
	if v.HasMark(value.Concealed) {
		return []value.Piece{maskedPiece}
	}
	return value.PiecesOf(v)
}

// levelOf returns the level of the place that x is, if it is one.
func (e *Evaluator) levelOf(x hclsyntax.Expression) secret.Level {
	if len(e.Secrets) == 0 {
		return secret.Open
	}
	if e.levels == nil {
		e.levels = map[hclsyntax.Expression]secret.Level{}
		for _, p := range e.Secrets {
			e.levels[p.Expr] = max(e.levels[p.Expr], p.Level)
		}
	}
	return e.levels[x]
}

func (e *Evaluator) enterPlace(level secret.Level) (leave func()) {
	secretDepth := e.secretDepth
	namedDepth := e.namedDepth
	e.secretDepth++
	if level == secret.Named {
		e.namedDepth++
	}
	return func() {
		e.secretDepth = secretDepth
		e.namedDepth = namedDepth
	}
}

// enterSecret keeps what is taken out of source from messages and traces, if source is a secret.
// That is for loop and template variables, which carry no marks, as in Terraform:
//
//	[for word in sensitive(["a"]) : tonumber(word)]
func (e *Evaluator) enterSecret(source cty.Value) (leave func()) {
	if !value.IsSecret(source) {
		return func() {}
	}
	e.secretDepth++
	return func() { e.secretDepth-- }
}

// makesPreviews reports whether anyone may see the preview of a string that is made here, or compare two strings by theirs.
func (e *Evaluator) makesPreviews() bool { return e.Identifies || !e.Validating && e.secretDepth == 0 }

// mayQuote reports whether a message or a preview may hold the source of x.
func (e *Evaluator) mayQuote(x hclsyntax.Expression) bool {
	switch {
	case secret.IsReference(x):
		return true
	case e.template != nil:
		return e.secretDepth == 0
	}
	return e.Secrets.MayQuote(x.Range())
}
