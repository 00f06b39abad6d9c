package main

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hcl-ls/analysis/schema"
)

// How the two plugin SDKs word the rules between arguments. Each pattern
// captures a list of paths.
var structureRules = []struct {
	pattern *regexp.Regexp
	repair  func(*trial, []string)
}{
	{regexp.MustCompile("only one of `.*` can be specified, but `(.*)` were specified"), (*trial).keepOne},
	{regexp.MustCompile("one of `(.*)` must be specified"), (*trial).addOne},
	{regexp.MustCompile("all of `(.*)` must be specified"), (*trial).addAll},
	{regexp.MustCompile(`"(\S+)": conflicts with (\S+)`), (*trial).keepOne},
	{regexp.MustCompile(`No attribute specified when one \(and only one\) of \[(.*)\]`), (*trial).addOne},
	{regexp.MustCompile(`attributes specified when one \(and only one\) of \[(.*)\]()`), (*trial).keepOne},
	{regexp.MustCompile(`At least one attribute out of \[(.*)\]`), (*trial).addOne},
	{regexp.MustCompile(`Missing Attribute Configuration: .* must be configured: \[(.*)\]`), (*trial).addOne},
	{regexp.MustCompile(`(?:must be configured|cannot be configured together): \[(.*)\]`), (*trial).keepOne},
	{regexp.MustCompile(`must be configured together: \[(.*)\]`), (*trial).addAll},
	{regexp.MustCompile(`Attribute "(.*)" cannot be specified when "(.*)" is specified`), (*trial).keepOne},
	{regexp.MustCompile(`Attribute "(.*?)" must be specified when`), (*trial).addAll},
	{regexp.MustCompile(`Block (.*) must have a configuration value`), (*trial).addAll},
	{regexp.MustCompile(`Attribute (.*) (?:list|set) must contain at least`), (*trial).addAll},
}

// How providers word the value that they want. A sample may use the pattern's first group.
var valueRules = []struct {
	pattern *regexp.Regexp
	sample  string
}{
	{regexp.MustCompile(`one of:? \[(?:"" )?"?([\w./:-]+)`), "$1"},
	{regexp.MustCompile(`Valid Values: \[?-? ?([\w./:-]+)`), "$1"},
	{regexp.MustCompile(`Expected an? .*? ID that matched.*?> (/\S+)`), "$1"},
	{regexp.MustCompile(`(?:in the range \(|at least \(?|between )(\d+)`), "$1"},
	{regexp.MustCompile(`\bARN\b`), "arn:aws:iam::123456789012:role/probe"},
	{regexp.MustCompile(`(?i)account ID`), "123456789012"},
	{regexp.MustCompile(`AWS Region`), "us-west-2"},
	{regexp.MustCompile(`JSON`), "{}"},
	{regexp.MustCompile(`CIDR`), "10.0.0.0/16"},
	{regexp.MustCompile(`\bIP(?:v4)?\b`), "10.0.0.1"},
	{regexp.MustCompile(`(?i)\burl\b`), "https://example.com"},
	{regexp.MustCompile(`RFC ?3339`), "2030-01-01T00:00:00Z"},
	{regexp.MustCompile(`UUID`), "12345678-1234-1234-1234-123456789012"},
}

// repaired returns a copy of the trial that heeds its errors, or nil if they suggest no change.
func (t *trial) repaired() *trial {
	r := t.vary(func(r *trial) {
		for _, c := range t.errors {
			r.repair(c)
		}
	})
	if r.known == t.known && maps.Equal(r.chosen, t.chosen) && maps.Equal(r.samples, t.samples) {
		return nil
	}
	return r
}

// repair changes the trial so that the error may go away.
func (t *trial) repair(c complaint) {
	if c.crash() {
		t.known = false
		return
	}
	for _, rule := range structureRules {
		if match := rule.pattern.FindStringSubmatch(c.message); match != nil {
			rule.repair(t, pathsIn(match[1:], c.path))
			return
		}
	}
	suspects := t.suspects(c)
	if len(suspects) == 0 {
		t.drop(c.path)
	}
	for _, path := range suspects {
		// A provider can't object to an unknown, so that is the last resort.
		if _, tried := t.samples[path]; tried || len(suspects) > 1 {
			t.samples[path] = unknown
		} else {
			t.samples[path] = wanted(c.message)
		}
	}
}

