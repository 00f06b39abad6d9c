// Package terragrunt evaluates a Terragrunt unit: its terragrunt.hcl, with the files that this includes and reads.
//
// It runs no command, and reads nothing from the environment or from a state. Whatever only
// Terragrunt would learn is a hole that the plan knows. It knows nothing of Terraform modules:
// a [Unit] says what Terragrunt hands to one.
package terragrunt

import (
	"errors"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// The names of the files that Terragrunt looks for.
const (
	UnitFile   = "terragrunt.hcl"
	StackFile  = "terragrunt.stack.hcl"
	ValuesFile = "terragrunt.values.hcl"
)

// The directories that Terragrunt writes.
const (
	CacheDir = ".terragrunt-cache"
	StackDir = ".terragrunt-stack"
)

// Options say what to evaluate, and what it may see.
type Options struct {
	// Path is that of the unit's file. A stack file, or a shared file that no unit includes, can be evaluated alone.
	Path string
	View *vfs.View
	// Readable are the directories that may be read. Repository is the top of the git repository, or empty.
	Readable   []string
	Repository string
	// Env is what get_env sees.
	Env map[string]string
	// Outputs, if set, returns what is known of the outputs of the unit in a directory, or cty.NilVal.
	// unseen is the hole that stands for them all.
	Outputs func(dir string, unseen value.Hole) cty.Value
	// Sensitive is set where values are displayed. All that is derived from a local or a key with one of its names is then a secret.
	Sensitive secret.Inputs
	// Remember may be nil.
	Remember eval.Remember
	// Identifies gives each hole a term, so that the unit can be compared with another revision of it.
	Identifies bool
	// SkipsGenerated leaves out the unit's Generated and Writers, which take a third of the time.
	SkipsGenerated bool

	// ignoresDefaults makes get_env give a hole even where it has a default.
	ignoresDefaults bool
}

// Evaluation is one run of Terragrunt over a unit. It evaluates on demand, and serves one goroutine.
type Evaluation struct {
	options Options
	files   *vfs.Recorder
	top     *configuration
	// configurations holds those that read_terragrunt_config has opened, by path.
	configurations map[string]*configuration
	// documents are all that have been opened, in order.
	documents []*document

	problems []Problem
	links    []Link
	origins  map[value.Origin]syntax.Span
	unread   value.NameEndings
	// defaults names the calls of get_env whose defaults have been used.
	defaults []string
	// open is the same evaluation without those defaults, once it has been needed.
	open *Evaluation
}

// Problem is a mistake in a Terragrunt file.
type Problem struct {
	problem.Problem
	At      syntax.Span
	Assumes []assume.Assumption
}

// Link is an expression that names a file or a directory.
type Link struct {
	At   syntax.Span
	Path string
}

var errUnread = errors.New("it is too large, out of reach or a link out of the workspace")

// Open begins an evaluation. It returns nil if the file is missing. One that can't be read may say anything.
func Open(options Options) *Evaluation {
	e := &Evaluation{
		options: options, files: vfs.NewRecorder(options.View),
		configurations: map[string]*configuration{}, origins: map[value.Origin]syntax.Span{},
	}
	file, err := e.sandbox("").Template(options.Path)
	if err != nil {
		if isMissing(err) {
			return nil
		}
		file = syntax.UnreadFile(options.Path, errUnread)
	}
	e.top = e.newConfiguration(file)
	return e
}

// sandbox returns what expressions may read. Relative paths start from dir.
func (e *Evaluation) sandbox(dir string) sandbox.Sandbox {
	return sandbox.Sandbox{Scope: sandbox.Scope{Root: dir, Readable: e.options.Readable}, Files: e.files}
}

// EvaluatorIn returns an evaluator in the scope of one of the files that the unit uses, or nil if it does not use that file.
func (e *Evaluation) EvaluatorIn(path string) *eval.Evaluator {
	if d := e.documentAt(path); d != nil {
		return d.evaluator(syntax.FileChunk{})
	}
	return nil
}

// documentAt returns the document of a file, or nil. Only evaluation shows which files are read.
func (e *Evaluation) documentAt(path string) *document {
	isAt := func(d *document) bool { return d.file.Path == path }
	e.top.openIncludes()
	if !slices.ContainsFunc(e.documents, isAt) {
		e.top.evaluateAll()
	}
	if i := slices.IndexFunc(e.documents, isAt); i >= 0 {
		return e.documents[i]
	}
	return nil
}

// Trace evaluates an expression of one of the unit's files, and returns the values of the parts that isWanted accepts.
// It also returns what these assume.
func (e *Evaluation) Trace(path string, x hclsyntax.Expression, isWanted func(hclsyntax.Expression, hcl.Range) bool) ([]cty.Value, []assume.Assumption) {
	d := e.documentAt(path)
	if d == nil {
		return nil, nil
	}
	i := slices.IndexFunc(d.file.Chunks, func(chunk syntax.FileChunk) bool { return chunk.ID() == x.Range().Filename })
	if i < 0 {
		return nil, nil
	}
	evaluator := d.evaluator(d.file.Chunks[i])
	body := d.file.Chunks[i].Tree().Body
	evaluator.Secrets = append(secret.InFile(body, syntax.Generic, nil), e.options.Sensitive.PlacesIn(body, secret.Named)...)
	var values []cty.Value
	evaluator.Trace = func(traced hclsyntax.Expression, at hcl.Range, v cty.Value) {
		if isWanted(traced, at) {
			values = append(values, v)
		}
	}
	evaluator.Guard(x.Range(), func() { evaluator.Value(x) })
	if len(e.defaults) == 0 {
		return values, nil
	}
	if e.open == nil {
		options := e.options
		options.ignoresDefaults = true
		e.open = Open(options)
	}
	open, _ := e.open.Trace(path, x, isWanted)
	return values, restingOn(cty.TupleVal(values), cty.TupleVal(open), e.defaults)
}

// Origin returns the place of the call or the reference at which a hole starts.
func (e *Evaluation) Origin(origin value.Origin) (syntax.Span, bool) {
	at, ok := e.origins[origin]
	return at, ok
}

// report records a problem, once.
func (e *Evaluation) report(p problem.Problem, at syntax.Span) {
	isSame := func(other Problem) bool { return other.Code == p.Code && other.At.Same(at) }
	if !slices.ContainsFunc(e.problems, isSame) {
		e.problems = append(e.problems, Problem{Problem: p, At: at})
	}
}

func (e *Evaluation) fail(code problem.Code, at syntax.Span, message string) {
	e.report(problem.Problem{Code: code, Severity: problem.Error, Message: message}, at)
}

// link records that the expression at a place names a path. The place is empty for text that is in no file.
func (e *Evaluation) link(at syntax.Span, path string) {
	if l := (Link{at, path}); at.File != nil && !slices.Contains(e.links, l) {
		e.links = append(e.links, l)
	}
}

// holeAt returns the hole of a value that only Terragrunt will have, and records where that starts.
func (e *Evaluation) holeAt(at syntax.Span, origin value.Origin) value.Hole {
	if _, known := e.origins[origin]; !known && at.File != nil {
		e.origins[origin] = at
	}
	return value.From(origin)
}

// missing returns the problem of a file that is not there. A step before Terragrunt may write it, so that is no error.
func missing(name string) problem.Problem {
	return problem.Problem{
		Code: problem.MissingFile, Severity: problem.Warning, Name: name, Aborts: true,
		Message: "Terragrunt fails unless something writes " + name + " first.",
	}
}

// shown returns the name of a file, unless one of the values that it is made from is a secret.
func shown(name string, from ...cty.Value) string {
	if value.ScanAll(from...).Secret() {
		return value.Redacted
	}
	return name
}

// textOf returns a known string, whatever its marks. v may be cty.NilVal.
func textOf(v cty.Value) (string, bool) {
	if v == cty.NilVal || !v.IsKnown() || v.IsNull() {
		return "", false
	}
	text, err := eval.Convert(v, cty.String)
	if err != nil {
		return "", false
	}
	return value.Bare(text).AsString(), true
}

// textsOf returns a known list of known strings. One that is cty.NilVal or null is empty.
func textsOf(v cty.Value) ([]string, bool) {
	if v == cty.NilVal || v.IsNull() {
		return nil, true
	}
	if !value.IsContainer(v) {
		return nil, false
	}
	var texts []string
	for _, element := range value.Elements(v) {
		text, ok := textOf(element)
		if !ok {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, true
}

// is reports whether v, which may be cty.NilVal, is certainly the bool wanted.
func is(v, wanted cty.Value) bool {
	text, _ := textOf(v)
	return text == strconv.FormatBool(wanted.True())
}
