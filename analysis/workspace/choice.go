package workspace

import "slices"

// EnvironmentsOf returns the environments of the module or the unit in dir, taken as a root. There is always one.
func (w *Workspace) EnvironmentsOf(dir string) []EnvironmentID {
	all := w.definitionsOf(dir)
	definitions := all.declared
	switch {
	case len(definitions) > 0:
	case len(all.found) == 0 || w.settingsReplaceFound(dir):
		definitions = []*definition{implied}
	case all.plansAlone:
		definitions = append([]*definition{implied}, all.found...)
	default:
		definitions = all.found
	}
	if definitions[0] != implied && w.options.Pins.hasInputsFor(EnvironmentID{Dir: dir}) {
		definitions = append([]*definition{implied}, definitions...)
	}
	ids := make([]EnvironmentID, len(definitions))
	for i, d := range definitions {
		ids[i] = EnvironmentID{dir, d.name}
	}
	return ids
}

// EnvironmentNames returns the names that can be selected for a root, even where the settings' variable files now replace those found.
func (w *Workspace) EnvironmentNames(root string) []string {
	all := w.definitionsOf(root)
	var names []string
	for _, d := range slices.Concat(all.declared, all.found) {
		names = append(names, d.name)
	}
	return names
}

// settingsReplaceFound reports whether settings say which variable files a root gets, so that none need be guessed.
func (w *Workspace) settingsReplaceFound(root string) bool {
	hasVarFiles := len(w.options.VarFiles) > 0 || len(w.Project(root).VarFiles) > 0
	return hasVarFiles && !slices.ContainsFunc(w.EnvironmentNames(root), w.options.Pins.selects)
}

// AllEnvironments returns the environments that plan the module in dir, by root. There is always one.
// The caller must not change the list.
func (w *Workspace) AllEnvironments(dir string) []EnvironmentID {
	return w.planning.Get(dir, func() []EnvironmentID {
		var ids []EnvironmentID
		for _, root := range w.Roots(dir) {
			ids = append(ids, w.EnvironmentsOf(root)...)
		}
		return ids
	})
}

// CheckedEnvironments is like AllEnvironments, but returns only those that get diagnostics.
func (w *Workspace) CheckedEnvironments(dir string) []EnvironmentID {
	return w.options.Pins.checkedAmong(w.AllEnvironments(dir))
}

// Environments is like AllEnvironments, but returns only those whose values the user wants to see.
func (w *Workspace) Environments(dir string) []EnvironmentID {
	return w.options.Pins.shownAmong(w.AllEnvironments(dir))
}

// EnvironmentsPlanning is like CheckedEnvironments, for the modules and units in several directories. It passes over those that hold neither.
func (w *Workspace) EnvironmentsPlanning(dirs []string) []EnvironmentID {
	var ids []EnvironmentID
	for _, dir := range dirs {
		if w.HasModule(dir) || w.IsUnit(dir) {
			ids = append(ids, w.CheckedEnvironments(dir)...)
		}
	}
	slices.SortFunc(ids, EnvironmentID.Compare)
	return slices.Compact(ids)
}

// Shown returns the environment to use for the module in dir where only one can be shown, as in a
// completion or the status bar. No verdict may rest on it.
func (w *Workspace) Shown(dir string) EnvironmentID { return w.preferred(w.Environments(dir)) }

// ShownAsRoot is like Shown, for the module in dir taken as a root, whether or not it has callers.
func (w *Workspace) ShownAsRoot(dir string) EnvironmentID {
	return w.preferred(w.options.Pins.shownAmong(w.EnvironmentsOf(dir)))
}

// ShownRoot returns the root of the environment that is shown for the module in dir.
func (w *Workspace) ShownRoot(dir string) *Root { return w.RootOf(w.Environments(dir)[0]) }

// preferred returns the first of some environments, or the one of the same root whose workspace Terraform has selected.
// A root's own environment comes first, and stays so if the user has given it files.
func (w *Workspace) preferred(ids []EnvironmentID) EnvironmentID {
	if len(ids) == 1 || ids[0].Name == "" && w.options.Pins.hasInputsFor(ids[0]) {
		return ids[0]
	}
	selected := EnvironmentID{ids[0].Dir, w.SelectedWorkspace(ids[0].Dir)}
	if slices.Contains(ids, selected) {
		return selected
	}
	return ids[0]
}
