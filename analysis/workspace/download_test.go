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
