package mine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"hcl-ls/analysis/schema"
)

// Answers holds the complaints about each question that has been asked, by a hash of its text.
type Answers map[xxh3.Uint128][]Complaint

func (l *listing) key() xxh3.Uint128 {
	return xxh3.HashString128(l.site.typ.String() + " " + l.text.String())
}

// batchSize is the number of resources in a run. Terraform's time grows faster than their number.
const batchSize = 8000

// answer adds the answers to some questions to m.Answers.
func (m *Miner) answer(questions []*listing) error {
	seen := map[xxh3.Uint128]bool{}
	questions = slices.DeleteFunc(questions, func(l *listing) bool {
		key := l.key()
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	queue := slices.Collect(slices.Chunk(questions, batchSize))
	for len(queue) > 0 {
		batch := queue[0]
		complaints, err := m.validateBatch(batch)
		if err != nil {
			return err
		}
		again := batchesAfterCrash(batch, complaints)
		for i, l := range batch {
			if len(again) == 0 || !slices.ContainsFunc(complaints[i], Complaint.IsCrash) {
				m.Answers[l.key()] = complaints[i]
			}
		}
		queue = append(queue[1:], again...)
	}
	return nil
}

// batchesAfterCrash returns what has to run again. A provider that panics fails the few questions that it was
// working on, and cancels the rest. The sites of those few run in halves, until the one that kills it is alone.
func batchesAfterCrash(batch []*listing, complaints [][]Complaint) [][]*listing {
	var cutOff []*listing
	var suspects []*site
	for i, l := range batch {
		if slices.ContainsFunc(complaints[i], Complaint.IsCrash) {
			cutOff = append(cutOff, l)
		}
		if slices.ContainsFunc(complaints[i], Complaint.wasUnderWay) && !slices.Contains(suspects, l.site) {
			suspects = append(suspects, l.site)
		}
	}
	hasOneSite := !slices.ContainsFunc(batch, func(l *listing) bool { return l.site != batch[0].site })
	if hasOneSite || suspects == nil {
		return nil
	}
	// The first has the innocent, and the others each half of the suspects.
	batches := make([][]*listing, 3)
	for _, l := range cutOff {
		part := 0
		if i := slices.Index(suspects, l.site); i >= 0 {
			part = 1 + i%2
		}
		batches[part] = append(batches[part], l)
	}
	return slices.DeleteFunc(batches, func(b []*listing) bool { return b == nil })
}

// validateBatch returns the complaints about each question, from a single run of Terraform.
func (m *Miner) validateBatch(batch []*listing) ([][]Complaint, error) {
	// One file each, because Terraform parses a file again for each error in it.
	files := map[string]string{}
	indexOf := map[string]int{}
	for i, l := range batch {
		const format = "%s %q \"t%d\" {\nprovider = %s\n%s}\n"
		keyword := [...]string{schema.Managed: "resource", schema.Data: "data", schema.Ephemeral: "ephemeral"}[l.site.typ.Mode]
		name := fmt.Sprintf("t%d.tf", i)
		files[name] = fmt.Sprintf(format, keyword, l.site.typ.Name, i, m.Name, l.text.String())
		indexOf[name] = i
	}
	errs, err := m.Validate.Errors(files)
	if err != nil {
		return nil, err
	}
	complaints := make([][]Complaint, len(batch))
	for _, e := range errs {
		i, isInTrial := indexOf[e.File]
		c := Complaint{Message: withoutEcho(e.Message)}
		if !isInTrial && !c.IsCrash() {
			return nil, fmt.Errorf("terraform validate failed: %.300s", e.Message)
		}
		if !isInTrial {
			continue
		}
		const firstBodyLine = 3
		if line := e.Line - firstBodyLine; line >= 0 && line < len(batch[i].paths) {
			c.Path = batch[i].paths[line]
		}
		complaints[i] = append(complaints[i], c)
	}
	for i := range complaints {
		// Terraform's order varies from run to run.
		slices.SortFunc(complaints[i], func(a, b Complaint) int { return strings.Compare(a.Path+a.Message, b.Path+b.Message) })
		complaints[i] = slices.Compact(slices.DeleteFunc(complaints[i], Complaint.isOfRequired))
	}
	return complaints, nil
}
