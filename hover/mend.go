package hover

import (
	"regexp"
	"slices"
	"strings"

	"hcl-ls/analysis/syntax"
)

// badHole is template text that renders as ${syntax error}.
const badHole = "$${syntax error}"

// maxSuspects is the number of holes before a syntax error that are tried as its cause, and maxMends the number of errors that are marked.
const (
	maxSuspects = 32
	maxMends    = 4
)

// opener matches the start of a hole or a directive, with the first character again if it is escaped.
var opener = regexp.MustCompile(`\$?\$\{|%?%\{`)

// mended returns the text of a template with a mark in place of each hole that does not parse, so that the rest can be rendered.
// It returns false if that is not enough.
func mended(text string) (string, bool) {
	_, fault := syntax.ParseTemplate(text, "")
	for mends := 0; fault != nil; mends++ {
		if fault.Limit || mends == maxMends {
			return "", false
		}
		var ok bool
		text, fault, ok = mendOne(text, fault)
		if !ok {
			return "", false
		}
	}
	return text, true
}

// mendOne marks the nearest hole without which a template no longer has a fault. It also returns the next fault, or nil.
// The cause may lie well before the fault: an if with no endif is found at the end.
func mendOne(text string, fault *syntax.Problem) (marked string, next *syntax.Problem, ok bool) {
	for _, at := range suspects(text, fault.Start) {
		length, onOneLine := lengthOfHole(text[at[0]:])
		if !onOneLine {
			continue
		}
		marked = text[:at[0]] + badHole + text[at[0]+length:]
		_, next = syntax.ParseTemplate(marked, "")
		// Counted from the end, a place is the same in both texts.
		if next == nil || len(marked)-next.Start < len(text)-fault.Start && next.Start >= at[0]+len(badHole) {
			return marked, next, true
		}
	}
	return "", nil, false
}

// suspects returns the ranges of the openers that may cause a fault at an offset, the likeliest first.
func suspects(text string, offset int) [][]int {
	isEscaped := func(at []int) bool { return at[1]-at[0] > len("${") }
	all := slices.DeleteFunc(opener.FindAllStringIndex(text, -1), isEscaped)
	if len(all) == 0 {
		return nil
	}
	// hcl reports a hole that the end of the file cuts off at the start of the template.
	last := all[len(all)-1]
	before := slices.DeleteFunc(all, func(at []int) bool { return at[0] > offset })
	slices.Reverse(before)
	return append(before[:min(len(before), maxSuspects)], last)
}

// lengthOfHole returns that of the hole which a text starts with. One that is not closed ends with its line.
// It returns false if the code seems to go on below, where it would be shown as text.
func lengthOfHole(text string) (length int, onOneLine bool) {
	line, rest, _ := strings.Cut(text, "\n")
	line = strings.TrimSuffix(line, "\r")
	braces := 0
	quoted := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{':
			braces++
		case c == '}' && braces == 1:
			return i + 1, true
		case c == '}':
			braces--
		}
	}
	// A brace that nothing below opens would close this hole.
	return len(line), strings.Count(rest, "}") <= strings.Count(rest, "{")
}
