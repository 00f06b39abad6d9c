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
	// setting matches a name up to the start of its value, in HCL, JSON, YAML or a shell.
	// The name may be a label: {"name": "DB_PASSWORD", "value": "hunter2"}
	setting = regexp.MustCompile(`([\w-]+)(?:\\?["']?[ \t]*=|\\?["'][ \t]*:|:[ \t]|["',\s]+value"?:)[ \t]*`)
	// code matches the start of a value that is no plain text.
	code = regexp.MustCompile(`^(?:$|[=\[{(\r\n]|""|["']?\$[{(A-Z]|\w+\(|[a-z_\d]+\.[a-z_]|(?:true|false|null|string|number|bool|any)\b)`)
	// login matches the password in a URL. Its group is what comes before that.
	login = regexp.MustCompile(`(://[^\s/:@"]+:)[^\s/@"$][^\s/@"]*@`)
	word  = regexp.MustCompile(`[\w-]+`)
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
		if !hasStem(text) {
			return
		}
		for _, match := range setting.FindAllStringSubmatchIndex(text, -1) {
			name := text[match[2]:match[3]]
			start := match[1]
			if IsName(name) && !code.MatchString(text[start:]) && !yield(start) {
				return
			}
		}
	}
}

func hasLogin(text string) bool { return strings.Contains(text, "@") && login.MatchString(text) }

// MentionedIn reports whether any word of a text is a secret's name. It is the test for text that can't be parsed.
func MentionedIn(text string) bool {
	return slices.ContainsFunc(word.FindAllString(text, -1), func(name string) bool { return name == "ephemeral" || IsName(name) })
}
