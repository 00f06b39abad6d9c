package complete

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

const (
	// maxItems cuts a list. It leaves room for all the inputs of the largest modules in use.
	maxItems = 300
	// looseItems is the length up to which names that don't start with the typed text fill a list.
	looseItems = 16
)

// offers gathers the items of a list. Whatever costs time is left to their
// finish functions, which run only for the items that stay.
type offers struct {
	// typed is in lower case. Items replace the bytes between from and to.
	typed    string
	from, to int
	// limit, unless it is 0, is a lower maxItems.
	limit int
	// planning says that the value must be known at plan.
	planning bool

	candidates []candidate
	items      []Item
	// cut says that items were left out.
	cut bool
	// takesDot says that an item replaces the dot before the typed text. Those that do have a Filter.
	takesDot bool
}

type candidate struct {
	name   string
	kind   Kind
	fit    fit
	rank   rank
	finish func(*Item)
}

// replace sets the bytes that items replace. The text from there to the cursor filters them.
func (r *request) replace(from, to int) {
	r.typed = strings.ToLower(r.text[from:r.offset])
	r.from = from
	r.to = to
}

// offer adds an item if its name fits. finish may be nil.
func (o *offers) offer(name string, kind Kind, rank rank, finish func(*Item)) {
	o.offerAs(atStart, name, kind, rank, finish)
}

// offerAs is like offer, but the name fits no better than best.
func (o *offers) offerAs(best fit, name string, kind Kind, rank rank, finish func(*Item)) {
	if fit := max(best, match(name, o.typed)); fit != noFit {
		o.candidates = append(o.candidates, candidate{name, kind, fit, rank, finish})
	}
}

func (o *offers) keywords(rank rank, words ...string) {
	for _, name := range words {
		o.offer(name, Keyword, rank, nil)
	}
}

// settle chooses among the candidates, and finishes those that stay.
func (o *offers) settle() {
	slices.SortFunc(o.candidates, func(a, b candidate) int {
		if a.fit != b.fit || a.rank != b.rank {
			return cmp.Or(cmp.Compare(a.fit, b.fit), cmp.Compare(a.rank, b.rank))
		}
		return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.kind, b.kind))
	})
	candidates := slices.CompactFunc(o.candidates, func(a, b candidate) bool { return a.name == b.name && a.kind == b.kind })
	n := min(len(candidates), cmp.Or(o.limit, maxItems))
	for n > looseItems && candidates[n-1].fit != atStart {
		n--
	}
	o.candidates = nil
	o.cut = o.cut || n < len(candidates)
	o.items = slices.Grow(o.items, n)
	for _, c := range candidates[:n] {
		o.items = append(o.items, Item{Label: c.name, Kind: c.kind, Deprecated: c.rank == outdated, Text: c.name})
		if c.finish != nil {
			c.finish(&o.items[len(o.items)-1])
		}
	}
}

func (o *offers) list() List {
	o.settle()
	if o.planning {
		o.putLateLast()
	}
	if o.takesDot {
		o.takeDot()
	}
	return List{Items: o.items, Start: o.from, End: o.to, Incomplete: o.cut || o.typed != ""}
}

// putLateLast moves the items that are known only after apply to the end.
func (o *offers) putLateLast() {
	var early, late []Item
	for _, item := range o.items {
		if item.Value != cty.NilVal && value.StateOf(item.Value) == value.Apply {
			late = append(late, item)
		} else {
			early = append(early, item)
		}
	}
	o.items = append(early, late...)
}

// takeDot makes every item replace the dot before the typed text. Editors go wrong on items with different ranges.
func (o *offers) takeDot() {
	o.from--
	for i := range o.items {
		if item := &o.items[i]; item.Filter == "" {
			item.Text = "." + item.Text
			item.Filter = "." + item.Label
		}
	}
}
