package main

import (
	"fmt"
	"slices"
	"strings"
)

// batchSize is the number of resources in a run. Terraform's time grows faster than their number.
const batchSize = 2000

func trialName(i int) string { return fmt.Sprint("t", i) }

func trialFile(i int) string { return trialName(i) + ".tf" }

// try runs a command on the trials, and gives each its errors and its plan.
func (tf *terraform) try(c command, trials []*trial) error {
	queue := slices.Collect(slices.Chunk(trials, batchSize))
	for len(queue) > 0 {
		batch := queue[0]
		if err := tf.tryBatch(c, batch); err != nil {
			return err
		}
		queue = append(queue[1:], batchesAfterCrash(batch)...)
	}
	return nil
}

// batchesAfterCrash returns what has to run again. A provider that panics fails all that
// was still to do. That runs without the trial that was being planned, or else in halves
// until the cause is alone.
func batchesAfterCrash(batch []*trial) [][]*trial {
	var cutOff, innocent []*trial
	for _, t := range batch {
		if !slices.ContainsFunc(t.errors, complaint.crash) {
			continue
		}
		cutOff = append(cutOff, t)
		if !slices.ContainsFunc(t.errors, complaint.duringPlan) {
			innocent = append(innocent, t)
		}
	}
	switch {
	case len(innocent) == 0 || len(batch) == 1:
		return nil
	case len(innocent) < len(cutOff):
		return [][]*trial{innocent}
	}
	return slices.Collect(slices.Chunk(cutOff, (len(cutOff)+1)/2))
}

// tryBatch is try in a single run of Terraform.
func (tf *terraform) tryBatch(c command, batch []*trial) error {
	// One file each, because Terraform parses a file again for each error in it.
	files := map[string]string{}
	listings := map[string]*listing{}
	for i, t := range batch {
		l := t.render(tf.name, trialName(i))
		files[trialFile(i)] = l.text.String()
		listings[trialFile(i)] = l
	}
	a, err := tf.ask(c, files)
	if err != nil {
		return err
	}
	complaints, err := complaintsByFile(a.Diagnostics, listings)
	if err != nil {
		return fmt.Errorf("%s %w", c.name, err)
	}
	planned := map[string]*change{}
	for _, r := range a.Resources {
		planned[r.Name] = &r.Change
	}
	for i, t := range batch {
		t.planned = planned[trialName(i)]
		t.notNull, _ = a.Outputs[trialName(i)].After.(map[string]any)
		t.errors = complaints[trialFile(i)]
		// Terraform's order varies from run to run.
		slices.SortFunc(t.errors, func(a, b complaint) int { return strings.Compare(a.path+a.message, b.path+b.message) })
		t.errors = slices.Compact(t.errors)
	}
	return nil
}

// complaintsByFile gives each error to the file of its trial. listings has those files, by name.
func complaintsByFile(diagnostics []diagnostic, listings map[string]*listing) (map[string][]complaint, error) {
	complaints := map[string][]complaint{}
	for _, d := range diagnostics {
		file := d.Range.Filename
		// An error with no place, such as an invalid plan, only leaves its trial unplanned.
		if d.Severity != "error" || file == "" {
			continue
		}
		if l := listings[file]; l != nil {
			complaints[file] = append(complaints[file], complaintOf(d, l.paths[d.Range.Start.Line-1]))
		} else if stray := complaintOf(d, ""); !stray.crash() {
			return nil, fmt.Errorf("failed outside the trials: %s", stray.message)
		}
	}
	return complaints, nil
}
