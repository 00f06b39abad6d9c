package mine

import (
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hcl-ls/analysis/constraint"
	"hcl-ls/internal/lazy"
)

// claimsIn returns what a message claims of a string.
func (q *inquiry) claimsIn(message string) []claim {
	return q.readings.Get(message, func() []claim {
		return slices.Concat(listClaims(message), lengthClaims(message), patternClaims(message), azureIDClaims(message), formatClaims(message))
	})
}

var (
	bracketedList = lazy.Regexp(`(?:to be one of|must be one of:|Valid Values:|Valid values are:) \[(.*?)\](?:, got|\.?\s*$)`)
	inlineList    = lazy.Regexp(`to be one of ('.*'), got`)
	quotedItem    = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
	inlineItem    = lazy.Regexp(`'([^']*)'`)
)

// listClaims reads a list of allowed values. Some lists ignore case, and no message says so.
func listClaims(message string) []claim {
	var listed, doubtful []string
	if match := bracketedList().FindStringSubmatch(message); match != nil {
		for _, item := range quotedItem().FindAllString(match[1], -1) {
			text, _ := strconv.Unquote(item)
			listed = append(listed, text)
		}
		if listed == nil {
			// Without quotes, a value with a space in it looks like two.
			listed = strings.Fields(match[1])
			doubtful = listed
		}
	} else if match := inlineList().FindStringSubmatch(message); match != nil {
		for _, item := range inlineItem().FindAllStringSubmatch(match[1], -1) {
			listed = append(listed, item[1])
		}
	} else if strings.Contains(message, "to be an empty string") {
		listed = []string{""}
	}
	if len(listed) == 0 {
		return nil
	}
	exact := claim{Check: constraint.Check{Kind: constraint.OneOf, Values: listed}, examples: []string{listed[0], listed[len(listed)-1]}}
	exact.inside = slices.Concat(exact.examples, doubtful)
	exact.outside = []string{listed[0] + "x"}
	i := slices.IndexFunc(listed, func(text string) bool { return !slices.Contains(listed, otherCase(text)) })
	if i < 0 {
		return []claim{exact}
	}
	anyCase := exact
	anyCase.AnyCase = true
	anyCase.relaxesCase = true
	anyCase.examples = []string{otherCase(listed[i])}
	exact.outside = []string{listed[0] + "x", otherCase(listed[i])}
	return []claim{exact, anyCase}
}

// otherCase swaps the case of each letter.
func otherCase(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, text)
}

// lengthWordings capture the least length and the greatest.
var lengthWordings = []func() *regexp.Regexp{
	lazy.Regexp(`expected length of \S+ to be in the range \((\d+) - (\d+)\)`),
	lazy.Regexp(`(?:length|character count) must be between (\d+) and (\d+)`),
	lazy.Regexp(`(?:length|character count) must be at least (\d+)()`),
	lazy.Regexp(`(?:length|character count) must be at most ()(\d+)`),
}

// maxLength is the greatest limit that is tested, and so kept.
const maxLength = 1 << 16

func lengthClaims(message string) []claim {
	for _, wording := range lengthWordings {
		match := wording().FindStringSubmatch(message)
		if match == nil {
			continue
		}
		var bounds constraint.Bounds
		if least, _ := strconv.ParseFloat(match[1], 64); least > 0 && least <= maxLength {
			bounds.Min = &least
		}
		if most, _ := strconv.ParseFloat(match[2], 64); most > 0 && most <= maxLength {
			bounds.Max = &most
		}
		if bounds != (constraint.Bounds{}) {
			return []claim{lengthClaim(bounds, "a")}
		}
	}
	return nil
}

// lengthClaim makes its edges from seed, so that they may pass the argument's other checks.
func lengthClaim(bounds constraint.Bounds, seed string) claim {
	c := claim{Check: constraint.Check{Kind: constraint.Length, Bounds: bounds}}
	if bounds.Min != nil {
		c.inside = append(c.inside, resized(seed, int(*bounds.Min)))
		c.outside = append(c.outside, resized(seed, int(*bounds.Min)-1))
	}
	if bounds.Max != nil {
		c.inside = append(c.inside, resized(seed, int(*bounds.Max)))
		c.outside = append(c.outside, resized(seed, int(*bounds.Max)+1))
	}
	return c
}

