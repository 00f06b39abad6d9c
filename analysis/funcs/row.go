package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/dialect"
)

// Func is the row of one built-in function. It holds all that is known of the function, so nothing else tests its name.
type Func struct {
	Name     string
	Doc      string
	Dialects dialect.Set
	When     When
	Form     Form
	Traits   Traits
	Rule     Rule
	Flow     Flow

	// names are those of the parameters, separated by spaces.
	names string
	impl  function.Function
	// bind stands in for impl in a function that reads files.
	bind func(Files) function.Function
	// guard refuses a call before the work: for its size, or because it fails only
	// in the older libraries of Terraform. It sees no marks at the top of an argument.
	guard func(args []cty.Value) error
	// shortcut answers without cty's walk over whole arguments, or returns false.
	shortcut func(args []cty.Value) (cty.Value, bool)
	// returns is set where the type can't be learnt by asking impl.
	returns cty.Type

	// The catalog fills in the rest.
	dialect  dialect.Dialect
	params   []function.Parameter
	varParam *function.Parameter
}

// When says at which stage a function's result is settled.
type When uint8

const (
	// Pure results follow from the arguments and the files.
	Pure When = iota
	// AtApply results are unknown in every plan. Call returns that unknown.
	AtApply
	// AtPlan results depend on the planning machine. Call returns an unknown
	// string, unless the argument settles the result.
	AtPlan
)

// Form says how a call is evaluated. All but FormPlain need expressions and not
// only values, so the evaluator implements them, and the row has just a signature.
type Form uint8

// The forms.
const (
	FormPlain Form = iota
	FormTry
	FormCan
	FormConvert // its second argument is a type constraint
	FormTemplateFile
	FormTemplateString
)

// Traits is a set of facts about a function. One that is left out costs
// precision, except that Hides, Decodes and ReadsFiles must be given where they hold.
type Traits uint16

const (
	// Moves says that it only moves elements about, and leaves their marks on them.
	Moves Traits = 1 << iota
	// Picks says that its result is an argument or an element, so its rule also serves exact arguments.
	Picks
	// Strict says that any unknown inside an argument makes the whole result unknown.
	Strict
	// Total says that it can't fail on arguments of the right types that are not null.
	Total
	// Shallow says that [Func.Shortcut] takes one element or the length of the first argument, and looks no deeper.
	Shallow
	// KeepsType says that each argument should have the type that is wanted of the result.
	KeepsType

	// Hides says that its argument is a secret.
	Hides
	// Unmarks says that its result may be plain though an argument is secret.
	Unmarks
	// unmarksInOpenTofu says that there its result is neither sensitive nor ephemeral when a fixed argument is unknown.
	unmarksInOpenTofu
	// Decodes says that it reads a document, whose keys may be the names of secrets.
	Decodes

	// CopiesText says that the text of its arguments appears in its result, which so has a preview.
	CopiesText
	// Formats says that its first argument is the format of one string.
	Formats
	// EncodesBase64 says that its result is its argument in Base64.
	EncodesBase64

	// ReadsFiles says that it needs [Files]. A row with bind has it by itself.
	ReadsFiles
	// FindsFiles says that it tells which files there are, and reads none.
	FindsFiles
)

// Has reports whether the function has a trait. A nil function has none.
func (f *Func) Has(trait Traits) bool { return f != nil && f.Traits&trait != 0 }

// TakesFile reports whether the first argument is the path of a file that the function reads. A nil function takes none.
func (f *Func) TakesFile() bool { return f.Has(ReadsFiles) && f.params[0].Name == "path" }

// Flow is how the parts of a function's arguments get into its result, as far as the text of a call shows.
// It lets a name be followed through a call: merge(local.a, local.b).port is the port of either.
type Flow uint8

// The flows.
const (
	NoFlow       Flow = iota // the text does not show it
	FlowPasses               // the result has the shape of an argument
	FlowReorders             // its elements are those of an argument, under other keys
	FlowFlattens             // its elements lie at some depth in the argument
	FlowPicks                // it is an element of the first argument, or else the third
	FlowZips                 // its elements are those of the second argument
)

// Rule names the evaluator's reasoning for a call with mixed arguments: some
// that the plan has and the editor lacks, and some that the plan lacks too.
type Rule uint8

// The rules. With NoRule the traits decide, or else the answer is depends.
const (
	NoRule Rule = iota
	RuleCoalesce
	RuleCoalesceList
	RuleConcat
	RuleConversion
	RuleElement
	RuleFlatten
	RuleFormatList
	RuleKeys
	RuleLength
	RuleLookup
	RuleMarks
	RuleMerge
	RuleOne
	RuleSameElements
	RuleSlice
	RuleSort
	RuleUnion
	RuleZipmap
)
