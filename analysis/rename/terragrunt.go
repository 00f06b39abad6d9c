package rename

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// Terragrunt gives a module its inputs as TF_VAR_x, so one under an old name is ignored in silence.

const unitFileName = "terragrunt.hcl"

// unit is a terragrunt.hcl that may run a module.
type unit struct {
	file *syntax.File
	// certain says that its source is a plain path to the module.
	certain bool
}

// unitsOf returns the units that may run the module in dir.
func (w *inventory) unitsOf(dir string) []unit {
	var units []unit
	files := w.files(syntax.Generic)
	// A unit with no source may get one from a file that it includes.
	isIncluded := slices.ContainsFunc(files, func(file *syntax.File) bool {
		source, ok := terragruntSource(file)
		return ok && !isUnit(file) && (w.mayName(source, dir) || w.mayName(wildcard+"/"+path.Base(source), dir) && workspace.IsLocal(source))
	})
	for _, file := range files {
		if !isUnit(file) {
			continue
		}
		source, ok := terragruntSource(file)
		target := w.targetOf(file.Dir(), source)
		switch {
		case target == w.realPath(dir), !ok && file.Dir() == dir:
			units = append(units, unit{file: file, certain: true})
		case !ok && (isIncluded || file.Broken()), ok && target == "" && w.mayName(source, dir):
			units = append(units, unit{file: file})
		}
	}
	return units
}

func isUnit(file *syntax.File) bool { return filepath.Base(file.Path) == unitFileName }

// terragruntSource returns the pattern of the source in a file's terraform block.
func terragruntSource(file *syntax.File) (string, bool) {
	if !strings.Contains(file.Text, "source") {
		return "", false
	}
	for _, at := range (scope.Scope{File: file}).Blocks() {
		if at.Top.Type == "terraform" && at.Top.Body != nil && at.Top.Body.Attributes["source"] != nil {
			return pattern(at.Top.Body.Attributes["source"].Expr), true
		}
	}
	return "", false
}

// renameInTerragrunt edits the inputs that a unit spells out for this very module, and refuses where any other may be meant.
func (n *renaming) renameInTerragrunt() error {
	units := n.unitsOf(n.node.Module.Dir)
	read := regexp.MustCompile(`\b(?:var|inputs)\.(` + regexp.QuoteMeta(n.old) + `)(?:$|[^\w-])`)
	for _, u := range units {
		keys, complete := inputsOf(u.file)
		if at, ok := keys[n.name]; ok {
			return n.alreadyUsed(at)
		}
		if at, ok := keys[n.old]; ok {
			if !u.certain {
				return n.terragruntInput(at)
			}
			if err := n.replace(at); err != nil {
				return err
			}
		}
		// A generate block may write var.x into the module, and a file that is included may read inputs.x.
		for _, file := range append(n.sharedWith(u), u.file) {
			if at, ok := find(read, wholeOf(file)); ok {
				return n.errorAt(at, "Terragrunt reads %s; rename by hand", n.old)
			}
			if err := n.checkInputsIn(file, u, complete); err != nil {
				return err
			}
		}
	}
	return n.checkComponents()
}

// checkInputsIn refuses if a file may add an input of either name to a unit. Complete says that the unit spells out its own inputs.
func (n *renaming) checkInputsIn(file *syntax.File, u unit, complete bool) error {
	if file == u.file && complete {
		return nil
	}
	if at, ok := find(keyPattern(n.old), wholeOf(file)); ok {
		return n.terragruntInput(at)
	}
	if at, ok := find(keyPattern(n.name), wholeOf(file)); ok {
		return n.alreadyUsed(at)
	}
	return nil
}

func (n *renaming) terragruntInput(at syntax.Span) error {
	return n.errorAt(at, "Terragrunt may pass %s to this module or to others; move it into the inputs of units with a plain source, or rename by hand", n.old)
}