// resized cuts a text to n characters, or repeats its last.
func resized(text string, n int) string {
	runes := []rune(text)
	if n <= len(runes) {
		return string(runes[:n])
	}
	return text + strings.Repeat(string(runes[len(runes)-1]), n-len(runes))
}

var quotedPattern = lazy.Regexp(
	`(?:(?:to|must|n't|did not|does not|should) match(?: the)? (?:regular expression|regexp?|pattern):?|restrictions|follow the pattern:?) \(?(?:("(?:[^"\\]|\\.)*")|'(.*)', got)`)

// patternClaims reads a regular expression.
func patternClaims(message string) []claim {
	match := quotedPattern().FindStringSubmatch(message)
	if match == nil {
		return nil
	}
	expression, err := strconv.Unquote(match[1])
	if err != nil {
		expression = strings.Trim(match[1], `"`) + match[2]
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil
	}
	example := exampleOf(tree, 1)
	return []claim{{
		Check: constraint.Check{Kind: constraint.Match, Text: expression},
		// The shortest may be too short for another check.
		examples:   []string{example, exampleOf(tree, 8)},
		neighbours: []string{example + "~", "_" + example, otherCase(example), "*"},
	}}
}

// exampleOf returns a text that a regular expression matches. What may repeat is there about that many times.
func exampleOf(tree *syntax.Regexp, times int) string {
	switch tree.Op {
	case syntax.OpLiteral:
		return string(tree.Rune)
	case syntax.OpCharClass:
		return string(memberOf(tree.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpAlternate, syntax.OpCapture:
		return exampleOf(tree.Sub[0], times)
	case syntax.OpStar, syntax.OpPlus:
		return strings.Repeat(exampleOf(tree.Sub[0], 1), times)
	case syntax.OpRepeat:
		return strings.Repeat(exampleOf(tree.Sub[0], 1), max(tree.Min, min(tree.Max, times)))
	case syntax.OpConcat:
		var example strings.Builder
		for _, part := range tree.Sub {
			example.WriteString(exampleOf(part, times))
		}
		return example.String()
	}
	return ""
}

// memberOf returns a letter or a digit of a class, or else its first member. ranges holds pairs of ends.
func memberOf(ranges []rune) rune {
	for _, r := range "aA1" {
		for ends := range slices.Chunk(ranges, 2) {
			if ends[0] <= r && r <= ends[1] {
				return r
			}
		}
	}
	return append(ranges, 'a')[0]
}

var (
	azureID      = lazy.Regexp(`(?s)parsing the (\w+) ID: the number of segments didn't match.*?\n> (/(?:subscriptions|providers)/\S+)`)
	azureLiteral = lazy.Regexp(`Segment (\d+) - this should be the (?:literal value|name of the Resource Provider)`)
)

// azureIDClaims reads the example that Azure's SDK gives of a resource ID, and which of its segments are fixed.
func azureIDClaims(message string) []claim {
	match := azureID().FindStringSubmatch(message)
	if match == nil {
		return nil
	}
	example := match[2]
	written := strings.Split(example[1:], "/")
	shape := slices.Repeat([]string{"…"}, len(written))
	for _, literal := range azureLiteral().FindAllStringSubmatch(message, -1) {
		if i, _ := strconv.Atoi(literal[1]); i < len(shape) {
			shape[i] = written[i]
		}
	}
	form := strings.Join(shape, "/")
	expression := "^/?" + strings.ReplaceAll(regexp.QuoteMeta(form), "…", "[^/]*") + "/*$"
	exact := claim{Check: constraint.Check{Kind: constraint.Match, Text: expression, Label: "be an ID of the form /" + form}, examples: []string{example}}
	exact.outside = []string{path.Dir(path.Dir(example)), example + "/parts/a", "/" + example}
	anyCase := exact
	anyCase.Text = "(?i)" + expression
	anyCase.relaxesCase = true
	anyCase.examples = []string{strings.ToLower(example)}
	exact.outside = slices.Concat(exact.outside, anyCase.examples)
	return []claim{exact, anyCase}
}
