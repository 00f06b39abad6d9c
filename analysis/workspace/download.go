package workspace

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
)

// dataDir is where terraform init puts what it downloads for a root.
const dataDir = ".terraform"

// Downloaded reports whether a path is part of a module that a tool has fetched. Such code is read, and never linted or edited.
func Downloaded(path string) bool { return vfs.HasElement(path, dataDir) }

// downloadedBy returns the root for which the module in dir was downloaded.
func downloadedBy(dir string) (root string, ok bool) {
	const separator = string(filepath.Separator)
	root, _, ok = strings.Cut(dir, separator+dataDir+separator)
	return root, ok
}

// manifest is modules.json: the record of what terraform init has installed.
type manifest struct{ Modules []installed }

// installed is the copy of a module that one call has been given.
type installed struct {
	// Key is the dotted path of call names from the root.
	Key string
	// Source is in Terraform's normal form. Version is empty unless it is a registry's.
	Source, Version string
	Dir             string
}

func parseManifest(data []byte) (manifest, error) {
	var m manifest
	err := json.Unmarshal(data, &m)
	return m, err
}

// serves reports whether the copy is still what a call asks for. After a change of ref or version,
// Terraform asks for init and then plans with other code, so the old copy says nothing about the plan.
func (i installed) serves(call *config.Node) bool {
	if call.Source != "" && i.Source != "" && !sameSource(call.Source, i.Source) {
		return false
	}
	if call.Block == nil || i.Version == "" {
		return true
	}
	text, _ := syntax.String(syntax.Argument(call.Block.Body, "version"))
	constraints, err := version.NewConstraint(text)
	if err != nil {
		return true
	}
	have, err := version.NewVersion(i.Version)
	return err != nil || constraints.Check(have)
}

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
	sourcePrefix = regexp.MustCompile(`^(\w+::)?([\w+]+://)?([^/@]+@)?`)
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
