package terragrunt

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// configuration is a file with those that it includes: a unit's, or one that read_terragrunt_config has opened.
type configuration struct {
	*Evaluation
	own      *document
	includes []*include
	// hasOpened says that the includes are there. isReading says that read_terragrunt_config has not yet returned.
	hasOpened, isReading bool
	// whole is its value, once read_terragrunt_config has returned.
	whole cty.Value
}

// include is an include block.
type include struct {
	block
	strategy strategy
	// included is nil if the file can't be told or read, and gap then says why.
	included *document
	gap      cty.Value
}

// strategy is how an included file is merged into the one that includes it.
type strategy string

const (
	shallow strategy = "shallow"
	deep    strategy = "deep"
	noMerge strategy = "no_merge"
)

func (e *Evaluation) newConfiguration(file *syntax.File) *configuration {
	c := &configuration{Evaluation: e}
	c.own = c.newDocument(file)
	e.configurations[file.Path] = c
	return c
}

// dir is what get_terragrunt_dir gives. Most relative paths start from it, in an included file too.
func (c *configuration) dir() string { return c.own.file.Dir() }

// openIncludes returns the includes, in the order of the text.
func (c *configuration) openIncludes() []*include {
	if c.hasOpened {
		return c.includes
	}
	c.hasOpened = true
	for _, b := range c.own.top.all("include") {
		name, _ := textOf(b.argument("merge_strategy").value())
		i := &include{block: b, strategy: strategy(cmp.Or(name, string(shallow)))}
		if !slices.Contains([]strategy{shallow, deep, noMerge}, i.strategy) {
			c.fail(problem.InvalidArgument, b.argument("merge_strategy").at(), `merge_strategy must be "shallow", "deep" or "no_merge".`)
		}
		c.open(i)
		c.includes = append(c.includes, i)
	}
	return c.includes
}

func (c *configuration) open(i *include) {
	i.gap = value.Gap(value.Broken, "the include block")
	path := i.argument("path")
	name, known := textOf(path.value())
	if !known {
		if path.isSet() && !path.value().IsKnown() {
			i.gap = unseenLike(path.value())
			c.noteUnread(path.value())
		}
		return
	}
	file, err := c.sandbox(c.dir()).Template(name)
	if err != nil {
		name = shown(filepath.Base(name), path.value())
		i.gap = gapOfFile(err, name)
		if isMissing(err) {
			c.report(missing(name), path.at())
		}
		return
	}
	c.link(path.at(), file.Path)
	i.included = c.newDocument(file.As(syntax.Generic))
	i.included.include = i
	for _, nested := range i.included.top.all("include") {
		message := "This file is included itself, and Terragrunt allows only one level of includes. Use read_terragrunt_config."
		c.fail(problem.InvalidArgument, nested.header(), message)
	}
}

func isMissing(err error) bool {
	unavailable, ok := errors.AsType[*eval.FileError](err)
	return !ok || unavailable.Reason == value.MissingFile
}

// gapOfFile returns what stands for the content of a file that could not be read.
func gapOfFile(err error, name string) cty.Value {
	if unavailable, ok := errors.AsType[*eval.FileError](err); ok {
		return value.Gap(unavailable.Reason, name)
	}
	return value.Gap(value.MissingFile, name)
}

// unseenLike returns a hole of any type that has the causes and the secrecy of some values. Terragrunt knows it, if it runs at all.
func unseenLike(causes ...cty.Value) cty.Value {
	s := value.ScanAll(causes...)
	return s.MarkSecrets(value.Hole{May: s.May | value.Whole, Origins: s.Origins}.New(cty.DynamicPseudoType))
}

// merged yields the documents that make up the configuration, the one that wins first. Each comes with the way in which
// the earlier ones are merged into it.
func (c *configuration) merged(yield func(*document, strategy) bool) {
	if !yield(c.own, shallow) {
		return
	}
	for _, i := range slices.Backward(c.openIncludes()) {
		if i.included != nil && i.strategy != noMerge && !yield(i.included, i.strategy) {
			return
		}
	}
}

// gap returns what stands for the text of the configuration that can't be seen. It returns cty.NilVal if all can.
func (c *configuration) gap() cty.Value {
	for _, i := range c.openIncludes() {
		if i.included == nil && i.strategy != noMerge {
			return i.gap
		}
	}
	for d := range c.merged {
		if d.file.Broken() {
			return value.Gap(value.Broken, filepath.Base(d.file.Path))
		}
	}
	return cty.NilVal
}

// mergedBlock is the blocks of one type and name that count, the one that wins first. There are several only in a deep merge.
type mergedBlock []block

