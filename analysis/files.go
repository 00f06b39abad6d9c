package analysis

import (
	"slices"

	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/workspace"
)

// fileScope returns where the instance's file functions read: the workspace, the modules from the
// root down to this one, and the downloads that those call, since an output may hand on a path.module.
func (in *Instance) fileScope() *sandbox.Scope {
	if in.files != nil {
		return in.files
	}
	s := in.session.snapshot
	var dirs []string
	var mounts []sandbox.Mount
	for above := in; above != nil; above = above.Parent {
		dirs = append(dirs, above.Module.Dir)
		for _, c := range above.copiesAtHand() {
			mounts = append(mounts, sandbox.Mount{Place: c.Place, Dir: c.Dir})
			// A copy that is a link may lead anywhere, so it opens no more than the module's own directory.
			if s.Downloaded(s.View().Resolve(c.Dir)) {
				dirs = append(dirs, c.Dir)
			}
		}
	}
	in.files = &sandbox.Scope{Root: in.Root.ModuleDir, Readable: s.ReadableDirs(in.Root.Dir, dirs...), Mounts: mounts}
	if in.Root.ModuleDir != in.Root.Dir {
		in.files.Overlay = in.Root.Dir
	}
	return in.files
}

// copiesAtHand returns the download that the instance's module is in, and those of its calls. It evaluates nothing.
func (in *Instance) copiesAtHand() []workspace.Copy {
	if in.validating() {
		return nil
	}
	copies := []workspace.Copy{in.copy}
	for _, call := range in.Module.Calls {
		if !workspace.IsLocal(call.Source) {
			copies = append(copies, in.Root.CalleeAt(in.callKey, call).Copy)
		}
	}
	return slices.DeleteFunc(copies, func(c workspace.Copy) bool { return c.Dir == "" })
}
