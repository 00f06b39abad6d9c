package assume

import (
	"slices"
	"testing"
)

func TestOfEachFoldsOnlySourcesThatDiffer(t *testing.T) {
	queue := Assumption{UnitSource, "modules/queue"}
	dns := Assumption{UnitSource, "modules/dns"}
	for want, all := range map[string][]Assumption{
		"that the unit's source is modules/queue, as it is here":                 {queue, queue},
		"that the unit's source is its module in this repository, as it is here": {queue, dns, queue},
	} {
		if got := Clauses(OfEach(all)); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
