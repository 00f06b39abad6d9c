package report

import (
	"fmt"
	"slices"
	"strconv"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/change"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Changes is what an edit does to some environments, to be printed.
type Changes struct {
	Plans []*change.Plan
	// Commit is that of the base, or empty if there is none.
	Commit string
	// Spell returns a path as the reader knows it.
	Spell func(path string) string
}

// A paragraph tells of one change, or of the same change of several instances of a block.
type paragraph struct {
	sign, headline string
	details        []string
	destroys       bool
}

// A section has the paragraphs of all environments in which they are the same.
type section struct {
	ids        []string
	plan       *change.Plan
	paragraphs []paragraph
}

// sections leaves out the environments in which nothing changes. Those in which something is destroyed come first.
func (c Changes) sections() []*section {
	var all []*section
	byText := map[string]*section{}
	for _, p := range c.Plans {
		if p.IsEmpty() {
			continue
		}
		paragraphs := c.paragraphsOf(p)
		text := fmt.Sprint(paragraphs)
		if byText[text] == nil {
			byText[text] = &section{plan: p, paragraphs: paragraphs}
			all = append(all, byText[text])
		}
		byText[text].ids = append(byText[text].ids, c.idOf(p))
	}
	rank := func(s *section) int {
		if slices.ContainsFunc(s.paragraphs, func(p paragraph) bool { return p.destroys }) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b *section) int { return rank(a) - rank(b) })
	return all
}

func (c Changes) idOf(p *change.Plan) string { return p.ID.Spelt(c.Spell(p.ID.Dir)) }

func (c Changes) lineOf(at syntax.Span) string {
	return c.Spell(at.File.Path) + ":" + strconv.Itoa(at.File.Position(at.Start, syntax.Bytes).Line+1)
}

// wording gives, for each action, Terraform's sign, and its verb in a sentence and in a summary.
var wording = [...]struct{ sign, done, verb string }{
	change.Delete:  {"-", "destroyed", "destroy"},
	change.Replace: {"-/+", "replaced", "replace"},
	change.Forget:  {".", "forgotten, and not destroyed", "forget"},
	change.Update:  {"~", "updated in place", "update"},
	change.Create:  {"+", "created", "create"},
	change.Move:    {"->", "moved", "move"},
}

const (
	signOfUnseen = "?"
	// maxNamedKeys is the number of instances that a paragraph names.
	maxNamedKeys = 6
)

func (c Changes) paragraphsOf(p *change.Plan) []paragraph {
	var all []paragraph
	if p.IsGone {
		const gone = "It is gone from the work tree, so no plan runs, and what it has deployed stays. If that should go, destroy it first."
		all = append(all, paragraph{sign: signOfUnseen, headline: gone})
	}
	for _, failure := range p.Failures {
		all = append(all, paragraph{sign: "!", headline: "The plan fails at " + c.lineOf(failure.At) + " [" + string(failure.Code) + "]; run hcl-ls check.", destroys: true})
	}
	// instances holds the changes of each paragraph, and index finds them by all that they have in common.
	var instances [][]*change.Change
	index := map[string]int{}
	for i := range p.Changes {
		one := &p.Changes[i]
		text := fmt.Sprint(one.Address.WithKey(addrs.Key{}), one.Action, one.Certain, c.detailsOf(p, one))
		if _, isKnown := index[text]; !isKnown {
			index[text] = len(instances)
			instances = append(instances, nil)
		}
		instances[index[text]] = append(instances[index[text]], one)
	}
	all = append(all, c.folded(p, instances)...)
	for _, unseen := range p.Unseen {
		subject := unseen.Address
		if subject == change.WholeRoot {
			subject = "What changes"
		}
		all = append(all, paragraph{sign: signOfUnseen, headline: subject + " can't be seen: " + unseen.Reason + "."})
	}
	return all
}

// maxDoubts is the number of paragraphs that tell what one edit may do. The rest are only named.
const maxDoubts = 4

