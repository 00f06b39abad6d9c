package terragrunt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// Unit is what Terragrunt hands to Terraform for one unit. It is immutable.
type Unit struct {
	File *syntax.File
	// Files are all the Terragrunt files that it uses, its own first. Included are the paths of those that it includes.
	Files    []*syntax.File
	Included []string

	Source Source
	Inputs Inputs
	// Flags outrank the inputs and the automatic variable files. Later ones outrank earlier ones.
	Flags     []Flag
	Generated []Generated
	Writers   []Writer
	// RemoteState is cty.NilVal if the unit has none. Otherwise it has the attributes backend and config, unless it is a hole.
	RemoteState  cty.Value
	Dependencies []Dependency
	// Binary is the program that terraform_binary names, and Workspace the one that TF_WORKSPACE does. Both may be empty.
	Binary, Workspace string
	// Assumes is what all of its plan rests on.
	Assumes []assume.Assumption

	Problems []Problem
	Links    []Link
	// Origins gives the call or the reference at which each hole in the inputs starts.
	Origins map[value.Origin]syntax.Span
	// Reads is all that the evaluation has learnt of files.
	Reads vfs.Reads
	// Unread is for the files that Terragrunt reads and hcl-ls does not: their paths can't be told, or they are encrypted.
	Unread value.NameEndings
}

// Source is where a unit's module comes from. The zero value is for a unit that is its own module.
type Source struct {
	// At has no file if no source is given, or if it is in a file that can't be read.
	At syntax.Span
	// Address is empty if it can't be told. It may hold credentials.
	Address string
	// Unseen says that there may be a source, though Address is empty.
	Unseen bool
	// Guesses are what an unseen source may be. They have "${…}" for the parts that can't be told.
	Guesses []string
}

// Evaluate evaluates all of a unit. It returns nil if its file is missing.
func Evaluate(options Options) *Unit {
	e := Open(options)
	if e == nil {
		return nil
	}
	u := e.unit()
	if len(e.defaults) > 0 {
		options.ignoresDefaults = true
		u.noteDefaults(Open(options).unit(), e.defaults)
	}
	return u
}

func (e *Evaluation) unit() *Unit {
	c := e.top
	c.evaluateAll()
	u := &Unit{File: c.own.file, Source: c.source(), Inputs: c.inputs().over(Inputs{}, shallow), Dependencies: c.dependencies()}
	u.Binary, _ = textOf(c.argument("terraform_binary").value())
	u.RemoteState = cmp.Or(c.argument("remote_state").value(), c.gap())
	if m := c.blocks("remote_state")[""]; m != nil {
		u.RemoteState = m.object(UnitLanguage.Block("remote_state"))
	}
	c.addExtraArguments(u)
	if !e.options.SkipsGenerated {
		c.addGenerated(u)
	}
	c.linkComponents()
	if c.mayBeExcluded() {
		u.Assumes = append(u.Assumes, assume.Assumption{Kind: assume.NotExcluded})
	}

	for _, d := range e.documents {
		if !u.Uses(d.file.Path) {
			u.Files = append(u.Files, d.file)
		}
		if d.include != nil {
			u.Included = append(u.Included, d.file.Path)
		}
	}
	u.Problems = e.problems
	u.Links = e.links
	u.Origins = e.origins
	u.Reads = e.files.Reads()
	u.Unread = e.unread
	return u
}

// Uses reports whether the file at a path is one of the unit's Files.
func (u *Unit) Uses(path string) bool {
	return slices.ContainsFunc(u.Files, func(file *syntax.File) bool { return file.Path == path })
}

// mayBeExcluded reports whether a plan of all units may leave this one out.
func (c *configuration) mayBeExcluded() bool {
	// Releases before 1.0 had skip.
	if is(c.own.top.argument("skip").value(), cty.True) {
		return true
	}
	exclude := c.blocks("exclude")[""]
	if exclude == nil || is(exclude.value("if"), cty.False) {
		return false
	}
	actions, known := textsOf(exclude.value("actions"))
	return !known || slices.ContainsFunc(actions, func(action string) bool { return action == "plan" || strings.HasPrefix(action, "all") })
}

// source returns the one that wins. Unlike other blocks, terraform is merged argument by argument.
func (c *configuration) source() Source {
	for d := range c.merged {
		for _, terraform := range d.top.all("terraform") {
			a := terraform.argument("source")
			if !a.isSet() || a.value().IsNull() {
				continue
			}
			if address, known := textOf(a.value()); known {
				return Source{At: a.at(), Address: address}
			}
			return Source{At: a.at(), Unseen: true, Guesses: a.alternatives(a.Expr, 0)}
		}
	}
	return Source{Unseen: c.gap() != cty.NilVal}
}

// maxDetour is the number of branches and locals that are gone through for the alternatives of a source.
const maxDetour = 6

// alternatives returns the texts that x, a part of the argument, may give:
//
//	source = get_env("CI") == "" ? "../modules/app" : "git::…//app?ref=v1"
func (a argument) alternatives(x hclsyntax.Expression, depth int) []string {
	if depth == maxDetour {
		return nil
	}
	switch x := syntax.Unwrap(x).(type) {
	case *hclsyntax.ConditionalExpr:
		return append(a.alternatives(x.TrueResult, depth+1), a.alternatives(x.FalseResult, depth+1)...)
	case *hclsyntax.ScopeTraversalExpr:
		address, _ := config.Target(x.Traversal)
		if local := a.document.locals.argument(strings.TrimPrefix(address, "local.")); local.isSet() && len(x.Traversal) == 2 {
			return local.alternatives(local.Expr, depth+1)
		}
	}
	return []string{value.Spelling(a.part(x))}
}

// linkComponents records where the blocks of a stack file lead.
func (c *configuration) linkComponents() {
	for _, b := range slices.Concat(c.own.top.all("unit"), c.own.top.all("stack")) {
		source := b.argument("source")
		address, known := textOf(source.value())
		if !known || strings.Contains(address, ":") || strings.HasPrefix(address, "github.com/") {
			continue
		}
		dir := vfs.FromDir(c.dir(), address)
		c.link(source.at(), dir)
		if _, err := c.files.Type(dir); err != nil && vfs.Confined(c.files, dir, c.options.Readable) {
			c.report(missing(shown(address, source.value())), source.at())
		}
	}
}
