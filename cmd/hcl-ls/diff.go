package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"hcl-ls/analysis/change"
	gitrepo "hcl-ls/analysis/git"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/report"
	"hcl-ls/internal/bug"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [PATH...]",
		Short: "Say what a plan of the work tree would create, change and destroy",
		Long: "Say what a plan of the work tree would create, change and destroy, in each environment that plans anything under each path.\n\n" +
			"It compares with the state, where there is one, and otherwise with the git base, which it takes to be applied.\n" +
			"The exit status is 0, or 2 if it could not run.",
	}
	in := addInputs(cmd)
	format := addFormat(cmd, "text", "json", "markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		t, err := in.openTree(args, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		changes := report.Changes{Commit: t.snapshot.Base(dirOf(t.paths[0])).Commit, Spell: report.Relative}
		ids, err := t.compared(cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		changes.Plans, err = change.PredictWithFailures(cmd.Context(), t.snapshot, ids)
		// After an internal error the rest is still worth printing, and the exit status says what happened.
		if err != nil && !errors.Is(err, bug.ErrInternal) {
			return err
		}
		changes.Plans = append(changes.Plans, t.unplanned()...)
		for _, folder := range t.snapshot.Options().Folders {
			noteUnread(cmd.ErrOrStderr(), t.snapshot.Base(folder))
		}
		switch out := cmd.OutOrStdout(); *format {
		case "json":
			err = changes.JSON(out)
		case "markdown":
			_, err = io.WriteString(out, changes.Markdown())
		default:
			_, err = io.WriteString(out, changes.Text(paletteFor(out)))
		}
		return cmp.Or(err, t.unseen)
	}
	return cmd
}

// compared returns the environments that plan anything under the paths, and that have a state or an edited file.
func (t *tree) compared(notes io.Writer) ([]workspace.EnvironmentID, error) {
	s := t.snapshot
	ids := s.EnvironmentsWithState(t.dirs)
	for _, folder := range s.Options().Folders {
		isChosen := s.Options().Base != ""
		switch base := s.Base(folder); {
		case base.Err != nil && len(ids) == 0:
			return nil, fmt.Errorf("there is nothing to compare with; select a state with --state, or a revision with --base: %w", base.Err)
		case base.Err != nil:
		case !isChosen && gitrepo.LacksDefaultBranch(folder):
			// The base is then HEAD, and nothing that the branch has committed would show.
			return nil, errors.New("this clone lacks the default branch, so the base is not known; fetch that, or pass --base")
		case !isChosen && len(ids) == 0 && s.BaseIsHead(folder):
			note(notes, errors.New("the base is HEAD, so only uncommitted changes count; to compare with another commit, pass --base"))
		}
		ids = append(ids, slices.DeleteFunc(s.Touched(folder), t.isElsewhere)...)
	}
	slices.SortFunc(ids, workspace.EnvironmentID.Compare)
	return slices.Compact(ids), nil
}

// maxUnreadNamed is the number of files that the note about a base names.
const maxUnreadNamed = 3

// noteUnread names the files of a base that could not be read, such as those that a partial clone lacks.
func noteUnread(notes io.Writer, base *workspace.Base) {
	unread := base.Unread()
	paths := slices.Sorted(maps.Keys(unread))
	if len(paths) == 0 {
		return
	}
	var names []string
	for _, path := range paths {
		names = append(names, report.Relative(path))
	}
	note(notes, fmt.Errorf("the base's version of %s can't be read, so what is old may seem new: %w", value.List(names, maxUnreadNamed), unread[paths[0]]))
}

// isElsewhere reports whether an environment plans nothing under the paths.
func (t *tree) isElsewhere(id workspace.EnvironmentID) bool {
	isUnder := func(dir string) bool {
		_, found := slices.BinarySearch(t.dirs, dir)
		return found
	}
	givesInputs := func(file *syntax.File) bool { return isUnder(file.Dir()) }
	return !slices.ContainsFunc(t.snapshot.Reach(id.Dir), isUnder) && !slices.ContainsFunc(t.snapshot.Environment(id).VarFiles(), givesInputs)
}

// unplanned returns what [change.Unplanned] has under the paths.
func (t *tree) unplanned() []*change.Plan {
	var plans []*change.Plan
	for _, folder := range t.snapshot.Options().Folders {
		plans = append(plans, change.Unplanned(t.snapshot, folder)...)
	}
	return slices.DeleteFunc(plans, func(p *change.Plan) bool {
		return !slices.ContainsFunc(t.paths, func(path string) bool { return vfs.Within(path, p.ID.Dir) })
	})
}

// paletteFor colours only what a terminal shows, and heeds NO_COLOR.
func paletteFor(out io.Writer) report.Palette {
	if isTerminal(out) && os.Getenv("NO_COLOR") == "" {
		return report.Coloured
	}
	return report.Plain
}
