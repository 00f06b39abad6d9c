package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Source is what a module call asks for.
type Source struct {
	// Address is the value of source. It may hold credentials: show it only through [Source.String].
	Address string
	// Version is the constraint on a registry's module, or empty.
	Version string
	// Unknown says that the address or the version is an expression whose value is not at hand. That field is empty.
	Unknown bool
}

// SourceOf returns what the text of a call shows of its source.
func SourceOf(call *config.Node) Source { return sourceAt(call.Source, call) }

// sourceAt returns the source of a call whose address is given, or is empty if it can't be told.
func sourceAt(address string, call *config.Node) Source {
	source := Source{Address: address, Unknown: address == ""}
	if call.Block == nil || IsLocal(address) {
		return source
	}
	if constraint := syntax.Argument(call.Block.Body, "version"); constraint != nil {
		text, isPlain := syntax.String(constraint)
		source.Version = text
		source.Unknown = source.Unknown || !isPlain
	}
	return source
}

// String returns the source without the user, and with no parameter but ref.
func (s Source) String() string {
	location, query, _ := strings.Cut(s.Address, "?")
	if at := strings.LastIndex(location, "@"); at >= 0 {
		location = scheme.FindString(location) + location[at+1:]
	} else if strings.Contains(query, "@") && userAndPassword.MatchString(location) {
		// The question mark is part of a password.
		return scheme.FindString(location) + "…"
	}
	if ref := s.ref(); ref != "" {
		location += "?ref=" + ref
	}
	return strings.TrimSpace(location + " " + s.Version)
}

func (s Source) ref() string {
	_, query, _ := strings.Cut(s.Address, "?")
	values, _ := url.ParseQuery(query)
	return values.Get("ref")
}

// Split returns the source of the package that is downloaded, and the module's directory in it:
//
//	acme/iam/aws//modules/role        acme/iam/aws                 modules/role
//	github.com/acme/all/vpc?ref=v1    github.com/acme/all?ref=v1   vpc
func (s Source) Split() (whole Source, subdir string) {
	location, query, hasQuery := strings.Cut(s.Address, "?")
	prefix := scheme.FindString(location)
	rest, subdir, _ := strings.Cut(location[len(prefix):], "//")
	if names := strings.SplitN(rest, "/", 4); prefix == "" && names[0] == "github.com" && len(names) == 4 {
		rest = strings.Join(names[:3], "/")
		subdir = names[3] + "/" + subdir
	}
	if strings.Contains(subdir, "*") {
		// Only the download shows which directory a pattern stands for.
		return s, ""
	}
	s.Address = prefix + rest
	if hasQuery {
		s.Address += "?" + query
	}
	return s, strings.Trim(subdir, "/")
}

// registryName returns the name of a registry's package, without a default host. It returns "" for any other source.
func (s Source) registryName() string {
	whole, _ := s.Split()
	match := registryAddress.FindStringSubmatch(strings.ToLower(whole.Address))
	if match == nil || match[1] == "github.com" || match[1] == "bitbucket.org" {
		return ""
	}
	return schema.Normalize(match[0])
}

// InRegistry reports whether the source has the form of a registry's address.
func (s Source) InRegistry() bool { return s.registryName() != "" }

// PackageID is the same for all spellings of a package, whatever the directory in it and the version.
// It is a digest that can't be forged, since repositories share the cache.
func (s Source) PackageID() string {
	name := "registry " + s.registryName()
	if s.registryName() == "" {
		whole, _ := s.Split()
		path, query := splitSource(whole.Address)
		values, err := url.ParseQuery(query)
		if err == nil {
			values.Del("depth")
			values.Del("sshkey")
			query = values.Encode()
		}
		name = "location " + strings.Join(path, "/") + "?" + query
	}
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:12])
}

// allows reports whether a version of the package may be selected. have is nil for a package that no registry serves.
func (s Source) allows(have *version.Version) bool {
	switch {
	case have == nil:
		return s.Version == ""
	case s.Version == "":
		return have.Prerelease() == ""
	}
	constraints, err := version.NewConstraint(s.Version)
	return err == nil && constraints.Check(have)
}

