package hover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Format says how a card is rendered.
type Format struct {
	Markdown bool
	// Place returns the words for a place, and the address that they link to, if any.
	Place func(syntax.Span) (text, link string)
	// Whole cuts nothing.
	Whole bool
	// NoDocs leaves the descriptions to another server.
	NoDocs bool
	// Advice names the editor's commands.
	Advice advice.Wording
	// Above is what the editor shows right above the hover. The hover does not say it again.
	Above Above
}

// Above is what the diagnostics at the cursor say.
type Above struct {
	// Causes are their related places.
	Causes  []syntax.Span
	Assumes []assume.Assumption
}

// Render returns the name and its verdict, then the value, then why, and the docs last.
func (c *Card) Render(f Format) string {
	w := &writer{Format: f}
	switch len(c.Results) {
	case 0:
		if f.NoDocs {
			return ""
		}
		w.add(w.code(c.Title))
	case 1:
		w.onlyResult(c)
	default:
		w.severalResults(c)
	}
	if !f.NoDocs {
		w.docs(c.Docs)
	}
	return strings.Join(w.paragraphs, "\n\n")
}

// writer collects the paragraphs of a card.
type writer struct {
	Format
	paragraphs []string
}

// own is like text, for our own words, which may give advice.
func (w *writer) own(text string) string { return w.text(w.Advice.Reword(text)) }

func (w *writer) add(paragraph string) { w.paragraphs = append(w.paragraphs, paragraph) }

// addLine adds a paragraph of short parts.
func (w *writer) addLine(parts ...string) { w.add(strings.Join(parts, " · ")) }

func (w *writer) onlyResult(c *Card) {
	r := c.Results[0]
	summary := value.Scan(r.Value)
	style := value.Card
	if w.Whole {
		style = value.Full
	}
	parts := []string{w.code(c.Title), w.verdict(summary)}
	if r.Value.Type() != cty.DynamicPseudoType {
		parts = append(parts, w.code(value.TypeOf(r.Value)))
	}
	w.addLine(append(parts, w.notes(r, summary)...)...)
	w.content(r.Value, contentOf(r.Value, style))
	w.reasons(r, summary, style)
	w.footing(c.Results)
	w.unseen(c)
}

func (w *writer) severalResults(c *Card) {
	state := value.StateOf(c.Results[0].Value)
	differ := slices.ContainsFunc(c.Results, func(r *Result) bool { return value.StateOf(r.Value) != state })
	header := []string{w.code(c.Title)}
	if !differ {
		header = append(header, w.bold(state.Phrase()))
	}
	w.addLine(append(header, value.Count(len(c.Results), "result"))...)

	shown := c.Results
	if !w.Whole {
		shown = shown[:min(len(shown), maxResults)]
	}
	for i, r := range shown {
		summary := value.Scan(r.Value)
		parts := []string{cmp.Or(w.holders(r.Holders), fmt.Sprint("Result ", i+1))}
		// Each result may depend on something else.
		if differ || state == value.Depends {
			parts = append(parts, w.verdict(summary))
		}
		w.listedResult(parts, r, summary)
	}
	w.footing(shown)
	if rest := len(c.Results) - len(shown); rest > 0 {
		w.add(w.own(fmt.Sprintf("… and %s. To see fewer, %s.", value.Count(rest, "other result"), advice.SelectInstance)))
	} else {
		w.unseen(c)
	}
}

// listedResult writes one of several results, more briefly than an only one. Its first line starts with parts.
func (w *writer) listedResult(parts []string, r *Result, summary value.Summary) {
	v := r.Value
	speaksForItself := v.IsKnown() && v.Type().IsPrimitiveType()
	if v.Type() != cty.DynamicPseudoType && !speaksForItself {
		parts = append(parts, w.code(value.TypeOf(v)))
	}
	style := value.Full
	if !w.Whole {
		style = value.Card
		style.Lines /= 3
		style.Size /= 3
	}
	shown := contentOf(v, style)
	if shown.language == "hcl" && !strings.Contains(shown.text, "\n") {
		parts = append(parts, w.code(shown.text))
		shown = content{}
	}
	parts = append(parts, w.notes(r, summary)...)
	if r.IsNew {
		parts = append(parts, "needs a new resource")
	} else if isLate(summary) && slices.ContainsFunc(r.Assumes, isFirstApply) {
		parts = append(parts, "only in a first apply")
	}
	w.addLine(parts...)
	w.content(v, shown)
	w.reasons(r, summary, style)
}

