package rename

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

func (n *renaming) search() *scope.Search { return n.resolver.Search(n.cursor.File, n.symbols) }

// eachUse calls visit for each word that names the symbols, until visit fails.
// It refuses if a syntax error may hide such a word, or if one also names something else.
func (n *renaming) eachUse(ctx context.Context, visit func(scope.Occurrence) error) error {
	search := n.search()
	var refusal error
	err := search.Parts(ctx, func(part scope.Part) {
		mayUse := !n.symbols[0].Private || part.Start == n.cursor.Offset
		if at, broken := part.SyntaxError(); broken && mayUse && refusal == nil {
			refusal = n.unparsed(at)
		}
	})
	if err != nil {
		return err
	}
	isOther := func(symbol scope.Symbol) bool { return !search.Wants(symbol) }
	err = search.Uses(ctx, func(o scope.Occurrence, _ int) {
		switch {
		case refusal != nil:
		case slices.ContainsFunc(n.resolver.Symbols(o), isOther):
			refusal = n.ambiguous(o.Span())
		default:
			refusal = visit(o)
		}
	})
	return cmp.Or(err, refusal)
}

func (n *renaming) replaceUses(ctx context.Context) error {
	return n.eachUse(ctx, func(o scope.Occurrence) error { return n.replace(o.Span()) })
}

// replace adds the edit for one place where the old name is written.
func (n *renaming) replace(at syntax.Span) error {
	if at.Text() != n.old || followsEscape(at) {
		return n.errorAt(at, "escapes hide where %s is written; write it without them first", n.old)
	}
	n.edits = append(n.edits, edit.Replace(at, n.name))
	return nil
}

// followsEscape reports whether a span lies after an escape in a JSON string. Offsets there count the decoded text.
func followsEscape(at syntax.Span) bool {
	before := at.File.Text[:at.Start]
	i := strings.LastIndexAny(before, `"\`)
	return at.File.IsJSON() && i > 0 && (before[i] == '\\' || before[i-1] == '\\')
}

// checkCapture refuses if the new name is already written somewhere that would
// then mean the declaration, apart from the places that allowed, if set, accepts:
//
//	import { to = module.m.aws_vpc.b } # aws_vpc.a in m can't become aws_vpc.b
//
// It renames the declaration alone, and looks for uses of the result.
func (n *renaming) checkCapture(ctx context.Context, allowed func(scope.Occurrence) bool) error {
	declaration := n.symbols[0].Name
	trial := n.snapshot.WithEdits([]edit.Edit{edit.Replace(declaration, n.name)})
	renamed := trial.Module(n.node.Module.Dir).Lookup(n.newAddress())
	if renamed == nil {
		return n.errorAt(declaration, "the declaration can't be read under the name %s", n.name)
	}
	var captured []syntax.Span
	search := n.resolverFor(trial).Search(renamed.File, []scope.Symbol{scope.Declared(renamed)})
	err := search.Uses(ctx, func(o scope.Occurrence, _ int) {
		at := o.Span()
		isOwn := at.File.Path == declaration.File.Path && at.Start == declaration.Start
		if !isOwn && (allowed == nil || !allowed(o)) {
			captured = append(captured, at)
		}
	})
	if len(captured) > 0 {
		return n.alreadyUsed(captured[0])
	}
	return err
}

// wordPattern matches a name that is not part of a longer one. The name is its first group.
func wordPattern(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\pL\pN_-])(` + regexp.QuoteMeta(name) + `)(?:$|[^\pL\pN_-])`)
}

// find returns the place of the first group of a pattern's first match.
func find(pattern *regexp.Regexp, in syntax.Span) (syntax.Span, bool) {
	match := pattern.FindStringSubmatchIndex(in.Text())
	if match == nil {
		return syntax.Span{}, false
	}
	return in.File.Span(in.Start+match[2], in.Start+match[3]), true
}

func wholeOf(file *syntax.File) syntax.Span { return file.Span(0, len(file.Text)) }
