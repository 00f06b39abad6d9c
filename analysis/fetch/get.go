package fetch

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

func callName(i int) string { return fmt.Sprint("m", i) }

// callsOf returns the text of a root that calls some modules. Their sources are written as plain strings, so none is evaluated.
func callsOf(batch []wantedModule) []byte {
	file := hclwrite.NewEmptyFile()
	for i, m := range batch {
		body := file.Body().AppendNewBlock("module", []string{callName(i)}).Body()
		body.SetAttributeValue("source", cty.StringVal(m.source.Address))
		if m.source.Version != "" {
			body.SetAttributeValue("version", cty.StringVal(m.source.Version))
		}
	}
	return file.Bytes()
}

// getLog follows what terraform get prints:
//
//	Downloading registry.example/acme/vpc/aws 5.1.0 for m0...
//	- m0 in .terraform/modules/m0
//
// modules.json says the same, but is not written after any error, and a module with a required variable is one.
type getLog struct {
	root string
	// started and arrived are told the key of each call as its download starts, and as it is complete.
	started, arrived func(key string)

	// pending is the start of a line.
	pending []byte
	// keys are those of the complete modules, callers first. dirs and versions are by key.
	keys           []string
	dirs, versions map[string]string
}

var (
	downloadingLine = regexp.MustCompile(`^Downloading .*?(?: (v?\d\S*))? for (\S+)\.\.\.$`)
	installedLine   = regexp.MustCompile(`^- (\S+) in (.+)$`)
)

func (l *getLog) Write(data []byte) (int, error) {
	l.pending = append(l.pending, data...)
	for {
		line, rest, complete := bytes.Cut(l.pending, []byte("\n"))
		if !complete {
			return len(data), nil
		}
		l.pending = rest
		l.read(strings.TrimSpace(string(line)))
	}
}

func (l *getLog) read(line string) {
	if l.dirs == nil {
		l.dirs = map[string]string{}
		l.versions = map[string]string{}
	}
	if match := downloadingLine.FindStringSubmatch(line); match != nil {
		l.versions[match[2]] = match[1]
		l.started(match[2])
	}
	if match := installedLine.FindStringSubmatch(line); match != nil && l.dirs[match[1]] == "" {
		l.keys = append(l.keys, match[1])
		l.dirs[match[1]] = filepath.Join(l.root, match[2])
		l.arrived(match[1])
	}
}

// download is a package in a scratch root.
type download struct {
	key string
	// source is as its call has it. version is empty unless it is a registry's.
	source  workspace.Source
	version string
	// top is the directory that was downloaded, and packageDir its [workspace.PackageDir].
	top, packageDir string
}

// downloads returns the complete packages: those that were asked for, by key, and those that they call.
func (l *getLog) downloads(asked map[string]wantedModule) []download {
	files := workspace.New(workspace.Options{})
	var all []download
	for _, key := range l.keys {
		source := asked[key].source
		if dot := strings.LastIndex(key, "."); dot >= 0 {
			call := files.Module(l.dirs[key[:dot]]).Lookup("module." + key[dot+1:])
			if call == nil {
				continue
			}
			source = workspace.SourceOf(call)
		}
		if source.Address == "" || workspace.IsLocal(source.Address) {
			continue
		}
		top := filepath.Join(l.root, ".terraform", "modules", key)
		if packageDir, fits := workspace.PackageDir(l.dirs[key], source); fits && vfs.Within(top, packageDir) {
			all = append(all, download{key, source, l.versions[key], top, packageDir})
		}
	}
	return all
}
