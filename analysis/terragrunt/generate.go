package terragrunt

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Generated is a file that Terragrunt writes into the module before the plan.
type Generated struct {
	// Name is its path from the module's directory.
	Name string
	// Text has [config.Unseen] for each value that can't be seen. Where it has any, it may declare more than the real file.
	Text string
	// Generator is the text that it is written from: the contents argument, or the one file that this reads.
	Generator syntax.Span
	// KeepsExisting says that it is not written over a file of the module or the unit.
	KeepsExisting bool
}

// File returns the generated file in the directory of a module.
func (g Generated) File(dir string) *syntax.File {
	file := syntax.NewFile(filepath.Join(dir, g.Name), g.Text, nil)
	file.Generator = &g.Generator
	return file
}

// Writer is a block that may write something into the module which can't be told.
type Writer struct {
	// Title names it: generate "provider".
	Title string
	// Name is that of the file, or empty if that can't be told either.
	Name string
}

// addGenerated adds the files of the generate blocks, and the blocks that may write others.
func (c *configuration) addGenerated(u *Unit) {
	if c.gap() != cty.NilVal {
		u.Writers = append(u.Writers, Writer{Title: "an included file"})
	}
	blocks := c.blocks("generate")
	for _, label := range slices.Sorted(maps.Keys(blocks)) {
		b := blocks[label][0]
		contents := b.argument("contents")
		if contents.isSet() {
			u.addFile(fmt.Sprintf("generate %q", label), b.argument, contents)
		}
	}
	// The argument is another way to write the blocks, mostly to take those of a file that is read.
	if a := c.argument("generate"); a.isSet() {
		u.addFilesIn(a)
	}
	for d := range c.merged {
		for _, terraform := range d.top.all("terraform") {
			for _, hook := range terraform.blocks {
				if mayWriteFiles(hook) {
					u.Writers = append(u.Writers, Writer{Title: fmt.Sprintf("%s %q", hook.Type, hook.label())})
				}
			}
		}
	}
}

// addFile adds the file of a generate block, whose other arguments setting gives.
func (u *Unit) addFile(title string, setting func(name string) argument, contents argument) {
	e := contents.document.evaluator(contents.chunk)
	resolve := e.Resolve
	e.Resolve = func(x *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
		v, steps := resolve(x)
		return withoutSecrets(v), steps
	}
	text, _ := contents.evaluate(contents.Expr, e)
	settings := map[string]cty.Value{"contents": text}
	for _, name := range []string{"path", "disable", "if_exists"} {
		settings[name] = setting(name).value()
	}
	u.add(title, settings, generatorOf(contents))
}

func (u *Unit) addFilesIn(generate argument) {
	if !generate.value().IsKnown() {
		u.Writers = append(u.Writers, Writer{Title: "generate"})
		return
	}
	files := value.Fields(generate.value())
	for _, label := range slices.Sorted(maps.Keys(files)) {
		u.add(fmt.Sprintf("generate %q", label), value.Fields(files[label]), generate.at())
	}
}

// add takes in a file, given the values of its generate block.
func (u *Unit) add(title string, settings map[string]cty.Value, generator syntax.Span) {
	if is(settings["disable"], cty.True) {
		return
	}
	name, isNamed := textOf(settings["path"])
	if !isNamed {
		u.Writers = append(u.Writers, Writer{Title: title})
		return
	}
	name = filepath.Clean(name)
	text, isTold := spell(name, settings["contents"])
	if mayBeDisabled := settings["disable"] != cty.NilVal && !settings["disable"].IsKnown(); isTold && mayBeDisabled {
		text, isTold = onlyNames(name, text)
	}
	if !isTold {
		u.Writers = append(u.Writers, Writer{title, name})
		return
	}
	ifExists, _ := textOf(settings["if_exists"])
	u.Generated = append(u.Generated, Generated{Name: name, Text: text, Generator: generator, KeepsExisting: ifExists == "skip"})
}

// generatorOf returns the text that contents are written from.
func generatorOf(contents argument) syntax.Span {
	call, ok := contents.Expr.(*hclsyntax.FunctionCallExpr)
	if !ok || !funcs.Find(call.Name).TakesFile() || len(call.Args) == 0 {
		return contents.at()
	}
	d := contents.document
	path, _ := textOf(contents.part(call.Args[0]))
	file, err := d.configuration.sandbox(d.file.Dir()).Template(path)
	if err != nil {
		return contents.at()
	}
	return file.Span(0, len(file.Text))
}

// withoutSecrets puts holes in place of the secrets in a value. In the text of a module, nothing would hide them.
func withoutSecrets(v cty.Value) cty.Value {
	switch {
	case value.IsSecret(v):
		return value.Gap(value.RunContext, "a secret")
	case value.IsContainer(v) && v.ContainsMarked():
		return value.Map(v, func(_, element cty.Value) cty.Value { return withoutSecrets(element) })
	}
	return v
}

// readOnlyPrograms are those that hooks often run, and that write no configuration.
var readOnlyPrograms = []string{"echo", "tflint", "tfsec", "trivy", "checkov", "infracost"}

// mayWriteFiles reports whether a block is a hook that runs before the plan, and might write a file of the module.
func mayWriteFiles(hook block) bool {
	if hook.Type != "before_hook" && hook.Type != "after_hook" {
		return false
	}
	isEarly := func(command string) bool {
		return command == "plan" && hook.Type == "before_hook" || strings.HasPrefix(command, "init") || strings.HasSuffix(command, "read-config")
	}
	commands, known := textsOf(hook.argument("commands").value())
	words, _ := textsOf(hook.argument("execute").value())
	onlyReads := len(words) > 0 && slices.Contains(readOnlyPrograms, words[0])
	return !onlyReads && (!known || slices.ContainsFunc(commands, isEarly))
}
