package server

import (
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/version"
)

// initialize does not touch the disk.
func (s *server) initialize(params *greeting) *protocol.InitializeResult {
	v := &view{client: newClient(&params.capabilities), settings: initialSettings(s.flags, params.options)}
	if params.client == "Neovim" {
		// It answers a refresh with a workspace pull, whose results it drops for open files.
		v.client.pulls = false
		v.client.editsAfterInserting = true
	}
	options := s.flags
	options.Folders = params.folders
	options.Pins = savedPins(params.options)
	options.Watch = s.watcher.add
	v.snapshot = analysis.New(v.settings.apply(options))
	s.mu.Lock()
	s.view = v
	s.watcher.leaveToClient(v)
	s.mu.Unlock()

	return &protocol.InitializeResult{
		Capabilities: v.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "hcl-ls", Version: protocol.NewOptional(version.Number)},
	}
}

// capabilities returns what the server offers to this client, with these settings.
func (v *view) capabilities() protocol.ServerCapabilities {
	offered := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKindUTF16,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
		},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
		},
	}
	if v.client.unit == syntax.Bytes {
		offered.PositionEncoding = protocol.PositionEncodingKindUTF8
	}
	for _, f := range features {
		if f.isOn(v.settings) {
			f.offer(&offered, v.client)
		}
	}
	return offered
}

// initialized asks the client for its settings, and for news of changes to them and to files.
func (s *server) initialized(*protocol.InitializedParams) {
	v := s.current()
	var wanted []protocol.Registration
	if v.client.watchesFiles {
		// The file functions may read any file.
		wanted = append(wanted, protocol.Registration{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*"}]}`)})
	}
	if isTrue(orZero(v.client.workspace.DidChangeConfiguration).DynamicRegistration) {
		wanted = append(wanted, protocol.Registration{ID: "settings", Method: protocol.MethodWorkspaceDidChangeConfiguration,
			RegisterOptions: protocol.LSPAny(`{"section":"` + section + `"}`)})
	}
	if len(wanted) > 0 {
		s.ask(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: wanted})
	}
	s.warn(v.settings.fault)
	if v.client.servesSettings() {
		s.fetchSettings()
	}
}

func folderPaths(folders []protocol.WorkspaceFolder) []string {
	var paths []string
	for _, folder := range folders {
		if path := speltPath(folder.URI); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	s.update(func(v *view) {
		options := v.snapshot.Options()
		removed := folderPaths(params.Event.Removed)
		kept := slices.DeleteFunc(slices.Clone(options.Folders), func(path string) bool { return slices.Contains(removed, path) })
		options.Folders = append(kept, folderPaths(params.Event.Added)...)
		v.snapshot = v.snapshot.WithOptions(options)
		s.watcher.leaveToClient(v)
	})
}
