package analysis

import (
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/value"
)

// triggered returns what the replace_triggered_by of a resource may do.
func (in *Instance) triggered(n *config.Node) []compute.Firing {
	var firings []compute.Firing
	triggers, _ := validate.Triggers(n)
	for _, trigger := range triggers {
		firings = append(firings, in.firingsOf(trigger)...)
	}
	return firings
}

// firingsOf is [Instance.triggered] for one element of the list.
func (in *Instance) firingsOf(trigger validate.Trigger) []compute.Firing {
	set := in.Resource(trigger.Target)
	if set == nil {
		return []compute.Firing{{Key: addrs.Unseen, May: value.Whole | value.Unknown}}
	}
	var firings []compute.Firing
	for _, o := range set.Objects {
		isNamed := trigger.Key == addrs.Key{} || trigger.Key == o.Address.Key || set.Unseen != nil
		firing := compute.Firing{Key: addrs.Unseen, May: fires(trigger, o)}
		if trigger.OwnKey {
			firing.Key = o.Address.Key
		}
		if set.Unseen != nil {
			firing.May |= value.Whole
		}
		if isNamed && firing.May != value.Whole {
			firings = append(firings, firing)
		}
	}
	return firings
}

// fires says whether an instance that a trigger names sets it off: Whole if not, Unknown if so, both if that depends.
//
//	terraform_data.version       # if any instance is updated or replaced
//	terraform_data.version.input # if that attribute changes then
func fires(trigger validate.Trigger, o *resource.Object) value.May {
	const maybe = value.Whole | value.Unknown
	isNew := o.Action == resource.Create && !o.Exists()
	switch {
	case o.Action == resource.Keep || isNew:
		return value.Whole
	case trigger.Attr != "" && trigger.InsideAttr:
		return o.Changes(trigger.Attr) | value.Whole
	case trigger.Attr != "":
		return o.Changes(trigger.Attr)
	case o.IsReplaced() || o.Differs:
		return value.Unknown
	}
	return maybe
}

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
