package report

import (
	"regexp"
	"strings"

	"hcl-ls/analysis/problem"
	"hcl-ls/docs"
)

// explanation is what the manual says of a code.
type explanation struct {
	// title is the first sentence, and summary the first paragraph. Both are plain text.
	title, summary string
	// markdown is the whole section, with its examples.
	markdown string
}

var (
	// A comment in an example starts with one #, and a heading with more.
	nextHeading = regexp.MustCompile(`(?m)^##+ `)
	// A link leads to another page of the manual, which a reader of the log does not have.
	manualLink = regexp.MustCompile(`\[([^\[\]]+)\]\([a-z-]*(?:\.md)?(?:#[a-z-]+)?\)`)
	// A sentence ends at a full stop before a capital or a name, and not in "var. or local.".
	sentenceEnd = regexp.MustCompile("\\. [A-Z`]")
)

// explain returns false if the manual has no section for a code.
func explain(code problem.Code) (explanation, bool) {
	manual := strings.ReplaceAll(docs.Diagnostics, "\r\n", "\n")
	_, section, ok := strings.Cut(manual, "\n### "+string(code)+"\n")
	if !ok {
		return explanation{}, false
	}
	section = strings.TrimSpace(nextHeading.Split(section, 2)[0])
	section = manualLink.ReplaceAllString(section, "$1")
	summary, _, _ := strings.Cut(section, "\n\n")
	summary = strings.Join(strings.Fields(summary), " ")
	title := summary
	if end := sentenceEnd.FindStringIndex(summary); end != nil {
		title = summary[:end[0]+1]
	}
	plain := strings.NewReplacer("`", "", "**", "")
	return explanation{title: plain.Replace(title), summary: plain.Replace(summary), markdown: section}, true
}
