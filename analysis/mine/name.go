package mine

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/value"
	"hcl-ls/internal/lazy"
)

// speaksOfCharacters tells a message in prose about a name from one about some other format.
var speaksOfCharacters = lazy.Regexp(
	`(?i)alphanumeric|letter|characters|\bchars\b|(?:lower|upper).?case|digits|hyphen|dash|underscore|a-z|whitespace|naming|length`)

// lessons has what was learnt of names, by an argument's name and its first messages.
// Hundreds of arguments share one validator, and testing its claims is cheaper than learning them.
type lessons map[string]*lesson

type lesson struct {
	done   bool
	claims []claim
}

// nameChecks finds the characters and the lengths that a name may have, if the provider words its rule in prose.
func (q *inquiry) nameChecks(known lessons) []constraint.Check {
	isProse := func(message string) bool {
		return q.claimsIn(message) == nil && speaksOfCharacters().MatchString(message)
	}
	isOfOtherForm := func(message string) bool { return !isProse(message) && !quotedPattern().MatchString(message) }
	mayBeOtherForm := q.soleMessages() == nil && slices.ContainsFunc(q.messages[junk], isOfOtherForm)
	if !slices.ContainsFunc(q.allMessages(), isProse) || mayBeOtherForm {
		return nil
	}
	key := strings.Join(slices.Concat([]string{q.field.Name}, q.messages[junk], q.messages[longJunk]), "\n")
	claims := q.taughtClaims(known[key])
	if claims == nil {
		own := &lesson{}
		if known[key] == nil {
			known[key] = own
		}
		claims = q.testedClaims(q.learn())
		*own = lesson{done: true, claims: claims}
	}
	var checks []constraint.Check
	for _, c := range claims {
		checks = append(checks, c.Check)
	}
	return checks
}

// taughtClaims returns the claims of a lesson, which may be nil, if they all hold for this argument too.
func (q *inquiry) taughtClaims(l *lesson) []claim {
	if l == nil {
		return nil
	}
	for !l.done && !q.failed {
		q.failed = !q.wait(nil)
	}
	if len(q.testedClaims(l.claims)) < len(l.claims) {
		return nil
	}
	return l.claims
}

func (q *inquiry) testedClaims(claims []claim) []claim {
	q.askEdges(claims)
	return slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return !q.holdsInside(c) || !q.holdsOutside(c) })
}

// seeds are tried as the name that all others are made from.
var seeds = []string{plain, "ABCDEF", "123456", "Abcde1", "abcdefabcdefabcd", "abc"}

// otherForms are what an argument may take beside a name. No change to one character leads to them.
var otherForms = []string{
	"*", "$LATEST", "$default", "123456789012", "ABCDEF", someUUID, someGroup, "alias/abcdef", "projects/abcdef/locations/abcdef",
	"example.com:abcdef", "abc@example.com", "*.example.com", "https://example.com/a", "10.0.0.0/16", "{abc}", "abc(def)", "abc[0]", "AWS::S3::Bucket",
}

// learn changes one thing at a time in a name that the provider accepts.
func (q *inquiry) learn() []claim {
	if !q.accepts(plain) {
		q.ask(seeds...)
	}
	i := slices.IndexFunc(seeds, q.accepts)
	if i < 0 {
		return nil
	}
	n := name{q, seeds[i]}
	probes := slices.Clone(otherForms)
	for _, c := range classes {
		probes = append(probes, n.placing(c, inMiddle)...)
		if c.common {
			probes = slices.Concat(probes, n.placing(c, atStart), n.placing(c, atEnd))
		}
	}
	q.ask(probes...)
	allowed, refused := n.sortClasses()
	claims := slices.Concat(n.characterClaims(allowed, refused), n.endClaims(allowed), n.pairClaims(allowed), n.lengthClaims(allowed))
	for i := range claims {
		claims[i].OfNames = true
	}
	return claims
}

// A name is an inquiry with a seed that the provider accepts.
type name struct {
	*inquiry
	seed string
}

// A class is a set of characters that providers treat alike.
type class struct {
	// members are tried for it, and expression is the class inside brackets.
	members, expression string
	words               string
	// common says that people put it in names, so that it is also tried at each end.
	common bool
}

