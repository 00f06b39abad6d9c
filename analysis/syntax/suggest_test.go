package syntax

import (
	"fmt"
	"testing"
)

func TestNearMissAmongMany(t *testing.T) {
	var list []string
	for i := range 5000 {
		list = append(list, fmt.Sprintf("subnet_%d_name", i), fmt.Sprintf("declared_%d", i))
	}
	names := NewNames(list)
	for name, want := range map[string]string{
		"declaerd_1234":   "declared_1234",
		"eclared_4999":    "declared_4999",
		"subnet_1234_nme": "subnet_1234_name",
		"subnt_777_name":  "subnet_777_name",
		"zone":            "",
		"":                "",
	} {
		if got := NearMiss(name, names.Near(name)); got != want {
			t.Errorf("%s is taken for %q, want %q", name, got, want)
		}
	}
}
