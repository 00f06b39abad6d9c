package workspace

import "hcl-ls/analysis/config"

// Modules returns the root module, and all under it that are here. The caller must not change the list.
func (r *Root) Modules() []*config.Module { return r.tree().modules }
