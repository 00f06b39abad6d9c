package server

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/fixture"
)

type obj = map[string]any

// editor is a client on a real connection to a server. It counts columns in UTF-16.
type editor struct {
	*fixture.Fixture
	t    testing.TB
	conn jsonrpc2.Conn
	// offered is the server's capabilities.
	offered  obj
	versions map[string]int

	mu        sync.Mutex
	changed   *sync.Cond
	published map[string]published
	// received holds the parameters of all that the server has sent unasked, by method.
	received map[string][]json.RawMessage
	settings obj
	// settled says that a full check has ended since the last diagnostics. It needs didEvaluateNotification.
	settled bool
}

type published struct {
	Version     int
	Diagnostics []shown
}

// shown is a diagnostic as the editor has it.
type shown struct {
	Range              protocol.Range
	Severity           int
	Code, Message      string
	Tags               []int
	RelatedInformation []struct {
		Location struct {
			URI   uri.URI
			Range protocol.Range
		}
		Message string
	}
}

// usual are the capabilities of an ordinary editor that is sent its diagnostics.
const usual = `{
	"workspace": {"workspaceFolders": true, "didChangeWatchedFiles": {"dynamicRegistration": true}},
	"textDocument": {
		"hover": {"contentFormat": ["markdown"]},
		"publishDiagnostics": {"relatedInformation": true, "versionSupport": true, "tagSupport": {"valueSet": [1, 2]}}
	}}`

// start lays out an archive, starts a server in it, and opens the file that has the cursor.
// Capabilities are JSON, laid over the usual ones; a null removes one. Options may be nil.
func start(t testing.TB, archive, capabilities string, options obj) *editor {
	t.Helper()
	e := connect(t, fixture.New(t, archive), capabilities, options)
	if e.Path != "" {
		e.open(e.Name(e.Path))
	}
	return e
}

func connect(t testing.TB, f *fixture.Fixture, capabilities string, options obj) *editor {
	t.Helper()
	return connectWith(t, f, workspace.Options{}, capabilities, options)
}

// connectWith is like connect, for a server that has flags.
func connectWith(t testing.TB, f *fixture.Fixture, flags workspace.Options, capabilities string, options obj) *editor {
	t.Helper()
	e := &editor{Fixture: f, t: t, versions: map[string]int{}, published: map[string]published{}, received: map[string][]json.RawMessage{}}
	e.changed = sync.NewCond(&e.mu)
	// Unlike io.Pipe these have a buffer, so that both sides can reply at once.
	toServer, fromEditor, errIn := os.Pipe()
	toEditor, fromServer, errOut := os.Pipe()
	if err := errors.Join(errIn, errOut); err != nil {
		t.Fatal(err)
	}
	stopped := make(chan error)
	go func() { stopped <- Serve(context.Background(), toServer, fromServer, flags) }()
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(pipe{toEditor, fromEditor}))
	e.conn.Go(context.Background(), e.receive)
	t.Cleanup(func() {
		_ = fromEditor.Close()
		if err := <-stopped; err != nil {
			t.Errorf("the server ended with %v", err)
		}
		_ = errors.Join(toEditor.Close(), toServer.Close(), fromServer.Close())
	})

	declared := obj{}
	for _, text := range []string{usual, capabilities} {
		var more obj
		if err := json.Unmarshal([]byte(text), &more); err != nil && text != "" {
			t.Fatal(err)
		}
		overlay(declared, more)
	}
	var result struct{ Capabilities obj }
	e.call("initialize", obj{"capabilities": declared, "initializationOptions": options,
		"workspaceFolders": []obj{{"uri": uri.File(f.Dir), "name": "test"}}}, &result)
	e.offered = result.Capabilities
	e.notify("initialized", obj{})
	return e
}

func overlay(base, more obj) {
	for key, v := range more {
		inner, isObject := v.(obj)
		if old, ok := base[key].(obj); ok && isObject {
			overlay(old, inner)
		} else if v == nil {
			delete(base, key)
		} else {
			base[key] = v
		}
	}
}

func (e *editor) receive(_ context.Context, req *jsonrpc2.Request) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.changed.Broadcast()
	method := strings.Clone(req.Method())
	e.received[method] = append(e.received[method], append(json.RawMessage{}, req.Params()...))
	switch method {
	case "textDocument/publishDiagnostics":
		var params struct {
			URI uri.URI
			published
		}
		if err := json.Unmarshal(req.Params(), &params); err != nil {
			return nil, err
		}
		e.published[e.Name(speltPath(params.URI))] = params.published
		e.settled = false
	case "hcl-ls/didEvaluate":
		e.settled = true
	case "workspace/configuration":
		return []obj{e.settings}, nil
	}
	return nil, nil
}

// try sends a request, and decodes its result with encoding/json.
func (e *editor) try(method string, params, result any) error {
	var raw jsonrpc2.RawMessage
	if _, err := e.conn.Call(context.Background(), method, params, &raw); err != nil || result == nil || len(raw) == 0 {
		return err
	}
	return json.Unmarshal(raw, result)
}

