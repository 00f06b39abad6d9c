package workspace

import "testing"

func TestSameSource(t *testing.T) {
	for _, c := range []struct {
		written, normal string
		same            bool
	}{
		{"acme/vpc/aws", "registry.example/acme/vpc/aws", true},
		{"Acme/vpc/aws//modules/a", "registry.example/Acme/vpc/aws//modules/a", true},
		{"acme/vpc/aws//modules/b", "registry.example/acme/vpc/aws//modules/a", false},
		{"acme/eks/aws", "registry.example/acme/vpc/aws", false},
		{"other.example/acme/vpc/aws", "registry.example/acme/vpc/aws", false},
		{"github.com/acme/vpc?ref=v1", "git::https://github.com/acme/vpc.git?ref=v1", true},
		{"github.com/acme/vpc/sub?ref=v1", "git::https://github.com/acme/vpc.git//sub?ref=v1", true},
		{"github.com/acme/vpc?ref=v2", "git::https://github.com/acme/vpc.git?ref=v1", false},
		{"git@example.com:acme/vpc.git?ref=a/b&depth=1", "git::ssh://git@example.com/acme/vpc.git?depth=1&ref=a%2Fb", true},
		{"bucket.s3-eu-west-1.amazonaws.com/vpc.zip", "s3::https://s3-eu-west-1.amazonaws.com/bucket/vpc.zip", true},
		{"/srv/modules/vpc", "file:///srv/modules/vpc", true},
	} {
		if got := sameSource(c.written, c.normal); got != c.same {
			t.Errorf("%s and %s: %v", c.written, c.normal, got)
		}
	}
}

func TestPackageID(t *testing.T) {
	// Each group is one package, and no two groups are.
	groups := [][]string{
		{"acme/vpc/aws", "Acme/vpc/aws//modules/a", "registry.terraform.io/acme/vpc/aws", "registry.opentofu.org/acme/vpc/aws"},
		{"other.example/acme/vpc/aws"},
		{"/acme/vpc/aws", "file:///acme/vpc/aws"},
		{"github.com/acme/vpc/sub?ref=v1", "git::https://me:token@github.com/acme/vpc.git//a?depth=1&ref=v1", "git@github.com:acme/vpc.git?ref=v1"},
		{"github.com/acme/vpc?ref=v2"},
		{"git::https://other.example#@github.com/acme/vpc?ref=v1"},
		{"git::other.example:x@github.com/acme/vpc?ref=v1"},
	}
	seen := map[string]int{}
	for i, group := range groups {
		for _, address := range group {
			id := Source{Address: address}.PackageID()
			if first, ok := seen[id]; ok && first != i || id != (Source{Address: group[0]}).PackageID() {
				t.Errorf("%s is taken for another package", address)
			}
			seen[id] = i
		}
	}
}

func TestSourceShowsNoCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"git::https://me:hunter2@example.com/vpc.git//a?ref=v1&sshkey=hunter2": "git::https://example.com/vpc.git//a?ref=v1",
		"git::https://me:hun/ter@2@example.com/vpc.git":                        "git::https://example.com/vpc.git",
		"git::https://me:hun?ter2@example.com/vpc.git":                         "git::https://…",
		"s3::https://example.com/vpc.zip?aws_access_key_secret=hunter2":        "s3::https://example.com/vpc.zip",
		"git::https://example.com/all.git?ref=vpc@1.0.0":                       "git::https://example.com/all.git?ref=vpc@1.0.0",
	} {
		if got := (Source{Address: address}).String(); got != want {
			t.Errorf("%s is shown as %s", address, got)
		}
	}
}

func TestMoves(t *testing.T) {
	const refs = "1 refs/remotes/origin/release-1.2.3\n2 refs/tags/stable\n"
	for address, want := range map[string]bool{
		"github.com/acme/vpc": true, "github.com/acme/vpc?ref=release-1.2.3": true, "github.com/acme/vpc?ref=develop": true,
		"github.com/acme/vpc?ref=stable": false, "github.com/acme/vpc?ref=9a1b2c3d": false, "github.com/acme/vpc?ref=v1.2.3": false,
		"https://10.0.0.1/vpc.zip": true, "https://example.com/vpc-1.2.3.zip": false, "/srv/modules/vpc": false,
	} {
		if got := (Source{Address: address}).Moves(refs); got != want {
			t.Errorf("%s moves: %v", address, got)
		}
	}
}
