package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/project"
	"hcl-ls/analysis/workspace"
)

// section is the name of our settings in the client.
const section = "hcl-ls"

// settings are the user's. They are never changed.
type settings struct {
	VarFiles    []string
	Vars        map[string]any
	SchemaFiles []string
	StateFile   string
	Dialect     string
	// Companion leaves only what another Terraform server lacks.
	Companion  bool
	InlayHints struct{ Values, AfterApply, Instances bool }
	trusted

	// initial is what the settings were at the start, which later ones are laid over.
	initial *settings
	fault   error
}

// trusted are the settings that run programs or widen what is read. A workspace
// can often answer workspace/configuration, so only initializationOptions sets these.
type trusted struct {
	ReadPaths   []string
	LoadSchemas bool
	Program     string
}

func initialSettings(flags workspace.Options, options []byte) *settings {
	base := &settings{VarFiles: flags.VarFiles, SchemaFiles: flags.SchemaFiles, StateFile: flags.StateFile, Dialect: flags.Dialect, Vars: map[string]any{}}
	base.ReadPaths = flags.ReadPaths
	base.InlayHints.Values, base.InlayHints.AfterApply, base.InlayHints.Instances = true, true, true
	for name, given := range flags.Vars {
		base.Vars[name] = given
	}
	first := base.with(options)
	first.initial = first
	return first
}

// with lays some JSON over the settings. It may hold them directly, or under our section.
func (s *settings) with(data []byte) *settings {
	next := *s
	next.VarFiles, next.SchemaFiles, next.ReadPaths, next.Vars = slices.Clone(s.VarFiles), slices.Clone(s.SchemaFiles), slices.Clone(s.ReadPaths), maps.Clone(s.Vars)
	next.fault = nil
	var sections map[string]json.RawMessage
	// Lua has one form for an empty list and an empty table.
	if json.Unmarshal(data, &sections) != nil {
		return &next
	}
	if inner, ok := sections[section]; ok {
		return s.with(inner)
	}
	var mistyped *json.UnmarshalTypeError
	if err := json.Unmarshal(data, &next); errors.As(err, &mistyped) && !slices.Contains([]string{"[]", "{}"}, string(sections[mistyped.Field])) {
		next.fault = fmt.Errorf("the setting %s has the wrong type", mistyped.Field)
	}
	if next.Dialect != "" && !slices.Contains(project.Dialects, next.Dialect) {
		next.Dialect, next.fault = "", errors.New(`the setting dialect must be "terraform" or "opentofu"`)
	}
	return &next
}

// apply returns options with these settings.
func (s *settings) apply(options workspace.Options) workspace.Options {
	absolute := func(paths []string) (out []string) {
		for _, path := range paths {
			if !filepath.IsAbs(path) && len(options.Folders) > 0 {
				path = filepath.Join(options.Folders[0], path)
			}
			out = append(out, filepath.Clean(path))
		}
		return out
	}
	options.VarFiles, options.StateFile, options.Dialect = s.VarFiles, s.StateFile, s.Dialect
	options.SchemaFiles, options.ReadPaths, options.Vars = absolute(s.SchemaFiles), absolute(s.ReadPaths), map[string]workspace.Var{}
	for name, v := range s.Vars {
		switch v := v.(type) {
		case workspace.Var: // from a flag
			options.Vars[name] = v
		case string:
			options.Vars[name] = workspace.Var{Text: v}
		default:
			// JSON is an HCL expression too.
			encoded, _ := json.Marshal(v)
			options.Vars[name] = workspace.Var{Text: string(encoded)}
		}
	}
	return options
}
