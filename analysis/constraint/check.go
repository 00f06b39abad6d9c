package constraint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"hcl-ls/internal/lazy"
)

// Kind is the kind of a [Check].
type Kind string

// The kinds, with the fields that each uses.
const (
	OneOf   Kind = "one of"  // Values, AnyCase
	Length  Kind = "length"  // Bounds
	Range   Kind = "range"   // Bounds
	Match   Kind = "match"   // Text is a regular expression that must match
	Without Kind = "without" // Text is a regular expression that must not match
	Format  Kind = "format"  // Text is a key of formats
	AnyOf   Kind = "any of"  // Alternatives
)

// Check is one thing that a value must be.
type Check struct {
	Kind Kind `json:"kind"`
	Bounds
	Values       []string `json:"values,omitempty"`
	AnyCase      bool     `json:"anyCase,omitempty"`
	Text         string   `json:"text,omitempty"`
	Alternatives []Check  `json:"alternatives,omitempty"`
	// Label words the check to follow "must", where its other fields can't: "be an ARN".
	Label string `json:"label,omitempty"`
	// OfNames says that the check was learnt by trying plain names. An argument that
	// takes a name may take an ARN too, in a form that no such try hits.
	OfNames bool `json:"ofNames,omitempty"`
}

// Refuses reports whether a text fails the check, whatever fills each [Hole] in it.
func (c *Check) Refuses(text string) bool {
	if c.OfNames && strings.HasPrefix(text, "arn:") {
		return false
	}
	switch c.Kind {
	case OneOf:
		return !slices.ContainsFunc(c.Values, func(allowed string) bool { return c.mayBe(text, allowed) })
	case Length:
		// Some providers count bytes and some characters, so each end takes the milder count.
		return c.Above(float64(KnownLength(text))) || !HasHole(text) && c.Below(float64(len(text)))
	case Range:
		n, err := strconv.ParseFloat(text, 64)
		return err == nil && (c.Below(n) || c.Above(n))
	case Match:
		pattern := compiled(c.Text)
		return pattern != nil && !mayMatch(pattern, text)
	case Without:
		return c.Offender(text) != ""
	case Format:
		accepts := formats[c.Text]
		return accepts != nil && !HasHole(text) && !accepts(text)
	case AnyOf:
		return !slices.ContainsFunc(c.Alternatives, func(alternative Check) bool { return !alternative.Refuses(text) })
	}
	return false
}

func (c *Check) mayBe(text, allowed string) bool {
	if c.AnyCase {
		return mayEqual(strings.ToLower(text), strings.ToLower(allowed))
	}
	return mayEqual(text, allowed)
}

// Offender returns the first part of a text that a check of the kind [Without] refuses, or "".
func (c *Check) Offender(text string) string {
	pattern := compiled(c.Text)
	if c.Kind != Without || pattern == nil {
		return ""
	}
	return pattern.FindString(text)
}

// KnownLength counts the characters of a text outside its holes.
func KnownLength(text string) int { return utf8.RuneCountInString(text) - strings.Count(text, Hole) }

var patterns lazy.Map[string, *regexp.Regexp]

// compiled returns nil for a malformed expression, which then refuses nothing.
func compiled(expression string) *regexp.Regexp {
	return patterns.Get(expression, func() *regexp.Regexp {
		pattern, _ := regexp.Compile(expression)
		return pattern
	})
}
