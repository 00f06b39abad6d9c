package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Flag is a -var or a -var-file that Terragrunt adds to the plan.
type Flag struct {
	// Name and Text are those of a -var. IsSecret says that Text must not be shown.
	Name, Text string
	IsSecret   bool
	// Path is that of a -var-file. A relative one starts from the directory that Terraform runs in.
	Path string
	// Shown is how messages name the file.
	Shown string
	// Optional says that the file may be missing.
	Optional bool
	// Unseen, unless it is cty.NilVal, stands for flags that can't be told. The other fields are then empty.
	Unseen cty.Value
	At     syntax.Span
}

// extraArguments returns the extra_arguments blocks in the order in which they apply. A unit's replaces an included one of its name.
func (c *configuration) extraArguments() []block {
	var all []block
	for d := range c.merged {
		var under []block
		for _, terraform := range d.top.all("terraform") {
			under = append(under, terraform.all("extra_arguments")...)
		}
		for _, b := range all {
			if i := slices.IndexFunc(under, func(other block) bool { return other.label() == b.label() }); i >= 0 {
				under[i] = b
			} else {
				under = append(under, b)
			}
		}
		all = under
	}
	return all
}

// addExtraArguments adds what the extra_arguments blocks give a plan.
func (c *configuration) addExtraArguments(u *Unit) {
	for _, b := range c.extraArguments() {
		commands, known := textsOf(b.argument("commands").value())
		switch {
		case !known:
			u.Flags = append(u.Flags, unseenFlags(b.argument("commands")))
		case slices.Contains(commands, "plan"):
			u.Flags = slices.Concat(u.Flags, flagsIn(b.argument("arguments")), varFilesIn(b.argument("required_var_files")), varFilesIn(b.argument("optional_var_files")))
			u.addEnvVars(b.argument("env_vars"))
		}
	}
}

func unseenFlags(a argument) Flag { return Flag{Unseen: unseenLike(a.value()), At: a.at()} }

// wordsIn returns the elements of a list of known strings, which may be absent. It returns false if one can't be told.
func wordsIn(a argument) ([]cty.Value, bool) {
	texts, known := textsOf(a.value())
	if len(texts) == 0 {
		return nil, known
	}
	var words []cty.Value
	for _, word := range value.Elements(a.value()) {
		words = append(words, value.Inherit(word, a.value()))
	}
	return words, true
}

func varFilesIn(a argument) []Flag {
	words, known := wordsIn(a)
	if !known {
		return []Flag{unseenFlags(a)}
	}
	var flags []Flag
	for _, word := range words {
		if path, _ := textOf(word); path != "" {
			flags = append(flags, Flag{Path: path, Shown: shown(filepath.Base(path), word), Optional: a.Name == "optional_var_files", At: a.at()})
		}
	}
	return flags
}

// flagsIn returns the flags among some words of a command line that give values: "-var", "a=1", "-var-file=x.tfvars".
func flagsIn(a argument) []Flag {
	words, known := wordsIn(a)
	if !known {
		return []Flag{unseenFlags(a)}
	}
	var flags []Flag
	for i, word := range words {
		text, _ := textOf(word)
		flag, operand, isJoined := strings.Cut(text, "=")
		if !isJoined && i+1 < len(words) {
			word = words[i+1]
			operand, _ = textOf(word)
		}
		if operand == "" {
			continue
		}
		switch flag {
		case "-var", "--var":
			name, text, _ := strings.Cut(operand, "=")
			flags = append(flags, Flag{Name: name, Text: text, IsSecret: value.IsSecret(word), At: a.at()})
		case "-var-file", "--var-file":
			flags = append(flags, Flag{Path: operand, Shown: shown(filepath.Base(operand), word), At: a.at()})
		}
	}
	return flags
}

// InputPrefix starts the name of an environment variable that gives a Terraform variable its value.
const InputPrefix = "TF_VAR_"

// addEnvVars takes in the env_vars of an extra_arguments block, which outrank the inputs.
func (u *Unit) addEnvVars(a argument) {
	if !a.isSet() {
		return
	}
	if !a.value().IsKnown() {
		u.Inputs = Inputs{More: Input{Value: unseenLike(a.value()), At: a.at()}}.over(u.Inputs, shallow)
		return
	}
	for variable, v := range value.Fields(a.value()) {
		if name, ok := strings.CutPrefix(variable, InputPrefix); ok {
			u.Inputs.ByName[name] = Input{Value: value.Inherit(v, a.value()), At: a.at()}
		} else if variable == "TF_WORKSPACE" {
			u.Workspace, _ = textOf(v)
		}
	}
}
