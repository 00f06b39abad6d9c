package secret

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
)

// MayQuote reports whether the source of a range has no part in a place that may spell out its secret.
func (ps Places) MayQuote(r hcl.Range) bool {
	return !slices.ContainsFunc(ps, func(p Place) bool {
		at := p.Expr.Range()
		overlaps := at.Filename == r.Filename && at.Start.Byte < r.End.Byte && r.Start.Byte < at.End.Byte
		return overlaps && !p.isHarmless()
	})
}

// isHarmless reports whether the source of a place tells nothing: password = var.password.
func (p Place) isHarmless() bool {
	if v, ok := syntax.Literal(p.Expr); ok {
		return v.IsNull() || p.Level == Named && !tells(v)
	}
	return IsReference(p.Expr)
}

// IsReference reports whether x only names a value that is written elsewhere.
// A single word does not count, since it may be a password that lacks its quotes.
func IsReference(x hclsyntax.Expression) bool {
	reference, ok := syntax.Unwrap(x).(*hclsyntax.ScopeTraversalExpr)
	return ok && len(reference.Traversal) > 1 && !slices.ContainsFunc(reference.Traversal, spellsKey)
}

// spellsKey reports whether a step has a text in it, which may be a secret: local.users["hunter2"]
func spellsKey(step hcl.Traverser) bool {
	index, ok := step.(hcl.TraverseIndex)
	return ok && index.Key.Type() != cty.Number
}

var (
	// assignment matches what lies between a name and its value, in HCL, JSON, YAML or a shell.
	// The name may be a label: {"name": "DB_PASSWORD", "value": "hunter2"}
	assignment = regexp.MustCompile(`^(?:\\?["']?[ \t]*=|\\?["'][ \t]*:|:[ \t]|["',\s]+value"?:)[ \t]*`)
	// code matches the start of a value that is no plain text.
	code = regexp.MustCompile(`^(?:$|[=\[{(\r\n]|""|["']?\$[{(A-Z]|\w+\(|[a-z_\d]+\.[a-z_]|(?:true|false|null|string|number|bool|any)\b)`)
	// login matches the password in a URL. Its group is what comes before that.
	login = regexp.MustCompile(`(://[^\s/:@"]+:)[^\s/@"$][^\s/@"]*@`)
)

// SpelledIn reports whether a text seems to set a secret. It finds what no tree
// shows: a line that is commented out, or export API_KEY=hunter2 in a heredoc.
func SpelledIn(text string) bool {
	for range settingsIn(text) {
		return true
	}
	return hasLogin(text)
}

// settingsIn yields the offset of each plain value that a text gives to a secret's name.
func settingsIn(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for end, word := range wordsIn(text) {
			if !IsName(word) {
				continue
			}
			start := end + len(assignment.FindString(text[end:]))
			if start > end && !code.MatchString(text[start:]) && !yield(start) {
				return
			}
		}
	}
}

// wordsIn yields each run of ASCII letters, digits, underscores and dashes, after the offset of its end.
// A text may be a whole document, for which a pattern is too slow.
func wordsIn(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := range len(text) + 1 {
			if i < len(text) && isInWord(text[i]) {
				continue
			}
			if start < i && !yield(i, text[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

func isInWord(c byte) bool {
	isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	return isLetter || '0' <= c && c <= '9' || c == '_' || c == '-'
}

func hasLogin(text string) bool { return strings.Contains(text, "@") && login.MatchString(text) }

// MentionedIn reports whether any word of a text is a secret's name. It is the test for text that can't be parsed.
func MentionedIn(text string) bool {
	for _, word := range wordsIn(text) {
		if word == "ephemeral" || IsName(word) {
			return true
		}
	}
	return false
}
