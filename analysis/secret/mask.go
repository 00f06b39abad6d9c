package secret

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// IsSpelledIn reports whether any string in v seems to set a secret, as a script may.
func IsSpelledIn(v cty.Value) bool {
	for _, part := range cty.DeepValues(v) {
		if part.Type() != cty.String {
			continue
		}
		text := value.Spelling(part)
		if decoded, ok := value.Decoded(text); ok {
			text = decoded
		}
		if SpelledIn(text) {
			return true
		}
	}
	return false
}

// Mask returns v with a stand-in for each secret that its strings spell out, and reports whether there is any.
// The result is another value, so it is only for display.
//
//	"user: app\npassword: ${(sensitive)}\n"
func Mask(v cty.Value) (masked cty.Value, found bool) {
	switch {
	case value.IsSecret(v) || !IsSpelledIn(v):
		return v, false
	case value.IsContainer(v):
		return value.Map(v, func(_, element cty.Value) cty.Value {
			element, _ = Mask(element)
			return element
		}), true
	case v.IsKnown():
		return value.Inherit(cty.StringVal(maskText(value.Bare(v).AsString())), v), true
	}
	h := *value.HoleOf(v)
	h.Pieces = slices.Clone(h.Pieces)
	for i, piece := range h.Pieces {
		if piece.Kind == value.Text {
			h.Pieces[i].Text = maskText(piece.Text)
		}
	}
	return value.Inherit(h.New(cty.String), v), true
}

const standIn = "${" + value.Redacted + "}"

func maskText(text string) string {
	if decoded, ok := value.Decoded(text); ok {
		return base64.StdEncoding.EncodeToString([]byte(maskText(decoded)))
	}
	var masked strings.Builder
	done := 0
	for start := range settingsIn(text) {
		if start < done {
			continue
		}
		if from, to := extentOfValue(text, start); from < to {
			masked.WriteString(text[done:from] + standIn)
			done = to
		}
	}
	return login.ReplaceAllString(masked.String()+text[done:], "${1}$"+standIn+"@")
}

var (
	// written matches a value, whose text is the group that takes part: between quotes, or else the rest of the line.
	written = regexp.MustCompile(`^(?:"((?:\\.|[^"\\\r\n])*)|'([^'\r\n]*)|([^\r\n]*))`)
	// blockScalar matches what announces a value on the next lines, in YAML.
	blockScalar = regexp.MustCompile(`^[|>][-+\d]*\r?\n( *)`)
)

// extentOfValue returns the part of a text to mask, for the value that starts at an offset.
func extentOfValue(text string, start int) (from, to int) {
	rest := text[start:]
	if header := blockScalar.FindStringSubmatch(rest); header != nil {
		indent := header[1]
		from = start + len(header[0])
		to = from - len(indent)
		for line := range strings.Lines(text[to:]) {
			if !strings.HasPrefix(line, indent) && strings.TrimSpace(line) != "" {
				break
			}
			to += len(line)
		}
		return from, len(strings.TrimRight(text[:to], "\r\n"))
	}
	groups := written.FindStringSubmatchIndex(rest)[2:]
	groups = slices.DeleteFunc(groups, func(offset int) bool { return offset < 0 })
	return start + groups[0], start + groups[1]
}
