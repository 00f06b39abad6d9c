package resource

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/value"
)

// Ignored is what ignore_changes names.
type Ignored struct {
	all   bool
	paths []ignoredPath
}

// An ignoredPath leads into an instance.
type ignoredPath []pathStep

// A pathStep is a name after a dot, or a key or an index in brackets.
type pathStep struct {
	text string
	// isName says that it follows a dot, and isKey that it is a string in brackets.
	isName, isKey bool
}

// IgnoredBy reads the argument ignore_changes, which may be nil.
func IgnoredBy(ignoreChanges hclsyntax.Expression) Ignored {
	list, isList := ignoreChanges.(*hclsyntax.TupleConsExpr)
	if !isList {
		return Ignored{all: ignoreChanges != nil}
	}
	var ignored Ignored
	for _, item := range list.Exprs {
		if x := config.StaticTraversal(item); x != nil {
			ignored.paths = append(ignored.paths, pathOf(x.Traversal))
		}
	}
	return ignored
}

func pathOf(traversal hcl.Traversal) ignoredPath {
	steps := ignoredPath{{text: traversal.RootName(), isName: true}}
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			steps = append(steps, pathStep{text: step.Name, isName: true})
		case hcl.TraverseIndex:
			steps = append(steps, pathStep{text: value.Spelling(step.Key), isKey: step.Key.Type() == cty.String})
		}
	}
	return steps
}

// under returns the paths that start with the name of a top-level member.
func (ignored Ignored) under(name string) []ignoredPath {
	if ignored.all {
		return []ignoredPath{{{text: name, isName: true}}}
	}
	var paths []ignoredPath
	for _, p := range ignored.paths {
		if p[0].text == name {
			paths = append(paths, p)
		}
	}
	return paths
}

// isWhole reports whether the path names all of the member that it starts with.
func (p ignoredPath) isWhole() bool { return len(p) == 1 }

// keepInBody returns a copy of c in which what the path names is as in the state. old is the state of the member that the path starts with.
// A whole block type that is kept becomes an argument, which only [matches] reads.
func (p ignoredPath) keepInBody(c *eval.Config, old cty.Value) *eval.Config {
	name := p[0].text
	kept := &eval.Config{Arguments: maps.Clone(c.Arguments), Blocks: maps.Clone(c.Blocks)}
	blocks := c.Blocks[name]
	if blocks == nil || p.isWhole() {
		delete(kept.Blocks, name)
		kept.Arguments[name] = p[1:].keepInValue(argumentOf(c, name), old)
		return kept
	}
	// ignore_changes = [spec[0].replicas]
	olds := oldBlocks(old)
	inner := p[1:]
	i, err := strconv.Atoi(inner[0].text)
	if err == nil {
		inner = inner[1:]
	}
	if len(inner) == 0 || i < 0 || i >= min(blocks.Sure, len(olds)) {
		return c
	}
	field, ok := value.Field(olds[i], inner[0].text)
	if !ok {
		return c
	}
	copied := *blocks
	copied.Items = slices.Clone(blocks.Items)
	copied.Items[i] = inner.keepInBody(blocks.Items[i], field)
	kept.Blocks[name] = &copied
	return kept
}

// keepInValue returns given with what the path names taken from old. A name after a dot does not find a key of a map:
//
//	ignore_changes = [tags.Owner] # ignores nothing
func (p ignoredPath) keepInValue(given, old cty.Value) cty.Value {
	switch {
	case len(p) == 0:
		return old
	case len(p) == 1 && p[0].isKey:
		return keepKey(p[0].text, given, old)
	case !value.IsContainer(given) || !value.IsContainer(old):
		return given
	case given.Type().IsSetType() || p[0].isName != given.Type().IsObjectType():
		return given
	}
	for oldKey, oldElement := range value.Elements(old) {
		if value.Spelling(oldKey) != p[0].text {
			continue
		}
		return value.Map(given, func(key, element cty.Value) cty.Value {
			if value.Spelling(key) != p[0].text {
				return element
			}
			return p[1:].keepInValue(element, value.Inherit(oldElement, old))
		})
	}
	return given
}

// keepKey returns the map given with one key as old has it. Of a value that is no map, Terraform keeps all:
//
//	ignore_changes = [tags["Owner"]] # the old Owner, or none if the state has none
func keepKey(key string, given, old cty.Value) cty.Value {
	if given.IsNull() && old.Type().IsMapType() {
		given = cty.MapValEmpty(old.Type().ElementType())
	}
	switch {
	case !value.IsContainer(given):
		return given
	case !given.Type().IsMapType():
		return old
	}
	fields := map[string]cty.Value{}
	maps.Copy(fields, value.Fields(given))
	delete(fields, key)
	if field, ok := value.Field(old, key); ok {
		fields[key] = value.Inherit(field, old)
	}
	kept, err := eval.Convert(cty.ObjectVal(fields), given.Type())
	if err != nil {
		return given
	}
	return value.Inherit(kept, given)
}

// overruled returns a top-level member whose configuration differs from the state in what ignore_changes names.
// An update takes kept, which is the member with those parts as in the state, and a replacement takes configured.
// kept is cty.NilVal if we can't tell.
func (o *Object) overruled(name string, kept, configured cty.Value) cty.Value {
	if o.Action == Keep {
		kept = o.remembered(name)
	}
	// Terraform hides the old value wherever the configured one is secret.
	isUnseen := kept == cty.NilVal || value.Scan(configured).Secret()
	if isUnseen {
		kept = value.Inherit(o.hole(value.ProviderFills, name, o.Schema.TypeOf(name)), configured)
	}
	if o.Action == Keep || o.Action == Update && !isUnseen {
		return kept
	}
	return value.Join(kept, configured, value.Origins{o.origin(value.Changed, name)})
}
