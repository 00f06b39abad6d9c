package hover

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// longString is the length from which a known string is shown as a document.
const longString = 80

// documentOf returns the text of a string, and whether to show it as a document:
// it has a preview, is long, has several lines, or is such text in base64.
func documentOf(v cty.Value) (string, bool) {
	if !v.IsKnown() {
		return value.Preview(v)
	}
	if !isPlainString(v) {
		return "", false
	}
	text := value.Bare(v).AsString()
	if decoded, ok := value.Decoded(text); ok {
		return value.Spell(value.Encoded([]value.Piece{{Kind: value.Text, Text: decoded}})), true
	}
	return text, len(text) > longString || strings.Contains(strings.TrimSuffix(text, "\n"), "\n")
}

// isPlainString reports whether v is a known string that may be shown.
func isPlainString(v cty.Value) bool {
	isString := v.IsKnown() && v.Type() == cty.String && !v.IsNull()
	return isString && !value.IsSecret(v)
}

var languages = []struct {
	name  string
	start *regexp.Regexp
}{
	{"json", regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*["{\[\]])`)},
	{"sh", regexp.MustCompile(`^\s*#!.*sh\b`)},
	{"powershell", regexp.MustCompile(`^\s*<powershell>`)},
	{"xml", regexp.MustCompile(`^\s*<[?\w]`)},
	{"toml", regexp.MustCompile(`^(\s*#.*\n)*\s*\[[\w."-]+\]\s*\n`)},
	{"yaml", regexp.MustCompile(`^(\s*#.*\n)*\s*(---|(- )?"?[\w./-]+"?:( .*)?\r?\n)`)},
}

// languageOf guesses the language of a rendered text from its start.
func languageOf(text string) string {
	text = strings.TrimPrefix(text, "%{ base64 }\n")
	for _, language := range languages {
		if language.start.MatchString(text[:min(len(text), 1024)]) {
			return language.name
		}
	}
	return "text"
}
