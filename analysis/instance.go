package analysis

import (
	"path/filepath"
	"slices"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/workspace"
)

// Instance is one instance of a module, with its inputs. It is valid only
// inside the callback that receives it.
type Instance struct {
	Module *config.Module
	Root   *workspace.Root
	// Environment is the one being planned. It is nil while the module is only validated.
	Environment *workspace.Environment
	// Parent and Call are nil for a root.
	Parent  *Instance
	Call    *config.Node
	Address addrs.Address

	session *session
	tree    *tree
	// index is the instance's place in the expansion of its call.
	index int
	// arguments are those of Call, by name.
	arguments map[string]*config.Node
	// callKey is the dotted path of call names from the root.
	callKey string
	// when is the condition under which the instance exists, if it may not.
	when string
	// downloaded says that its module, or one above it, is not the user's own.
	downloaded bool
	// copy is the download that its module is in, if any.
	copy workspace.Copy

	language  compute.Language
	providers workspace.Providers
	cycles    cycles

	// results is by the Index of a declaration. It and the rest are filled in on demand.
	results           []*result
	references        referenceTable
	calls             map[*config.Node]*called
	inheritedDeferral *deferral
	counterpart       *Instance
	calledAsBefore    map[*config.Node]bool
	files             *sandbox.Scope
	moves             compute.Moves
}

// tree is what the instances under one root instance share.
type tree struct {
	top *Instance
	premise
	// deployment is set in a plan from the base. base then returns the root of the base's own plan, or nil if it has none.
	deployment *compute.Deployment
	base       func() *Instance
	// expectedInputs are those of a unit under a premise that expects outputs, once one has been needed.
	expectedInputs map[string]terragrunt.Input
	// size is the number of instances under top.
	size int
	// importBlocks and imports are by the hash of the keyless address of a resource.
	importBlocks map[digest.Hash][]*config.Node
	imports      map[digest.Hash]*compute.Imports
}

func (in *Instance) init() *Instance {
	if err := in.session.ctx.Err(); err != nil {
		panic(eval.Cancelled{Err: err})
	}
	s := in.session.snapshot
	in.results = make([]*result, len(in.Module.Nodes))
	in.providers = in.Root.Providers(in.Module)
	in.cycles = s.cyclesOf(in.Module, in.Root)
	in.language = compute.Language{Dialect: in.Root.Dialect, DialectAssumed: in.Root.DialectAssumed, Newer: s.needsNewer(in.Module)}
	in.language.Newest = s.versionsOf(in.Root).newest
	return in
}

// validating reports whether every input is unknown, as in the first pass of a plan.
func (in *Instance) validating() bool { return in.Environment == nil }

// knownTerraform is the newest release whose language we know. laterTerraforms are a sample of those after it.
const knownTerraform = "1.15.5"

var laterTerraforms = []string{"1.15.99", "1.16.0", "1.16.99", "1.17.99", "1.99.0", "2.99.0"}

// needsNewer reports whether a module asks for a later Terraform than we know.
func (s *Snapshot) needsNewer(m *config.Module) bool {
	allowed := func(version string) bool { return schema.Allows(m.RequiredVersions(), version) }
	return remembered(&s.shared.memo, m.RequirementsHash().Text("newer"), func() bool {
		return !allowed(knownTerraform) && slices.ContainsFunc(laterTerraforms, allowed)
	})
}

// modulePath returns path.module: the module's directory, from the root's.
func (in *Instance) modulePath() string {
	if path, ok := in.copy.PathOf(in.Module.Dir); ok {
		return path
	}
	relative, err := filepath.Rel(in.Root.ModuleDir, in.Module.Dir)
	if err != nil {
		return filepath.ToSlash(in.Module.Dir)
	}
	return filepath.ToSlash(relative)
}

// Name returns the last step of the address, which is how its parent refers to it.
func (in *Instance) Name() string {
	if in.Parent == nil {
		return ""
	}
	return in.Address.Last().String()
}

// AddressOf returns the full address of a block in the instance.
func (in *Instance) AddressOf(n *config.Node) addrs.Address {
	return in.Address.Child(n.Title(), addrs.Key{})
}

// Walk calls visit for the instance and all below it. Where visit returns false, it skips that instance's children.
func (in *Instance) Walk(visit func(*Instance) bool) {
	if !visit(in) {
		return
	}
	for _, call := range in.Module.Calls {
		for _, child := range in.Children(call) {
			child.Walk(visit)
		}
	}
}
