package server

import (
	"encoding/json"
	"maps"
	"slices"

	"hcl-ls/analysis/workspace"
)

// savedVersion is that of [savedChoices]. In version 1, an editor saved its pin commands and sent them again.
const savedVersion = 2

// savedChoices is all that the user has pinned, in the form that an editor keeps, and gives to the next
// server as the initialization option "choices". It names no file that was open, so it outlives a rename.
type savedChoices struct {
	Version     int           `json:"version"`
	Root        string        `json:"root,omitzero"`
	Environment *string       `json:"environment,omitzero"`
	Instance    string        `json:"instance,omitzero"`
	Inputs      []savedInputs `json:"inputs,omitzero"`
}

// savedInputs are the files that were chosen for one environment. A field is nil if no choice was made.
type savedInputs struct {
	Root        string    `json:"root"`
	Environment string    `json:"environment"`
	VarFiles    *[]string `json:"varFiles,omitzero"`
	StateFile   *string   `json:"stateFile,omitzero"`
}

func choicesOf(pins workspace.Pins) savedChoices {
	saved := savedChoices{Version: savedVersion, Root: pins.Root, Environment: pins.Shown, Instance: pins.Instance}
	ids := slices.AppendSeq(slices.Collect(maps.Keys(pins.VarFiles)), maps.Keys(pins.StateFile))
	slices.SortFunc(ids, workspace.EnvironmentID.Compare)
	for _, id := range slices.Compact(ids) {
		inputs := savedInputs{Root: id.Dir, Environment: id.Name}
		if files, ok := pins.VarFiles[id]; ok {
			inputs.VarFiles = &files
		}
		if file, ok := pins.StateFile[id]; ok {
			inputs.StateFile = &file
		}
		saved.Inputs = append(saved.Inputs, inputs)
	}
	return saved
}

// savedPins returns the pins in a client's initializationOptions. It leaves out a choice that it can't read.
func savedPins(initializationOptions []byte) workspace.Pins {
	var options struct{ Choices savedChoices }
	_ = json.Unmarshal(initializationOptions, &options)
	saved := options.Choices
	if saved.Version != savedVersion {
		return workspace.Pins{}
	}
	pins := workspace.Pins{
		Root:      saved.Root,
		Shown:     saved.Environment,
		Instance:  saved.Instance,
		VarFiles:  map[workspace.EnvironmentID][]string{},
		StateFile: map[workspace.EnvironmentID]string{},
	}
	for _, inputs := range saved.Inputs {
		id := workspace.EnvironmentID{Dir: inputs.Root, Name: inputs.Environment}
		if inputs.VarFiles != nil {
			pins.VarFiles[id] = *inputs.VarFiles
		}
		if inputs.StateFile != nil {
			pins.StateFile[id] = *inputs.StateFile
		}
	}
	return pins
}
