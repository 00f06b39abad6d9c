package complete

import (
	"cmp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// expression offers what fits in the value of an argument, or in a template.
func (r *request) expression() {
	at := r.innermost()
	inNumber := r.start < r.offset && isDigit(r.text[r.start]) && at.kind != '['
	// Text is where most keys are pressed, so it must cost nothing.
	if at.kind == heredoc || inNumber || !r.isCode() {
		return
	}
	switch core := r.coreArgument(); {
	case at.kind == quoted:
		r.inString(core)
	case core == nil:
		r.value()
	default:
		r.inCoreArgument(core)
	}
}

// inCoreArgument offers what fits in an argument that the language itself defines.
func (r *request) inCoreArgument(core *schema.CoreArgument) {
	name := core.Name
	holdsAddresses := core.Addressing != schema.NoAddresses
	switch {
	case name == "type" && core.Static:
		r.typeConstraint()
	case core.Names == schema.Providers:
		r.providerReference()
	case name == "ignore_changes":
		r.ownAttributes()
	case len(core.Keywords) > 0:
		r.keywords(usual, core.Keywords...)
	case holdsAddresses && !r.inIndex():
		r.address(core.Addressing)
	case holdsAddresses || !core.Static || name == "condition":
		// Unlike that of a resource, the for_each of a dynamic block may be unknown.
		decidesInstances := name == "count" || name == "enabled" || name == "for_each"
		r.planning = decidesInstances && !r.within("dynamic")
		r.value()
	}
}

// coreArgument returns the language's description of the cursor's argument, or nil. It loads no provider.
func (r *request) coreArgument() *schema.CoreArgument {
	b := r.languageAt(len(r.blocks))
	return cmp.Or(b.Core.Argument(r.line.name()), b.fixed.Argument(r.line.name()))
}

// inIndex reports whether the cursor is directly in the brackets of x[…].
func (r *request) inIndex() bool {
	return r.innermost().kind == '[' && endsOperand(r.frames[len(r.frames)-2].before)
}

// constant reports whether references and calls are not allowed.
func (r *request) constant() bool {
	inSettings := len(r.blocks) > 0 && r.blocks[0].name() == "terraform" && !r.isTerragrunt
	return r.file.Kind == syntax.Variables || inSettings || r.inVariable()
}

// inVariable reports whether the cursor is in an argument of a variable block, and not in one of its validations.
func (r *request) inVariable() bool { return len(r.blocks) == 1 && r.within("variable") }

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
	at := r.innermost()
	literals := rare
	if at.startsValue() && r.wanted(len(r.frames)) == cty.Bool {
		literals = first
	}
	r.choices(len(r.frames), quote)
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
	hasRoots := false
	r.evaluating(func(e *evaluation) bool {
		found := indexed == nil || e.keys(indexed)
		hasRoots = found || e.byTypes
		if hasRoots {
			e.roots()
		}
		return found
	})
	if !hasRoots {
		// A template or a Terragrunt file has no last try by types.
		r.evaluating(func(e *evaluation) bool {
			e.roots()
			return true
		})
	}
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

// inString offers what may be the whole of a string: a path, a key or an allowed value.
func (r *request) inString(core *schema.CoreArgument) {
	at := r.innermost()
	outer := len(r.frames) - 2
	function, arguments := r.call(outer)
	function = funcs.Name(function)
	inPath := len(arguments) == 1 && r.file.Kind != syntax.Plain
	isSource := core != nil && core.Name == "source" && r.within("module")
	switch indexed := r.indexed(outer); {
	case r.isTerragrunt && len(arguments) <= 1 && r.pathsInTerragrunt(at, function):
	case isSource && outer == 0:
		r.sources(at)
	case inPath && function == "fileset":
		r.paths(at, onlyDirectories)
	case inPath && funcs.Find(function).TakesFile():
		r.paths(at, allEntries)
	case len(at.inner) > 0 || r.constant():
	case indexed != nil:
		r.replaceInside(at)
		r.evaluating(func(e *evaluation) bool { return e.keys(indexed) })
	case core == nil:
		r.replaceInside(at)
		r.choices(len(r.frames)-1, unquoted)
	}
}

// replaceInside makes items replace all between the quotes of a string.
func (r *request) replaceInside(at frame) {
	r.replace(at.start+1, r.offset)
	if at.closed {
		r.to = at.end() - 1
	}
}