var classes = func() []class {
	all := []class{
		{"az", "a-z", "a-z", true},
		{"AZ", "A-Z", "A-Z", true},
		{"19", "0-9", "0-9", true},
		{" ", " ", "spaces", true},
		{"\n", `\n`, "line breaks", false},
		// The class ends just below constraint.Hole.
		{"é日", `\x{80}-\x{FFFB}`, "characters beyond ASCII", false},
	}
	for _, r := range "-_./:@*$#!\"%&'()+,;<=>?[\\]^`{|}~" {
		all = append(all, class{string(r), `\` + string(r), string(r), strings.ContainsRune("-_./:@*$#", r)})
	}
	return all
}()

type place uint8

const (
	inMiddle place = iota
	atStart
	atEnd
)

// placing returns the seed with each member of a class in one place.
func (n name) placing(c class, at place) []string {
	i := [...]int{inMiddle: len(n.seed) / 2, atStart: 0, atEnd: len(n.seed) - 1}[at]
	var texts []string
	for _, member := range c.members {
		texts = append(texts, n.seed[:i]+string(member)+n.seed[i+1:])
	}
	return texts
}

// sortClasses tells the classes that some accepted value has from the others.
func (n name) sortClasses() (allowed, refused []class) {
	accepted := strings.Join(without(n.accepted(), specials), "")
	for _, c := range classes {
		if regexp.MustCompile("[" + c.expression + "]").MatchString(accepted) {
			allowed = append(allowed, c)
		} else {
			refused = append(refused, c)
		}
	}
	return allowed, refused
}

// excluding returns the claim that none of some classes is in a place.
func (n name) excluding(refused []class, at place, label string) claim {
	c := claim{Check: constraint.Check{Kind: constraint.Without, Label: label}, examples: []string{n.seed}}
	for _, refusedClass := range refused {
		c.Text += refusedClass.expression
		if refusedClass.common || len(c.outside) == 0 {
			c.outside = append(c.outside, n.placing(refusedClass, at)[0])
		}
	}
	// A pattern without ^ and $ is content with any part that it matches, and a change inside the seed may leave none.
	member := refused[len(refused)-1].members
	c.outside = append(c.outside, [...]string{inMiddle: n.seed + member + n.seed, atStart: member + n.seed, atEnd: n.seed + member}[at])
	c.Text = fmt.Sprintf([...]string{inMiddle: "[%s]", atStart: "^[%s]", atEnd: "[%s]$"}[at], c.Text)
	return c
}

func (n name) characterClaims(allowed, refused []class) []claim {
	if refused == nil {
		return nil
	}
	label := "have only " + inWords(allowed, "and")
	if len(refused) < len(allowed) {
		label = "not have " + inWords(refused, "or")
	}
	return []claim{n.excluding(refused, inMiddle, label)}
}

// inWords lists classes, with the marks of punctuation together: a-z, 0-9 and "-_".
func inWords(some []class, conjunction string) string {
	var words []string
	marks := ""
	for _, c := range some {
		if len(c.words) == 1 {
			marks += c.words
		} else {
			words = append(words, c.words)
		}
	}
	switch {
	case len(marks) > 3:
		words = append(words, "the marks "+marks)
	case marks != "":
		for _, mark := range marks {
			words = append(words, strconv.Quote(string(mark)))
		}
	}
	return value.Series(words, conjunction)
}

// endClaims finds the characters that a name may have, but not at its start or its end.
func (n name) endClaims(allowed []class) []claim {
	var claims []claim
	for _, at := range []place{atStart, atEnd} {
		refused := slices.DeleteFunc(slices.Clone(allowed), func(c class) bool {
			return !c.common || n.contradicts(n.excluding([]class{c}, at, "").Check)
		})
		if len(refused) > 0 {
			verb := [...]string{atStart: "start", atEnd: "end"}[at]
			claims = append(claims, n.excluding(refused, at, "not "+verb+" with "+inWords(refused, "or")))
		}
	}
	return claims
}

// separators returns the marks among some classes that may divide a name into parts.
func separators(some []class) []string {
	var marks []string
	for _, c := range some {
		if strings.Contains("-_./: ", c.members) {
			marks = append(marks, c.members)
		}
	}
	return marks
}

// pairClaims claims that no separator may be doubled.
func (n name) pairClaims(allowed []class) []claim {
	var claims []claim
	for _, mark := range separators(allowed) {
		around := func(middle string) []string { return []string{n.seed[:2] + middle + n.seed[2:]} }
		check := constraint.Check{Kind: constraint.Without, Text: regexp.QuoteMeta(mark + mark), Label: fmt.Sprintf("not have %q", mark+mark)}
		claims = append(claims, claim{Check: check, examples: around(mark + n.seed[:1]), outside: around(mark + mark)})
	}
	return claims
}

// lengthClaims searches for the shortest name and the longest.
func (n name) lengthClaims(allowed []class) []claim {
	var short []string
	for length := range len(n.seed) {
		short = append(short, resized(n.seed, length+1))
	}
	n.ask(short...)
	var bounds constraint.Bounds
	if least := slices.IndexFunc(short, n.accepts) + 1; least > 1 {
		bounds.Min = new(float64(least))
	}
	most := n.longest()
	// The limit may be that of one part of a name, as in a domain, or may not count the separators.
	var longer []string
	for _, mark := range separators(allowed) {
		longer = append(longer, resized(n.seed, max(most-2, 1))+mark+n.seed[:2])
	}
	if most > 0 {
		n.ask(longer...)
	}
	if most > 0 && !slices.ContainsFunc(longer, n.accepts) {
		bounds.Max = new(float64(most))
	}
	if bounds == (constraint.Bounds{}) {
		return nil
	}
	return []claim{lengthClaim(bounds, n.seed)}
}

// longest returns the greatest length that the provider accepts, or 0 if it takes the longest that is tried.
func (n name) longest() int {
	// The limit is most often one of the numbers in the prose, or beside one.
	guesses := []int{len(longJunkTail)}
	for _, message := range n.messages[longJunk] {
		for _, stated := range numbersIn(message) {
			if int(stated) >= len(n.seed) && int(stated) < len(longJunkTail) {
				guesses = append(guesses, int(stated)-1, int(stated), int(stated)+1)
			}
		}
	}
	accepted := len(n.seed)
	refused := len(longJunkTail) + 1
	for refused-accepted > 1 {
		var texts []string
		for _, length := range guesses {
			texts = append(texts, resized(n.seed, length))
		}
		n.ask(texts...)
		for i, length := range guesses {
			if n.accepts(texts[i]) {
				accepted = max(accepted, length)
			}
		}
		for _, length := range guesses {
			if length > accepted {
				refused = min(refused, length)
			}
		}
		guesses = guessesBetween(accepted, refused)
	}
	if accepted == len(longJunkTail) {
		return 0
	}
	return accepted
}

// guessesBetween returns up to three lengths between two. Limits are mostly small, so they lie closer to the lower.
func guessesBetween(low, high int) []int {
	var guesses []int
	for _, share := range []float64{0.25, 0.5, 0.75} {
		guess := int(float64(low) * math.Pow(float64(high)/float64(low), share))
		guesses = append(guesses, min(max(guess, low+1), high-1))
	}
	return slices.Compact(guesses)
}
