// Package advice holds the phrases that tell the user to do something with hcl-ls.
//
// A message is composed once, in the words of the command line, and its results
// are shared by all who ask. An editor's server then rewords just these phrases:
//
//	select a state with --state   # in a terminal
//	select a state with :HclLs state
package advice

import "strings"

// The phrases, as the command line has them.
const (
	Fetch             = "run hcl-ls fetch"
	SeeWhole          = "run hcl-ls explain"
	SelectState       = "select a state with --state"
	SelectVarFile     = "select a variable file with --var-file"
	SelectEnvironment = "select it with --env"
	SelectInstance    = "select a module instance in an editor"
	SetWorkspace      = "pass --workspace"
)

// inEditors gives each phrase for an editor that has the command, with "%" for its name, and for one that does not.
var inEditors = []struct{ phrase, command, with, without string }{
	{Fetch, "fetch", "run %", Fetch},
	{SeeWhole, "preview", "run %", SeeWhole},
	{SelectState, "state", "select a state with %", "select a state with the setting stateFile"},
	{SelectVarFile, "varFiles", "select a variable file with %", "select a variable file with the setting varFiles"},
	{SelectEnvironment, "environment", "select it with %", "select it with the setting environment"},
	{SelectInstance, "instance", "select a module instance with %", "select an environment with the setting environment"},
	{SetWorkspace, "", "", "use the setting workspace"},
}

// Wording rewords the phrases for one editor. Its zero value leaves them as the command line has them.
type Wording struct{ replacer *strings.Replacer }

// ForEditor returns the wording for an editor. commands gives the name under which its user runs each command that it has.
func ForEditor(commands map[string]string) Wording {
	var pairs []string
	for _, row := range inEditors {
		text := row.without
		if name := commands[row.command]; name != "" && row.with != "" {
			text = strings.Replace(row.with, "%", name, 1)
		}
		pairs = append(pairs, row.phrase, text)
	}
	return Wording{strings.NewReplacer(pairs...)}
}

// Reword returns a message with the editor's phrases.
func (w Wording) Reword(message string) string {
	if w.replacer == nil {
		return message
	}
	return w.replacer.Replace(message)
}
