package report

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/problem"
	"hcl-ls/internal/fixture"
)

type sarifResult struct {
	Message   struct{ Text string }
	Locations []struct {
		PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
	}
	PartialFingerprints struct{ PrimaryLocationLineHash string }
}

func (r sarifResult) uri() string { return r.Locations[0].PhysicalLocation.ArtifactLocation.URI }

func resultsOf(t *testing.T, f *fixture.Fixture) []sarifResult {
	t.Helper()
	s, found := check(t, f)
	var out bytes.Buffer
	if err := SARIF(&out, s, found); err != nil {
		t.Fatal(err)
	}
	var log struct {
		Runs []struct{ Results []sarifResult }
	}
	if err := json.Unmarshal(out.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0].Results
}

func TestSARIFNamesFilesAsGitDoes(t *testing.T) {
	f := sharedFile(t)
	f.Write(t, ".git/HEAD", "")
	t.Chdir(f.Join("c"))
	results := resultsOf(t, f)
	var uris []string
	prints := map[string]bool{}
	for _, r := range results {
		uris = append(uris, r.uri())
		prints[r.PartialFingerprints.PrimaryLocationLineHash] = true
	}
	if want := []string{"a/shared.tf", "b/copy.tf", "a/shared.tf"}; !slices.Equal(uris, want) || len(prints) != len(want) {
		t.Fatalf("got %q with %v", uris, prints)
	}
	if text := results[0].Message.Text; !strings.HasSuffix(text, "holds in a, c.") {
		t.Error(text)
	}
	if text := results[1].Message.Text; strings.Contains(text, "links") {
		t.Error(text)
	}
}

func TestSARIFOutsideGit(t *testing.T) {
	f := fixture.New(t, "-- m/a b.tf --\nvariable \"a\" {}\n")
	t.Chdir(f.Join("m"))
	if got := resultsOf(t, f)[0].uri(); got != "a%20b.tf" {
		t.Error(got)
	}
}

func TestEachCodeIsExplained(t *testing.T) {
	// GitHub cuts a longer description.
	const maxSummary = 1024
	source, err := os.ReadFile("../../analysis/problem/code.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`Code = "([a-z-]+)"`).FindAllStringSubmatch(string(source), -1) {
		about, ok := explain(problem.Code(match[1]))
		if !ok || about.title == "" || len(about.summary) > maxSummary {
			t.Errorf("docs/diagnostics.md has no short first paragraph for %s", match[1])
		}
		if strings.Contains(about.markdown, "\n##") || strings.Contains(about.markdown, ".md") {
			t.Errorf("%s goes beyond its section:\n%s", match[1], about.markdown)
		}
	}
	if about, _ := explain(problem.UnknownCount); about.title != "A count is known only after apply." {
		t.Error(about.title)
	}
}