// folded returns a paragraph for each set of instances, until one edit has too many that are not certain.
func (c Changes) folded(p *change.Plan, instances [][]*change.Change) []paragraph {
	type doubt struct {
		action change.Action
		edit   string
	}
	doubtOf := func(alike []*change.Change) doubt {
		if first := alike[0]; !first.Certain && first.Edit().File != nil {
			return doubt{first.Action, c.lineOf(first.Edit())}
		}
		return doubt{}
	}
	byDoubt := map[doubt][][]*change.Change{}
	for _, alike := range instances {
		byDoubt[doubtOf(alike)] = append(byDoubt[doubtOf(alike)], alike)
	}
	var all []paragraph
	told := map[doubt]int{}
	for _, alike := range instances {
		d := doubtOf(alike)
		told[d]++
		switch {
		case d.edit == "" || told[d] < maxDoubts || len(byDoubt[d]) == maxDoubts:
			all = append(all, c.paragraphOf(p, alike))
		case told[d] == maxDoubts:
			var names []string
			for _, one := range slices.Concat(byDoubt[d][maxDoubts-1:]...) {
				names = append(names, one.Address.String())
			}
			words := wording[d.action]
			all = append(all, paragraph{
				sign: words.sign, headline: value.List(names, maxNamedKeys) + " may be " + words.done + " too",
				details: []string{"because of the same edit, at " + d.edit}, destroys: d.action.Destroys(),
			})
		}
	}
	return all
}

// paragraphOf words the changes of some instances of one block, which differ only in their keys.
func (c Changes) paragraphOf(p *change.Plan, alike []*change.Change) paragraph {
	first := alike[0]
	names := []string{first.Address.String()}
	for _, other := range alike[1:] {
		names = append(names, other.Address.Last().Key.String())
	}
	words := wording[first.Action]
	if first.CreatesFirst {
		words.sign = "+/-"
	}
	mood := " will be "
	if !first.Certain {
		mood = " may be "
	}
	return paragraph{sign: words.sign, headline: value.List(names, maxNamedKeys) + mood + words.done, details: c.detailsOf(p, first), destroys: first.Action.Destroys()}
}

// maxFurther is the number of differences that are listed beside the gravest.
const maxFurther = 4

func (c Changes) detailsOf(p *change.Plan, one *change.Change) []string {
	var lines []string
	if one.Previous != nil {
		lines = append(lines, "from "+one.Previous.String())
	}
	cascade := one.Cascade()
	cause := "because " + one.Cause
	switch edit := one.Edit(); {
	case one.Cause == "":
	case edit.File == nil || len(cascade) > 0:
		lines = append(lines, cause)
	case len(one.Differences) > 0 && one.Action != change.Delete:
		lines = append(lines, cause+", set at "+c.lineOf(edit))
	default:
		lines = append(lines, cause+", at "+c.lineOf(edit))
	}
	for i, step := range cascade {
		where := " — " + c.lineOf(step.At)
		if i == len(cascade)-1 && !step.At.Same(one.Edit()) {
			where = ", from the edit at " + c.lineOf(one.Edit())
		}
		lines = append(lines, fmt.Sprintf("  %d. %s%s", i+1, step, where))
	}
	if !one.Certain {
		lines = append(lines, "It is not certain: "+one.Doubt+".")
	}
	further := one.Differences[min(1, len(one.Differences)):]
	for _, d := range further[:min(len(further), maxFurther)] {
		lines = append(lines, "Also, "+change.Describe(d)+".")
	}
	if len(further) > maxFurther {
		lines = append(lines, "So may "+value.Count(len(further)-maxFurther, "further argument")+".")
	}
	return append(lines, hazardsOf(p, one)...)
}

// hazardsOf says why a destruction looks unintended.
func hazardsOf(p *change.Plan, one *change.Change) []string {
	var lines []string
	for _, h := range p.HazardsOf(one) {
		switch h.Kind {
		case change.Readdressed:
			lines = append(lines, "Its equal is created as "+h.To.String()+". A moved block would keep it.")
		case change.Shifted:
			lines = append(lines, "It is made again as "+h.To.String()+", because the indexes of count shift.")
		case change.Protected:
			lines = append(lines, "It has prevent_destroy, so the plan fails.")
		case change.Unprotected:
			lines = append(lines, "Its prevent_destroy has gone with its block, and no longer protects it.")
		}
	}
	return lines
}
