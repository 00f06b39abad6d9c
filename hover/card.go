// Package hover says what is known of a value, and why: in hovers, inlay hints and previews.
//
// It never shows a secret, and users' text stays text in what it renders.
package hover

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// A hover evaluates this many module instances, and shows this many different results.
const (
	maxInstances = 16
	maxResults   = 4
)

// Card is the content of a hover.
type Card struct {
	At syntax.Span
	// Title is the code that is hovered.
	Title   string
	Results []*Result
	// Unseen says that there are further instances, which were not evaluated.
	Unseen bool
	Docs   Docs
}

// Result is a value, and the instances that have it.
type Result struct {
	Value cty.Value
	// Where names the instances. It is empty if there is only the root.
	Where []string
	Chain []analysis.Step
	// Notes are short remarks that follow the verdict.
	Notes []string

	// source says where the first instance gets a variable's value.
	source string
	hash   digest.Hash
}

// Docs describe what is hovered.
type Docs struct {
	// Signature is code. Facts are words such as "required". Text is prose.
	Signature string
	Facts     []string
	Text      string
	URL       string
}

// gatherer groups the values of several instances by result.
type gatherer struct {
	card      *Card
	snapshot  *analysis.Snapshot
	instances int
	// secrecy hides the values, because of where they go or what they are called.
	secrecy secret.Level
	// oneDocument stops at the first result that has text to preview.
	oneDocument bool
}

// more counts a module instance, and reports whether to evaluate it.
func (g *gatherer) more() bool {
	g.instances++
	g.card.Unseen = g.card.Unseen || g.instances > maxInstances
	return g.instances <= maxInstances && (!g.oneDocument || !slices.ContainsFunc(g.card.Results, (*Result).isDocument))
}

// add records a value. It returns the result if it is new and will be shown, for the caller to explain.
func (g *gatherer) add(in *analysis.Instance, suffix string, v cty.Value) *Result {
	if v == cty.NilVal {
		return nil
	}
	v = g.secrecy.Hide(v)
	hash, s := value.Hash(v)
	if s.Huge() {
		v = value.Gap(value.Limit, "the value")
		hash, s = value.Hash(v)
	}
	if s.Secret() {
		// Telling secrets apart would show which are equal.
		hash = digest.Of(value.Format(v, value.Full)).Text(string(s.State()))
	}
	where := g.where(in, suffix)
	if i := slices.IndexFunc(g.card.Results, func(r *Result) bool { return r.hash == hash }); i >= 0 {
		if r := g.card.Results[i]; r.Where[len(r.Where)-1] != where {
			r.Where = append(r.Where, where)
		}
		return nil
	}
	if len(g.card.Results) > maxInstances {
		g.card.Unseen = true
		return nil
	}
	r := &Result{Value: v, Where: []string{where}, hash: hash}
	if g.card.Results = append(g.card.Results, r); len(g.card.Results) > maxResults {
		return nil
	}
	return r
}

func (g *gatherer) where(in *analysis.Instance, suffix string) string {
	if in == nil {
		return ""
	}
	address := strings.Trim(in.Address.String()+"."+suffix, ".")
	if in.Parent == nil || len(g.snapshot.Environments(in.Module.Dir)) < 2 {
		return address
	}
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(in.Root.Dir, g.snapshot.Folder(in.Root.Dir)))+": "+address, "/")
}

// instanceName names an instance of a block, if it has several.
func instanceName(n *config.Node, key string) string {
	if n.Kind == config.Argument {
		n = n.Parent
	}
	if key == "" {
		return ""
	}
	return n.Title() + key
}

// noteState says so if a value is known only because of the state. Without gives it in a plan from empty state.
func (r *Result) noteState(in *analysis.Instance, without func(*analysis.Instance) cty.Value) {
	empty := in.WithoutState()
	if empty == nil || !value.MayOf(r.Value).Has(value.Whole) {
		return
	}
	if v := without(empty); v != cty.NilVal && value.MayOf(v) != value.Whole && value.MayOf(r.Value) == value.Whole {
		r.Notes = append(r.Notes, "from state")
	}
}
