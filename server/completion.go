package server

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"go.lsp.dev/protocol"

	"hcl-ls/analysis/complete"
	"hcl-ls/analysis/syntax"
	"hcl-ls/hover"
)

func offerCompletion(offered *protocol.ServerCapabilities, _ *client) {
	// No bracket triggers a list: Enter often follows one, and would accept an item.
	offered.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`, "/"}, ResolveProvider: new(true)}
}

var completionKinds = [...]protocol.CompletionItemKind{
	complete.Keyword:   protocol.CompletionItemKindKeyword,
	complete.Block:     protocol.CompletionItemKindClass,
	complete.Argument:  protocol.CompletionItemKindProperty,
	complete.Type:      protocol.CompletionItemKindInterface,
	complete.Namespace: protocol.CompletionItemKindModule,
	complete.Variable:  protocol.CompletionItemKindVariable,
	complete.Resource:  protocol.CompletionItemKindReference,
	complete.Module:    protocol.CompletionItemKindModule,
	complete.Key:       protocol.CompletionItemKindField,
	complete.Function:  protocol.CompletionItemKindFunction,
	complete.File:      protocol.CompletionItemKindFile,
	complete.Folder:    protocol.CompletionItemKindFolder,
	complete.Snippet:   protocol.CompletionItemKindSnippet,
}

func (c *client) completionKind(kind complete.Kind) protocol.CompletionItemKind {
	// A client that lists no kinds knows only those of the protocol's first version.
	if kind == complete.Folder && orZero(orZero(c.text.Completion).CompletionItemKind).ValueSet == nil {
		kind = complete.File
	}
	return completionKinds[kind]
}

// completionPlace is the data of an item. Resolving asks there again, so the server keeps no list.
type completionPlace struct {
	Path   string `json:"p"`
	Offset int    `json:"o"`
}

func (c *call) completion(params *protocol.CompletionParams) (any, error) {
	at, ok := c.cursor(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	list, err := complete.At(c.ctx, c.snapshot, at.File, at.Start)
	out := &protocol.CompletionList{IsIncomplete: list.Incomplete, Items: make([]protocol.CompletionItem, len(list.Items))}
	if err != nil || len(list.Items) == 0 {
		return out, err
	}
	data, err := json.Marshal(completionPlace{at.File.Path, at.Start})
	if slices.Contains(orZero(orZero(c.client.text.Completion).CompletionList).ItemDefaults, "data") {
		out.ItemDefaults = &protocol.CompletionItemDefaults{Data: data}
		data = nil
	}
	var replaced *protocol.Range
	if span := at.File.Span(list.Start, list.End); !isPlainWord(span, at.Start) {
		replaced = new(c.rangeOf(span))
	}
	for i, item := range list.Items {
		out.Items[i] = c.client.completionItem(item, replaced)
		out.Items[i].Data = data
		out.Items[i].AdditionalTextEdits = c.fillEdits(at, item.Fill)
		// All have four digits, so they sort as text.
		out.Items[i].SortText = protocol.NewOptional(strconv.Itoa(1000 + i))
	}
	return out, err
}

// fillEdits converts the fill of an item, which may be nil.
func (c *call) fillEdits(cursor syntax.Span, fill *complete.Insertion) []protocol.TextEdit {
	if fill == nil {
		return nil
	}
	at := c.rangeOf(cursor.File.Span(fill.Offset, fill.Offset))
	if c.client.editsAfterInserting && at.Start.Line == c.rangeOf(cursor).Start.Line {
		return nil
	}
	return []protocol.TextEdit{{Range: at, NewText: fill.Text}}
}

// followUps are commands of the client, under the names that VS Code has for them.
var followUps = [...]protocol.Command{
	complete.OpenList:      {Title: "Suggest", Command: "editor.action.triggerSuggest"},
	complete.OpenSignature: {Title: "Show the signature", Command: "editor.action.triggerParameterHints"},
}

// isPlainWord reports whether a span is what every editor takes for the word
// before the cursor. Items then need no range, which would double their size.
func isPlainWord(span syntax.Span, cursor int) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	before := span.File.Text[max(0, span.Start-1):span.Start]
	return span.End == cursor && strings.Trim(span.Text(), letters) == "" && strings.Contains(" \t\n.,([{", before)
}

// completionItem converts item. replaced is the range that it replaces, or nil for the word before the cursor.
func (c *client) completionItem(item complete.Item, replaced *protocol.Range) protocol.CompletionItem {
	can := orZero(orZero(c.text.Completion).CompletionItem)
	out := protocol.CompletionItem{Label: item.Label, Kind: c.completionKind(item.Kind)}
	text := item.Text
	if item.Snippet != "" && isTrue(can.SnippetSupport) {
		text = item.Snippet
		out.InsertTextFormat = protocol.InsertTextFormatSnippet
	}
	if c.declares("completionCommands") {
		out.Command = followUps[item.Then]
	}
	if replaced != nil {
		out.TextEdit = &protocol.TextEdit{Range: *replaced, NewText: text}
	} else if text != item.Label {
		out.InsertText = protocol.NewOptional(text)
	}
	// Without a filter text, some editors match what is typed with the text to insert.
	if filter := cmp.Or(item.Filter, item.Label); filter != item.Label || !strings.HasPrefix(text, filter) {
		out.FilterText = protocol.NewOptional(filter)
	}
	switch {
	case item.Detail == "":
	case isTrue(can.LabelDetailsSupport):
		out.LabelDetails = &protocol.CompletionItemLabelDetails{Description: new(item.Detail)}
	default:
		out.Detail = protocol.NewOptional(item.Detail)
	}
	if item.Deprecated && slices.Contains(can.TagSupport.ValueSet, protocol.CompletionItemTagDeprecated) {
		out.Tags = []protocol.CompletionItemTag{protocol.CompletionItemTagDeprecated}
	}
	return out
}

// resolveCompletion adds the item's value and description.
func (c *call) resolveCompletion(out *protocol.CompletionItem) (any, error) {
	var at completionPlace
	_ = json.Unmarshal(out.Data, &at)
	file := c.snapshot.Buffer(at.Path)
	if file == nil {
		return out, nil
	}
	list, err := complete.At(c.ctx, c.snapshot, file, at.Offset)
	for _, item := range list.Items {
		isSame := item.Label == out.Label && c.client.completionKind(item.Kind) == out.Kind
		hasMore := item.Doc != "" || item.Value != cty.NilVal
		if isSame && hasMore {
			c.client.addDocumentation(out, item)
		}
	}
	return out, err
}

// addDocumentation gives out the description and the value of item.
func (c *client) addDocumentation(out *protocol.CompletionItem, item complete.Item) {
	card := &hover.Card{Title: item.Label, Docs: hover.Docs{Text: item.Doc}}
	if item.Value != cty.NilVal {
		result := &hover.Result{Value: item.Value}
		if item.Instance != "" {
			result.Notes = []string{"in " + item.Instance}
		}
		card.Results = []*hover.Result{result}
	}
	formats := orZero(orZero(c.text.Completion).CompletionItem).DocumentationFormat
	markdown := slices.Contains(formats, protocol.MarkupKindMarkdown)
	text := card.Render(hover.Format{Markdown: markdown, Advice: c.advice})
	if markdown {
		out.Documentation = &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
	} else {
		out.Documentation = protocol.String(text)
	}
}