// footing says once what some results rest on.
func (w *writer) footing(results []*Result) {
	var assumed []assume.Assumption
	for _, r := range results {
		assumed = append(assumed, r.Assumes...)
	}
	// The value of a completion item has no holder.
	holders := results[0].Holders
	isElsewhere := func(h Holder) bool { return h.Environment != holders[0].Environment }
	if len(results) > 1 || slices.ContainsFunc(holders, isElsewhere) {
		assumed = assume.OfEach(assumed)
	}
	if len(results) > 1 {
		// Each result says for itself whether its resource is new.
		assumed = slices.DeleteFunc(assumed, isFirstApply)
	}
	assumed = slices.DeleteFunc(assumed, func(a assume.Assumption) bool { return slices.Contains(w.Above.Assumes, a) })
	if len(assumed) > 0 {
		w.add(w.own(assume.Sentences(assumed)))
	}
	if len(results) == 1 && results[0].IsNew {
		w.add(w.text("This needs a new resource, which the base does not have, so the next plan will not know it."))
	}
}

func isFirstApply(a assume.Assumption) bool { return a.Kind == assume.FirstApply }

func (w *writer) unseen(c *Card) {
	if c.Unseen {
		w.add(w.own("There are further instances. To see one of those, " + advice.SelectInstance + "."))
	}
}

// holders names the first few instances that have a result.
func (w *writer) holders(holders []Holder) string {
	const most = 2
	var names []string
	for _, holder := range holders[:min(len(holders), most)] {
		if holder.Name != "" {
			names = append(names, w.code(holder.Name))
		}
	}
	if len(holders) > most {
		return strings.Join(names, ", ") + fmt.Sprintf(" and %d more", len(holders)-most)
	}
	return strings.Join(names, ", ")
}

// verdict says when a value is known, or what that depends on.
func (w *writer) verdict(s value.Summary) string {
	verdict := w.bold(s.State().Phrase())
	if s.State() == value.Depends {
		verdict += " on " + w.own(s.Cause())
	}
	return verdict
}

// notes returns the short remarks that end the first line of a result.
func (w *writer) notes(r *Result, s value.Summary) []string {
	notes := slices.Concat(remarks(r.Value, s), r.Notes)
	if len(r.Holders) == 1 && r.supplier != "" {
		notes = append(notes, r.supplier)
	}
	for i, note := range notes {
		notes[i] = w.text(note)
	}
	return notes
}

// content writes what is shown of v, if anything.
func (w *writer) content(v cty.Value, shown content) {
	if shown.text != "" {
		w.add(w.fence(shown.text, shown.language))
	}
	if strings.HasSuffix(shown.text, "…") && v.Type() == cty.String {
		w.add(w.own("Cut here. To see all of it, " + advice.SeeWhole + "."))
	}
}

// reasons writes what is known of a result that has no value yet, and what it waits for.
func (w *writer) reasons(r *Result, summary value.Summary, style value.Style) {
	if h := value.HoleOf(r.Value); h != nil && len(h.Keys) > 0 && !value.IsSecret(r.Value) {
		var keys []string
		for _, key := range h.Keys[:min(len(h.Keys), style.Lines)] {
			keys = append(keys, w.code(key))
		}
		if len(keys) < len(h.Keys) {
			keys = append(keys, "…")
		}
		holder := "The stack's template"
		if _, ok := h.Origins.InOtherRoot(); ok {
			holder = "The other root"
		}
		w.add(holder + " has the outputs " + strings.Join(keys, ", ") + ".")
	}
	w.expected(r.Expected, style)
	if outcomes := summary.Outcomes(); outcomes != "" {
		w.add(w.text(outcomes))
	}
	if !w.Above.lists(r.Chain) {
		w.chain(r.Chain)
	}
}

