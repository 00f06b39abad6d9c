package terragrunt

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// This file has the functions that find or read files.

func slashed(path string) cty.Value { return cty.StringVal(filepath.ToSlash(path)) }

func relative(from, to string) string {
	path, _ := filepath.Rel(from, to)
	return path
}

// withIncludedDir makes a function of the directories of the unit and of the included file. With no include, both are the unit's.
func withIncludedDir(path func(unit, included string) string) func(*call) cty.Value {
	return func(c *call) cty.Value {
		includes := c.openIncludes()
		if own := c.document.include; own != nil {
			includes = []*include{own}
		}
		if len(includes) > 1 {
			includes = slices.DeleteFunc(slices.Clone(includes), func(i *include) bool { return i.label() != c.text(0) })
			if len(includes) == 0 {
				return c.refuse("This file has several includes, so " + c.expr.Name + " needs the name of one.")
			}
		}
		switch {
		case len(includes) == 0:
			return slashed(path(c.dir(), c.dir()))
		case includes[0].included == nil:
			return includes[0].gap
		}
		return slashed(path(c.dir(), includes[0].included.file.Dir()))
	}
}

// withRepository makes a function of the directories of the unit and of its git repository.
func withRepository(path func(unit, top string) string) func(*call) cty.Value {
	return func(c *call) cty.Value {
		if c.options.Repository == "" {
			return c.unseen(cty.String)
		}
		return slashed(path(c.dir(), c.options.Repository))
	}
}

// findInParents searches up to the top of the git repository. What lies above that differs from one machine to the next.
func (c *call) findInParents() cty.Value {
	name := cmp.Or(c.text(0), UnitFile)
	for dir := c.dir(); dir != c.options.Repository && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		path := filepath.Join(dir, name)
		if _, err := c.files.Type(path); err == nil {
			c.link(c.spanOf(c.expr.Range()), path)
			return value.Inherit(slashed(path), c.args...)
		}
	}
	if len(c.args) == 2 {
		return c.args[1]
	}
	p := missing(c.shown(name))
	p.Message = "No directory above the unit has " + p.Name + ". " + p.Message
	return c.lacks(p)
}

// shown returns a name that comes from the first argument, unless that is a secret.
func (c *call) shown(name string) string { return shown(name, c.args[:min(len(c.args), 1)]...) }

// lacks reports the problem of a missing file, and returns the value that stands for the call.
func (c *call) lacks(p problem.Problem) cty.Value {
	p.Range = c.expr.Range()
	c.Report(p)
	return value.Gap(value.MissingFile, p.Name)
}

// read returns the file at a path from the unit. If it can't, it returns the value of the call in its place.
func (c *call) read(path string) (*syntax.File, cty.Value) {
	file, err := c.sandbox(c.dir()).Template(path)
	name := c.shown(filepath.Base(path))
	switch {
	case err == nil:
		c.link(c.spanOf(c.expr.Args[0].Range()), file.Path)
		return file, cty.NilVal
	case !isMissing(err):
		c.Risk()
		return nil, gapOfFile(err, name)
	case len(c.args) == 2:
		return nil, c.args[1]
	}
	return nil, c.lacks(missing(name))
}

// maxConfigurations bounds the files that one unit reads with read_terragrunt_config.
const maxConfigurations = 500

func (c *call) readConfiguration() cty.Value {
	path := vfs.FromDir(c.dir(), c.text(0))
	if kind, _ := c.files.Type(path); kind.IsDir() {
		path = filepath.Join(path, UnitFile)
	}
	file, failed := c.read(path)
	if file == nil {
		return failed
	}
	read := c.configurations[file.Path]
	switch {
	case read == c.top || read != nil && read.isReading:
		message := c.shown(filepath.Base(path)) + " is already being evaluated, so reading it never ends."
		c.Report(problem.Problem{Code: problem.Cycle, Severity: problem.Error, Range: c.expr.Range(), Message: message})
		return value.Blank(cty.DynamicPseudoType)
	case read != nil:
		return read.whole
	case file.Kind != syntax.Generic || filepath.Base(path) == StackFile:
		return c.unseen(cty.DynamicPseudoType)
	case len(c.configurations) == maxConfigurations:
		message := fmt.Sprintf("This is not evaluated: the unit is over the limit of %d files that it reads.", maxConfigurations)
		c.Report(problem.Problem{Code: problem.Limit, Severity: problem.Warning, Range: c.expr.Range(), Message: message})
		return value.Gap(value.Limit, "the file")
	}
	read = c.newConfiguration(file)
	read.isReading = true
	read.evaluateAll()
	read.whole = read.object()
	if filepath.Base(path) == ValuesFile {
		read.whole = read.own.top.object()
	}
	read.isReading = false
	return read.whole
}

func (c *call) readVariables() cty.Value {
	file, failed := c.read(c.text(0))
	if file == nil {
		return failed
	}
	broken := value.Gap(value.Broken, c.shown(filepath.Base(file.Path)))
	fields := map[string]cty.Value{}
	for _, chunk := range file.As(syntax.Variables).Chunks {
		if chunk.Tree().Problem != nil {
			return broken
		}
		for name, attr := range chunk.Tree().Body.Attributes {
			v, fault := eval.Constant(attr.Expr)
			if fault != nil {
				return broken
			}
			fields[name] = v
		}
	}
	text, err := funcs.Find("jsonencode").Call(nil, []cty.Value{cty.ObjectVal(fields)})
	if err != nil {
		return broken
	}
	return text
}

// linkFile records the file that the first argument of one of Terraform's functions names, if its text is plain.
func (c *call) linkFile(x hclsyntax.Expression) {
	if path, ok := syntax.String(x); ok {
		c.link(c.spanOf(x.Range()), vfs.FromDir(c.document.file.Dir(), path))
	}
}

func (e *Evaluation) noteUnread(path cty.Value) {
	e.unread = append(e.unread, value.NameEndingsOf(path)...)
}
