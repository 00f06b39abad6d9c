package hover

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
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
	// Holders are in the order in which they were evaluated. Chain and Notes are those of the first.
	Holders []Holder
	Chain   []analysis.Step
	// Notes are short remarks that follow the verdict.
	Notes []string
	// Assumes is what the first holder's value rests on.
	Assumes []assume.Assumption
	// IsNew says that the value needs a resource that the base lacks.
	IsNew bool
	// Expected is what the first holder's value is once the other roots that it needs are applied as they are written, or cty.NilVal.
	Expected cty.Value

	// supplier says where the first holder gets a variable's value.
	supplier string
	// fault is the first error behind the first holder's value. Only a preview looks for it.
	fault problem.Problem
	// given covers the first holder's answer, and hash what is shown of it.
	given, hash digest.Hash
}

// Holder is an instance that has a result. It is zero for a value that needs no module.
type Holder struct {
	Environment workspace.EnvironmentID
	// Name is for the user. It is empty for a root module, unless the value is in one of several instances of a block.
	Name string
}

// Docs describe what is hovered.
type Docs struct {
	// Signature is code. Facts are words such as "required". Text is prose, and so are Rules, which say what the provider accepts.
	Signature string
	Facts     []string
	Text      string
	Rules     string
	URL       string
	// Declared is where it is declared, for a name that has no value to show. Otherwise it is zero.
	Declared syntax.Span
}

// isEmpty reports whether the card says nothing. A link alone is not worth a hover.
func (c *Card) isEmpty() bool {
	return c.At.File == nil || len(c.Results) == 0 && !c.Docs.hasWords()
}

func (d Docs) hasWords() bool {
	return d.Signature != "" || d.Text != "" || len(d.Facts) > 0 || d.Declared.File != nil
}
