package rename

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/parallel"
)

// comparePlans is the last guard. It evaluates the roots that reach an edited
// file before and after the edits, and refuses if a predicted value differs.
func (n *renaming) comparePlans(ctx context.Context) error {
	after := n.snapshot.WithEdits(n.edits)
	var dirs, variableFiles []string
	for _, inFile := range edit.ByFile(n.edits) {
		file := inFile[0].At.File
		switch file.Kind {
		case syntax.Config:
			dirs = append(dirs, file.Dir())
		case syntax.Generic:
			for _, id := range n.snapshot.AllUnitsUsing(file.Path) {
				dirs = append(dirs, id.Dir)
			}
		case syntax.Variables:
			// A loop variable in a variable file belongs to no module.
			if n.node != nil {
				variableFiles = append(variableFiles, file.Path)
			}
		case syntax.Plain:
			for _, call := range n.resolver.RenderingsOf(file) {
				dirs = append(dirs, call.Module.Dir)
			}
		}
	}
	roots := slices.DeleteFunc(n.resolver.Above(dirs...), func(dir string) bool { return !n.isRoot(dir) })
	slices.Sort(roots)
	var environments []workspace.EnvironmentID
	for _, root := range slices.Compact(roots) {
		environments = append(environments, n.snapshot.EnvironmentsOf(root)...)
	}
	// A unit that runs a release of the module is not changed by an edit here.
	environments = slices.DeleteFunc(environments, func(id workspace.EnvironmentID) bool { return n.snapshot.RootOf(id).GuessesModule() })
	err := parallel.Each(environments, func(_ int, id workspace.EnvironmentID) error { return n.comparePlan(ctx, n.snapshot, after, id) })
	if err != nil {
		return err
	}
	for _, path := range variableFiles {
		root := n.node.Module.Dir
		if slices.ContainsFunc(n.snapshot.VarFilesOf(root), func(file *syntax.File) bool { return file.Path == path }) {
			continue
		}
		options := n.snapshot.Options()
		id := n.snapshot.ShownAsRoot(root)
		options.Pins.VarFiles = map[workspace.EnvironmentID][]string{id: {path}}
		if err := n.comparePlan(ctx, n.snapshot.WithOptions(options), after.WithOptions(options), id); err != nil {
			return err
		}
	}
	return nil
}

// prediction is what a plan of a root from empty state will hold.
type prediction struct {
	// facts are in the order of the text, which a rename keeps.
	facts []fact
	// downloads are the directories of the downloaded modules at or under the renamed call.
	downloads []string
}

// fact is an attribute of a resource instance, or an output of the root.
type fact struct {
	// address is as before the rename.
	address string
	node    *config.Node
	value   cty.Value
}

func (n *renaming) comparePlan(ctx context.Context, before, after *analysis.Snapshot, id workspace.EnvironmentID) error {
	old, err := n.predict(ctx, before, id)
	if err != nil {
		return err
	}
	if len(old.downloads) > 0 {
		// Until the next init nothing is installed under the new name, so there is nothing to compare with.
		return n.checkDownloadPaths(old)
	}
	now, err := n.predict(ctx, after, id)
	if err != nil {
		return err
	}
	for i, was := range old.facts {
		if i >= len(now.facts) || was.address != now.facts[i].address || !isSame(was.value, now.facts[i].value) {
			return n.changed(was, id.Dir)
		}
	}
	if len(now.facts) > len(old.facts) {
		return n.changed(now.facts[len(old.facts)], id.Dir)
	}
	return nil
}

// changed leaves out instance keys, which are values.
func (n *renaming) changed(f fact, root string) error {
	return n.errorAt(f.node.Span(f.node.NameRange), "the plan of %s in %s would change; rename by hand, and check that plan", f.node.Title(), n.relative(root))
}

// isSame compares values as Terraform would see them. Holes are left out: they tell of their origins by name.
func isSame(a, b cty.Value) bool {
	if value.Scan(a).Huge() {
		return value.Scan(b).Huge()
	}
	return value.Strip(a).RawEquals(value.Strip(b))
}

func (n *renaming) predict(ctx context.Context, s *analysis.Snapshot, id workspace.EnvironmentID) (*prediction, error) {
	p := &prediction{}
	err := s.VisitRoot(ctx, id, func(in *analysis.Instance) {
		in = cmp.Or(in.WithoutState(), in)
		for _, output := range in.Module.All(config.Output) {
			p.facts = append(p.facts, fact{n.oldAddress(output), output, in.Value(output)})
		}
		n.addInstance(p, in, "")
	})
	return p, err
}

// addInstance adds a module instance and all below it. Prefix is its address before the rename.
func (n *renaming) addInstance(p *prediction, in *analysis.Instance, prefix string) {
	if n.snapshot.Downloaded(in.Module.Dir) && n.isUnderRenamedCall(in) {
		p.downloads = append(p.downloads, in.Module.Dir)
	}
	for _, node := range in.Module.Nodes {
		address := prefix + n.oldAddress(node)
		switch {
		case node.Kind == config.Call:
			for _, child := range in.Children(node) {
				n.addInstance(p, child, address+child.Address.Last().Key.String()+".")
			}
		case node.Kind == config.Resource && in.Resource(node) != nil:
			for _, o := range in.Resource(node).Objects {
				instance := address + o.Address.Key.String()
				p.facts = append(p.facts, fact{instance, node, cty.True})
				for _, name := range o.Names() {
					p.facts = append(p.facts, fact{instance + "." + name, node, o.Shown(name)})
				}
			}
		}
	}
}

// oldAddress returns the address that a declaration had before the rename.
func (n *renaming) oldAddress(node *config.Node) string {
	if n.node != nil && node.Module.Dir == n.node.Module.Dir && node.Address == n.newAddress() {
		return n.node.Address
	}
	return node.Address
}

func (n *renaming) isUnderRenamedCall(in *analysis.Instance) bool {
	for ; in.Call != nil; in = in.Parent {
		if in.Call == n.node {
			return true
		}
	}
	return false
}

// checkDownloadPaths refuses if a planned value holds the path.module of a downloaded module, which is named after its call.
func (n *renaming) checkDownloadPaths(p *prediction) error {
	directory := regexp.MustCompile(`\.terraform[/\\]modules[/\\]([^/\\]*\.)?` + regexp.QuoteMeta(n.old) + `($|[^\w-])`)
	for _, f := range p.facts {
		if !value.Scan(f.value).Huge() && holdsText(f.value, directory) {
			return n.errorAt(n.symbols[0].Name, "the call's name is in the directory that its module is downloaded to, and %s uses that path; rename by hand, and check the plan",
				f.node.Title())
		}
	}
	return nil
}

// holdsText reports whether a pattern matches a known string anywhere in a value.
func holdsText(v cty.Value, pattern *regexp.Regexp) bool {
	if value.IsContainer(v) {
		for _, element := range value.Elements(v) {
			if holdsText(element, pattern) {
				return true
			}
		}
	}
	v = value.Bare(v)
	isText := v.IsKnown() && !v.IsNull() && v.Type() == cty.String
	return isText && pattern.MatchString(v.AsString())
}
