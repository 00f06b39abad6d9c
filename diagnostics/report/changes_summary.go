package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/change"
	"hcl-ls/analysis/value"
)

// summary counts the changes of some plans: "2 to replace, 1 to update; perhaps 1 to destroy".
func summary(plans ...*change.Plan) string {
	var certain, doubtful [len(wording)]int
	unseen := 0
	for _, p := range plans {
		unseen += len(p.Unseen)
		for _, one := range p.Changes {
			if one.Certain {
				certain[one.Action]++
			} else {
				doubtful[one.Action]++
			}
		}
	}
	var will, may []string
	for action, words := range wording {
		if certain[action] > 0 {
			will = append(will, fmt.Sprintf("%d to %s", certain[action], words.verb))
		}
		if doubtful[action] > 0 {
			may = append(may, fmt.Sprintf("%d to %s", doubtful[action], words.verb))
		}
	}
	var parts []string
	if len(will) > 0 {
		parts = append(parts, strings.Join(will, ", "))
	}
	if len(may) > 0 {
		parts = append(parts, "perhaps "+strings.Join(may, ", "))
	}
	if unseen > 0 {
		parts = append(parts, value.Count(unseen, "part")+" that can't be seen")
	}
	return cmp.Or(strings.Join(parts, "; "), "no changes")
}

// total sums up all environments: "In 2 environments: 3 to update. 1 environment is gone."
func (c Changes) total() string {
	var changed []*change.Plan
	gone := 0
	for _, p := range c.Plans {
		if p.IsGone {
			gone++
		} else if !p.IsEmpty() {
			changed = append(changed, p)
		}
	}
	var sentences []string
	if len(changed) > 0 {
		sentences = append(sentences, "In "+value.Count(len(changed), "environment")+": "+summary(changed...)+".")
	}
	if gone == 1 {
		sentences = append(sentences, "1 environment is gone.")
	} else if gone > 1 {
		sentences = append(sentences, fmt.Sprintf("%d environments are gone.", gone))
	}
	return cmp.Or(strings.Join(sentences, " "), "No changes.")
}

// footing says, once for all environments, what is taken for granted. quote is given all that may hold the user's text.
func (c Changes) footing(quote func(string) string) string {
	var starts []string
	var assumed []assume.Assumption
	fromBase := len(c.Plans) == 0
	hasChanges := slices.ContainsFunc(c.Plans, func(p *change.Plan) bool { return !p.IsEmpty() })
	for _, p := range c.Plans {
		fromBase = fromBase || p.StateFile == ""
		if p.StateFile != "" {
			starts = append(starts, "that "+quote(c.Spell(p.StateFile))+" is the current state")
		}
		if !p.IsEmpty() || !hasChanges {
			assumed = append(assumed, p.Assumes...)
		}
	}
	if starts = slices.Compact(starts); len(starts) > 1 {
		starts = []string{"that the states are current"}
	}
	if fromBase {
		starts = append([]string{"that " + change.ShortCommit(c.Commit) + " is applied"}, starts...)
	}
	sentence := "This assumes " + strings.Join(starts, " and ") + ", with no drift."
	if len(c.Plans) > 1 {
		assumed = assume.OfEach(assumed)
	}
	if len(assumed) > 0 {
		sentence += " It also assumes " + quote(value.List(assume.Clauses(assumed), maxAssumptions)) + "."
	}
	return sentence
}

const maxAssumptions = 4
