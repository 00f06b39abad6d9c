package analysis

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// Footing is what a value rests on, beyond what its environment is known to give.
type Footing struct {
	Assumes []assume.Assumption
	// New says that the value is known only after apply even where the base is deployed, because of a resource that the base lacks.
	New bool
}

// FootingOf returns what v, a value in this instance, rests on. valueIn gives it in the instance under any other premise, or cty.NilVal.
func (in *Instance) FootingOf(v cty.Value, valueIn func(*Instance) cty.Value) Footing {
	footing := Footing{Assumes: in.keptBehindValue(v, valueIn)}
	if !in.Environment.Assumes.EmptyState && !in.Environment.AssumesInputs() {
		return footing
	}
	under := func(p premise) cty.Value {
		if other := in.under(p); other != nil {
			return valueIn(other)
		}
		return cty.NilVal
	}
	summary := value.Scan(v)
	origin, isLate := summary.Origins.Find(value.Unknown)
	if isLate && origin.Reason != value.Impure && in.Environment.Assumes.EmptyState {
		deployed := in.session.deployedStart(in.Environment.ID)
		if then := under(premise{start: deployed}); then == cty.NilVal || value.MayOf(then).Has(value.Whole) {
			footing.Assumes = append(footing.Assumes, assumptionOfState(deployed))
		} else {
			footing.New = deployed == fromBase
		}
	}
	if in.Environment.AssumesInputs() {
		open := under(premise{start: in.tree.start, doubt: doubtAssumed})
		if open == cty.NilVal || sameValue(v, open) {
			return footing
		}
		addresses := in.assumedOrigins(open)
		if len(addresses) == 0 {
			// A hole keeps only its first origin, so "${var.required}-${var.assumed}" does not tell.
			addresses = slices.DeleteFunc(in.assumedVariables(), func(address string) bool {
				without := under(premise{start: in.tree.start, doubt: doubt(address)})
				return without == cty.NilVal || sameValue(v, without)
			})
		}
		footing.Assumes = append(footing.Assumes, assumptionsAbout(in.Environment, addresses)...)
	}
	return footing
}

// assumedVariables returns the addresses of the first few variables of the root whose values are assumed.
func (in *Instance) assumedVariables() []string {
	var addresses []string
	for _, variable := range in.tree.top.Module.All(config.Variable) {
		if in.tree.top.isAssumed(variable) && len(addresses) < maxSuspects {
			addresses = append(addresses, variable.Address)
		}
	}
	return addresses
}

// sameValue reports whether leaving inputs open has made no difference that the user would see.
func sameValue(v, open cty.Value) bool {
	if value.MayOf(v) != value.MayOf(open) || !value.Strip(v).RawEquals(value.Strip(open)) {
		return false
	}
	return slices.Equal(previewsIn(v), previewsIn(open))
}

// previewsIn returns the previews of the strings in v that have holes.
func previewsIn(v cty.Value) []string {
	var previews []string
	for _, part := range cty.DeepValues(v) {
		if preview, ok := value.Preview(part); ok {
			previews = append(previews, preview)
		}
	}
	return previews
}

