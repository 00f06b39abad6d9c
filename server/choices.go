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
	// Root and Environment say which environment hints, previews and the plan follow. The files below are that one's.
	// The name is empty for the root as it is planned with no flags.
	Root        string `json:"root"`
	Environment string `json:"environment"`
	// Label is the two as the user reads them.
	Label        string              `json:"label"`
	RootPinned   bool                `json:"rootPinned"`
	Roots        []string            `json:"roots"`
	Environments []environmentChoice `json:"environments"`

	AutomaticVarFiles []string `json:"automaticVarFiles"`
	VarFiles          []string `json:"varFiles"`
	VarFileChoices    []string `json:"varFileChoices"`
	StateFile         string   `json:"stateFile"`
	StateFileChoices  []string `json:"stateFileChoices"`

	Instance  string   `json:"instance"`
	Instances []string `json:"instances"`
	// NoInstance says that the environment does not use the file's module, as under count = 0.
	NoInstance bool `json:"noInstance"`

	Choices savedChoices `json:"choices"`
}

// environmentChoice is an environment that can be pinned.
type environmentChoice struct {
	Root  string `json:"root"`
	Name  string `json:"name"`
	Label string `json:"label"`
}

// maxChoices bounds the lists of files and of instances that the user picks from.
const maxChoices = 500

func (c *call) listContext(argument *commandArgument) (any, error) {
	s := c.snapshot
	file := argument.at.File
	dir := c.moduleOf(file)
	id, hasInstance, err := s.Displayed(c.ctx, dir)
	if err != nil {
		return nil, err
	}
	shown := s.Environment(id)
	pins := s.Options().Pins
	out := &evaluationContext{
		Root:              id.Dir,
		Environment:       id.Name,
		Label:             labelOf(s, id),
		RootPinned:        id.Dir == pins.Root,
		Roots:             rootsOf(s, file, dir),
		StateFile:         shown.StateFile,
		AutomaticVarFiles: pathsOf(shown.AutomaticVarFiles),
		VarFiles:          pathsOf(shown.SelectedVarFiles),
		NoInstance:        !hasInstance && dir != id.Dir,
		Choices:           choicesOf(pins),
	}
	out.addEnvironments(s)
	out.addFileChoices(s)
	err = s.VisitIn(c.ctx, id, dir, func(in *analysis.Instance) bool {
		if address := in.Address.String(); address != "" {
			out.Instances = append(out.Instances, address)
		}
		return len(out.Instances) < maxChoices
	})
	if slices.Contains(out.Instances, pins.Instance) {
		out.Instance = pins.Instance
	}
	return out, err
}

// labelOf names an environment as diagnostics do: envs/app#prod.
func labelOf(s *analysis.Snapshot, id workspace.EnvironmentID) string {
	return id.Spelt(s.Spell(id.Dir))
}

// rootsOf returns the units that use a Terragrunt file, or else the roots that reach its module in dir.
func rootsOf(s *analysis.Snapshot, file *syntax.File, dir string) []string {
	units := s.AllUnitsUsing(file.Path)
	if len(units) == 0 {
		return s.Roots(dir)
	}
	return slices.Compact(convertEach(units, func(id workspace.EnvironmentID) string { return id.Dir }))
}

func pathsOf(files []*syntax.File) []string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// addEnvironments lists the environments of all roots, with those that the setting varFiles now replaces.
func (out *evaluationContext) addEnvironments(s *analysis.Snapshot) {
	for _, root := range out.Roots {
		names := s.EnvironmentNames(root)
		for _, id := range s.EnvironmentsOf(root) {
			names = append(names, id.Name)
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			label := labelOf(s, workspace.EnvironmentID{Dir: root, Name: name})
			out.Environments = append(out.Environments, environmentChoice{Root: root, Name: name, Label: label})
		}
	}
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