// wanted returns the value that an error asks for, or else an unknown.
func wanted(message string) string {
	for _, rule := range valueRules {
		if match := rule.pattern.FindStringSubmatchIndex(message); match != nil {
			return strconv.Quote(string(rule.pattern.ExpandString(nil, rule.sample, message, match)))
		}
	}
	return unknown
}

var word = regexp.MustCompile(`\w+`)

// suspects returns the paths of the samples that an error may be about. One
// within a set points at the whole block, and may name the argument.
func (t *trial) suspects(c complaint) []string {
	var all, named []string
	words := word.FindAllString(c.message, -1)
	for path, f := range t.written {
		within := c.path == "" || strings.HasPrefix(path+".", c.path+".")
		isSample := f.nested == nil && t.known && t.samples[path] != unknown
		if !within || !isSample {
			continue
		}
		all = append(all, path)
		if slices.Contains(words, f.name) {
			named = append(named, path)
		}
	}
	if named != nil {
		return named
	}
	return all
}

var (
	demand       = regexp.MustCompile(`(?i)required|must be|needs to be|should be`)
	alternatives = regexp.MustCompile(`(?i)one of|exactly one|either`)
)

func supplyAll(t *trial) {
	for _, c := range t.errors {
		t.supply(c)
	}
}

// supply adds the top-level arguments that an error from a plan asks for. Such
// errors are in each resource's own words.
func (t *trial) supply(c complaint) {
	if !demand.MatchString(c.message) {
		return
	}
	names := slices.DeleteFunc(word.FindAllString(c.message, -1), func(name string) bool {
		_, written := t.written[name]
		return written
	})
	if alternatives.MatchString(c.message) {
		t.addOne(names)
	} else {
		t.addAll(names)
	}
}

// parent returns the path of the block around path, which is empty at the top.
func parent(path string) string { return path[:max(strings.LastIndex(path, "."), 0)] }

// settable reports whether the schema has an argument or block type at the path.
func (t *trial) settable(path string) bool {
	b := t.body
	for name := range strings.SplitSeq(path, ".") {
		fields := fieldsOf(b)
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		if i < 0 {
			return false
		}
		if a := fields[i].attribute; a != nil && !a.Required && !a.Optional {
			return false
		}
		b = &schema.Block{}
		if n := fields[i].nested; n != nil {
			b = n.Body()
		}
	}
	return true
}

// addable reports whether the path can be written without undoing an earlier repair.
func (t *trial) addable(path string) bool {
	for p := path; p != ""; p = parent(p) {
		if chosen, ok := t.chosen[p]; ok && !chosen {
			return false
		}
	}
	return t.settable(path)
}

// addAll writes each of the paths that can be written, with the blocks around it.
func (t *trial) addAll(paths []string) {
	for _, path := range paths {
		if !t.addable(path) {
			continue
		}
		for p := path; p != ""; p = parent(p) {
			t.chosen[p] = true
		}
	}
}

// addOne writes the one of the paths that t.choice picks.
func (t *trial) addOne(paths []string) {
	paths = slices.DeleteFunc(paths, func(path string) bool { return !t.addable(path) })
	if len(paths) == 0 {
		return
	}
	picked := paths[min(t.choice, len(paths)-1)]
	t.addAll([]string{picked})
	t.hadChoice = t.hadChoice || len(paths) > 1
}

// keepOne drops all the written paths but one. It keeps the first that is needed, or else the first.
func (t *trial) keepOne(paths []string) {
	paths = slices.DeleteFunc(paths, func(path string) bool {
		f, ok := t.written[path]
		return !ok || !t.writes(path, f)
	})
	isNeeded := func(path string) bool { return t.chosen[path] || t.written[path].required() }
	keep := max(0, slices.IndexFunc(paths, isNeeded))
	for i, path := range paths {
		if i != keep {
			t.drop(path)
		}
	}
}

// drop leaves out the path, or if it is required, the nearest block around it that is not.
func (t *trial) drop(path string) {
	for ; path != ""; path = parent(path) {
		if f, ok := t.written[path]; ok && !f.required() {
			t.chosen[path] = false
			return
		}
	}
}
