package report

import (
	"io"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/change"
	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/schema"
)

type changesJSON struct {
	Base         string            `json:"base,omitempty"`
	Environments []environmentJSON `json:"environments"`
}

type environmentJSON struct {
	ID      string       `json:"id"`
	State   string       `json:"state,omitempty"`
	New     bool         `json:"new,omitempty"`
	Gone    bool         `json:"gone,omitempty"`
	Changes []changeJSON `json:"changes"`
	Unseen  []string     `json:"unseen"`
	// WhyUnseen is by the entries of Unseen.
	WhyUnseen map[string]string `json:"unseen_reasons,omitempty"`
	Fails     []causeJSON       `json:"fails,omitempty"`
	Assumes   []string          `json:"assumes,omitempty"`
}

type changeJSON struct {
	Address      string                    `json:"address"`
	Action       string                    `json:"action"`
	Certain      bool                      `json:"certain"`
	Reason       string                    `json:"reason,omitempty"`
	Previous     string                    `json:"previous_address,omitempty"`
	CreatesFirst bool                      `json:"create_before_destroy,omitempty"`
	Because      []string                  `json:"because,omitempty"`
	Attributes   map[string]differenceJSON `json:"attributes,omitempty"`
	Cause        string                    `json:"cause,omitempty"`
	Chain        []causeJSON               `json:"chain,omitempty"`
	Unintended   []string                  `json:"unintended,omitempty"`
}

type differenceJSON struct {
	Before plan.Fact `json:"before"`
	After  plan.Fact `json:"after"`
}

type causeJSON struct {
	Place
	Message string `json:"message"`
}

// JSON writes the changes for a program to read.
func (c Changes) JSON(out io.Writer) error {
	all := changesJSON{Base: c.Commit, Environments: []environmentJSON{}}
	for _, p := range c.Plans {
		e := environmentJSON{
			ID: c.idOf(p), New: p.IsNew, Gone: p.IsGone, Changes: []changeJSON{}, Unseen: []string{},
			WhyUnseen: map[string]string{}, Assumes: assume.Clauses(p.Assumes),
		}
		if p.StateFile != "" {
			e.State = c.Spell(p.StateFile)
		}
		for i := range p.Changes {
			e.Changes = append(e.Changes, jsonOfChange(p, &p.Changes[i]))
		}
		for _, unseen := range p.Unseen {
			e.Unseen = append(e.Unseen, unseen.Address)
			e.WhyUnseen[unseen.Address] = unseen.Reason
		}
		for _, failure := range p.Failures {
			e.Fails = append(e.Fails, causeJSON{PlaceOf(failure.At), string(failure.Code)})
		}
		all.Environments = append(all.Environments, e)
	}
	return WriteJSON(out, all)
}

func jsonOfChange(p *change.Plan, one *change.Change) changeJSON {
	j := changeJSON{
		Address: one.Address.String(), Action: one.Action.String(), Certain: one.Certain, Reason: one.Doubt, Previous: one.Previous.String(),
		CreatesFirst: one.CreatesFirst, Cause: one.Cause, Attributes: map[string]differenceJSON{}, Unintended: hazardsOf(p, one),
	}
	if one.Triggered {
		j.Because = append(j.Because, "replace_triggered_by")
	}
	for _, d := range one.Differences {
		// Of a replacement, only what forces it is a cause.
		forces := d.Replaces() || !one.Certain && d.Replacement != schema.InPlace
		if (forces || one.Action == change.Update) && !slices.Contains(j.Because, d.Path) {
			j.Because = append(j.Because, d.Path)
		}
		if d.After != cty.NilVal {
			j.Attributes[d.Path] = differenceJSON{plan.FactOf(d.Before), plan.FactOf(d.After)}
		}
	}
	for _, step := range one.Chain {
		j.Chain = append(j.Chain, causeJSON{PlaceOf(step.At), step.String()})
	}
	return j
}
