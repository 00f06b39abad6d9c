package analysis

import (
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
)

// premise is what a plan of an environment is evaluated under. The zero value is the plan as the environment gives it.
// The others lift an assumption: what still fails then does not rest on it.
type premise struct {
	start start
	doubt doubt
	// expects says that the outputs of other roots are what those are predicted to give.
	expects bool
	// recalls says that a data source gives what the state has of it, unless its arguments differ from those there.
	recalls bool
}

// isCompared reports whether the plan is one of two that are compared, so that its holes have terms.
func (p premise) isCompared() bool { return p.start == applied || p.start == fromApplied }

// start is what a plan starts from.
type start uint8

const (
	fromState   start = iota // the environment's state, if it has one
	fromEmpty                // nothing exists
	fromBase                 // what the base has may exist
	fromUnseen               // anything may exist
	applied                  // all that is configured exists, just as it is configured
	fromApplied              // what the base has exists, just as it is configured there
)

// doubt names the inputs that a plan leaves open, as if it were given values that the editor lacks.
// Besides the constants, it may be the address of one root variable, or [workspaceAddress].
type doubt string

const (
	noDoubt      doubt = ""
	doubtAssumed doubt = "assumed" // all that the environment only assumes
	doubtAll     doubt = "all"
)

const workspaceAddress = "terraform.workspace"

// doubts reports whether the instance's plan leaves an input open, given whether the environment only assumes it.
func (in *Instance) doubts(address string, assumed bool) bool {
	d := in.tree.doubt
	return d == doubtAll || d == doubtAssumed && assumed || d == doubt(address)
}

// doubtsVariable is [Instance.doubts] for a variable of the root.
func (in *Instance) doubtsVariable(variable *config.Node) bool {
	return in.tree.doubt != noDoubt && in.doubts(variable.Address, in.Environment.IsAssumed(variable.Name))
}

// under returns the instance at the same address under another premise, or nil if there is none.
func (in *Instance) under(p premise) *Instance {
	return in.session.plan(in.Environment.ID, p).find(in.Address)
}

// find returns the module instance at an address from this one, or the instance that stands for any of its call. It returns nil if there is neither.
func (in *Instance) find(address addrs.Address) *Instance {
	if len(address) == 0 {
		return in
	}
	call := in.Module.Lookup(address[0].Name)
	if call == nil || call.Kind != config.Call || call.Broken {
		return nil
	}
	if child := in.called(call).child(address[0].Key); child != nil {
		return child.find(address[1:])
	}
	return nil
}

// WithoutState returns the same instance in a plan from empty state. It returns nil if there is no state, or no such instance.
func (in *Instance) WithoutState() *Instance {
	if in.tree.start != fromState {
		return nil
	}
	return in.under(premise{start: fromEmpty, doubt: in.tree.doubt})
}
