package mine

import (
	"reflect"
	"slices"
	"strings"

	"hcl-ls/analysis/constraint"
)

// junk is of no format, and plain is a name that most rules take.
const (
	junk  = "J~ <"
	plain = "abcdef"
)

// longJunk is also longer than most limits. A longer one would only be quoted back at more cost.
var (
	longJunkTail = strings.Repeat("0", 4100)
	longJunk     = junk + longJunkTail
)

// specials are the values that a provider tends to let pass before it checks any. They become a rule's exceptions.
var specials = []string{"", "*", "$LATEST", "$default"}

// A claim is a check that is yet to be tested.
type claim struct {
	constraint.Check
	// The provider must accept one of examples, if there are any, be content with all of inside, and refuse all of outside.
	examples, inside, outside []string
	// neighbours may fall on either side.
	neighbours []string
	// relaxesCase says that it is the claim before it, in any case.
	relaxesCase bool
}

// maxReadings bounds the rounds in which the edges of one claim bring the messages of others.
const maxReadings = 4

// stringChecks tests what the provider's messages claim, and then tries names if they are in prose.
func (q *inquiry) stringChecks(known lessons) []constraint.Check {
	q.ask("", longJunk)
	if q.accepts(longJunk) {
		return q.blankChecks()
	}
	if !slices.ContainsFunc(q.claims(), func(c claim) bool { return c.Kind == constraint.OneOf }) {
		// The first failure may hide the others.
		q.ask(junk, plain)
	}
	for range maxReadings {
		q.askEdges(q.claims())
	}
	var checks []constraint.Check
	for _, c := range q.claims() {
		if q.isAlwaysDemanded(c) && q.holdsInside(c) && q.holdsOutside(c) {
			checks = append(checks, c.Check)
		}
	}
	if checks == nil {
		checks = q.alternatives()
	}
	// The questions about names may show that an earlier claim is false.
	checks = slices.DeleteFunc(append(checks, q.nameChecks(known)...), q.contradicts)
	// A complaint that every value gets alike may be about something else.
	dependsOnValue := slices.ContainsFunc(q.asked, func(text string) bool { return !slices.Equal(q.messages[text], q.messages[""]) })
	if q.refuses("") && dependsOnValue && (&constraint.Rule{Checks: checks}).Refusal("") == nil {
		checks = append(checks, notEmpty)
	}
	return withOneLength(checks)
}

// withOneLength merges the checks of length into the tightest, and puts that first.
func withOneLength(checks []constraint.Check) []constraint.Check {
	length := constraint.Check{Kind: constraint.Length}
	var others []constraint.Check
	for _, check := range checks {
		if check.Kind != constraint.Length {
			others = append(others, check)
			continue
		}
		if check.Min != nil && (length.Min == nil || *check.Min > *length.Min) {
			length.Min = check.Min
		}
		if check.Max != nil && (length.Max == nil || *check.Max < *length.Max) {
			length.Max = check.Max
			length.OfNames = check.OfNames
		}
	}
	if length.Bounds == (constraint.Bounds{}) {
		return others
	}
	return append([]constraint.Check{length}, others...)
}

var notEmpty = constraint.Check{Kind: constraint.Length, Bounds: constraint.Bounds{Min: new(1.0)}}

// blankChecks returns those of an argument that takes any junk.
func (q *inquiry) blankChecks() []constraint.Check {
	if q.accepts("") {
		return nil
	}
	q.ask(" ")
	if q.refuses(" ") {
		q.ask("  ", "a")
	}
	if q.refuses("  ") && q.accepts("a") {
		return []constraint.Check{{Kind: constraint.Match, Text: `[^ ]`, Label: "not be blank"}}
	}
	// The limit may lie beyond the long junk.
	for _, c := range q.claims() {
		q.askEdges([]claim{c})
		if c.Kind == constraint.Length && q.holdsInside(c) && q.holdsOutside(c) && len(q.messages[""]) == 1 {
			return []constraint.Check{c.Check}
		}
	}
	return []constraint.Check{notEmpty}
}

