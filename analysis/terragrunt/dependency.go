package terragrunt

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// Dependency is another unit that has to be applied first.
type Dependency struct {
	// Name is empty for a path in the dependencies block, which only orders the units.
	Name string
	Dir  string
	// At is the place of the path.
	At syntax.Span
	// Assumes is what the path rests on.
	Assumes []assume.Assumption

	// from is the value that gives the path.
	from cty.Value
}

// dirOfDependency returns the directory of the unit that a dependency block names. It returns false if that can't be told or followed.
func (m mergedBlock) dirOfDependency() (string, bool) {
	path, known := textOf(m.argument("config_path").value())
	if !known {
		return "", false
	}
	return m[0].document.configuration.dirOfUnit(path)
}

// dirOfUnit returns the directory of the unit at a path, which may be that of its file. It returns "" and false if that may not be read.
func (c *configuration) dirOfUnit(path string) (string, bool) {
	dir := vfs.FromDir(c.dir(), path)
	if filepath.Ext(dir) == ".hcl" {
		dir = filepath.Dir(dir)
	}
	if !vfs.Confined(c.files, dir, c.options.Readable) || c.liesUnderItself(dir) {
		return "", false
	}
	return dir, true
}

// liesUnderItself reports whether links lead from a directory back to one above it. Its unit then has endless names: app/link/link/….
func (c *configuration) liesUnderItself(dir string) bool {
	target := c.files.Resolve(dir)
	if target == dir {
		return false
	}
	for above := filepath.Dir(dir); above != filepath.Dir(above); above = filepath.Dir(above) {
		if c.files.Resolve(above) == target {
			return true
		}
	}
	return false
}

// readsState reports whether Terragrunt may ask the unit of a dependency block for its outputs.
func (m mergedBlock) readsState() bool {
	return !is(m.value("skip_outputs"), cty.True) && !is(m.value("enabled"), cty.False)
}

// outputs returns those of a dependency block. at is the reference to them, and name the output that it goes on to read, if any.
// The mocks are passed over, since they only stand in until the other unit is applied.
func (m mergedBlock) outputs(at syntax.Span, name string) cty.Value {
	c := m[0].document.configuration
	mocks := m.value("mock_outputs")
	if !m.readsState() && mocks != cty.NilVal {
		return mocks
	}
	dir, _ := m.dirOfDependency()
	origin := value.Origin{Reason: value.OtherRoot, Dir: dir, Address: "dependency." + m[0].label() + ".outputs"}
	h := c.holeAt(at, origin)
	h.Shape = value.Mapping
	if name != "" {
		origin.Attr = name
		h.Fields = map[string]cty.Value{name: c.holeAt(at, origin).New(cty.DynamicPseudoType)}
	}
	if c.options.Outputs == nil || dir == "" || m.mayUseMocks() {
		return h.New(cty.DynamicPseudoType)
	}
	return cmp.Or(c.options.Outputs(dir, h), h.New(cty.DynamicPseudoType))
}

// mayUseMocks reports whether the mocks of a dependency may count even when the other unit is applied.
func (m mergedBlock) mayUseMocks() bool {
	how, _ := textOf(m.value("mock_outputs_merge_strategy_with_state"))
	mergesMocks := how != "" && how != string(noMerge) || is(m.value("mock_outputs_merge_with_state"), cty.True)
	isUndecided := func(name string) bool { return m.value(name) != cty.NilVal && !m.value(name).IsKnown() }
	return mergesMocks && m.mocksPlan() || isUndecided("enabled") || isUndecided("skip_outputs")
}

// mocksPlan reports whether the mocks of a dependency may be used for a plan.
func (m mergedBlock) mocksPlan() bool {
	commands, _ := textsOf(m.value("mock_outputs_allowed_terraform_commands"))
	return len(commands) == 0 || slices.Contains(commands, "plan")
}

// dependencies returns the units that the configuration needs, and reports those that are not there.
func (c *configuration) dependencies() []Dependency {
	var all []Dependency
	blocks := c.blocks("dependency")
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		m := blocks[name]
		enabled := m.value("enabled")
		if dir, known := m.dirOfDependency(); known && (enabled == cty.NilVal || is(enabled, cty.True)) {
			path := m.argument("config_path")
			all = append(all, Dependency{Name: name, Dir: dir, At: path.at(), from: path.value()})
		}
	}
	for d := range c.merged {
		for _, b := range d.top.all("dependencies") {
			all = append(all, c.orderedAfter(b.argument("paths"))...)
		}
	}
	for _, dependency := range all {
		c.link(dependency.At, dependency.Dir)
		c.checkExists(dependency)
	}
	return all
}

// orderedAfter returns the dependencies in the paths of a dependencies block.
func (c *configuration) orderedAfter(paths argument) []Dependency {
	var all []Dependency
	texts, _ := textsOf(paths.value())
	for i, path := range texts {
		at := paths.at()
		if list, ok := paths.Expr.(*hclsyntax.TupleConsExpr); ok {
			at = paths.spanOf(list.Exprs[i].Range())
		}
		if dir, ok := c.dirOfUnit(path); ok {
			all = append(all, Dependency{Dir: dir, At: at, from: paths.value()})
		}
	}
	return all
}

func (c *configuration) checkExists(d Dependency) {
	// A stack makes the units that those of a catalog depend on.
	if c.own.needsValues() || vfs.HasElement(d.Dir, StackDir) {
		return
	}
	if _, err := c.files.Type(d.Dir); err != nil {
		p := missing(shown(filepath.ToSlash(relative(c.dir(), d.Dir)), d.from))
		p.Message = "There is no unit in " + p.Name + ", so Terragrunt fails."
		c.report(p, d.At)
	}
}
