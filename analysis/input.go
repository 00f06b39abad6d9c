package analysis

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// input is the value that a root variable is given.
type input struct {
	// expr is nil for a value from the settings, which has only text.
	expr hclsyntax.Expression
	text string
	at   syntax.Span
	// broken says that a syntax error hides the value.
	broken bool
}

func (i input) hash() digest.Hash { return digest.Of(i.text).Bool(i.expr != nil).Bool(i.broken) }

// IsAutomatic reports whether Terraform loads a variable file without being asked.
func IsAutomatic(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

func (r *Root) loadVariables() {
	s := r.snapshot
	r.VarFiles = slices.DeleteFunc(s.Files(r.Dir, syntax.Variables), func(file *syntax.File) bool { return !IsAutomatic(file.Path) })
	late := func(file *syntax.File) int { return strings.Count(filepath.Base(file.Path), ".auto.tfvars") }
	slices.SortStableFunc(r.VarFiles, func(a, b *syntax.File) int { return min(1, late(a)) - min(1, late(b)) })
	r.Automatic = len(r.VarFiles)
	pinned, isPinned := s.options.Pins.VarFiles[r.Dir]
	for _, path := range r.locate(pinned, isPinned, s.options.VarFiles, s.Project(r.Dir).VarFiles) {
		file := s.File(path)
		if file == nil {
			r.Faults = append(r.Faults, fileError(path, s.disk.file(path).err))
			continue
		}
		r.VarFiles = append(r.VarFiles, file.As(syntax.Variables))
	}

	r.inputs = map[string]input{}
	for _, file := range r.VarFiles {
		for _, chunk := range file.Chunks {
			tree := chunk.Tree()
			if tree.Problem != nil {
				// Any variable may be set in the text that can't be read.
				for _, name := range s.Module(r.Dir).Names(config.Variable) {
					if strings.Contains(chunk.Text, name) || strings.Contains(chunk.Text, "\x00") {
						r.inputs[name] = input{broken: true}
					}
				}
				continue
			}
			for name, attr := range tree.Body.Attributes {
				at := chunk.Span(file, attr.Expr.Range())
				r.inputs[name] = input{expr: attr.Expr, text: at.Text(), at: at}
			}
		}
	}
	for name, text := range s.options.Vars {
		r.inputs[name] = input{text: text}
	}
}

// value evaluates the input for a variable of that type.
func (i input) value(variable *config.Node) (cty.Value, *eval.Problem) {
	expr := i.expr
	switch {
	case i.broken:
		return value.Gap(value.Broken, "the variable file"), nil
	case expr != nil:
	case variable.Var.Type.IsPrimitiveType() || variable.Block.Body.Attributes["type"] == nil:
		return cty.StringVal(i.text), nil
	default:
		var problem *syntax.Problem
		if expr, problem = syntax.ParseExpression(i.text, ""); problem != nil {
			return value.Gap(value.Broken, variable.Address), &eval.Problem{Code: eval.Syntax, Severity: eval.Error,
				Message: fmt.Sprintf("The value given for %s is not a valid expression.", variable.Address)}
		}
	}
	return eval.Constant(expr)
}