// blocks returns the merged blocks of a type, by their names.
func (c *configuration) blocks(blockType string) map[string]mergedBlock {
	byName := map[string]mergedBlock{}
	for d, how := range c.merged {
		for _, b := range d.top.all(blockType) {
			if len(byName[b.label()]) == 0 || how == deep {
				byName[b.label()] = append(byName[b.label()], b)
			}
		}
	}
	return byName
}

// argument returns the argument of that name which wins.
func (m mergedBlock) argument(name string) argument {
	for _, b := range m {
		if a := b.argument(name); a.isSet() {
			return a
		}
	}
	return argument{}
}

// value returns the merged value of an argument, or cty.NilVal.
func (m mergedBlock) value(name string) cty.Value {
	merged := cty.NilVal
	for _, b := range m {
		merged = mergeDeeply(b.argument(name).value(), merged)
	}
	return merged
}

// mergeDeeply joins lists, merges maps at every level, and lets over replace anything else. Either may be cty.NilVal.
func mergeDeeply(under, over cty.Value) cty.Value {
	mayMerge := func(v cty.Value) bool { return !v.IsNull() && !v.Type().IsPrimitiveType() }
	switch {
	case over == cty.NilVal:
		return under
	case under == cty.NilVal || !mayMerge(under) || !mayMerge(over):
		return over
	case !under.IsKnown() || !over.IsKnown():
		return unseenLike(under, over)
	case value.ShapeOf(under) == value.Mapping && value.ShapeOf(over) == value.Mapping:
		fields := value.Fields(under)
		for key, field := range value.Fields(over) {
			fields[key] = mergeDeeply(fields[key], field)
		}
		return value.Inherit(cty.ObjectVal(fields), under, over)
	case value.ShapeOf(under) != value.Mapping && value.ShapeOf(over) != value.Mapping:
		items := slices.Concat(value.Bare(under).AsValueSlice(), value.Bare(over).AsValueSlice())
		return value.Inherit(cty.TupleVal(items), under, over)
	}
	return over
}

// evaluateAll evaluates every argument of the configuration.
func (c *configuration) evaluateAll() {
	c.own.top.evaluateAll()
	for _, i := range c.openIncludes() {
		if i.included != nil {
			i.included.top.evaluateAll()
		}
	}
}

// alone returns the configuration that an exposed include stands for: the included file with nothing merged into it.
func (d *document) alone() *configuration {
	return &configuration{Evaluation: d.configuration.Evaluation, own: d, hasOpened: true}
}

// sections returns the names under which a configuration is exposed or read.
func sections() []string { return append(UnitLanguage.ArgumentNames(), UnitLanguage.BlockTypes()...) }

// section returns one attribute of the configuration as a value, such as locals in include.root.locals. It is null if that is not set.
func (c *configuration) section(name string) cty.Value {
	switch row := UnitLanguage.Block(name); {
	case name == "locals" && c.own.file.Broken(), name != "locals" && c.gap() != cty.NilVal:
		return c.gap()
	case name == "locals":
		return c.own.locals.object()
	case name == "inputs":
		return c.inputs().object()
	case row == nil:
		return cmp.Or(c.argument(name).value(), cty.NullVal(cty.DynamicPseudoType))
	case len(row.Labels) == 0:
		if m := c.blocks(name)[""]; m != nil {
			return m.object(row)
		}
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return c.byLabel(name)
}

// byLabel returns the values of the blocks of one type, by their names.
func (c *configuration) byLabel(blockType string) cty.Value {
	byName := map[string]cty.Value{}
	for label, m := range c.blocks(blockType) {
		byName[label] = m.object(UnitLanguage.Block(blockType))
	}
	return cty.ObjectVal(byName)
}

// object returns the whole configuration as a value.
func (c *configuration) object() cty.Value {
	fields := map[string]cty.Value{}
	for _, name := range sections() {
		if name != "include" {
			fields[name] = c.section(name)
		}
	}
	return cty.ObjectVal(fields)
}

// argument returns the top-level argument of that name which wins.
func (c *configuration) argument(name string) argument {
	for d := range c.merged {
		if a := d.top.argument(name); a.isSet() {
			return a
		}
	}
	return argument{}
}

// object returns the block as a value. row describes it.
func (m mergedBlock) object(row *schema.Core) cty.Value {
	fields := map[string]cty.Value{}
	for _, name := range row.ArgumentNames() {
		fields[name] = cmp.Or(m.value(name), cty.NullVal(cty.DynamicPseudoType))
	}
	for _, name := range row.BlockTypes() {
		fields[name] = value.Gap(value.NoFunction, "the "+name+" blocks")
	}
	switch row.Name {
	case "dependency":
		fields["outputs"] = m.outputs(syntax.Span{}, "")
	case "feature":
		fields["value"] = fields["default"]
	}
	return cty.ObjectVal(fields)
}
