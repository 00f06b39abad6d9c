package hover

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Preview is the whole of a rendered value.
type Preview struct {
	Title    string `json:"title"`
	Language string `json:"language"`
	Text     string `json:"text"`
	// Anchor finds the same argument again after edits.
	Anchor string `json:"anchor"`
	// Caption names the instance that is shown.
	Caption string `json:"caption,omitempty"`
	// Fault says what is wrong with the source, if anything.
	Fault string `json:"fault,omitempty"`
	// Paused says that the fault leaves nothing to render. An editor keeps the last text until the source is mended.
	Paused bool `json:"paused,omitempty"`
}

// Show renders a template file, or the argument or policy document of a configuration that has
// that anchor. With no anchor, it is the one at the span. It returns nil if there is none.
func Show(ctx context.Context, s *analysis.Snapshot, at syntax.Span, anchor string) (*Preview, error) {
	p, broken, err := show(ctx, s, at, anchor)
	if err != nil || broken == nil {
		return p, err
	}
	text, ok := mended(broken.Text)
	if !ok {
		return p, nil
	}
	s = s.WithText(broken.Path, text)
	if at.File.Path == broken.Path {
		at = s.File(broken.Path).Span(0, 0)
	}
	marked, _, err := show(ctx, s, at, anchor)
	if marked != nil {
		marked.Fault = p.Fault
	}
	return marked, err
}

// show is [Show], but does not look past a syntax error in a template. It returns that template too.
func show(ctx context.Context, s *analysis.Snapshot, at syntax.Span, anchor string) (p *Preview, broken *syntax.File, err error) {
	p = &Preview{Title: filepath.Base(at.File.Path), Anchor: anchor}
	ask, fault := p.subject(s, at)
	switch {
	case fault != "" && at.File.Kind == syntax.Plain:
		p.pause(fault)
		return p, at.File, nil
	case fault != "":
		p.pause(fault)
		return p, nil, nil
	case ask == nil:
		return nil, nil, nil
	}
	r := newRequest(ctx, s)
	r.forPreview = true
	r.onlyShown = true
	ask(r)
	if len(r.card.Results) == 0 {
		// Most policies and templates of a shared module are for only some of its callers.
		r.onlyShown = false
		r.card.Unseen = false
		ask(r)
	}
	switch {
	case r.err != nil:
		return nil, nil, r.err
	case len(r.card.Results) == 0 && at.File.Kind != syntax.Config && !IsTemplate(s, at.File):
		return nil, nil, nil
	case len(r.card.Results) == 0:
		p.pause("With these inputs, no instance evaluates " + p.Title + ".")
		return p, nil, nil
	}
	// Of several results, one with text is the one that was asked for.
	chosen := r.card.Results[max(0, slices.IndexFunc(r.card.Results, (*Result).isDocument))]
	p.fill(chosen, r.card)
	if !r.onlyShown {
		p.Caption += ". The environment in use has none"
	}
	if fault := chosen.fault; fault.Code == problem.Syntax && fault.Inner.Filename != "" {
		broken = s.File(fault.Inner.Filename)
	}
	return p, broken, nil
}

// IsTemplate reports whether a call of templatefile may render a file.
func IsTemplate(s *analysis.Snapshot, file *syntax.File) bool {
	return file.Kind == syntax.Plain && len(scope.NewResolver(s).RenderingsOf(file)) > 0
}

func (p *Preview) pause(fault string) {
	p.Fault = value.Printable(fault)
	p.Paused = true
	p.Text = p.Fault + "\n"
	p.Language = "text"
}

// fill shows one of the results of a card.
func (p *Preview) fill(chosen *Result, of *Card) {
	p.Caption = value.Printable(cmp.Or(chosen.Holders[0].Name, "the root module"))
	if of.hasSeveralHolders() {
		p.Caption += ", one of several instances"
	}
	v := sole(chosen.Value)
	p.Text, p.Language = previewOf(v)
	if p.Text == "" {
		p.Caption += ", where it is empty"
	}
	p.Fault = value.Printable(chosen.fault.Message)
	if h := value.HoleOf(v); h != nil && h.Pieces == nil {
		if gap, _ := h.Origins.Find(value.Any); gap.Reason == value.Broken || p.Fault != "" {
			p.pause(cmp.Or(p.Fault, gap.Name()+" "+gap.Reason.Clause()+"."))
		}
	}
}

// previewOf returns a string as the text that it is, and any other value as HCL.
func previewOf(v cty.Value) (text, language string) {
	v, _ = secret.Mask(v)
	text, isDocument := documentOf(v)
	if !isDocument && !isPlainString(v) {
		return value.Format(v, value.Full) + "\n", "hcl"
	}
	if indented, ok := indentedJSON(v, value.Full.Size); ok {
		text = indented
	}
	return value.Printable(text), languageOf(text)
}

func (r *Result) isDocument() bool {
	_, ok := documentOf(sole(r.Value))
	return ok
}

// sole returns the string in a list of one, as in values = [local.helm_values].
func sole(v cty.Value) cty.Value {
	if value.IsContainer(v) && value.ShapeOf(v) == value.Sequence && value.Bare(v).LengthInt() == 1 {
		element := value.Elem(v)
		if _, hasPreview := value.Preview(element); hasPreview || element.Type() == cty.String {
			return value.Inherit(element, v)
		}
	}
	return v
}

// subject finds what a preview is of: a template file, what has the preview's anchor, or with none, what is at a span.
// It gives the preview its title and anchor. It returns what gathers the values, or else a syntax error, or neither if nothing is there.
func (p *Preview) subject(s *analysis.Snapshot, at syntax.Span) (ask func(*request), fault string) {
	if at.File.Kind != syntax.Config {
		root, fault := at.File.Template()
		switch {
		case fault == nil:
			return func(r *request) { r.gatherRenderings(at.File, whole(root)) }, ""
		case IsTemplate(s, at.File):
			return nil, "The template has a syntax error. " + fault.Message
		}
		return nil, ""
	}
	m := s.ModuleFor(at.File)
	var place anchored
	if p.Anchor == "" {
		place = anchoredAt(m, at)
	} else {
		place = anchoredBy(m, p.Anchor)
	}
	n := place.node
	if n == nil {
		return nil, ""
	}
	p.Title = place.title()
	p.Anchor = cmp.Or(p.Anchor, place.anchor())
	switch argument := place.argument(); {
	case n.Broken:
		return nil, n.Title() + " has a syntax error."
	case argument != nil:
		return func(r *request) { r.gather(expressionQuestion(n, whole(argument.Expr), scope.Secrets(s, n))) }, ""
	case p.Anchor == n.Address && resource.WritesPolicy(n.Decl):
		return func(r *request) { r.gatherPolicy(n) }, ""
	}
	return nil, ""
}
