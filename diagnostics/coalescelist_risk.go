package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// risk returns what a conditional in the place of each choice may change, for some inputs.
func (w *workaround) risk(x *fixer, choices []choice) risk {
	anyChoice := func(test func(choice) bool) bool { return slices.ContainsFunc(choices, test) }
	switch {
	case w.fallback.n != nil && !isConstant(w.fallbacks):
		// Any variable may be given a sensitive value, and a conditional takes that on even from the result that it does not choose.
		return "which is sensitive whenever the default is"
	case anyChoice(func(c choice) bool { return !c.typed }):
		if slices.ContainsFunc(w.sources, x.lacksSchema) {
			return "which may convert its results to one type, depending on the provider version"
		}
		return "which converts its results to one type"
	case w.mixesSecrets(x):
		return "which may change what is sensitive"
	case w.mayFailBeyondFirst() && (mayBeSkipped(w.call) || anyChoice(choice.mayBeSkipped)):
		return riskCaught
	case anyChoice(w.defersRead):
		return "which may put off the read of a data source until apply"
	case anyChoice(w.isShadowed):
		return "in which a loop variable hides a name"
	}
	return noRisk
}

// lacksSchema reports whether a splat reads a resource whose exact schema is not at hand.
func (x *fixer) lacksSchema(source instances) bool {
	return hasSchema(source.of) && !x.hasExactSchema(source.of)
}

func isConstant(p site) bool {
	_, ok := constant(p)
	return ok
}

func (c choice) mayBeSkipped() bool { return mayBeSkipped(c.reader) }

// mayFailBeyondFirst reports whether an instance that is not chosen can make a splat fail.
func (w *workaround) mayFailBeyondFirst() bool {
	return slices.ContainsFunc(w.sources, instances.mayFail)
}

// defersRead reports whether a choice gives a data source its first direct
// reference to a resource. It then waits for the resource's changes, which it
// does not when it reads through a local.
func (w *workaround) defersRead(c choice) bool {
	reader := c.reader.n
	if reader.Kind != config.Resource || reader.Mode == schema.Managed {
		return false
	}
	return slices.ContainsFunc(w.sources, func(source instances) bool { return !slices.Contains(reader.Deps, source.of) })
}

// isShadowed reports whether a source's address means something else where a choice is written:
//
//	[for data in var.items : local.ids[0]]   # local.ids reads data.aws_vpc.main
func (w *workaround) isShadowed(c choice) bool {
	bound := slices.Concat(c.reader.loopVariables(), c.reader.iterators())
	return slices.ContainsFunc(w.sources, func(source instances) bool {
		root, _, _ := strings.Cut(source.of.Address, ".")
		return slices.Contains(bound, root)
	})
}

// mixesSecrets reports whether a conditional could be sensitive where the workaround is not, or the reverse.
// A conditional is sensitive if the first instance of any source is.
func (w *workaround) mixesSecrets(x *fixer) bool {
	if w.call.call("concat") != nil {
		// concat keeps each element's own sensitivity, so the sources that may go unchosen must have none.
		return slices.ContainsFunc(w.sources[1:], func(source instances) bool { return !x.neverSensitive(source) })
	}
	// coalescelist makes all of its result sensitive if any part of any instance is.
	return slices.ContainsFunc(w.sources, func(source instances) bool {
		return !x.neverSensitive(source) && !x.sensitiveAsFirst(source)
	})
}

// sensitiveAsFirst reports whether a splat holds a sensitive part only if its first element is sensitive as a whole.
func (x *fixer) sensitiveAsFirst(source instances) bool {
	if !x.exact().memberType(source.of, source.steps).IsPrimitiveType() {
		return false
	}
	attr := x.attributeOf(source)
	return source.optional() || attr != nil && attr.Sensitive
}

// neverSensitive reports whether neither the provider nor any input can make what a splat reads sensitive.
func (x *fixer) neverSensitive(source instances) bool {
	attr := x.attributeOf(source)
	if attr == nil || attr.Sensitive || attr.Nested != nil {
		return false
	}
	block := source.of.Block
	if slices.ContainsFunc(block.Body.Blocks, func(nested *hclsyntax.Block) bool { return config.BlockType(nested) == attr.Name }) {
		return false
	}
	argument := syntax.Argument(block.Body, attr.Name)
	return argument == nil || isPlainText(site{source.of, []hclsyntax.Node{block, argument}})
}

// attributeOf returns the attribute that a splat starts with, if every provider version in use has it so, or nil.
func (x *fixer) attributeOf(source instances) *schema.Attribute {
	if source.of.Kind != config.Resource || len(source.steps) == 0 {
		return nil
	}
	name, _ := syntax.StepName(source.steps[0])
	if block := x.exact().schemaFor(source.of, name); block != nil {
		return block.Attribute(name)
	}
	return nil
}

// isPlainText reports whether an expression calls no function, and reads only constants and count.index.
func isPlainText(p site) bool {
	plain := true
	syntax.Walk(p.node(), func(path []hclsyntax.Node) {
		switch x := path[len(path)-1].(type) {
		case *hclsyntax.FunctionCallExpr:
			plain = false
		case *hclsyntax.ScopeTraversalExpr:
			plain = plain && (isCountIndex(p.down(x)) || isConstant(p.down(x)))
		}
	})
	return plain
}

// tryIsExact reports whether try(x[0].m.k, d) catches just what the workaround and
// its lookups do: no instance, and no such key. So m must be a map that only the
// provider sets, since an input could make it null, and try drops the sensitivity of an unknown.
func (w *workaround) tryIsExact(x *fixer, choices []choice) bool {
	source := w.sources[0]
	if len(w.sources) > 1 || source.mayFail() || !x.neverSensitive(source) {
		return false
	}
	if attr := x.attributeOf(source); attr.Optional || attr.Required {
		return false
	}
	return !slices.ContainsFunc(choices, func(c choice) bool {
		return c.otherwise == "" || c.otherwise != c.fallback || c.mayBeSkipped()
	})
}
