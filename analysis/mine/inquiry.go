package mine

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
	"hcl-ls/internal/lazy"
)

// An inquiry asks which values one argument takes. A number is asked as its decimal text.
type inquiry struct {
	*asker
	site  *site
	field field
	path  string
	// companions are the paths that must be set along with the argument.
	companions []string
	// asked lists the values so far, in order. messages has what the provider said of each.
	asked    []string
	messages map[string][]string
	// readings keeps the claims of each message.
	readings lazy.Map[string, []claim]
}

func newInquiry(a *asker, s *site, f field) *inquiry {
	return &inquiry{asker: a, site: s, field: f, path: s.pathOf(f.Name), messages: map[string][]string{}}
}

// findRule returns the argument's rule, or nil. known is what other arguments have taught.
func (q *inquiry) findRule(known lessons) *constraint.Rule {
	var checks []constraint.Check
	if q.field.scalar() == cty.Number {
		q.companions = q.companionsOf(q.trialOf("0"))
		checks = q.numberChecks()
	} else {
		q.companions = q.companionsOf(q.trialOf(""))
		checks = q.stringChecks(known)
	}
	if q.failed || checks == nil {
		return nil
	}
	rule := &constraint.Rule{Checks: checks}
	for _, text := range q.accepted() {
		if rule.Refusal(text) != nil {
			rule.Except = append(rule.Except, text)
		}
	}
	return rule
}

func (q *inquiry) trialOf(text string) trial {
	expression := text
	switch {
	case text == longJunk:
		// Terraform is slow to read it spelt out.
		expression = fmt.Sprintf(`format("%s%%0%dd", 0)`, junk, len(longJunkTail))
	case q.field.scalar() == cty.String:
		expression = string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
	}
	return trial{site: q.site, set: map[string]string{q.path: holding(q.field.Attribute.Type, expression)}}.with(q.companions)
}

// ask gets the messages about some values, and reports whether any of them was new.
func (q *inquiry) ask(texts ...string) bool {
	var fresh []string
	// What the provider says without the argument is not about its value.
	trials := []trial{trial{site: q.site}.with(q.companions)}
	for _, text := range texts {
		if _, isAsked := q.messages[text]; !isAsked && !slices.Contains(fresh, text) {
			fresh = append(fresh, text)
			trials = append(trials, q.trialOf(text))
		}
	}
	if fresh == nil {
		return false
	}
	answers := q.askExactly(trials...)
	for i, text := range fresh {
		q.asked = append(q.asked, text)
		q.messages[text] = nil
		for _, c := range answers[i+1] {
			if q.isAboutValue(c) && !slices.Contains(answers[0], c) {
				q.messages[text] = append(q.messages[text], c.Message)
			}
		}
	}
	return true
}

// isAboutValue reports whether a complaint may be about the argument's value.
func (q *inquiry) isAboutValue(c Complaint) bool {
	demand, _ := c.demand()
	// The plugin framework gives no place for a number that it can't convert.
	return demand == "" && q.site.mayConcern(c, q.field.Name) || saysWhole().MatchString(c.Message)
}

// accepts reports whether a value has been asked and accepted.
func (q *inquiry) accepts(text string) bool {
	messages, isAsked := q.messages[text]
	return isAsked && messages == nil
}

func (q *inquiry) refuses(text string) bool { return q.messages[text] != nil }

// accepted returns the values that the provider has accepted, in order.
func (q *inquiry) accepted() []string {
	return slices.DeleteFunc(slices.Clone(q.asked), q.refuses)
}

// allMessages returns each message once, in order.
func (q *inquiry) allMessages() []string {
	var all []string
	for _, text := range q.asked {
		for _, message := range q.messages[text] {
			if !slices.Contains(all, message) {
				all = append(all, message)
			}
		}
	}
	return all
}

// soleMessages returns the messages that came with no other. Such a one is about something that every value
// must be. Where a value may be any of several things, the provider lists how it fails each of them.
func (q *inquiry) soleMessages() []string {
	var sole []string
	for _, text := range q.asked {
		if len(q.messages[text]) == 1 {
			sole = append(sole, q.messages[text][0])
		}
	}
	return sole
}
