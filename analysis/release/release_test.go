package release_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/schema"
)

func TestNewest(t *testing.T) {
	const none = -1
	for required, want := range map[string]release.Minor{
		">= 1.5.7": release.Any, "~> 1.5": release.Any, "~> 1": release.Any, "< 2.0": release.Any, "latest": release.Any, "1.6.0-beta1": release.Any,
		"~> 1.5.7": 105, "1.9.8": 109, "< 1.6": 105, "<= 1.6": 106, ">= 1.0, < 1.10.2;!= 1.10.1": 110, "~> 1.0;~> 1.3.0": 103,
		">= 1.6;~> 1.5.0": none, "1.5.7;1.5.6": none,
	} {
		got, ok := release.Newest(strings.Split(required, ";"))
		if !ok {
			got = none
		}
		if got != want {
			t.Errorf("%s: got %d, want %d", required, got, want)
		}
	}
}

// A release that is allowed is never newer than the newest.
func FuzzNewest(f *testing.F) {
	f.Add(">= 1.0, < 1.10.2, != 1.10.1", uint8(10), uint8(0))
	f.Add("~> 1.5.7", uint8(5), uint8(9))
	f.Fuzz(func(t *testing.T, required string, minor, patch uint8) {
		minor %= 15
		newest, ok := release.Newest([]string{required})
		constraints, err := version.NewConstraint(required)
		if err != nil || !constraints.Check(version.Must(version.NewVersion(fmt.Sprintf("1.%d.%d", minor, patch)))) {
			return
		}
		if !ok || newest != release.Any && newest < 100+release.Minor(minor) {
			t.Errorf("%q allows 1.%d.%d, but the newest is %s (%t)", required, minor, patch, newest, ok)
		}
	})
}

func TestTablesNameWhatExists(t *testing.T) {
	for name := range release.Functions {
		if funcs.Find(name) == nil {
			t.Errorf("there is no function %s", name)
		}
	}
	for path := range release.Members {
		names := strings.Split(path, ".")
		core := schema.ConfigFile
		for _, name := range names[:len(names)-1] {
			core = core.Block(name)
		}
		if last := names[len(names)-1]; core.Block(last) == nil && core.Argument(last) == nil {
			t.Errorf("there is no block or argument %s", path)
		}
	}
}
