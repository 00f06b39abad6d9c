package fetch_test

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/analysis/fetch"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics"
	"hcl-ls/internal/fixture"
)

var realProgram = flag.String("real", "", "run this terraform or tofu in place of the stand-in; it needs git, and a way to get hashicorp/helm 2.16.1")

// world is a repository in repo/, and what it can download:
//
//	registry/NAME/VERSION/   registry.test/acme/NAME/aws
//	git/NAME/                git::file://WORLD/git/NAME, with a branch main and a tag v1
//
// In its files, WORLD stands for its directory, and SERVER for a host that has only the registry.
type world struct {
	*fixture.Fixture
	t       *testing.T
	options workspace.Options
	program string
}

func newWorld(t *testing.T, archive string) *world {
	w := &world{Fixture: fixture.New(t, archive), t: t, program: *realProgram}
	// The stand-in connects to nothing.
	server := "server.test"
	if *realProgram != "" {
		server = w.serveRegistry()
	}
	for name, text := range w.Files {
		w.Write(t, name, strings.NewReplacer("WORLD", filepath.ToSlash(w.Dir), "SERVER", server).Replace(text))
	}
	w.options = workspace.Options{Folders: []string{w.Join("repo")}, ModuleCache: w.Join("cache/modules")}
	w.options.Cache.Dir = w.Join("cache/schemas")
	t.Setenv(worldVariable, w.Dir)
	if *realProgram == "" {
		w.program = os.Args[0]
		return w
	}
	repositories, _ := filepath.Glob(w.Join("git/*"))
	for _, dir := range repositories {
		w.commit(dir)
		(&fixture.Fixture{Dir: dir}).Git(t, "tag", "v1")
	}
	return w
}

func (w *world) commit(dir string) {
	if *realProgram != "" {
		(&fixture.Fixture{Dir: dir}).Commit(w.t)
	}
}

// serveRegistry speaks the module registry protocol on loopback, and points the real program there. It returns the host and port.
func (w *world) serveRegistry() string {
	mux := http.NewServeMux()
	mux.HandleFunc("/acme/{name}/aws/versions", func(out http.ResponseWriter, r *http.Request) {
		var versions []map[string]string
		for _, version := range versionsOf(w.Dir, r.PathValue("name")) {
			versions = append(versions, map[string]string{"version": version})
		}
		if versions == nil {
			http.NotFound(out, r)
			return
		}
		_ = json.NewEncoder(out).Encode(map[string]any{"modules": []any{map[string]any{"versions": versions}}})
	})
	mux.HandleFunc("/acme/{name}/aws/{version}/download", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("X-Terraform-Get", "./code.zip")
		out.WriteHeader(http.StatusNoContent)
	})
	mux.HandleFunc("/acme/{name}/aws/{version}/code.zip", func(out http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			record(w.Dir, "download "+r.PathValue("name")+" "+r.PathValue("version"))
		}
		archive := zip.NewWriter(out)
		_ = archive.AddFS(os.DirFS(filepath.Join(w.Dir, "registry", r.PathValue("name"), r.PathValue("version"))))
		_ = archive.Close()
	})
	server := httptest.NewServer(mux)
	w.t.Cleanup(server.Close)
	own, _ := os.ReadFile(os.Getenv("TF_CLI_CONFIG_FILE"))
	w.Write(w.t, "cli.tfrc", fmt.Sprintf("%s\nhost \"registry.test\" {\n  services = { \"modules.v1\" = \"%s/\" }\n}\n", own, server.URL))
	w.t.Setenv("TF_CLI_CONFIG_FILE", w.Join("cli.tfrc"))
	return server.Listener.Addr().String()
}

func versionsOf(world, name string) []string {
	entries, _ := os.ReadDir(filepath.Join(world, "registry", name))
	var versions []string
	for _, entry := range entries {
		versions = append(versions, entry.Name())
	}
	return versions
}

// record notes an event, from any process.
func record(world, event string) {
	if log, err := os.OpenFile(filepath.Join(world, "events"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(log, event)
		_ = log.Close()
	}
}

// events returns those since the last call that start with a prefix, in order.
func (w *world) events(prefix string) []string {
	text, _ := os.ReadFile(w.Join("events"))
	w.Remove(w.t, "events")
	var found []string
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, prefix) {
			found = append(found, strings.TrimSpace(line))
		}
	}
	slices.Sort(found)
	return found
}

func (w *world) snapshot() *analysis.Snapshot { return analysis.New(w.options) }

func (w *world) request() fetch.Request {
	s := w.snapshot()
	return fetch.Request{Roots: fetch.RootsOf(s.Workspace, s.Dirs(w.Join("repo"))), Program: w.program}
}

func (w *world) run(request fetch.Request) fetch.Result {
	w.t.Helper()
	result, err := fetch.Run(w.t.Context(), w.snapshot().Workspace, request)
	if err != nil {
		w.t.Fatal(err)
	}
	return result
}

func (w *world) fetch() fetch.Result {
	w.t.Helper()
	return w.run(w.request())
}

// check returns each diagnostic of the repository as "FILE:LINE SEVERITY CODE: MESSAGE".
func (w *world) check(s *analysis.Snapshot) []string {
	w.t.Helper()
	found, err := diagnostics.Check(w.t.Context(), s, s.Dirs(w.Join("repo")), nil)
	if err != nil {
		w.t.Fatal(err)
	}
	var lines []string
	for _, d := range found {
		line := 1 + strings.Count(d.At.File.Text[:d.At.Start], "\n")
		lines = append(lines, fmt.Sprintf("%s:%d %s %s: %s", w.Name(d.At.File.Path), line, d.Severity, d.Code, d.Message))
	}
	return lines
}

func (w *world) names(items []fetch.Item) []string {
	var all []string
	for _, item := range items {
		all = append(all, strings.ReplaceAll(item.Name, filepath.ToSlash(w.Dir), "WORLD"))
	}
	slices.Sort(all)
	return all
}

// expect wants one line for each pattern, which has the pieces between its stars in order.
func expect(t *testing.T, lines []string, patterns ...string) {
	t.Helper()
	matches := func(line, pattern string) bool {
		for piece := range strings.SplitSeq(pattern, "*") {
			_, rest, found := strings.Cut(line, piece)
			if !found {
				return false
			}
			line = rest
		}
		return true
	}
	if !slices.EqualFunc(lines, patterns, matches) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(lines, "\n"), strings.Join(patterns, "\n"))
	}
}
