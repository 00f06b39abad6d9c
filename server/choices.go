package server

import (
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// evaluationContext is what a file is evaluated with, and what else could be chosen. Paths are absolute.
type evaluationContext struct {
	Roots []string `json:"roots"`
	// Root is the pinned root, or else the first. The files below are this root's.
	Root       string `json:"root"`
	RootPinned bool   `json:"rootPinned"`

	// Environments are the names that can be pinned.
	Environments []string `json:"environments"`
	// Environment is the name of the one that is shown. It is empty for the root as it is planned with no flags.
	Environment string `json:"environment"`
	// EnvironmentPinned says that a pin or the setting has selected it, so that the others are not checked.
	EnvironmentPinned bool `json:"environmentPinned"`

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
	s := c.snapshot
	dir := c.moduleOf(argument.at.File)
	shown := s.Environment(s.Shown(dir))
	pins := s.Options().Pins
	out := &evaluationContext{
		Roots:             s.Roots(dir),
		Root:              shown.Root.Dir,
		RootPinned:        shown.ID.Dir == pins.Root,
		Environment:       shown.ID.Name,
		EnvironmentPinned: shown.ID.Name != "" && shown.ID.Name == pins.Environment,
		StateFile:         shown.StateFile,
		AutomaticVarFiles: pathsOf(shown.AutomaticVarFiles),
		VarFiles:          pathsOf(shown.SelectedVarFiles),
	}
	out.addEnvironments(s)
	out.addFileChoices(s)
	err := s.VisitAll(c.ctx, dir, func(in *analysis.Instance) bool {
		if address := in.Address.String(); address != "" && !slices.Contains(out.Instances, address) {
			out.Instances = append(out.Instances, address)
		}
		return len(out.Instances) < maxChoices
	})
	if slices.Contains(out.Instances, pins.Instance) {
		out.Instance = pins.Instance
	}
	return out, err
}

func pathsOf(files []*syntax.File) []string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// addEnvironments lists the environments of the pinned root, or else of all roots.
func (out *evaluationContext) addEnvironments(s *analysis.Snapshot) {
	for _, root := range out.Roots {
		if root == out.Root || !out.RootPinned {
			out.Environments = append(out.Environments, s.EnvironmentNames(root)...)
		}
	}
	slices.Sort(out.Environments)
	out.Environments = slices.Compact(out.Environments)
}

// stateSuffixes end the names of the files that are offered as states.
var stateSuffixes = []string{".tfstate", ".tfstate.json", "plan.json"}

// addFileChoices lists the variable files and the states under the root.
func (out *evaluationContext) addFileChoices(s *analysis.Snapshot) {
	dirs := s.Search(out.Root).All
	for _, dir := range dirs[:min(len(dirs), maxChoices)] {
		for _, entry := range s.View().Peek(dir).Entries {
			path := filepath.Join(dir, entry.Name())
			loadedUnasked := dir == out.Root && workspace.IsAutomatic(path)
			if syntax.KindOf(path) == syntax.Variables && !loadedUnasked {
				out.VarFileChoices = append(out.VarFileChoices, path)
			}
			if slices.ContainsFunc(stateSuffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) }) {
				out.StateFileChoices = append(out.StateFileChoices, path)
			}
		}
	}
}
