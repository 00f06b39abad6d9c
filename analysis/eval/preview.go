package eval

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// tokenPrefix starts the plain word that stands in for a piece while the real function runs.
const tokenPrefix = "hclsPiece"

var (
	// token matches one that ends in Q along with the quotes that an encoder gave it, or else any by itself.
	token = regexp.MustCompile(`"` + tokenPrefix + `(\d+)Q"|` + tokenPrefix + `(\d+)[QS]`)
	// paddedVerb would pad or cut a token, and not the text that it stands for.
	paddedVerb = regexp.MustCompile(`%[-+# ]*[\d.]+(\[\d+\])?[svq]`)
)

// describe gives the unknown result of a call a preview, or else a name:
//
//	jsonencode({ id = aws_vpc.new.id }) # {"id":"${aws_vpc.new.id}"}
//	upper(aws_vpc.new.id)               # ${upper(aws_vpc.new.id)}
func (c *invocation) describe(result cty.Value) cty.Value {
	h := *value.HoleOf(result)
	isDescribed := h.Label != "" || h.Pieces != nil
	if isDescribed || c.Sensitive || c.Ephemeral {
		return result
	}
	if c.Has(funcs.CopiesText) {
		h.Pieces = c.preview()
	}
	if c.Concealed {
		if h.Pieces == nil {
			// A name would quote the arguments.
			return result
		}
		return secret.Reveal(h.On(result))
	}
	if c.Has(funcs.EncodesBase64) && !c.args[0].IsKnown() && value.HoleOf(c.args[0]).Pieces != nil {
		h.Pieces = value.Encoded(piecesOf(c.args[0]))
	}
	if h.Pieces == nil {
		h.Label = c.spelling()
	}
	return h.On(result)
}

// spelling returns the call as an expression, or "" if it has no short one.
func (c *invocation) spelling() string {
	if len(c.args) == 0 {
		return ""
	}
	names := make([]string, len(c.args))
	for i, arg := range c.args {
		switch {
		case !arg.IsKnown():
			names[i] = value.HoleOf(arg).Label
		case arg.Type().IsPrimitiveType():
			names[i] = value.Format(arg, value.Brief)
		case arg.IsWhollyKnown():
			names[i] = "…"
		}
		if names[i] == "" {
			return ""
		}
	}
	call := c.Name + "(" + strings.Join(names, ", ") + ")"
	if len(call) > maxLabel {
		return ""
	}
	return call
}

// preview puts a token in each hole, calls the real function, and cuts its result at the tokens.
func (c *invocation) preview() []value.Piece {
	if c.Has(funcs.Formats) && !keepsTokens(c.args[0]) {
		return nil
	}
	var t Tokens
	args := make([]cty.Value, len(c.args))
	for i, arg := range c.args {
		filled, err := Convert(t.fill(arg), c.Param(i).Type)
		if err != nil {
			return nil
		}
		args[i] = filled
	}
	rendered, err := c.Call(nil, args)
	if err != nil || !rendered.IsKnown() {
		return nil
	}
	return t.Cut(value.Bare(rendered).AsString())
}

// keepsTokens reports whether a format may be shown, and leaves each token as it is.
func keepsTokens(format cty.Value) bool {
	return format.IsKnown() && !value.IsSecret(format) && !paddedVerb.MatchString(value.Bare(format).AsString())
}

// Tokens lets code that needs plain text write a preview: a word stands in for each piece that is not text.
type Tokens struct {
	// pieces holds those that the tokens stand for, by number.
	pieces []value.Piece
	// clash says that the user's own text looks like a token.
	clash bool
}

// fill returns v with text and tokens in place of each hole.
func (t *Tokens) fill(v cty.Value) cty.Value {
	switch {
	case v.HasMark(value.Concealed):
		// Whatever it is, a token stands for it.
	case value.IsContainer(v):
		return value.Map(v, func(key, element cty.Value) cty.Value {
			t.check(key)
			return t.fill(element)
		})
	case v.IsKnown():
		t.check(v)
		return v
	}
	// Q marks a hole that is no string, so that an encoder's quotes can be taken off again.
	end := "S"
	if v.Type() != cty.String && v.Type() != cty.DynamicPseudoType {
		end = "Q"
	}
	return cty.StringVal(t.spell(piecesOf(v), end))
}

// Spell returns the text of a string's pieces, with a token for each that is not text.
func (t *Tokens) Spell(pieces []value.Piece) string { return t.spell(pieces, "S") }

// IsEmpty reports whether no token has been given out.
func (t *Tokens) IsEmpty() bool { return len(t.pieces) == 0 }

// spell is [Tokens.Spell] with tokens that end in end.
func (t *Tokens) spell(pieces []value.Piece, end string) string {
	var text strings.Builder
	for _, piece := range pieces {
		if piece.Kind == value.Text {
			t.clash = t.clash || strings.Contains(piece.Text, tokenPrefix)
			text.WriteString(piece.Text)
			continue
		}
		text.WriteString(tokenPrefix + strconv.Itoa(len(t.pieces)) + end)
		t.pieces = append(t.pieces, piece)
	}
	return text.String()
}

// check notes a clash if v is a string that holds what looks like a token.
func (t *Tokens) check(v cty.Value) {
	isText := v.Type() == cty.String && isPresent(v)
	if isText && strings.Contains(value.Bare(v).AsString(), tokenPrefix) {
		t.clash = true
	}
}

// Cut turns text back into pieces. It returns nil if the tokens can't be told from the user's own text.
func (t *Tokens) Cut(text string) (pieces []value.Piece) {
	if t.clash {
		return nil
	}
	at := 0
	for _, match := range token.FindAllStringSubmatchIndex(text, -1) {
		// The number is in one of two groups, and the other's offsets are -1.
		start := max(match[2], match[4])
		end := max(match[3], match[5])
		i, err := strconv.Atoi(text[start:end])
		if err != nil || i >= len(t.pieces) {
			// An escape in a merged document has hidden it from the check.
			return nil
		}
		pieces = append(pieces, value.Piece{Kind: value.Text, Text: text[at:match[0]]}, t.pieces[i])
		at = match[1]
	}
	return append(pieces, value.Piece{Kind: value.Text, Text: text[at:]})
}
