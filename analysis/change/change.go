// Package change says what a plan of the work tree does to what is deployed: a state, or else the base.
//
// A change is certain only if the plan makes it whatever the editor lacks. Otherwise it is the gravest that may
// happen, with the reason. An instance that is not listed does not change, unless it lies under something unseen.
// No secret of either revision is shown.
package change

import (
	"cmp"
	"context"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// Action is what the plan does with an instance.
type Action uint8

// The actions, from the gravest.
const (
	Delete Action = iota
	Replace
	Forget // it leaves the state, and is not destroyed
	Update
	Create
	Move // only its address changes
)

func (a Action) String() string {
	return [...]string{"delete", "replace", "forget", "update", "create", "move"}[a]
}

// Destroys reports whether the object that exists is destroyed.
func (a Action) Destroys() bool { return a == Delete || a == Replace }

// Change is what happens to one instance of a managed resource.
type Change struct {
	Address addrs.Address
	// Previous is set if it has been moved.
	Previous addrs.Address
	Action   Action
	Certain  bool
	// Doubt says what decides, unless it is certain.
	Doubt string
	// Cause is a clause to follow "because". It is empty for a move.
	Cause string
	// Differences come in the order of their gravity.
	Differences []resource.Difference
	// Chain leads to the edit. It may be empty.
	Chain []analysis.Step
	// Triggered says that replace_triggered_by is, or may be, set off.
	Triggered bool
	// CreatesFirst says that the replacement is made before the old object is destroyed.
	CreatesFirst bool
}

// Edit returns the place of the edit that makes the change. It has no file if there is none, as when a file has been deleted.
func (c *Change) Edit() syntax.Span {
	if len(c.Chain) == 0 {
		return syntax.Span{}
	}
	return c.Chain[len(c.Chain)-1].At
}

// Cascade returns the steps of the chain at which another instance changes, or a read is put off.
func (c *Change) Cascade() []analysis.Step {
	var steps []analysis.Step
	for _, step := range c.Chain {
		if step.Target != nil || step.DependsOn {
			steps = append(steps, step)
		}
	}
	return steps
}

// Deployed returns the address that the instance has before the plan.
func (c *Change) Deployed() addrs.Address {
	if c.Previous != nil {
		return c.Previous
	}
	return c.Address
}

// Unseen is something of whose changes nothing can be said.
type Unseen struct {
	// Address is that of a block, or the title of a provider. Reason is a clause.
	Address, Reason string
}

// Plan is what changes in one environment.
type Plan struct {
	ID workspace.EnvironmentID
	// StateFile is set if the plan starts from a state, and Commit if from the base.
	StateFile, Commit string
	// IsNew says that the base lacks the environment, and IsGone that the work tree does.
	IsNew, IsGone bool
	// Changes come in the order of their gravity, and each before those that it brings about.
	Changes []Change
	Unseen  []Unseen
	// Hazards are the destructions that look unintended.
	Hazards []Hazard
	// byAddress holds Hazards too, by the hashes of their From.
	byAddress map[digest.Hash][]Hazard
	// Assumes is what the inputs rest on.
	Assumes []assume.Assumption
	// Failures are filled in by [AddFailures].
	Failures []Failure
}

// Failure is an error that stops a plan.
type Failure struct {
	At   syntax.Span
	Code problem.Code
}

// HazardsOf returns the hazards of one of the plan's changes.
func (p *Plan) HazardsOf(c *Change) []Hazard {
	if !c.Action.Destroys() {
		return nil
	}
	return p.byAddress[c.Deployed().Hash()]
}

// ChainOf returns that of the change which has a hazard.
func (p *Plan) ChainOf(h Hazard) []analysis.Step {
	for _, c := range p.Changes {
		if c.Action.Destroys() && slices.Equal(c.Deployed(), h.From) {
			return c.Chain
		}
	}
	return nil
}

// ShortCommit returns the start of a commit's id, as people know it.
func ShortCommit(commit string) string { return commit[:min(len(commit), 7)] }

// IsEmpty reports whether certainly nothing changes.
func (p *Plan) IsEmpty() bool { return len(p.Changes) == 0 && len(p.Unseen) == 0 && !p.IsGone }

// MayDiffer reports whether an environment has something deployed to be compared with, and may differ from that. It evaluates nothing.
func MayDiffer(s *analysis.Snapshot, id workspace.EnvironmentID) bool {
	return s.Environment(id).State != nil || s.IsTouched(id)
}

// Predict returns the changes of an environment for which [MayDiffer] holds.
func Predict(ctx context.Context, s *analysis.Snapshot, id workspace.EnvironmentID) (*Plan, error) {
	l, err := list(ctx, s, id, nil, withCauses)
	if err != nil {
		return nil, err
	}
	p := l.plan
	slices.SortStableFunc(p.Changes, func(a, b Change) int {
		return cmp.Or(compareFlags(a.Action.Destroys(), b.Action.Destroys()), compareFlags(a.Certain, b.Certain), cmp.Compare(a.Action, b.Action), len(a.Cascade())-len(b.Cascade()))
	})
	p.Hazards, err = l.hazards(ctx)
	p.byAddress = map[digest.Hash][]Hazard{}
	for _, h := range p.Hazards {
		p.byAddress[h.From.Hash()] = append(p.byAddress[h.From.Hash()], h)
	}
	return p, err
}

// compareFlags puts true first.
func compareFlags(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// list goes through a plan that has further moves.
func list(ctx context.Context, s *analysis.Snapshot, id workspace.EnvironmentID, moves compute.Moves, wanted detail) (*lister, error) {
	l := &lister{snapshot: s, plan: &Plan{ID: id}, detail: wanted, claimed: map[string]bool{}, chains: map[chainKey][][]analysis.Step{}}
	return l, s.Compare(ctx, id, moves, l.run)
}
