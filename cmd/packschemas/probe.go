package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hcl-ls/analysis/schema"
)

const (
	maxDepth  = 3    // of optional blocks
	maxLines  = 600  // of a trial with optional blocks; those of WAFv2 branch without end
	maxRounds = 8    // of repairs
	batchSize = 2000 // resources in a run: Terraform's time grows faster than their number
)

// probe measures the managed resource types of a provider.
//
// Each shape of configuration is planned twice: with known arguments under one
// provider configuration, and with unknown arguments under the other.
func probe(tf *terraform, p *schema.Provider) (*schema.Measured, error) {
	var least []*trial
	for _, typ := range p.Types(schema.Managed) {
		t := newTrial(typ, p.Resource(schema.Managed, typ))
		maps.Copy(t.samples, tf.samples)
		least = append(least, t)
	}
	least, err := tf.settle(least)
	if err != nil {
		return nil, err
	}
	legacy, err := tf.findLegacy(least)
	if err != nil {
		return nil, err
	}
	var fuller []*trial
	for _, t := range least {
		fuller = append(fuller, fullerThan(t)...)
		if t.hadChoice {
			// Another choice shows what becomes of the first when it is left out.
			fuller = append(fuller, t.vary(func(t *trial) { t.choice, t.chosen = 1, map[string]bool{} }))
		}
	}
	if fuller, err = tf.settle(fuller); err != nil {
		return nil, err
	}
	trials := slices.Concat(least, fuller)
	var twins []*trial
	for _, t := range trials {
		if !t.optionals {
			twins = append(twins, t.vary(func(t *trial) { t.known, t.config = false, 0 }))
		}
	}
	if twins, err = tf.planAll(twins); err != nil {
		return nil, err
	}
	if err := tf.try(plan, trials); err != nil {
		return nil, err
	}
	trials = append(trials, twins...)

	// Some providers want more arguments when they plan. Some reject the samples
	// or want to look them up, and some can't plan an unknown.
	failed := trials
	for _, change := range []func(*trial){supplyAll, func(t *trial) { t.known = !t.known }, supplyAll, supplyAll} {
		var retries []*trial
		for _, t := range failed {
			if t.planned == nil && !t.optionals {
				retries = append(retries, t.vary(change))
			}
		}
		if failed, err = tf.planAll(retries); err != nil {
			return nil, err
		}
		trials = append(trials, failed...)
	}
	return measure(trials, legacy), nil
}

func supplyAll(t *trial) {
	for _, c := range t.errors {
		t.supply(c)
	}
}

// fullerThan returns the trials that write more than t does, each more than the last.
func fullerThan(t *trial) []*trial {
	size := func(t *trial) int {
		t.render("", "")
		return len(t.written)
	}
	var trials []*trial
	last := size(t)
	if v := t.vary(func(t *trial) { t.optionals = true }); size(v) > last {
		trials = append(trials, v)
	}
	for depth := 1; depth <= maxDepth; depth++ {
		v := t.vary(func(t *trial) { t.depth = depth })
		// The timeouts of the old SDK are all null, and not worth a plan of their own.
		if n := size(v); n > last && n <= maxLines && (n > last+1 || depth > 1 || t.body.Block("timeouts") == nil) {
			trials, last = append(trials, v), n
		}
	}
	return trials
}

func trialName(i int) string { return fmt.Sprint("t", i) }

// try runs a command on the trials, and gives each its errors and its plan.
func (tf *terraform) try(c command, trials []*trial) error {
	batches := slices.Collect(slices.Chunk(trials, batchSize))
	for i := 0; i < len(batches); i++ {
		batch := batches[i]
		if err := tf.tryBatch(c, batch); err != nil {
			return err
		}
		cutOff := slices.DeleteFunc(slices.Clone(batch), func(t *trial) bool { return !slices.ContainsFunc(t.errors, complaint.crash) })
		// A provider that panics fails all that was still to do. Run that again without
		// the trial that was being planned, or else in halves until the cause is alone.
		innocent := slices.DeleteFunc(slices.Clone(cutOff), func(t *trial) bool {
			return slices.ContainsFunc(t.errors, func(c complaint) bool { return strings.Contains(c.message, "PlanResourceChange") })
		})
		switch {
		case len(innocent) == 0 || len(batch) == 1:
		case len(innocent) < len(cutOff):
			batches = append(batches, innocent)
		default:
			batches = slices.AppendSeq(batches, slices.Chunk(cutOff, (len(cutOff)+1)/2))
		}
	}
	return nil
}

func (tf *terraform) tryBatch(c command, batch []*trial) error {
	// One file each, because Terraform parses a file again for each error in it.
	files, index, paths := map[string]string{}, map[string]int{}, make([][]string, len(batch))
	for i, t := range batch {
		l, file := t.render(tf.name, trialName(i)), trialName(i)+".tf"
		files[file], index[file], paths[i] = l.text.String(), i, l.paths
		t.errors = nil
	}
	a, err := tf.ask(c, files)
	if err != nil {
		return err
	}
	for _, d := range a.Diagnostics {
		if d.Severity != "error" {
			continue
		}
		if i, ok := index[d.Range.Filename]; ok {
			batch[i].errors = append(batch[i].errors, complaintOf(d, paths[i][d.Range.Start.Line-1]))
		} else if stray := complaintOf(d, ""); d.Range.Filename != "" && !stray.crash() {
			// An error with no place, such as an invalid plan, only leaves its trial unplanned.
			return fmt.Errorf("%s failed outside the trials: %s", c.name, stray.message)
		}
	}
	planned := map[string]*change{}
	for _, r := range a.Resources {
		planned[r.Name] = &r.Change
	}
	for i, t := range batch {
		t.planned = planned[trialName(i)]
		t.notNull, _ = a.Outputs[trialName(i)].After.(map[string]any)
		// Terraform's order varies from run to run.
		slices.SortFunc(t.errors, func(a, b complaint) int { return strings.Compare(a.path+a.message, b.path+b.message) })
		t.errors = slices.Compact(t.errors)
	}
	return nil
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

// repaired returns a copy of the trial that heeds its errors, or nil if they suggest no change.
func (t *trial) repaired() *trial {
	r := t.vary(func(r *trial) {
		for _, c := range t.errors {
			r.repair(c)
		}
	})
	if r.known == t.known && maps.Equal(r.chosen, t.chosen) && maps.Equal(r.samples, t.samples) {
		return nil
	}
	return r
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