// IsExact reports whether the source names one version in a registry.
func (s Source) IsExact() bool {
	return slices.ContainsFunc(strings.Split(s.Version, ","), func(term string) bool {
		_, err := version.NewVersion(strings.Trim(term, "= "))
		return err == nil
	})
}

// Moves reports whether a source outside any registry may give other code tomorrow, as a branch does.
// packedRefs is the text of that file in its git clone, or empty.
func (s Source) Moves(packedRefs string) bool {
	ref := s.ref()
	switch {
	case strings.HasPrefix(s.Address, "/") || strings.HasPrefix(s.Address, "file:"):
		// The copy is a link to that very directory.
		return false
	case ref == "":
		path, query := splitSource(s.Address)
		return !namesRelease.MatchString(strings.Join(path[min(1, len(path)):], "/") + query)
	case strings.Contains(packedRefs, " refs/tags/"+ref+"\n"):
		return false
	case strings.Contains(packedRefs, " refs/remotes/origin/"+ref+"\n"):
		return true
	}
	return !namesRelease.MatchString(ref)
}

// The parts of a registry's address. None starts or ends with a dash.
const (
	hostLabel     = `[^/@.-](?:[^/@.]*[^/@.-])?`
	registryLabel = `[0-9a-z](?:[\w-]*[0-9a-z])?`
)

var (
	// scheme matches the way of fetching and the scheme, which may both be absent.
	scheme          = regexp.MustCompile(`^(\w+::)?([\w+]+://)?`)
	userAndPassword = regexp.MustCompile(`://[^/]*:[^/]*$`)
	registryAddress = regexp.MustCompile(`^(?:(` + hostLabel + `(?:\.` + hostLabel + `)+)/)?` + registryLabel + `/` + registryLabel + `/[0-9a-z]+$`)
	// namesRelease matches a whole version, a commit or a checksum.
	namesRelease = regexp.MustCompile(`\d+\.\d+\.\d+|^[0-9a-f]{7,}$|checksum=`)
)

// sameSource reports whether a source as written has that normal form:
//
//	acme/vpc/aws                 HOST/acme/vpc/aws
//	github.com/acme/vpc?ref=v1   git::https://github.com/acme/vpc.git?ref=v1
//	git@example.com:acme/vpc     git::ssh://git@example.com/acme/vpc
func sameSource(written, normal string) bool {
	if written == normal {
		return true
	}
	path, query := splitSource(written)
	normalPath, normalQuery := splitSource(normal)
	hostImplied := len(path) > 0 && !strings.Contains(path[0], ".") && len(normalPath) == len(path)+1
	if hostImplied {
		normalPath = normalPath[1:]
	}
	return query == normalQuery && slices.EqualFunc(path, normalPath, strings.EqualFold)
}

var (
	// sourcePrefix matches the way of fetching, the scheme and the user.
	sourcePrefix = regexp.MustCompile(`^(\w+::)?([\w+]+://([^/@#\\]+@)?|[\w.-]+@)?`)
	// bucketInHost matches an S3 address of which Terraform moves the bucket into the path.
	bucketInHost = regexp.MustCompile(`^([^/]+?)\.(s3[.-][^/]*amazonaws\.com)/`)
)

// splitSource returns the host and the names on the path of a source, and its query with the keys in order.
func splitSource(source string) (path []string, query string) {
	location, query, _ := strings.Cut(source, "?")
	if values, err := url.ParseQuery(query); err == nil {
		query = values.Encode()
	}
	if unescaped, err := url.PathUnescape(location); err == nil {
		location = unescaped
	}
	location = sourcePrefix.ReplaceAllString(location, "")
	location = bucketInHost.ReplaceAllString(location, "$2/$1/")
	for name := range strings.FieldsFuncSeq(location, func(r rune) bool { return strings.ContainsRune(`/\:`, r) }) {
		if name != "." {
			path = append(path, strings.TrimSuffix(name, ".git"))
		}
	}
	return path, query
}