// claims returns what the messages so far claim, each once.
func (q *inquiry) claims() []claim {
	seed := "a"
	if i := slices.IndexFunc(q.asked, func(text string) bool { return q.accepts(text) && !slices.Contains(specials, text) }); i >= 0 {
		seed = q.asked[i]
	}
	var claims []claim
	for _, message := range q.allMessages() {
		for _, c := range q.claimsIn(message) {
			if c.Kind == constraint.Length {
				c = lengthClaim(c.Bounds, seed)
			}
			if !slices.ContainsFunc(claims, c.equals) {
				claims = append(claims, c)
			}
		}
	}
	return claims
}

func (c claim) equals(other claim) bool { return reflect.DeepEqual(c.Check, other.Check) }

// isMadeIn reports whether one of some messages makes a claim.
func (q *inquiry) isMadeIn(messages []string, c claim) bool {
	return slices.ContainsFunc(messages, func(message string) bool { return slices.ContainsFunc(q.claimsIn(message), c.equals) })
}

// isAlwaysDemanded reports whether a claim is about every value, and not one of several alternatives.
// That is so if the provider has made it alone, or beside only such messages as it has given alone.
func (q *inquiry) isAlwaysDemanded(c claim) bool {
	sole := q.soleMessages()
	mayBeAlternative := func(message string) bool {
		isSole := slices.Contains(sole, message) || slices.ContainsFunc(q.claimsIn(message), func(other claim) bool { return q.isMadeIn(sole, other) })
		return !isSole && !q.isMadeIn([]string{message}, c)
	}
	return slices.ContainsFunc(q.asked, func(text string) bool {
		return q.isMadeIn(q.messages[text], c) && !slices.ContainsFunc(q.messages[text], mayBeAlternative)
	})
}

func (q *inquiry) askEdges(claims []claim) {
	var edges []string
	for _, c := range claims {
		edges = slices.Concat(edges, c.examples, c.inside, c.outside, c.neighbours)
	}
	q.ask(edges...)
}

// holdsInside reports whether the provider takes what just meets a claim. Without an example that it accepts,
// the claim may be about a part of the value, as a list of tiers is in "Enterprise_E20-4".
//
// To be content with a value is not to make that claim again. Prose can't be told apart, so a name must be accepted.
func (q *inquiry) holdsInside(c claim) bool {
	objectsTo := func(text string) bool { return q.isMadeIn(q.messages[text], c) || c.OfNames && q.refuses(text) }
	return (c.examples == nil || slices.ContainsFunc(c.examples, q.accepts)) && !slices.ContainsFunc(c.inside, objectsTo)
}

// holdsOutside reports whether the provider refuses what just fails a claim, and all else that does.
func (q *inquiry) holdsOutside(c claim) bool {
	return !slices.ContainsFunc(without(c.outside, specials), func(text string) bool { return !q.refuses(text) }) && !q.contradicts(c.Check)
}

// contradicts reports whether the provider has accepted an ordinary value that a check refuses.
func (q *inquiry) contradicts(check constraint.Check) bool {
	return slices.ContainsFunc(without(q.accepted(), specials), check.Refuses)
}

// alternatives returns a check for an argument that may be any of several things, if each of them is understood.
func (q *inquiry) alternatives() []constraint.Check {
	either := constraint.Check{Kind: constraint.AnyOf}
	for _, message := range q.messages[longJunk] {
		claims := q.claimsIn(message)
		if len(claims) == 0 || !q.holdsInside(claims[0]) {
			return nil
		}
		mildest := claims[0]
		if len(claims) > 1 && claims[1].relaxesCase && q.holdsInside(claims[1]) {
			mildest = claims[1]
		}
		if !slices.ContainsFunc(either.Alternatives, func(other constraint.Check) bool { return mildest.equals(claim{Check: other}) }) {
			either.Alternatives = append(either.Alternatives, mildest.Check)
		}
	}
	if len(either.Alternatives) < 2 {
		return either.Alternatives
	}
	return []constraint.Check{either}
}
