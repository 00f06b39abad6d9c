package server

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hcl-ls/analysis"
	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/syntax"
	"hcl-ls/hover"
)

// commandArgument is the one argument of every command. Each uses some of the fields.
type commandArgument struct {
	URI    uri.URI
	Range  protocol.Range
	Anchor string
	// A pin that is absent stays, and one that is null is lifted.
	Root, Instance, VarFiles, StateFile json.RawMessage

	at syntax.Span
}

var commands = map[string]func(*call, *commandArgument) (any, error){
	"hcl-ls.context":     (*call).listContext,
	"hcl-ls.pin":         (*call).pin,
	"hcl-ls.preview":     (*call).preview,
	"hcl-ls.plan":        (*call).plan,
	"hcl-ls.explain":     (*call).explain,
	"hcl-ls.loadSchemas": (*call).loadRootSchemas,
}

func init() {
	register(feature{
		requests: map[string]handler{protocol.MethodWorkspaceExecuteCommand: route((*call).executeCommand)},
		offer: func(offered *protocol.ServerCapabilities, _ *client) {
			offered.ExecuteCommandProvider.Commands = slices.Sorted(maps.Keys(commands))
		},
	})
}

func (c *call) executeCommand(params *protocol.ExecuteCommandParams) (any, error) {
	var argument commandArgument
	run := commands[params.Command]
	if run == nil || len(params.Arguments) != 1 || json.Unmarshal(params.Arguments[0], &argument) != nil {
		return nil, jsonrpc2.ErrInvalidParams
	}
	var ok bool
	if argument.at, ok = c.span(argument.URI, argument.Range); !ok {
		return nil, refusal("The file can't be read.")
	}
	return run(c, &argument)
}

// moduleOf returns the directory of the module that a file belongs to.
func (v *view) moduleOf(file *syntax.File) string {
	if file.Kind == syntax.Plain {
		if renderers := v.snapshot.Renderers(file.Path); len(renderers) > 0 {
			return renderers[0].Module.Dir
		}
	}
	if m := v.snapshot.ModuleFor(file); m != nil {
		return m.Dir
	}
	return file.Dir()
}

func (v *view) rootOf(file *syntax.File) string { return v.snapshot.Roots(v.moduleOf(file))[0] }

// evaluationContext is what a file is evaluated with, and what else could be chosen. Paths are absolute.
type evaluationContext struct {
	Roots []string `json:"roots"`
	// Root is the pinned root, or else the first. The files below are this root's.
	Root       string `json:"root"`
	RootPinned bool   `json:"rootPinned"`

	AutomaticVarFiles []string `json:"automaticVarFiles"`
	VarFiles          []string `json:"varFiles"`
	VarFileChoices    []string `json:"varFileChoices"`
	StateFile         string   `json:"stateFile"`
	StateFileChoices  []string `json:"stateFileChoices"`

	Instance  string   `json:"instance"`
	Instances []string `json:"instances"`
}

// maxChoices bounds each list that the user picks from.
const maxChoices = 500

func (c *call) listContext(argument *commandArgument) (any, error) {
	s, dir := c.snapshot, c.moduleOf(argument.at.File)
	root, pins := s.Root(s.Roots(dir)[0]), s.Options().Pins
	out := &evaluationContext{Roots: s.AllRoots(dir), Root: root.Dir, RootPinned: root.Dir == pins.Root, StateFile: root.StateFile}
	for i, file := range root.VarFiles {
		if i < root.Automatic {
			out.AutomaticVarFiles = append(out.AutomaticVarFiles, file.Path)
		} else {
			out.VarFiles = append(out.VarFiles, file.Path)
		}
	}
	dirs := s.Dirs(root.Dir)
	for _, dir := range dirs[:min(len(dirs), maxChoices)] {
		for _, entry := range s.List(dir) {
			switch path := filepath.Join(dir, entry.Name()); {
			case syntax.KindOf(path) == syntax.Variables && (dir != root.Dir || !analysis.IsAutomatic(path)):
				out.VarFileChoices = append(out.VarFileChoices, path)
			case strings.HasSuffix(path, ".tfstate") || strings.HasSuffix(path, ".tfstate.json") || strings.HasSuffix(path, "plan.json"):
				out.StateFileChoices = append(out.StateFileChoices, path)
			}
		}
	}
	err := s.VisitAll(c.ctx, dir, func(in *analysis.Instance) bool {
		if in.Address != "" && !slices.Contains(out.Instances, in.Address) {
			out.Instances = append(out.Instances, in.Address)
		}
		return len(out.Instances) < maxChoices
	})
	if slices.Contains(out.Instances, pins.Instance) {
		out.Instance = pins.Instance
	}
	return out, err
}

