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
	Base        string
	Environment string
	Workspace   string
	// Companion leaves only what another Terraform server lacks.
	Companion  bool
	InlayHints hintSettings
	trusted

	// initial is what the settings were at the start, which later ones are laid over.
	initial *settings
	// fault says what is wrong with the settings as they were given.
	fault error
}

// hintSettings say which kinds of inlay hint are shown.
type hintSettings struct{ Values, AfterApply, Instances bool }

// trusted are the settings that run programs or widen what is read. A workspace
// can often answer workspace/configuration, so only initializationOptions sets these.
type trusted struct {
	ReadPaths   []string
	LoadSchemas bool
	Program     string
}

// initialSettings lays the client's initializationOptions over the flags of the command line.
func initialSettings(flags workspace.Options, initializationOptions []byte) *settings {
	base := &settings{
		VarFiles:    flags.VarFiles,
		Vars:        map[string]any{},
		SchemaFiles: flags.SchemaFiles,
		StateFile:   flags.StateFile,
		Dialect:     flags.Dialect,
		Base:        flags.Base,
		Environment: flags.Pins.Environment,
		Workspace:   flags.Workspace,
		InlayHints:  hintSettings{Values: true, AfterApply: true, Instances: true},
		trusted:     trusted{ReadPaths: flags.ReadPaths},
	}
	for name, given := range flags.Vars {
		base.Vars[name] = given
	}
	first := base.with(initializationOptions)
	first.initial = first
	return first
}

// with returns the settings with the JSON in data laid over them. data may hold them directly, or under our section.
func (s *settings) with(data []byte) *settings {
	next := s.clone()
	next.fault = nil
	var fields map[string]json.RawMessage
	// Lua has one form for an empty list and an empty table, so either may stand for the other, here and in a field.
	if err := json.Unmarshal(data, &fields); err != nil {
		return next
	}
	if inner, ok := fields[section]; ok {
		return s.with(inner)
	}
	err := json.Unmarshal(data, next)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if given := string(fields[mistyped.Field]); given != "[]" && given != "{}" {
			next.fault = fmt.Errorf("the setting %s has the wrong type", mistyped.Field)
		}
	}
	if next.Dialect != "" && !slices.Contains(project.Dialects, next.Dialect) {
		next.Dialect = ""
		next.fault = errors.New(`the setting dialect must be "terraform" or "opentofu"`)
	}
	return next
}

// clone returns a copy that JSON can be decoded into, which writes to the slices and maps that it finds.
func (s *settings) clone() *settings {
	next := *s
	next.VarFiles = slices.Clone(s.VarFiles)
	next.Vars = maps.Clone(s.Vars)
	next.SchemaFiles = slices.Clone(s.SchemaFiles)
	next.ReadPaths = slices.Clone(s.ReadPaths)
	return &next
}

// apply returns options with these settings.
func (s *settings) apply(options workspace.Options) workspace.Options {
	options.VarFiles = s.VarFiles
	options.StateFile = s.StateFile
	options.Dialect = s.Dialect
	options.Base = s.Base
	options.Pins.Environment = s.Environment
	options.Workspace = s.Workspace
	options.SchemaFiles = fromFirstFolder(options.Folders, s.SchemaFiles)
	options.ReadPaths = fromFirstFolder(options.Folders, s.ReadPaths)
	options.Vars = map[string]workspace.Var{}
	for name, given := range s.Vars {
		options.Vars[name] = asVar(given)
	}
	return options
}

// fromFirstFolder returns paths with the relative ones taken from the first of folders.
func fromFirstFolder(folders, paths []string) []string {
	var out []string
	for _, path := range paths {
		if !filepath.IsAbs(path) && len(folders) > 0 {
			path = filepath.Join(folders[0], path)
		}
		out = append(out, filepath.Clean(path))
	}
	return out
}

// asVar converts the value of a variable, which was given by a flag or in JSON.
func asVar(given any) workspace.Var {
	switch given := given.(type) {
	case workspace.Var:
		return given
	case string:
		return workspace.Var{Text: given}
	}
	// JSON is an HCL expression too.
	encoded, _ := json.Marshal(given)
	return workspace.Var{Text: string(encoded)}
}