func (e *editor) call(method string, params, result any) {
	e.t.Helper()
	if err := e.try(method, params, result); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	if err := e.conn.Notify(context.Background(), method, params); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) document(name string) obj { return obj{"uri": uri.File(e.Join(name))} }

func (e *editor) position(name string, offset int) protocol.Position {
	at := (&syntax.File{Text: e.Files[name]}).Position(offset, syntax.UTF16)
	return protocol.Position{Line: uint32(at.Line), Character: uint32(at.Column)}
}

// text returns what a range covers in a file.
func (e *editor) text(name string, r protocol.Range) string {
	start, end := e.offsets(name, r)
	return e.Files[name][start:end]
}

func (e *editor) offsets(name string, r protocol.Range) (start, end int) {
	file := &syntax.File{Text: e.Files[name]}
	offset := func(p protocol.Position) int {
		return file.Offset(syntax.Position{Line: int(p.Line), Column: int(p.Character)}, syntax.UTF16)
	}
	return offset(r.Start), offset(r.End)
}

// find returns the range of the first occurrence of a text in a file.
func (e *editor) find(name, text string) protocol.Range {
	e.t.Helper()
	i := strings.Index(e.Files[name], text)
	if i < 0 {
		e.t.Fatalf("%s lacks %q", name, text)
	}
	return protocol.Range{Start: e.position(name, i), End: e.position(name, i+len(text))}
}

// at returns the parameters of a request at the cursor, with more.
func (e *editor) at(more obj) obj {
	name := e.Name(e.Path)
	params := obj{"textDocument": e.document(name), "position": e.position(name, e.Offset)}
	maps.Copy(params, more)
	return params
}

func (e *editor) open(name string) {
	e.versions[name]++
	e.notify("textDocument/didOpen", obj{"textDocument": obj{"uri": uri.File(e.Join(name)), "languageId": "terraform", "version": e.versions[name], "text": e.Files[name]}})
}

// edit replaces a range of an open file's buffer. The disk stays as it is.
func (e *editor) edit(name string, r protocol.Range, text string) {
	start, end := e.offsets(name, r)
	e.Files[name] = e.Files[name][:start] + text + e.Files[name][end:]
	e.versions[name]++
	e.notify("textDocument/didChange", obj{
		"textDocument": obj{"uri": uri.File(e.Join(name)), "version": e.versions[name]}, "contentChanges": []obj{{"range": r, "text": text}},
	})
}

// replace edits the first occurrence of a text.
func (e *editor) replace(name, old, text string) { e.edit(name, e.find(name, old), text) }

// await blocks until ready, which is called with the editor locked, returns true. A wait in vain fails the test before its deadline.
func (e *editor) await(ready func() bool) {
	e.t.Helper()
	ctx, cancel := beforeDeadline(e.t)
	defer cancel()
	stop := context.AfterFunc(ctx, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.changed.Broadcast()
	})
	defer stop()
	e.mu.Lock()
	defer e.mu.Unlock()
	for !ready() {
		if ctx.Err() != nil {
			e.t.Fatalf("waited in vain; the diagnostics are %+v", e.published)
		}
		e.changed.Wait()
	}
}

// beforeDeadline returns a context that ends when half of the time to the test's deadline is gone, so that later tests still run.
func beforeDeadline(t testing.TB) (context.Context, context.CancelFunc) {
	if test, ok := t.(*testing.T); ok {
		if deadline, has := test.Deadline(); has {
			return context.WithTimeout(t.Context(), time.Until(deadline)/2)
		}
	}
	return context.WithCancel(t.Context())
}

// diagnosed waits until the errors and warnings of a file's latest version have just these codes, in order.
func (e *editor) diagnosed(name string, codes ...string) (all []shown) {
	e.t.Helper()
	e.await(func() bool {
		last, ok := e.published[name]
		var got []string
		for _, d := range last.Diagnostics {
			if d.Severity < 3 {
				got = append(got, d.Code)
			}
		}
		all = last.Diagnostics
		return ok && last.Version == e.versions[name] && strings.Join(got, " ") == strings.Join(codes, " ")
	})
	return all
}

// The severities, as the protocol counts them.
const (
	anError  = 1
	aWarning = 2
)

// graded is like diagnosed, for the severities of the errors and warnings.
func (e *editor) graded(name string, severities ...int) {
	e.t.Helper()
	e.await(func() bool {
		last, ok := e.published[name]
		var got []int
		for _, d := range last.Diagnostics {
			if d.Severity <= aWarning {
				got = append(got, d.Severity)
			}
		}
		return ok && last.Version == e.versions[name] && slices.Equal(got, severities)
	})
}

// hoverAt returns the hover at the start of the first occurrence of a text.
func (e *editor) hoverAt(name, text string) string {
	e.t.Helper()
	var result struct{ Contents struct{ Value string } }
	e.call("textDocument/hover", obj{"textDocument": e.document(name), "position": e.find(name, text).Start}, &result)
	return result.Contents.Value
}