// lists reports whether each step of a chain is among the causes.
func (a Above) lists(chain []analysis.Step) bool {
	isNews := func(step analysis.Step) bool { return !slices.ContainsFunc(a.Causes, step.At.Same) }
	return !slices.ContainsFunc(chain, isNews)
}

// expected writes what a value from another root is expected to be. v may be cty.NilVal.
func (w *writer) expected(v cty.Value, style value.Style) {
	if v == cty.NilVal {
		return
	}
	line := "Expected, once the other root is applied as it is written"
	if v.Type() != cty.DynamicPseudoType {
		line += " · " + w.code(value.TypeOf(v))
	}
	shown := contentOf(v, style)
	if shown.text == "" && !value.IsSecret(v) {
		shown = content{value.Spelling(v), "text"}
	}
	w.add(line)
	w.content(v, shown)
}

// remarks says why a value is hidden, or what its known part is good for.
func remarks(v cty.Value, s value.Summary) []string {
	switch {
	case v.HasMark(value.Ephemeral):
		return []string{"ephemeral"}
	case v.HasMark(value.Sensitive):
		return []string{"sensitive"}
	case v.HasMark(value.Concealed):
		return []string{"hidden, since it looks like a secret"}
	case s.State() != value.Partial:
	case v.Type().IsSetType():
		return []string{"its size is not known, so it fails in for_each"}
	case value.ShapeOf(v) == value.Mapping && !v.HasMark(value.Loose) && v.Type().IsMapType():
		return []string{"keys known, so fine in for_each"}
	case value.ShapeOf(v) == value.Sequence:
		return []string{"length known, so fine in count"}
	}
	return nil
}

// content is what there is to show of a value. It is zero if there is nothing.
type content struct{ text, language string }

func contentOf(v cty.Value, style value.Style) content {
	if value.IsSecret(v) {
		return content{}
	}
	v, _ = secret.Mask(v)
	if text, ok := documentOf(v); ok {
		if indented, ok := indentedJSON(v, style.Size); ok {
			text = indented
		}
		return content{style.Cut(strings.TrimSuffix(value.Printable(text), "\n")), languageOf(text)}
	}
	if !v.IsKnown() {
		return content{}
	}
	return content{value.Format(v, style), "hcl"}
}

// maxChain is the number of steps that a hover shows. The middle of a longer chain is left out.
const maxChain = 10

func (w *writer) chain(steps []analysis.Step) {
	var lines []string
	for i, step := range steps {
		if !w.Whole && i >= maxChain/2 && i < len(steps)-maxChain/2 {
			continue
		}
		line := fmt.Sprintf("%d. %s", i+1, w.code(step.Subject))
		if step.Note != "" {
			line += ", " + w.own(step.Note)
		}
		if step.Object != "" {
			line += " " + w.code(step.Object)
		}
		if step.At.File.Path != "" {
			line += " — " + w.link(w.Place(step.At))
		}
		lines = append(lines, line)
	}
	if len(lines) > 0 {
		w.add("It needs\n" + strings.Join(lines, "\n"))
	}
}

// maxDocs cuts a description.
const maxDocs = 2000

func (w *writer) docs(d Docs) {
	if !d.hasWords() && d.URL == "" {
		return
	}
	if w.Markdown {
		w.add("---")
	}
	if d.Signature != "" {
		w.add(w.fence(d.Signature, "hcl"))
	}
	if d.Text != "" {
		w.add(w.prose(w.Advice.Reword(value.Clip(d.Text, maxDocs))))
	}
	if d.Declared.File != nil {
		w.add("Declared at " + w.link(w.Place(d.Declared)))
	}
	if d.Rules != "" {
		w.add(w.prose(d.Rules))
	}
	var last []string
	if len(d.Facts) > 0 {
		last = append(last, w.text(strings.Join(d.Facts, ", ")))
	}
	if d.URL != "" && w.Markdown {
		last = append(last, w.link("Provider docs", d.URL))
	} else if d.URL != "" {
		last = append(last, d.URL)
	}
	if len(last) > 0 {
		w.addLine(last...)
	}
}
