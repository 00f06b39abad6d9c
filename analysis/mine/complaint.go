package mine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hcl-ls/analysis/constraint"
	"hcl-ls/internal/lazy"
)

// A Complaint is one of Terraform's errors, with the path of the line that it points at.
type Complaint struct {
	Path, Message string
}

var (
	crashed  = lazy.Regexp(`^(Request cancelled|Plugin did not respond|Plugin error):`)
	required = lazy.Regexp(`^Missing required argument: The argument|^Missing Configuration for Required Attribute`)
)

// IsCrash reports whether the error only says that the provider is gone.
func (c Complaint) IsCrash() bool { return crashed().MatchString(c.Message) }

// wasUnderWay reports whether the provider may have been working on this very question when it failed.
func (c Complaint) wasUnderWay() bool {
	return c.IsCrash() && !strings.HasPrefix(c.Message, "Request cancelled")
}

// isOfRequired reports whether the error is about one of the nulls that fill a trial's required arguments.
func (c Complaint) isOfRequired() bool { return required().MatchString(c.Message) }

// withoutEcho drops the bulk of the long junk from a message that quotes it.
func withoutEcho(message string) string { return strings.ReplaceAll(message, longJunkTail, "") }

// groupWordings are how the two plugin SDKs word the rules between arguments. Each
// group of a pattern captures a list of paths, and an empty one stands for the complaint's own.
var groupWordings = []struct {
	pattern func() *regexp.Regexp
	demand  constraint.Demand
}{
	{lazy.Regexp("only one of `(.*)` can be specified, but"), constraint.AtMostOne},
	{lazy.Regexp("one of `(.*)` must be specified"), constraint.AtLeastOne},
	{lazy.Regexp("\"(\\S+)\": all of `(.*)` must be specified"), constraint.FirstNeeds},
	{lazy.Regexp(`"(\S+)": conflicts with (\S+)`), constraint.AtMostOne},
	{lazy.Regexp(`No attribute specified when one \(and only one\) of ()\[(.*)\]`), constraint.AtLeastOne},
	{lazy.Regexp(`attributes specified when (?:one \(and only one\)|at most one) of ()\[(.*)\]`), constraint.AtMostOne},
	{lazy.Regexp(`At least one attribute out of ()\[(.*)\]`), constraint.AtLeastOne},
	{lazy.Regexp(`Missing Attribute Configuration: .* must be configured: \[(.*)\]`), constraint.AtLeastOne},
	{lazy.Regexp(`(?:must be configured|cannot be configured together): \[(.*)\]`), constraint.AtMostOne},
	{lazy.Regexp(`must be configured together: ()\[(.*)\]`), constraint.FirstNeeds},
	{lazy.Regexp(`Attribute "(.*)" cannot be specified when "(.*)" is specified`), constraint.AtMostOne},
	{lazy.Regexp(`Attribute ()"(.*?)" must be specified when ".*" is specified`), constraint.FirstNeeds},
	{lazy.Regexp(`Block (.*) must have a configuration value`), constraint.AtLeastOne},
}

// groupsIn returns the groups that some complaints name, with paths for names. One that is FirstNeeds has two.
func groupsIn(complaints []Complaint) []constraint.Group {
	var groups []constraint.Group
	for _, c := range complaints {
		demand, paths := c.demand()
		switch {
		case demand == constraint.FirstNeeds:
			for _, needed := range paths[1:] {
				if needed != paths[0] {
					groups = append(groups, constraint.Group{Demand: demand, Names: []string{paths[0], needed}})
				}
			}
		case demand != "":
			slices.Sort(paths)
			groups = append(groups, constraint.Group{Demand: demand, Names: slices.Compact(paths)})
		}
	}
	return groups
}

var (
	// indexStep is [0], .0 or [Value("x")].
	indexStep = lazy.Regexp(`\[Value\(.*?\)\]|\[[^\]]*\]|\.\d+\b`)
	// parentStep is a name, and the < with which the plugin framework goes back up from it.
	parentStep = lazy.Regexp(`\w+\.<\.?`)
)

// demand returns what the complaint asks of some paths, or "" if it is about a value.
func (c Complaint) demand() (constraint.Demand, []string) {
	for _, wording := range groupWordings {
		match := wording.pattern().FindStringSubmatch(c.Message)
		if match == nil {
			continue
		}
		var paths []string
		// A list looks like a.0.b,c[0].d.<.e
		for path := range strings.SplitSeq(indexStep().ReplaceAllString(strings.Join(match[1:], ","), ""), ",") {
			for parentStep().MatchString(path) {
				path = parentStep().ReplaceAllString(path, "")
			}
			paths = append(paths, cmp.Or(strings.TrimSpace(path), c.Path))
		}
		return wording.demand, paths
	}
	return "", nil
}
