package complete

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// expression offers what fits in the value of an argument, or in a template.
func (r *request) expression() {
	at, name := r.innermost(), r.line.name()
	// Text is where most keys are pressed, so it must cost nothing.
	if at.kind == heredoc || r.start < r.offset && r.text[r.start] <= '9' && at.kind != '[' || !r.isCode() {
		return
	}
	core := r.coreArgument()
	_, isAddress := addressArguments[name]
	switch {
	case at.kind == quoted:
		r.inString(core)
	case core == nil:
		r.value()
	case name == "type" && core.Static:
		r.typeConstraint()
	case name == "provider" || name == "providers":
		r.providerReference()
	case name == "ignore_changes":
		r.ownAttributes()
	case core.Static && keywordArguments[name] != "":
		r.keywords(usual, strings.Fields(keywordArguments[name])...)
	case isAddress && !r.inIndex():
		r.address(addressArguments[name])
	case isAddress || !core.Static || name == "condition":
		r.planning = name == "count" || name == "enabled" || name == "for_each" && !r.within("dynamic")
		r.value()
	}
}

// coreArgument returns the language's description of the cursor's argument, or nil. It loads no provider.
func (r *request) coreArgument() *schema.CoreArgument {
	b := body{core: schema.ConfigFile}
	if r.file.Kind == syntax.Test {
		b.core = schema.TestFile
	}
	for _, block := range r.blocks {
		if b = b.child(block.name()); block.name() == "dynamic" {
			b.core = schema.Dynamic
		} else if b.core != nil {
			b.fixed = fixedBody(block.name(), block.label(0))
		}
	}
	if argument := b.core.Argument(r.line.name()); argument != nil {
		return argument
	}
	return b.fixed.Argument(r.line.name())
}

// inIndex reports whether the cursor is directly in the brackets of x[…].
func (r *request) inIndex() bool {
	return r.innermost().kind == '[' && endsOperand(r.frames[len(r.frames)-2].before)
}

// constant reports whether references and calls are not allowed.
func (r *request) constant() bool {
	return r.file.Kind == syntax.Variables || len(r.blocks) > 0 && (r.blocks[0].name() == "terraform" || len(r.blocks) == 1 && r.within("variable"))
}

// value offers what may start or continue an expression that is evaluated.
func (r *request) value() {
	at := r.innermost()
	head := loopOf(at.before)
	switch {
	case last(at.before).kind == '.':
		if subject := operand(at.before[:len(at.before)-1]); subject != nil && !r.constant() {
			r.members(subject)
		}
	case head != nil && head.collection == nil:
		if len(at.before) > 1 && last(at.before).kind == word {
			r.keywords(usual, "in")
		}
	case at.kind == directive && len(at.before) == 0:
		r.keywords(usual, "if", "else", "endif", "for", "endfor")
	case at.atKey():
		r.objectKeys()
	case !endsOperand(at.before):
		r.operands()
	case head != nil && head.complete && last(at.before).end() < r.start:
		r.keywords(usual, "if")
	}
}

// entry returns the tokens before the cursor of its entry in an object.
func (f frame) entry() []token { return lastPart(f.before, newline, ',') }

// atKey reports whether the cursor is at the start of an entry of an object.
func (f frame) atKey() bool { return f.kind == '{' && len(f.entry()) == 0 && loopOf(f.before) == nil }

// operands offers all that an expression may start with.
func (r *request) operands() {
	at, literals := r.innermost(), rare
	if at.startsValue() && r.wanted(len(r.frames)) == cty.Bool {
		literals = first
	}
	r.keywords(literals, "true", "false")
	r.keywords(rare, "null")
	if r.constant() {
		return
	}
	if at.kind == '[' && len(at.before) == 0 && !r.inIndex() {
		r.offerLoop("${3}")
	}
	r.functions()
	indexed := r.indexed(len(r.frames) - 1)
	r.evaluating(func(s *evaluation) bool {
		found := indexed == nil || r.keys(s, indexed, quote, true)
		if found || s.last {
			r.roots(s)
		}
		return found
	})
}

func (r *request) offerLoop(result string) {
	r.offer("for", Keyword, rare, func(item *Item) { item.Snippet = "for ${1:item} in ${2} : " + result })
}

// startsValue reports whether an operand at the end of a frame's before may be all of its value.
func (f frame) startsValue() bool {
	return len(f.before) == 0 || strings.IndexByte("=:?,", last(f.before).kind) >= 0
}

