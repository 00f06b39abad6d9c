package server

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// greeting is what the server uses of an initialize request.
type greeting struct {
	client       string
	folders      []string
	capabilities protocol.ClientCapabilities
	options      json.RawMessage
}

// readGreeting takes what it can. Small clients and scripts often leave fields out or give them the
// wrong type, and no session should fail for that.
func readGreeting(raw []byte) *greeting {
	var params struct {
		ClientInfo            struct{ Name string }
		RootPath, RootURI     string
		WorkspaceFolders      []struct{ URI string }
		Capabilities          any
		InitializationOptions json.RawMessage
	}
	// A field of the wrong type is passed over, and the others are still decoded.
	_ = json.Unmarshal(raw, &params)
	g := &greeting{client: params.ClientInfo.Name, options: params.InitializationOptions}
	for _, folder := range params.WorkspaceFolders {
		g.addFolder(folder.URI)
	}
	for _, root := range []string{params.RootURI, params.RootPath} {
		if len(g.folders) == 0 {
			g.addFolder(root)
		}
	}
	decodes := func(v any) bool {
		data, err := json.Marshal(v)
		g.capabilities = protocol.ClientCapabilities{}
		return err == nil && protocol.Unmarshal(data, &g.capabilities) == nil
	}
	if !decodes(params.Capabilities) {
		decodes(validPart(params.Capabilities, maxCapabilityDepth, decodes))
	}
	return g
}

// addFolder takes a URI, or an absolute path in place of one.
func (g *greeting) addFolder(given string) {
	if filepath.IsAbs(given) {
		g.folders = append(g.folders, filepath.Clean(given))
	} else if u, err := uri.Parse(given); err == nil && strings.HasPrefix(given, "file:") {
		g.folders = append(g.folders, folderPaths([]protocol.WorkspaceFolder{{URI: u}})...)
	}
}

// maxCapabilityDepth is beyond the deepest capability that the server reads.
const maxCapabilityDepth = 6

// validPart returns a JSON object without the members, at any depth, that isValid refuses.
func validPart(v any, depth int, isValid func(any) bool) map[string]any {
	valid := map[string]any{}
	members, _ := v.(map[string]any)
	for name, member := range members {
		isValidHere := func(v any) bool { return isValid(map[string]any{name: v}) }
		if isValidHere(member) {
			valid[name] = member
		} else if _, isObject := member.(map[string]any); isObject && depth > 0 {
			if part := validPart(member, depth-1, isValidHere); len(part) > 0 {
				valid[name] = part
			}
		}
	}
	return valid
}