// setPin changes the pin of one root, as the JSON asks.
func setPin[T any](pins map[string]T, root string, data json.RawMessage) (map[string]T, error) {
	next := map[string]T{}
	maps.Copy(next, pins)
	var pin *T
	if data == nil {
		return next, nil
	}
	err := json.Unmarshal(data, &pin)
	if delete(next, root); pin != nil {
		next[root] = *pin
	}
	return next, err
}

func (c *call) pin(argument *commandArgument) (any, error) {
	options := c.snapshot.Options()
	pins, faults := options.Pins, make([]error, 2, 4)
	for pin, data := range map[*string]json.RawMessage{&pins.Root: argument.Root, &pins.Instance: argument.Instance} {
		if data != nil {
			*pin = ""
			faults = append(faults, json.Unmarshal(data, pin))
		}
	}
	root := c.rootOf(argument.at.File)
	if slices.Contains(c.snapshot.AllRoots(c.moduleOf(argument.at.File)), pins.Root) {
		root = pins.Root
	}
	pins.VarFiles, faults[0] = setPin(pins.VarFiles, root, argument.VarFiles)
	pins.StateFile, faults[1] = setPin(pins.StateFile, root, argument.StateFile)
	if errors.Join(faults...) != nil {
		return nil, jsonrpc2.ErrInvalidParams
	}
	c.server.update("", func(v *view) {
		options := v.snapshot.Options()
		options.Pins = pins
		v.snapshot, c.view = v.snapshot.WithOptions(options), v
	})
	return c.listContext(argument)
}

func (c *call) preview(argument *commandArgument) (any, error) {
	return hover.Show(c.ctx, c.snapshot, argument.at, argument.Anchor)
}

func (c *call) plan(argument *commandArgument) (any, error) {
	root := c.rootOf(argument.at.File)
	predicted, err := plan.Predict(c.ctx, c.snapshot, root)
	return &hover.Preview{Title: "Predicted plan of " + filepath.Base(root), Language: "hcl", Text: predicted.String()}, err
}

func (c *call) explain(argument *commandArgument) (any, error) {
	at := argument.at
	selected := strings.TrimSpace(at.Text())
	at.Start += strings.Index(at.Text(), selected)
	at.End = at.Start + len(selected)
	card, err := hover.At(c.ctx, c.snapshot, at)
	if card == nil {
		return nil, err
	}
	format := c.format(at.File)
	format.Markdown, format.Whole = true, true
	return &hover.Preview{Title: card.Title, Language: "markdown", Text: card.Render(format)}, nil
}

func (c *call) loadRootSchemas(argument *commandArgument) (any, error) {
	loaded, err := c.server.loadSchemas(c.ctx, c.view, c.rootOf(argument.at.File))
	if err != nil && c.ctx.Err() == nil {
		return nil, refusal(plainText(err.Error()))
	}
	return loaded, err
}

// loadSchemas returns the source and version of each provider that it loaded.
func (s *server) loadSchemas(ctx context.Context, v *view, root string) ([]string, error) {
	providers, err := v.snapshot.LoadSchemas(ctx, root, v.settings.Program)
	if err != nil {
		return nil, err
	}
	s.update("", func(v *view) { v.snapshot = v.snapshot.WithOptions(v.snapshot.Options()) })
	loaded := make([]string, len(providers))
	for i, provider := range providers {
		loaded[i] = provider.Source + " " + provider.Version
	}
	return loaded, nil
}
