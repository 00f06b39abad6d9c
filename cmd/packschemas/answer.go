package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"hcl-ls/analysis/schema"
)

// An answer is what Terraform made of a configuration.
type answer struct {
	Diagnostics []diagnostic `json:"diagnostics"`
	Resources   []struct {
		Name   string `json:"name"`
		Change change `json:"change"`
	} `json:"resource_changes"`
	Outputs map[string]change `json:"output_changes"`
}

type diagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	Range    struct {
		Filename string `json:"filename"`
		Start    struct {
			Line int `json:"line"`
		} `json:"start"`
	} `json:"range"`
}

// decode keeps numbers as text, since a float would round a large default.
func decode(text []byte, a *answer) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(a)
}

// A change is a planned value. Unknown mirrors After, with true for each unknown.
type change struct {
	After   any `json:"after"`
	Unknown any `json:"after_unknown"`
}

// key returns the attribute or the map element called name.
func (c change) key(name string) change {
	after, _ := c.After.(map[string]any)
	unknown, _ := c.Unknown.(map[string]any)
	return change{After: after[name], Unknown: unknown[name]}
}

// objects returns the objects in the value of a nested block or attribute.
func (c change) objects(nesting schema.Nesting) []change {
	if nesting == schema.Single || nesting == schema.Group {
		return []change{c}
	}
	var objects []change
	switch after := c.After.(type) {
	case map[string]any:
		for key := range after {
			objects = append(objects, c.key(key))
		}
	case []any:
		unknown, _ := c.Unknown.([]any)
		for i := range after {
			objects = append(objects, change{After: after[i]})
			if i < len(unknown) {
				objects[i].Unknown = unknown[i]
			}
		}
	}
	return objects
}

// holdsUnknown reports whether the Unknown of a change has true at any depth.
func holdsUnknown(unknown any) bool {
	switch u := unknown.(type) {
	case []any:
		return slices.ContainsFunc(u, holdsUnknown)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(u)), holdsUnknown)
	}
	return unknown == true
}
