package diagnostics

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// misnamed answers a name or key that was not found: with its near miss, or by declaring the variable.
func (l *linter) misnamed(d *Diagnostic, p site) bool {
	f, at := d.finding, d.At
	if f.Name == "" {
		return false
	}
	d.fixes = func(x *fixer) []Fix {
		if x.safeOnly {
			return nil
		}
		var fixes []Fix
		if guess := syntax.NearMiss(f.Name, f.Candidates); guess != "" {
			if text := respell(at.Text(), f.Name, guess); text != "" {
				fixes = append(fixes, Fix{"Change to " + guess, false, []edit.Edit{edit.Replace(at, text)}})
			}
		}
		if name, ok := strings.CutPrefix(f.Name, "var."); ok && at.Text() == f.Name {
			fixes = append(fixes, Fix{"Declare the variable " + name, false, declare(p.n.Module, name)})
		}
		if p.n.Kind == config.Argument && samePlace(at, p.n.Span(p.n.NameRange)) {
			if callee := x.s.Callee(p.n.Parent); callee != nil {
				fixes = append(fixes, Fix{"Declare the variable " + f.Name + " in the module", false, declare(callee, f.Name)})
			}
		}
		return fixes
	}
	return true
}

// respell returns a text with another name in it, or "" if it doesn't spell the name.
func respell(text, name, guess string) string {
	quoted, other := literal(cty.StringVal(name)), literal(cty.StringVal(guess))
	switch text {
	case name:
		if isDotted(guess) {
			return guess
		}
	case "." + name:
		return keyStep(guess)
	case quoted, "[" + quoted + "]":
		return strings.Replace(text, quoted, other, 1)
	}
	return ""
}

// isDotted reports whether a text is names with dots between them. A block's label may be anything.
func isDotted(text string) bool {
	return !slices.ContainsFunc(strings.Split(text, "."), func(name string) bool { return !hclsyntax.ValidIdentifier(name) })
}

// declare adds a variable to variables.tf, or else to the first file that has variables, or else to the first.
func declare(m *config.Module, name string, arguments ...string) []edit.Edit {
	files := slices.DeleteFunc(slices.Clone(m.Files), func(file *syntax.File) bool {
		return file.IsJSON() || file.Broken() || config.IsOverride(file.Path)
	})
	if len(files) == 0 || !hclsyntax.ValidIdentifier(name) {
		return nil
	}
	i := slices.IndexFunc(files, func(file *syntax.File) bool { return filepath.Base(file.Path) == "variables.tf" })
	if i < 0 {
		i = max(0, slices.IndexFunc(files, func(file *syntax.File) bool { return strings.Contains(file.Text, `variable "`) }))
	}
	file, end := files[i], files[i].LineEnd()
	text := `variable "` + name + `" {`
	if len(arguments) > 0 {
		text += end + "  " + strings.Join(arguments, end+"  ") + end
	}
	for blank := end; len(blank) <= 2*len(end) && file.Text != ""; blank += end {
		if !strings.HasSuffix(file.Text, blank) {
			text = end + text
		}
	}
	return []edit.Edit{edit.Insert(file, len(file.Text), text+"}"+end)}
}

// missingArguments answers a block that lacks required arguments.
func (l *linter) missingArguments(d *Diagnostic, p site) bool {
	block, ok := p.node().(*hclsyntax.Block)
	missing := d.finding.Missing
	if !ok || len(missing) == 0 || !isDotted(strings.Join(missing, ".")) {
		return false
	}
	d.fixes = func(x *fixer) []Fix {
		var lines, blocks []string
		schema := scope.Describe(x.s, p.n, p.path).Block
		for _, name := range missing {
			if schema != nil && schema.Block(name) != nil {
				blocks = append(blocks, name+" {}")
			} else {
				lines = append(lines, name+" = "+placeholder(x.argumentType(p, name)))
			}
		}
		return []Fix{{"Add " + strings.Join(missing, ", ") + ", to be filled in", false, appendLines(p.n, block, append(lines, blocks...)...)}}
	}
	return true
}

func placeholder(t cty.Type) string {
	switch {
	case t == cty.String:
		return `""`
	case t == cty.Number:
		return "0"
	case t == cty.Bool:
		return "false"
	case value.IsListSetOrTuple(t):
		return "[]"
	case t.IsMapType() || t.IsObjectType():
		return "{}"
	}
	return "null"
}