// assumedOrigins returns the addresses of the assumed inputs that the holes in a value come from.
func (in *Instance) assumedOrigins(v cty.Value) []string {
	var addresses []string
	for h := range cty.ValueMarksOfTypeDeep[*value.Hole](v) {
		for _, origin := range h.Origins {
			name, isVariable := strings.CutPrefix(origin.Address, "var.")
			isAssumed := isVariable && origin.Reason == value.Input && in.tree.top.isAssumed(in.tree.top.Module.Variable(name))
			if isAssumed || origin.Address == workspaceAddress && in.Environment.Assumes.Workspace {
				addresses = append(addresses, origin.Address)
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// appendNew appends those of some assumptions that a list lacks.
func appendNew(all []assume.Assumption, more ...assume.Assumption) []assume.Assumption {
	for _, a := range more {
		if !slices.Contains(all, a) {
			all = append(all, a)
		}
	}
	return all
}

// maxNamed is the number of variables that one assumption names.
const maxNamed = 3

// assumptionsAbout words the assumptions about some inputs of an environment, by their addresses. With none, it words what the environment assumes of any.
func assumptionsAbout(environment *workspace.Environment, addresses []string) []assume.Assumption {
	var all []assume.Assumption
	var defaults, files []string
	for _, address := range addresses {
		input, given := environment.Inputs[strings.TrimPrefix(address, "var.")]
		switch {
		case address == workspaceAddress:
			all = append(all, assume.Assumption{Kind: assume.Workspace, Subject: strconv.Quote(environment.Workspace)})
		case len(input.Assumes) > 0:
			all = appendNew(all, input.Assumes...)
		case given && input.At.File != nil:
			files = append(files, input.At.File.Path)
		default:
			defaults = append(defaults, address)
		}
	}
	if len(addresses) == 0 && environment.Assumes.Inputs {
		for _, file := range environment.SelectedVarFiles {
			files = append(files, file.Path)
		}
	}
	for i, path := range files {
		relative, _ := filepath.Rel(environment.Root.Dir, path)
		files[i] = filepath.ToSlash(relative)
	}
	slices.Sort(files)
	if len(files) > 0 {
		all = append(all, assume.Assumption{Kind: assume.FoundInputs, Subject: value.List(slices.Compact(files), maxNamed)})
	}
	if len(defaults) > 0 {
		all = append(all, assume.Assumption{Kind: assume.Default, Subject: value.List(defaults, maxNamed)})
	}
	switch {
	case len(all) > 0:
		return all
	case environment.Assumes.EnvDefaults:
		return []assume.Assumption{{Kind: assume.EnvDefault, Subject: "get_env"}}
	case environment.Assumes.Defaults:
		return []assume.Assumption{{Kind: assume.Default, Subject: "a variable of the root"}}
	}
	return assumptionsAbout(environment, []string{workspaceAddress})
}

// inputsBehind returns the addresses of the inputs that a declaration may depend on, the nearest first.
// inputIn returns the address of the input of interest that a declaration is or reads, or "".
func (in *Instance) inputsBehind(n *config.Node, inputIn func(*Instance, *config.Node) string) []string {
	type place struct {
		in *Instance
		n  *config.Node
	}
	queue := []place{{in, n}}
	seen := map[place]bool{queue[0]: true}
	add := func(in *Instance, n *config.Node) {
		if p := (place{in, n}); n != nil && !seen[p] {
			seen[p] = true
			queue = append(queue, p)
		}
	}
	var addresses []string
	for ; len(queue) > 0; queue = queue[1:] {
		in := queue[0].in
		n := queue[0].n
		if address := inputIn(in, n); address != "" && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
		// Every output may need every argument, which spares a walk through the module.
		n.Edges(nil, func(needed *config.Node) { add(in, needed) })
		if n.Kind == config.Argument || n.Kind == config.Call {
			// A rule in the module may compare this argument with any other.
			for _, argument := range cmp.Or(n.Parent, n).Children {
				add(in, argument)
			}
		}
		if in.Parent != nil {
			add(in.Parent, in.Call)
			if n.Kind == config.Variable {
				add(in.Parent, in.argumentFor(n))
			}
		}
	}
	return addresses
}

// assumedInputIn returns the address of the assumed input that a declaration is or reads, or "".
func (in *Instance) assumedInputIn(n *config.Node) string {
	if n.Kind == config.Variable && in.Parent == nil && in.isAssumed(n) {
		return n.Address
	}
	readsWorkspace := func(use config.Use) bool {
		return strings.HasSuffix(use.Target, ".workspace") && config.IsBuiltin(use.Target)
	}
	if in.Environment.Assumes.Workspace && slices.ContainsFunc(n.Uses, readsWorkspace) {
		return workspaceAddress
	}
	return ""
}

// isAssumed reports whether a variable of the root has a value here that it may not really have.
func (in *Instance) isAssumed(variable *config.Node) bool {
	hasValue := variable.Expr != nil || in.inputFor(variable) != nil
	return hasValue && in.Environment.IsAssumed(variable.Name)
}
