// Package rename changes a name in all the places that use it.
package rename

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// renaming is a name that can be changed.
type renaming struct {
	*scope.Resolver
	snapshot *analysis.Snapshot
	at       scope.Occurrence
	old      string
	symbols  []scope.Symbol
	// template is set for a variable of a template. The symbols are then the keys that supply it.
	template *syntax.File
}

var kinds = []config.Kind{config.Variable, config.Local, config.Output, config.Resource, config.Call}

var errNoName = errors.New("only a variable, local, output, resource, data source, module call, loop variable or template variable can be renamed")

// Prepare returns the name at an offset, or the reason why it can't be renamed.
func Prepare(s *analysis.Snapshot, file *syntax.File, offset int) (syntax.Span, error) {
	n, err := start(s, file, offset)
	if err != nil {
		return syntax.Span{}, err
	}
	return n.at.Span(), nil
}

func start(s *analysis.Snapshot, file *syntax.File, offset int) (*renaming, error) {
	r := scope.NewResolver(s)
	c, ok := r.NameAt(file, offset)
	if !ok {
		return nil, errNoName
	}
	n := &renaming{Resolver: r, snapshot: s, at: c, old: c.Name, symbols: r.Symbols(c)}
	if len(n.symbols) == 0 {
		return nil, fmt.Errorf("no declaration of %s was found", value.Clip(n.old, 60))
	}
	first := n.symbols[0]
	switch {
	case analysis.IsInstalled(first.Name.File.Path) || analysis.IsInstalled(file.Path):
		return nil, fmt.Errorf("%s is in a downloaded module, which the next init would overwrite", value.Clip(n.old, 60))
	case !n.inWorkspace(first.Name.File, file):
		return nil, fmt.Errorf("%s is declared outside the workspace, so its other users can't be found", value.Clip(n.old, 60))
	case first.Loop != nil:
		return n, nil
	case first.Node == nil:
		return n, n.findTemplate()
	case first.Private:
		return nil, errors.New("only loop variables can be renamed in a file that is not Terraform's")
	case !slices.Contains(kinds, first.Node.Kind):
		return nil, errNoName
	}
	return n, nil
}

func (n *renaming) inWorkspace(file, from *syntax.File) bool {
	folder := n.snapshot.Folder(file.Dir())
	return folder == n.snapshot.Folder(from.Dir()) || slices.Contains(n.snapshot.Options().Folders, folder)
}

// Edits returns the edits that rename the thing at an offset, sorted by file
// and place, or the reason why that would not be safe. A resource or a module
// call gets a moved block, so that its objects are kept.
func Edits(ctx context.Context, s *analysis.Snapshot, file *syntax.File, offset int, name string) ([]edit.Edit, error) {
	n, err := start(s, file, offset)
	if err != nil || name == n.old {
		return nil, err
	}
	if !hclsyntax.ValidIdentifier(name) {
		return nil, errors.New("a name starts with a letter or an underscore, and holds only letters, digits, underscores and dashes")
	}
	q := n.Search(file, n.symbols)
	node := n.symbols[0].Node
	var whole []string
	if node != nil && node.Kind == config.Output {
		// A caller may hand the whole module on to another.
		for _, dir := range n.Above(node.Module.Dir) {
			if passesWhole(n.Resolver, s.Module(dir), node.Module) {
				q.AddCallees(dir)
				whole = append(whole, dir)
			}
		}
	}
	if err := n.clash(ctx, q, name); err != nil {
		return nil, err
	}
	edits, err := n.edits(ctx, q, name)
	if err != nil {
		return nil, err
	}
	if node != nil {
		if err := shared(s, edits); err != nil {
			return nil, err
		}
	}
	if node != nil && (node.Kind == config.Call || node.Kind == config.Resource && node.Mode == schema.Managed) {
		moved, err := move(node, name)
		if err != nil {
			return nil, err
		}
		edits = append(edits, moved...)
	}
	edit.Sort(edits)
	if len(whole) > 0 {
		if err := n.verify(ctx, whole, edits); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

func (n *renaming) edits(ctx context.Context, q *scope.Search, name string) (edits []edit.Edit, refusal error) {
	refuse := func(format string, at syntax.Span) {
		if refusal == nil {
			refusal = fmt.Errorf(format, at, value.Clip(n.old, 60))
		}
	}
	err := q.Parts(ctx, func(part scope.Part) {
		if at, broken := part.SyntaxError(); broken && (!n.symbols[0].Private || part.Start == n.at.Offset) {
			refuse("%s can't be parsed, and may hide a use of %s; fix it first", at)
		}
	})
	if err != nil {
		return nil, err
	}
	err = q.Uses(ctx, func(c scope.Occurrence, _ int) {
		at := c.Span()
		other := func(found scope.Symbol) bool { return !q.Wants(found) }
		switch {
		case len(edits) > 0 && edits[len(edits)-1].At == at:
		// Moves are history: the new one continues them.
		case c.TopType() == "moved" && c.File.Kind == syntax.Config:
		case at.Text() != n.old || followsEscape(at):
			refuse("escapes at %s hide where %s is written", at)
		case slices.ContainsFunc(n.Symbols(c), other) || n.template == nil && len(n.symbols) > 1:
			refuse("at %s, %s also names something else", at)
		case c.Role == scope.Binds && n.symbols[0].Loop.Dynamic != nil && c.Class == scope.Struct:
			if c.File.IsJSON() {
				refuse("the label at %s is also the type of the blocks; give %s an iterator first", at)
			}
			edits = append(edits, nameIterator(c.Scope, n.symbols[0].Loop.Dynamic, name))
		default:
			edits = append(edits, edit.Replace(at, name))
		}
	})
	return edits, errors.Join(err, refusal)
}

// followsEscape reports whether a span lies after an escape in a JSON string. Offsets there count the decoded text.
func followsEscape(at syntax.Span) bool {
	before := at.File.Text[:at.Start]
	i := strings.LastIndexAny(before, `"\`)
	return at.File.IsJSON() && i > 0 && (before[i] == '\\' || before[i-1] == '\\')
}

// nameIterator adds an iterator argument to a dynamic block, whose label must stay.
func nameIterator(at scope.Scope, dynamic *hclsyntax.Block, name string) edit.Edit {
	after := dynamic.OpenBraceRange
	if forEach := dynamic.Body.Attributes["for_each"]; forEach != nil {
		after = forEach.SrcRange
	}
	span := at.SpanOf(after)
	line := span.File.Line(span.File.Position(span.Start, syntax.Bytes).Line).Text()
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	end := endOfLine(span)
	return edit.Replace(end, span.File.LineEnd()+indent+"iterator = "+name)
}

// endOfLine returns the place after a span and the comment that trails it, unless that comment may go on.
func endOfLine(after syntax.Span) syntax.Span {
	file := after.File
	end := file.Line(file.Position(after.End, syntax.Bytes).Line).End
	if end < after.End || strings.Contains(file.Text[after.End:end], "/*") {
		end = after.End
	}
	return file.Span(end, end)
}
