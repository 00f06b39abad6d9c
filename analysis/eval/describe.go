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
	token = regexp.MustCompile(`"` + tokenPrefix + `(\d+)Q"|` + tokenPrefix + `(\d+)[QS]`)
	// paddedVerb would pad or cut a token, and not the text that it stands for.
	paddedVerb = regexp.MustCompile(`%[-+# ]*[\d.]+(\[\d+\])?[svq]`)
)

// describe gives the unknown result of a call a preview, or else a name.
func (c *invocation) describe(result cty.Value) cty.Value {
	h := *value.HoleOf(result)
	if c.Sensitive || c.Ephemeral || h.Label != "" || h.Pieces != nil {
		return result
	}
	if c.Has(funcs.CopiesText) {
		h.Pieces = c.preview()
	}
	if c.Concealed && h.Pieces == nil {
		// A name would quote the arguments.
		return result
	}
	if c.Concealed {
		return secret.Reveal(h.On(result))
	}
	if c.Has(funcs.EncodesBase64) && !c.args[0].IsKnown() && value.HoleOf(c.args[0]).Pieces != nil {
		h.Pieces = value.Encoded(piecesOf(c.args[0]))
	}
	if h.Pieces == nil && len(c.args) > 0 {
		names := make([]string, len(c.args))
		for i, arg := range c.args {
			if names[i] = "…"; !arg.IsKnown() {
				names[i] = value.HoleOf(arg).Label
			} else if arg.Type().IsPrimitiveType() {
				names[i] = value.Format(arg, value.Brief)
			} else if !arg.IsWhollyKnown() {
				names[i] = ""
			}
			if names[i] == "" {
				return result
			}
		}
		if name := c.Name + "(" + strings.Join(names, ", ") + ")"; len(name) <= maxLabel {
			h.Label = name
		}
	}
	return h.On(result)
}

// preview puts a token in each hole, calls the real function, and cuts its result at the tokens.
func (c *invocation) preview() []value.Piece {
	if first := c.args[0]; c.Has(funcs.Formats) && (!first.IsKnown() || value.IsSecret(first) || paddedVerb.MatchString(value.Bare(first).AsString())) {
		return nil
	}
	var t tokens
	args := make([]cty.Value, len(c.args))
	for i, arg := range c.args {
		var err error
		if args[i], err = Convert(t.fill(arg), c.Param(i).Type); err != nil {
			return nil
		}
	}
	rendered, err := c.Call(nil, args)
	if err != nil || !rendered.IsKnown() || t.clash {
		return nil
	}
	text := value.Bare(rendered).AsString()
	var pieces []value.Piece
	at := 0
	for _, match := range token.FindAllStringSubmatchIndex(text, -1) {
		digits := max(match[2], match[4])
		i, _ := strconv.Atoi(text[digits:max(match[3], match[5])])
		pieces = append(pieces, value.Piece{Kind: value.Text, Text: text[at:match[0]]}, t.pieces[i])
		at = match[1]
	}
	return append(pieces, value.Piece{Kind: value.Text, Text: text[at:]})
}

type tokens struct {
	pieces []value.Piece
	// clash says that the user's own text looks like a token.
	clash bool
}

func (t *tokens) fill(v cty.Value) cty.Value {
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
	end, pieces := "S", piecesOf(v)
	if v.Type() != cty.String && v.Type() != cty.DynamicPseudoType {
		end = "Q"
	}
	var text strings.Builder
	for _, piece := range pieces {
		if piece.Kind == value.Text {
			t.check(cty.StringVal(piece.Text))
			text.WriteString(piece.Text)
			continue
		}
		text.WriteString(tokenPrefix + strconv.Itoa(len(t.pieces)) + end)
		t.pieces = append(t.pieces, piece)
	}
	return cty.StringVal(text.String())
}

func (t *tokens) check(v cty.Value) {
	if v.Type() == cty.String && v.IsKnown() && !v.IsNull() && strings.Contains(value.Bare(v).AsString(), tokenPrefix) {
		t.clash = true
	}
}