// indexed returns the collection that a frame gives a key to, in x[…] or lookup(x, …), if the key starts at the cursor.
func (r *request) indexed(i int) []token {
	if name, arguments := r.call(i); name == "lookup" && len(arguments) == 2 && len(arguments[1]) == 0 {
		return arguments[0]
	}
	if r.frames[i].kind == '[' && len(r.frames[i].before) == 0 {
		return operand(r.frames[i-1].before)
	}
	return nil
}

// inString offers what may be the whole of a string: a path or a key.
func (r *request) inString(core *schema.CoreArgument) {
	at, i := r.innermost(), len(r.frames)-2
	function, arguments := r.call(i)
	function = funcs.Name(function)
	switch indexed := r.indexed(i); {
	case core != nil && core.Name == "source" && r.within("module") && i == 0:
		r.sources(at)
	case (strings.HasPrefix(function, "file") || function == "templatefile") && len(arguments) == 1 && r.file.Kind != syntax.Plain:
		r.paths(at, function != "fileset")
	case indexed != nil && len(at.inner) == 0 && !r.constant():
		if r.replace(at.start+1, r.offset); at.closed {
			r.to = at.end() - 1
		}
		r.evaluating(func(s *evaluation) bool { return r.keys(s, indexed, unquoted, false) })
	}
}

// argumentType returns the type that the cursor's argument takes, or a dynamic one.
func (r *request) argumentType() cty.Type {
	name := r.line.name()
	switch {
	case r.file.Kind == syntax.Plain || r.within("locals"):
		return cty.DynamicPseudoType
	case r.within("required_providers"):
		return requirementType
	case name == "default" && len(r.blocks) == 1 && r.within("variable"):
		x, _ := syntax.ParseExpression(r.source(r.blocks[0].find("type").value()), "")
		if t, _, diags := typeexpr.TypeConstraintWithDefaults(x); !diags.HasErrors() {
			return t
		}
	}
	for f := range r.bodyOf(r.blocks).fields {
		if f.name == name && !f.isBlock() {
			return f.typ
		}
	}
	return cty.DynamicPseudoType
}

// wanted returns the type of the value that is being typed in the first n frames.
func (r *request) wanted(n int) cty.Type {
	t := r.argumentType()
	for i := 1; i < n; i++ {
		f := r.frames[i]
		function, _ := r.call(i)
		switch head, entry := loopOf(f.before), f.entry(); {
		case f.kind == '(' && (function == "" || slices.Contains(typePassers, function)):
		case head != nil && !head.complete, f.kind == '[' && endsOperand(r.frames[i-1].before):
			return cty.DynamicPseudoType
		case f.kind == '[' && (t.IsListType() || t.IsSetType()), f.kind == '{' && t.IsMapType():
			t = t.ElementType()
		case f.kind == '{' && t.IsObjectType() && len(entry) > 1 && t.HasAttribute(entry[0].content()):
			t = t.AttributeType(entry[0].content())
		default:
			return cty.DynamicPseudoType
		}
	}
	return t
}

// objectKeys offers the keys that an object lacks.
func (r *request) objectKeys() {
	at, present := r.innermost(), map[string]bool{}
	for entry := range parts(at.inner, newline, ',') {
		if len(entry) > 1 && entry[0].start != r.start {
			present[entry[0].content()] = true
		}
	}
	alone := len(firstPart(at.after, newline, ',')) == 0
	offer := func(name string, t cty.Type, rank rank) {
		if !present[name] {
			r.offerField(body{}, field{name: name, typ: t, rank: rank}, alone)
		}
	}
	if t := r.wanted(len(r.frames) - 1); t.IsObjectType() {
		for name, attribute := range t.AttributeTypes() {
			offer(name, attribute, rankOf(!t.AttributeOptional(name), false))
		}
	} else if function, arguments := r.call(len(r.frames) - 2); function == "templatefile" && len(arguments) == 2 {
		r.evaluating(func(s *evaluation) bool {
			names := s.templateNames(arguments[0])
			for _, name := range names {
				offer(name, cty.DynamicPseudoType, first)
			}
			return names != nil
		})
	} else if len(present) == 0 && alone && r.typed != "" && strings.HasPrefix("for", r.typed) && !r.constant() {
		r.offerLoop("${3} => ${4}")
	}
}
