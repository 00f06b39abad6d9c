package diagnostics

func (l *linter) unknownInstances(*Diagnostic, site) bool { return false }
