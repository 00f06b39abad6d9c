// Package project reads .hcl-ls.hcl, the settings that a repository shares
// between editors and check.
//
// The file comes with the repository, so nothing in it can run a program or
// widen what may be read.
package project

import (
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// FileName is the name of the project file.
const FileName = ".hcl-ls.hcl"

// Project is the content of a project file. The zero value stands for none.
type Project struct {
	// File is nil for none.
	File     *syntax.File
	Dir      string
	VarFiles []string
	State    string
	Dialect  string
	Skip     []string
	Severity map[problem.Code]problem.Severity
	// Places gives the place of each setting, by its name.
	Places map[string]syntax.Span
	// Faults are the file's own mistakes.
	Faults []Fault
}

// Fault is a mistake in a project file.
type Fault struct {
	At      syntax.Span
	Message string
}

var types = map[string]cty.Type{
	"var_files": cty.List(cty.String), "state": cty.String, "dialect": cty.String,
	"skip": cty.List(cty.String), "severity": cty.Map(cty.String),
}

// Dialects are the values of the dialect setting.
var Dialects = []string{"terraform", "opentofu"}

// Parse reads a project file. What is wrong in it is left out.
func Parse(file *syntax.File) *Project {
	p := &Project{File: file, Dir: file.Dir(), Places: map[string]syntax.Span{}, Severity: map[problem.Code]problem.Severity{}}
	for _, chunk := range file.Chunks {
		fault := func(r hcl.Range, message string) { p.Faults = append(p.Faults, Fault{chunk.Span(file, r), message}) }
		for _, block := range chunk.Tree().Body.Blocks {
			fault(block.TypeRange, "This file has only arguments. Write "+block.Type+" = ….")
		}
		for _, attr := range syntax.Attributes(chunk.Tree().Body) {
			p.Places[attr.Name] = chunk.Span(file, attr.SrcRange)
			if message := p.set(attr); message != "" {
				fault(attr.SrcRange, message)
			}
		}
	}
	return p
}

func (p *Project) set(attr *hclsyntax.Attribute) (fault string) {
	t, ok := types[attr.Name]
	if !ok {
		return "There is no setting " + attr.Name + ". There are var_files, state, dialect, skip and severity."
	}
	given, notConstant := eval.Constant(attr.Expr)
	v, err := eval.Convert(given, t)
	if notConstant != nil || err != nil || v.IsNull() || !v.IsWhollyKnown() {
		return attr.Name + " must be a constant " + value.TypeName(t) + "."
	}
	var texts, keys []string
	if t == cty.String {
		texts = []string{v.AsString()}
	} else {
		for key, element := range value.Elements(v) {
			if element.IsNull() {
				return attr.Name + " must not hold null."
			}
			if texts = append(texts, element.AsString()); t.IsMapType() {
				keys = append(keys, key.AsString())
			}
		}
	}
	switch attr.Name {
	case "var_files":
		p.VarFiles = texts
	case "state":
		p.State = texts[0]
	case "skip":
		if p.Skip = texts; slices.ContainsFunc(texts, func(pattern string) bool { return !doublestar.ValidatePattern(pattern) }) {
			return "skip holds a pattern that is not valid."
		}
	case "dialect":
		if !slices.Contains(Dialects, texts[0]) {
			return `dialect must be "terraform" or "opentofu".`
		}
		p.Dialect = texts[0]
	default:
		return p.setSeverities(keys, texts)
	}
	return ""
}

func (p *Project) setSeverities(codes, names []string) (fault string) {
	for i, code := range codes {
		at := slices.IndexFunc([]problem.Severity{problem.Silent, problem.Hint, problem.Warning, problem.Error}, func(s problem.Severity) bool { return s.String() == names[i] })
		if at < 0 {
			return `A severity is "off", "hint", "warning" or "error".`
		}
		p.Severity[problem.Code(code)] = problem.Severity(at)
	}
	return ""
}

// Skips reports whether a path, or a directory above it, matches a pattern of skip.
func (p *Project) Skips(path string) bool {
	if len(p.Skip) == 0 {
		return false
	}
	relative, err := filepath.Rel(p.Dir, path)
	return err == nil && slices.ContainsFunc(p.Skip, func(pattern string) bool {
		return doublestar.MatchUnvalidated(filepath.ToSlash(filepath.Clean(pattern))+"/**", filepath.ToSlash(relative))
	})
}
