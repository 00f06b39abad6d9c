package schema

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const cloudLock = `# Maintained by "terraform init".
provider "example.com/acme/cloud" {
  version     = "1.2.3"
  constraints = "~> 1.0"
  hashes = [
    "h1:a",
    "zh:b",
  ]
}
`

var cloudLocked = Locked{"1.2.3", []string{"h1:a", "zh:b"}}

func TestParseLock(t *testing.T) {
	for _, text := range []string{
		cloudLock,
		"\uFEFF" + strings.ReplaceAll(cloudLock, "\n", "\r\n"),
		"provider \"broken/one\" {\n  hashes = [\"h1:c\",\n" + cloudLock,
		"<<<<<<< HEAD\n" + cloudLock + "=======\n>>>>>>> other\n",
		cloudLock + strings.Repeat("[", 100_000),
	} {
		if got := ParseLock([]byte(text)); !reflect.DeepEqual(got, Lock{cloudSource: cloudLocked}) {
			t.Errorf("ParseLock(%.60q) = %v", text, got)
		}
	}
}

// The verdicts on single terms are those of `terraform init`.
func TestAllows(t *testing.T) {
	for constraint, want := range map[string]bool{
		"~> 2": false, "~> 3": true, "~> 3.2": true, "~> 3.2.0": false, "~>3.3.0": true,
		"3.3": true, ">= 3.0.0-beta": true, ">= 3,": false,
		">= 3, != 3.3.0": false, ">= 3, < 4": true, "": true,
	} {
		if got := Allows([]string{">= 1", constraint}, "3.3.0"); got != want {
			t.Errorf("Allows(%q) = %t", constraint, got)
		}
	}
	if Allows([]string{">= 1"}, "") {
		t.Error("a constraint allowed a version that is not known")
	}
}

func TestAllowedVersions(t *testing.T) {
	versions := []string{"5.9.0", "5.10.0", "6.0.0", "5.11.0-beta1", "junk"}
	for constraint, want := range map[string]string{"~> 5.0": "5.10.0 5.9.0", "": "6.0.0 5.10.0 5.9.0", "5.11.0-beta1": "5.11.0-beta1", "< 5": ""} {
		if got := strings.Join(AllowedVersions(versions, []string{constraint}), " "); got != want {
			t.Errorf("%q allows %s", constraint, got)
		}
	}
}

// Constraints that allow a bundled version select a schema.
func FuzzConstraint(f *testing.F) {
	f.Add("~> 5.0, != 5.1")
	f.Add("~> 05.1")
	f.Add(">= 5.0.0-beta, < 6")
	f.Fuzz(func(t *testing.T, constraint string) {
		constraints := []string{constraint}
		for _, bundled := range bundledVersions("hashicorp/aws") {
			if p, _ := BundledFor(bundled.Source, constraints); p == nil && Allows(constraints, bundled.Version) {
				t.Errorf("%q allows %s, but selects no schema", constraint, bundled.Version)
			}
		}
	})
}

func TestEntryNames(t *testing.T) {
	name := InstalledEntry(cloudSource, cloudLocked)
	if name != InstalledEntry("example.com/Acme/cloud", Locked{"1.2.3", []string{"zh:b", "h1:a"}}) {
		t.Error("the spelling of a lock file changes the entry")
	}
	for _, other := range []Locked{{"1.2.4", cloudLocked.Hashes}, {"1.2.3", []string{"h1:other"}}} {
		if name == InstalledEntry(cloudSource, other) {
			t.Errorf("%v has the same entry", other)
		}
	}
	names := []string{name, FetchedEntry(cloudSource, "1.2"), FetchedEntry("acme/other", "2.0.0"), FetchedEntry(cloudSource, "../../x")}
	if got := FetchedVersions(cloudSource, names); !reflect.DeepEqual(got, []string{"1.2.0"}) {
		t.Errorf("the versions are %q", got)
	}
}

// providerIn returns nil for a damaged entry.
func providerIn(entry []byte) *Provider {
	p, _ := ParseEntry(entry)
	return p
}

func TestCache(t *testing.T) {
	cache := Cache{filepath.Join(t.TempDir(), "new")}
	if err := cache.Put("cloud.pack", parseOne(t, cloudJSON(t))); err != nil {
		t.Fatal(err)
	}
	entry, err := os.ReadFile(filepath.Join(cache.Dir, "cloud.pack"))
	if p := providerIn(entry); err != nil || p == nil || outline(p) != cloudOutline {
		t.Fatalf("the entry is not the schema that was put there (%v)", err)
	}
	entry[len(entry)/2] ^= 1
	for _, damaged := range [][]byte{entry, entry[:len(entry)/2], nil} {
		if providerIn(damaged) != nil {
			t.Error("a damaged entry was read")
		}
	}
}
