// Package layers has only tests. They hold the rules for what each package of the module may use.
package layers

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// order lists the packages from the bottom up. Each may import only those before it.
// A row that ends in /... is a package with all under it, which may import each other. A row need not exist yet.
var order = []string{
	"docs",
	"internal/version",
	"internal/bug",
	"internal/lazy",
	"internal/parallel",
	"internal/canary",
	"internal/recording",
	"analysis/digest",
	"internal/derived",

	// The language and its values.
	"analysis/dialect",
	"analysis/release",
	"analysis/syntax",
	"analysis/addrs",
	"analysis/advice",
	"analysis/value",
	"internal/markdown",
	"analysis/assume",
	"analysis/problem",
	"analysis/schema",
	"analysis/funcs",
	"analysis/state",
	"analysis/cfn",
	"analysis/format",
	"analysis/edit",
	"analysis/config",
	"analysis/secret",
	"analysis/eval",
	"analysis/resource",
	"analysis/constraint",
	"analysis/mine",

	// Files and modules.
	"analysis/vfs",
	"analysis/git",
	"analysis/sandbox",
	"analysis/project",
	"analysis/terragrunt",
	"analysis/workspace",
	"analysis/fetch",

	// Evaluation.
	"analysis/wiring",
	"analysis/validate",
	"analysis/compute",
	"analysis",
	"internal/fixture",

	// Features.
	"analysis/scope",
	"analysis/scope/scopetest",
	"analysis/plan",
	"analysis/change",
	"analysis/ide",
	"analysis/complete",
	"analysis/rename",
	"hover",
	"diagnostics/...",

	"server",
	"cmd/...",
}

// diskUsers are the packages, files and functions that may touch the disk.
// All others read through analysis/vfs, so that they see the editor's buffers, or a git revision.
var diskUsers = []string{
	"analysis/vfs",
	"analysis/git",
	"analysis/workspace.isRepository",
	"cmd/...",
	// These write the user's caches.
	"analysis/fetch",
	"analysis/schema/cache.go",
	// Before a fix is written, this looks for hard links, which only the disk has.
	"diagnostics/fix/linked.go",
	// Only tests use these.
	"internal/fixture",
	"internal/recording",
}

const module = "hcl-ls/"

func TestImportsFollowTheOrder(t *testing.T) {
	unlisted := map[string]bool{}
	for _, file := range sourceFiles(t) {
		own := rank(file.pkg)
		if own < 0 {
			unlisted[file.pkg] = true
			continue
		}
		for _, imported := range file.imports() {
			if pkg, ours := strings.CutPrefix(imported, module); ours && rank(pkg) > own {
				t.Errorf("%s imports %s, which comes later in the order. Move what they share down, or change the order.", file.path, pkg)
			}
		}
	}
	for pkg := range unlisted {
		t.Errorf("The package %s is not listed. Add it to order in internal/layers/layers_test.go, after all that it imports.", pkg)
	}
}

func TestOnlyTheServerKnowsLSP(t *testing.T) {
	for _, file := range sourceFiles(t) {
		for _, imported := range file.imports() {
			if strings.HasPrefix(imported, "go.lsp.dev/") && file.pkg != "server" {
				t.Errorf("%s imports %s. Return spans and plain types, and convert them in server.", file.path, imported)
			}
		}
	}
}

func TestFilesAreReadThroughVFS(t *testing.T) {
	for _, file := range sourceFiles(t) {
		for _, decl := range file.tree.Decls {
			if file.mayUseDisk(decl) {
				continue
			}
			ast.Inspect(decl, func(node ast.Node) bool {
				if pkg, name := file.importedName(node); usesDisk(pkg, name) {
					t.Errorf("%s uses %s.%s. Read through analysis/vfs, or add it to diskUsers in internal/layers/layers_test.go.", file.path, pkg, name)
				}
				return true
			})
		}
	}
}

// usesDisk reports whether name, from the package with the import path pkg, reads or writes files.
func usesDisk(pkg, name string) bool {
	switch pkg {
	case "os":
		harmless := []string{"Environ", "Exit", "FileInfo", "Getenv", "Getwd", "IsPathSeparator", "LookupEnv", "Stderr"}
		return !slices.Contains(harmless, name)
	case "path/filepath":
		return slices.Contains([]string{"EvalSymlinks", "Glob", "Walk", "WalkDir"}, name)
	}
	return pkg == "io/ioutil"
}

// rank returns the index of the row of order that covers pkg, or -1.
func rank(pkg string) int {
	return slices.IndexFunc(order, func(row string) bool { return covers(row, pkg) })
}

func covers(row, name string) bool {
	top, isTree := strings.CutSuffix(row, "/...")
	return name == top || isTree && strings.HasPrefix(name, top+"/")
}

// sourceFile is a Go file that is no test. Its path and that of its package are from the top of the module.
type sourceFile struct {
	path, pkg string
	tree      *ast.File
}

// sourceFiles returns the files of all systems, whatever their build tags.
func sourceFiles(t *testing.T) []sourceFile {
	t.Helper()
	top := os.DirFS("../..")
	var files []sourceFile
	err := fs.WalkDir(top, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (hidden || slices.Contains([]string{"testdata", "node_modules", "vendor"}, entry.Name())) {
			return fs.SkipDir
		}
		if hidden || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		text, err := fs.ReadFile(top, name)
		if err != nil {
			return err
		}
		tree, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		files = append(files, sourceFile{name, path.Dir(name), tree})
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	return files
}

func (f sourceFile) imports() []string {
	var paths []string
	for _, spec := range f.tree.Imports {
		paths = append(paths, importPath(spec))
	}
	return paths
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, `"`) }

func localName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return path.Base(importPath(spec))
}

// importedName returns "path/filepath" and "Glob" if node is filepath.Glob. pkg is empty if node is nothing imported.
func (f sourceFile) importedName(node ast.Node) (pkg, name string) {
	selector, ok := node.(*ast.SelectorExpr)
	if !ok {
		return "", ""
	}
	qualifier, ok := selector.X.(*ast.Ident)
	if !ok {
		return "", ""
	}
	for _, spec := range f.tree.Imports {
		if localName(spec) == qualifier.Name {
			return importPath(spec), selector.Sel.Name
		}
	}
	return "", ""
}

func (f sourceFile) mayUseDisk(decl ast.Decl) bool {
	if function, ok := decl.(*ast.FuncDecl); ok && slices.Contains(diskUsers, f.pkg+"."+function.Name.Name) {
		return true
	}
	return slices.ContainsFunc(diskUsers, func(row string) bool { return covers(row, f.path) || covers(row, f.pkg) })
}
