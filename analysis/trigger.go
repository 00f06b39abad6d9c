package analysis

import (
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/validate"
)

// triggerProblems returns those of a resource's replace_triggered_by that the plan of an instance meets.
func (in *Instance) triggerProblems(n *config.Node) []problem.Problem {
	if in.validating() {
		return nil
	}
	triggers, problems := validate.Triggers(n)
	if len(triggers)+len(problems) == 0 {
		return nil
	}
	set := in.Resource(n)
	if set == nil || len(set.Objects) == 0 {
		return nil
	}
	// An instance that only the state has is destroyed, which is a change to follow.
	if in.tree.start == fromEmpty {
		for _, trigger := range triggers {
			if reason := in.lacksTrigger(trigger, set); reason != "" {
				message := reason + " replace_triggered_by needs a planned change to follow."
				problems = append(problems, problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: trigger.Range, Message: message})
			}
		}
	}
	for i := 0; i < len(problems) && !set.NonEmpty; i++ {
		problems[i].Severity = problem.Warning
		problems[i].When = "if there is an instance"
	}
	return problems
}

// lacksTrigger says which instance a trigger needs that does not exist, or returns "". set is the resource that has the trigger.
func (in *Instance) lacksTrigger(trigger validate.Trigger, set *resource.Set) string {
	keys := []addrs.Key{trigger.Key}
	switch {
	case trigger.OwnKey && set.Repetition != eval.Single:
		keys = nil
		for _, o := range set.Objects {
			keys = append(keys, o.Address.Key)
		}
	case trigger.Key == addrs.Key{}:
		if all := in.Resource(trigger.Target); all != nil && len(all.Objects) == 0 {
			return trigger.Target.Address + " has no instance."
		}
		return ""
	}
	for _, key := range keys {
		if in.hasKey(trigger.Target, key) == absent {
			return in.describeAbsence(addrs.Address{{Name: trigger.Target.Address, Key: key}})
		}
	}
	return ""
}
