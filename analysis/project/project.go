// Package project reads .hcl-ls.hcl, the settings that a repository shares
// between editors and check.
//
// The file comes with the repository, so nothing in it can run a program or
// widen what may be read.
package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/docs"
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
	// Blocks declare environments.
	Blocks []*Block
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

// settingTypes gives the type of each argument at the top of the file.
var settingTypes = map[string]cty.Type{
	"var_files": cty.List(cty.String), "state": cty.String, "dialect": cty.String,
	"skip": cty.List(cty.String), "severity": cty.Map(cty.String),
}

// Dialects are the values of the dialect setting.
var Dialects = []string{"terraform", "opentofu"}

// Parse reads a project file. What is wrong in it is left out. files is what its expressions may read.
func Parse(file *syntax.File, files eval.Files) *Project {
	p := &Project{File: file, Dir: file.Dir(), Places: map[string]syntax.Span{}, Severity: map[problem.Code]problem.Severity{}}
	for _, chunk := range file.Chunks {
		tree := chunk.Tree()
		fault := func(r hcl.Range, message string) { p.Faults = append(p.Faults, Fault{chunk.Span(file, r), message}) }
		for _, block := range tree.Body.Blocks {
			switch _, isSetting := settingTypes[block.Type]; {
			case isSetting:
				fault(block.TypeRange, block.Type+" is no block. Write "+block.Type+" = ….")
			case block.Type != "environments":
				fault(block.TypeRange, "The only block in this file is environments.")
			case tree.Problem == nil:
				p.addBlock(chunk, block, files)
			}
		}
		for _, attr := range syntax.Attributes(tree.Body) {
			if tree.IsDamaged(attr.SrcRange) {
				continue
			}
			p.Places[attr.Name] = chunk.Span(file, attr.SrcRange)
			if message := p.set(attr); message != "" {
				fault(attr.SrcRange, message)
			}
		}
	}
	return p
}

// set takes in one setting. It returns what is wrong with it, or "".
func (p *Project) set(attr *hclsyntax.Attribute) (fault string) {
	want, known := settingTypes[attr.Name]
	if !known {
		return "There is no setting " + attr.Name + ". There are var_files, state, dialect, skip and severity."
	}
	given, notConstant := eval.Constant(attr.Expr)
	v, err := eval.Convert(given, want)
	if notConstant != nil || err != nil || v.IsNull() {
		return attr.Name + " must be a constant " + value.TypeName(want) + "."
	}
	if want.IsCollectionType() && holdsNull(v) {
		return attr.Name + " must not hold null."
	}
	switch attr.Name {
	case "var_files":
		p.VarFiles = textsOf(v)
	case "state":
		p.State = v.AsString()
	case "skip":
		p.Skip, fault = usablePatterns(attr.Name, textsOf(v))
	case "dialect":
		if !slices.Contains(Dialects, v.AsString()) {
			return `dialect must be "terraform" or "opentofu".`
		}
		p.Dialect = v.AsString()
	case "severity":
		return p.setSeverities(v)
	}
	return fault
}

// usablePatterns returns those in a setting that can be matched, and what is wrong with another, or "".
func usablePatterns(setting string, patterns []string) (usable []string, fault string) {
	for _, pattern := range patterns {
		switch {
		case !doublestar.ValidatePattern(pattern):
			fault = setting + " holds a pattern that is not valid."
		case sandbox.HasTooManyAlternatives(pattern):
			fault = fmt.Sprintf("%s holds a pattern that is over the limit of %d alternatives.", setting, sandbox.MaxAlternatives)
		default:
			usable = append(usable, pattern)
		}
	}
	return usable, fault
}

var severities = []problem.Severity{problem.Silent, problem.Hint, problem.Warning, problem.Error}

func (p *Project) setSeverities(byCode cty.Value) (fault string) {
	for code, name := range value.Elements(byCode) {
		i := slices.IndexFunc(severities, func(s problem.Severity) bool { return s.String() == name.AsString() })
		if i < 0 {
			return `A severity is "off", "hint", "warning" or "error".`
		}
		// The manual has a section for each code.
		if !strings.Contains(docs.Diagnostics, "\n### "+code.AsString()+"\n") {
			fault = fmt.Sprintf("There is no diagnostic with the code %q.", code.AsString())
		}
		p.Severity[problem.Code(code.AsString())] = severities[i]
	}
	return fault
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
