package hover

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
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
}

// Render returns the name and its verdict, then the value, then why, and the docs last.
func (c *Card) Render(f Format) string {
	w := &writer{Format: f}
	if len(c.Results) == 1 {
		w.result(w.code(c.Title), c.Results[0], c, true)
		w.unseen(c)
	} else {
		w.several(c)
	}
	if !f.NoDocs {
		w.docs(c.Docs)
	} else if len(c.Results) == 0 {
		return ""
	}
	return strings.Join(w.paragraphs, "\n\n")
}

type writer struct {
	Format
	paragraphs []string
}

func (w *writer) add(paragraph string) { w.paragraphs = append(w.paragraphs, paragraph) }

func (w *writer) several(c *Card) {
	if len(c.Results) == 0 {
		w.add(w.code(c.Title))
		return
	}
	header, state := w.code(c.Title), value.StateOf(c.Results[0].Value)
	differ := slices.ContainsFunc(c.Results, func(r *Result) bool { return value.StateOf(r.Value) != state })
	if !differ {
		header += " · " + w.bold(state.Phrase())
	}
	w.add(header + " · " + value.Count(len(c.Results), "result"))
	shown := c.Results
	if !w.Whole {
		shown = shown[:min(len(shown), maxResults)]
	}
	for i, r := range shown {
		label := w.instances(r.Where)
		if label == "" {
			label = fmt.Sprint("Result ", i+1)
		}
		w.result(label, r, c, differ || state == value.Depends)
	}
	if rest := len(c.Results) - len(shown); rest > 0 {
		w.add(w.text(fmt.Sprintf("… and %s. Pin a root or an instance to see fewer.", value.Count(rest, "other result"))))
	} else {
		w.unseen(c)
	}
}

func (w *writer) unseen(c *Card) {
	if c.Unseen {
		w.add(w.text("There are further instances. Pin a root or an instance to see those."))
	}
}

func (w *writer) instances(where []string) string {
	const most = 2
	var names []string
	for _, name := range where[:min(len(where), most)] {
		if name != "" {
			names = append(names, w.code(name))
		}
	}
	if len(where) > most {
		return strings.Join(names, ", ") + fmt.Sprintf(" and %d more", len(where)-most)
	}
	return strings.Join(names, ", ")
}

// result writes one value. Its state is left out if the header has given it.
func (w *writer) result(label string, r *Result, c *Card, withState bool) {
	v, s := r.Value, value.Scan(r.Value)
	parts := []string{label}
	if withState {
		parts = append(parts, w.bold(s.State().Phrase()))
	}
	if s.State() == value.Depends {
		parts[1] += " on " + w.text(s.Cause())
	}
	// In a list of results, a known primitive speaks for itself.
	if v.Type() != cty.DynamicPseudoType && (len(c.Results) == 1 || !v.IsKnown() || !v.Type().IsPrimitiveType()) {
		parts = append(parts, w.code(value.TypeOf(v)))
	}
	style := value.Card
	if w.Whole {
		style = value.Full
	} else if len(c.Results) > 1 {
		style.Lines, style.Size = style.Lines/3, style.Size/3
	}
	body, language := content(v, style)
	// In a list of results, a short value stays on its line.
	if len(c.Results) > 1 && body != "" && language == "hcl" && !strings.Contains(body, "\n") {
		parts, body = append(parts, w.code(body)), ""
	}
	notes := slices.Concat(remarks(v, s), r.Notes)
	if len(r.Where) == 1 && r.source != "" {
		notes = append(notes, r.source)
	}
	for _, note := range notes {
		parts = append(parts, w.text(note))
	}
	w.add(strings.Join(parts, " · "))
	if body != "" {
		w.add(w.fence(body, language))
	}
	if strings.HasSuffix(body, "…") && v.Type() == cty.String {
		w.add(w.text("Cut here. The preview command shows all of it."))
	}
	if h := value.HoleOf(v); h != nil && len(h.Keys) > 0 && !value.IsSecret(v) {
		keys := make([]string, min(len(h.Keys), style.Lines))
		for i := range keys {
			keys[i] = w.code(h.Keys[i])
		}
		w.add("The stack's template has the outputs " + strings.Join(keys, ", ") + strings.Repeat(", …", min(1, len(h.Keys)-len(keys))) + ".")
	}
	w.chain(r.Chain)
}

func remarks(v cty.Value, s value.Summary) []string {
	switch {
	case v.HasMark(value.Ephemeral):
		return []string{"ephemeral"}
	case v.HasMark(value.Sensitive):
		return []string{"sensitive"}
	case v.HasMark(value.Concealed):
		return []string{"hidden, since a name calls it a secret"}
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

// content returns what there is to show of a value, and its language.
func content(v cty.Value, style value.Style) (text, language string) {
	if value.IsSecret(v) {
		return "", ""
	}
	if text, ok := Document(v); ok {
		return style.Cut(strings.TrimSuffix(value.Printable(text), "\n")), Language(text)
	}
	if !v.IsKnown() {
		return "", ""
	}
	return value.Format(v, style), "hcl"
}

// longString is the length from which a known string is shown as a document.
const longString = 80

// Document returns the text of a string that has a preview, or that is long or has several lines.
func Document(v cty.Value) (string, bool) {
	if !v.IsKnown() {
		return value.Preview(v)
	}
	if v.Type() != cty.String || v.IsNull() || value.IsSecret(v) {
		return "", false
	}
	text := value.Bare(v).AsString()
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && bytes.Contains(decoded, []byte("\n")) && value.Printable(string(decoded)) == string(decoded) {
		return value.Spell(value.Encoded([]value.Piece{{Kind: value.Text, Text: string(decoded)}})), true
	}
	return text, len(text) > longString || strings.Contains(strings.TrimSuffix(text, "\n"), "\n")
}

var languages = []struct {
	name  string
	start *regexp.Regexp
}{
	{"json", regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*["{\[\]])`)},
	{"sh", regexp.MustCompile(`^\s*#!.*sh\b`)},
	{"powershell", regexp.MustCompile(`^\s*<powershell>`)},
	{"xml", regexp.MustCompile(`^\s*<[?\w]`)},
	{"toml", regexp.MustCompile(`^(\s*#.*\n)*\s*\[[\w."-]+\]\s*\n`)},
	{"yaml", regexp.MustCompile(`^(\s*#.*\n)*\s*(---|(- )?"?[\w./-]+"?:( .*)?\r?\n)`)},
}

// Language guesses the language of a rendered text from its start.
func Language(text string) string {
	text = strings.TrimPrefix(text, "%{ base64 }\n")
	for _, language := range languages {
		if language.start.MatchString(text[:min(len(text), 1024)]) {
			return language.name
		}
	}
	return "text"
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
			line += ", " + w.text(step.Note)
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
	if d.Signature == "" && d.Text == "" && len(d.Facts) == 0 && d.URL == "" {
		return
	}
	if w.Markdown {
		w.add("---")
	}
	if d.Signature != "" {
		w.add(w.fence(d.Signature, "hcl"))
	}
	if d.Text != "" {
		w.add(w.prose(value.Clip(d.Text, maxDocs)))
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
		w.add(strings.Join(last, " · "))
	}
}
