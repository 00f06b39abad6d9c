package main

import (
	"maps"
	"slices"
	"strings"

	"hcl-ls/analysis/schema"
)

const (
	maxDepth  = 3   // of optional blocks
	maxLines  = 600 // of a trial with optional blocks; those of WAFv2 branch without end
	maxRounds = 8   // of repairs
)

// probe measures the managed resource types of a provider.
//
// Each shape of configuration is planned twice: with known arguments under one
// provider configuration, and with unknown arguments under the other.
func probe(tf *terraform, p *schema.Provider) (*schema.Measured, error) {
	least, err := tf.settle(leastTrials(p, tf.samples))
	if err != nil {
		return nil, err
	}
	legacy, err := tf.findLegacy(least)
	if err != nil {
		return nil, err
	}
	fuller, err := tf.settle(fullerTrials(least))
	if err != nil {
		return nil, err
	}
	known := slices.Concat(least, fuller)
	twins, err := tf.planAll(unknownTwins(known))
	if err != nil {
		return nil, err
	}
	if err := tf.try(plan, known); err != nil {
		return nil, err
	}
	trials := slices.Concat(known, twins)
	retries, err := tf.retryUnplanned(trials)
	if err != nil {
		return nil, err
	}
	return measure(slices.Concat(trials, retries), legacy), nil
}

// leastTrials returns a trial for each managed resource type, with only its required arguments.
func leastTrials(p *schema.Provider, samples map[string]string) []*trial {
	var least []*trial
	for _, typ := range p.Types(schema.Managed) {
		t := newTrial(typ, p.Resource(schema.Managed, typ))
		maps.Copy(t.samples, samples)
		least = append(least, t)
	}
	return least
}

// fullerTrials returns the further shapes of each trial in least.
func fullerTrials(least []*trial) []*trial {
	var fuller []*trial
	for _, t := range least {
		fuller = append(fuller, fullerThan(t)...)
		if t.hadChoice {
			// Another choice shows what becomes of the first when it is left out.
			fuller = append(fuller, t.vary(takeSecondChoice))
		}
	}
	return fuller
}

// unknownTwins returns the same shapes with unknown arguments, under the other provider configuration.
func unknownTwins(trials []*trial) []*trial {
	var twins []*trial
	for _, t := range trials {
		if !t.optionals {
			twins = append(twins, t.vary(makeTwin))
		}
	}
	return twins
}

// retryUnplanned varies the trials that failed to plan, and returns the valid variations.
//
// Some providers want more arguments when they plan. Some reject the samples
// or want to look them up, and some can't plan an unknown.
func (tf *terraform) retryUnplanned(trials []*trial) ([]*trial, error) {
	var all []*trial
	for _, edit := range []func(*trial){supplyAll, swapKnown, supplyAll, supplyAll} {
		var retries []*trial
		for _, t := range trials {
			if t.planned == nil && !t.optionals {
				retries = append(retries, t.vary(edit))
			}
		}
		valid, err := tf.planAll(retries)
		if err != nil {
			return nil, err
		}
		all = append(all, valid...)
		trials = valid
	}
	return all, nil
}

func takeSecondChoice(t *trial) {
	t.choice = 1
	t.chosen = map[string]bool{}
}

func makeTwin(t *trial) {
	t.known = false
	t.config = 0
}

func swapKnown(t *trial) { t.known = !t.known }

// fullerThan returns the trials that write more than t does, each more than the last.
func fullerThan(t *trial) []*trial {
	size := func(t *trial) int {
		t.render("", "")
		return len(t.written)
	}
	var trials []*trial
	last := size(t)
	withOptionals := t.vary(func(t *trial) { t.optionals = true })
	if size(withOptionals) > last {
		trials = append(trials, withOptionals)
	}
	for depth := 1; depth <= maxDepth; depth++ {
		deeper := t.vary(func(t *trial) { t.depth = depth })
		n := size(deeper)
		// The timeouts of the old SDK are all null, and not worth a plan of their own.
		addsOnlyTimeouts := depth == 1 && n == last+1 && t.body.Block("timeouts") != nil
		if n > last && n <= maxLines && !addsOnlyTimeouts {
			trials = append(trials, deeper)
			last = n
		}
	}
	return trials
}

// settle repairs the trials, and returns those that end up valid.
func (tf *terraform) settle(trials []*trial) ([]*trial, error) {
	var valid []*trial
	for round := 0; round < maxRounds && len(trials) > 0; round++ {
		if err := tf.try(validate, trials); err != nil {
			return nil, err
		}
		var repaired []*trial
		for _, t := range trials {
			if t.errors == nil {
				valid = append(valid, t)
			} else if r := t.repaired(); r != nil {
				repaired = append(repaired, r)
			}
		}
		trials = repaired
	}
	return valid, nil
}

// planAll settles the trials, and plans and returns the valid ones.
func (tf *terraform) planAll(trials []*trial) ([]*trial, error) {
	trials, err := tf.settle(trials)
	if err != nil {
		return nil, err
	}
	return trials, tf.try(plan, trials)
}

// findLegacy tells the SDKs apart for the types that look legacy: the old one
// adds an id to the schema, but then doesn't know it as an argument.
func (tf *terraform) findLegacy(valid []*trial) (map[string]bool, error) {
	var trials []*trial
	for _, t := range valid {
		if t.body.LooksLegacy() {
			trials = append(trials, t.vary(func(t *trial) { t.chosen["id"] = true }))
		}
	}
	err := tf.try(validate, trials)
	legacy := map[string]bool{}
	for _, t := range trials {
		legacy[t.typ] = slices.ContainsFunc(t.errors, func(c complaint) bool {
			return strings.HasPrefix(c.message, "Invalid or unknown key")
		})
	}
	return legacy, err
}