// keyPattern matches a name that gets a value, in HCL, JSON or YAML, or as a variable of the environment.
func keyPattern(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^|[\s{,"']|TF_VAR_)(` + regexp.QuoteMeta(name) + `)["']?\s*[=:]`)
}

// inputsOf returns the keys that a file's inputs spell out, and whether those are all.
func inputsOf(file *syntax.File) (keys map[string]syntax.Span, complete bool) {
	keys = map[string]syntax.Span{}
	complete = !file.Broken() && !strings.Contains(file.Text, "TF_VAR_")
	for _, chunk := range file.Chunks {
		inputs := syntax.Argument(chunk.Tree().Body, "inputs")
		if inputs == nil {
			continue
		}
		object, ok := inputs.(*hclsyntax.ObjectConsExpr)
		if !ok {
			return keys, false
		}
		for _, item := range object.Items {
			name, ok := syntax.KeyName(item.KeyExpr)
			complete = complete && ok
			keys[name] = scope.Scope{File: file, Offset: chunk.Offset}.NameIn(item.KeyExpr.Range(), name)
		}
	}
	return keys, complete
}

// readsFiles matches a unit that takes something from other files.
var readsFiles = regexp.MustCompile(`\binclude\b|read_terragrunt_config|\bfile\(`)

// sharedWith returns the files that a unit may include or read: the HCL files
// that are no units, and all HCL, YAML and JSON files in its directory and above.
func (w *inventory) sharedWith(u unit) []*syntax.File {
	if !readsFiles.MatchString(u.file.Text) {
		return nil
	}
	var files []*syntax.File
	for _, dir := range w.dirs {
		isAbove := vfs.Within(dir, u.file.Dir())
		for _, entry := range w.snapshot.List(dir) {
			name := entry.Name()
			path := filepath.Join(dir, name)
			isHCL := syntax.KindOf(name) == syntax.Generic && (isAbove || name != unitFileName)
			isData := isAbove && syntax.KindOf(name) == syntax.Plain && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name))
			if path == u.file.Path || strings.HasPrefix(name, ".") || !isHCL && !isData {
				continue
			}
			if w.snapshot.Readable(dir, path) && w.snapshot.File(path) != nil {
				files = append(files, w.snapshot.File(path))
			}
		}
	}
	return files
}

// checkDependencies refuses to rename an output that a unit may read from another, by name or with all the rest:
//
//	inputs = dependency.vpc.outputs
func (n *renaming) checkDependencies() error {
	units := n.unitsOf(n.node.Module.Dir)
	if len(units) == 0 {
		return nil
	}
	for _, file := range n.files(syntax.Generic) {
		for _, match := range dependencyOutputs.FindAllStringSubmatchIndex(file.Text, -1) {
			dependency := file.Text[match[2]:match[3]]
			output := strings.Trim(file.Text[match[4]:match[5]], `.["`)
			isAffected := output == "" || output == n.old || output == n.name
			if isAffected && n.mayDependOn(file, dependency, units) {
				return n.stateReader(file.Span(match[0], match[1]))
			}
		}
	}
	return nil
}

// dependencyOutputs matches the name of a dependency, and the step that picks one of its outputs, if there is one.
var dependencyOutputs = regexp.MustCompile(`\bdependency\.([\w-]+)\.outputs\b((?:\.[\w-]+|\["[\w-]+")?)`)

// mayDependOn reports whether the dependency of that name in a file may be one of some units.
func (w *inventory) mayDependOn(file *syntax.File, name string, units []unit) bool {
	for _, at := range (scope.Scope{File: file}).Blocks() {
		if at.Top.Type != "dependency" || at.Top.Body == nil || !slices.Equal(at.Top.Labels, []string{name}) {
			continue
		}
		// In a file that is included, a path starts from the unit that includes it.
		if path, ok := syntax.String(syntax.Argument(at.Top.Body, "config_path")); ok && isUnit(file) && !filepath.IsAbs(path) {
			target := w.realPath(filepath.Join(file.Dir(), path))
			return slices.ContainsFunc(units, func(u unit) bool { return w.realPath(u.file.Dir()) == target || w.realPath(u.file.Path) == target })
		}
	}
	return true
}

// checkComponents refuses if another kind of HCL file runs the module and mentions the name, as a stack does:
//
//	component "vpc" { source = "./modules/vpc" }
func (n *renaming) checkComponents() error {
	target := n.realPath(n.node.Module.Dir)
	word := wordPattern(n.old)
	files := n.files(syntax.Generic)
	for _, file := range files {
		for _, at := range (scope.Scope{File: file}).Blocks() {
			if at.Top.Body == nil || at.Top.Type == "terraform" {
				continue
			}
			source, _ := syntax.String(syntax.Argument(at.Top.Body, "source"))
			if n.targetOf(file.Dir(), source) != target {
				continue
			}
			for _, sibling := range n.snapshot.Files(file.Dir(), syntax.Generic) {
				if use, ok := find(word, wholeOf(sibling)); ok {
					return n.errorAt(use, "%s may be that of this module, which the %s block at %s runs; rename by hand",
						n.old, value.Printable(at.Top.Type), n.place(at.SpanOf(at.Top.TypeRange)))
				}
			}
		}
	}
	return nil
}
