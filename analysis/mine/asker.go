package mine

import (
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"hcl-ls/analysis/constraint"
)

// A job finds one rule. It is written as if it had the provider to itself, and runs
// as a coroutine, so that the next questions of all jobs share a run of Terraform.
type job func(*asker)

// An asker puts one job's questions.
type asker struct {
	answers Answers
	// wait returns once the listings are answered. It returns false if the mining has failed.
	wait func([]*listing) bool
	// failed says that a question has killed the provider, or the mining has failed. The job must find nothing.
	failed bool
}

// askExactly returns the complaints about each trial.
func (a *asker) askExactly(trials ...trial) [][]Complaint {
	answers := make([][]Complaint, len(trials))
	if a.failed {
		return answers
	}
	keys := make([]xxh3.Uint128, len(trials))
	var unasked []*listing
	for i, t := range trials {
		l := t.render()
		keys[i] = l.key()
		if _, known := a.answers[keys[i]]; !known {
			unasked = append(unasked, l)
		}
	}
	if unasked != nil && !a.wait(unasked) {
		a.failed = true
	}
	for i, key := range keys {
		answers[i] = a.answers[key]
		a.failed = a.failed || slices.ContainsFunc(answers[i], Complaint.IsCrash)
	}
	return answers
}

// maxCompanions bounds the chain of arguments that each need the next.
const maxCompanions = 3

// companionsOf returns the paths that must be set along with those of a trial. Until
// they are, the old SDK says nothing else of the argument that needs them.
func (a *asker) companionsOf(t trial) []string {
	var companions []string
	for range maxCompanions {
		before := len(companions)
		fuller := t.with(companions)
		for _, group := range groupsIn(a.askExactly(fuller)[0]) {
			if group.Demand == constraint.FirstNeeds && fuller.reaches(group.Names[0]) && !fuller.reaches(group.Names[1]) {
				companions = append(companions, group.Names[1])
			}
		}
		if len(companions) == before {
			break
		}
	}
	return companions
}

// runAll runs the jobs in rounds. In each, every job goes on until it needs an answer that is not at hand.
func (m *Miner) runAll(jobs []job) error {
	var running []func() ([]*listing, bool)
	for _, j := range jobs {
		resume, stop := iter.Pull(func(yield func([]*listing) bool) { j(&asker{answers: m.Answers, wait: yield}) })
		defer stop()
		running = append(running, resume)
	}
	for len(running) > 0 {
		var waiting []func() ([]*listing, bool)
		var questions []*listing
		for _, resume := range running {
			if listings, waits := resume(); waits {
				waiting = append(waiting, resume)
				questions = append(questions, listings...)
			}
		}
		if err := m.answer(questions); err != nil {
			return err
		}
		running = waiting
	}
	return nil
}
