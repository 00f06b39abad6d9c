package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/report"
)

func valuesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "values [DIR [ADDRESS...]]",
		Short:   "Print the predicted plan of a root module, or what lies at some addresses in it",
		Example: "  hcl-ls values --env prod envs/app\n  hcl-ls values . module.network output.url",
	}
	in := addInputs(cmd)
	format := addFormat(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, dir, err := in.openModule(args[:min(len(args), 1)], cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		only, err := parseAddresses(args[min(len(args), 1):])
		if err != nil {
			return err
		}
		noteProjectFaults(cmd.ErrOrStderr(), s, dir)
		id, err := oneEnvironment(s, dir, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		for _, fault := range s.Environment(id).Faults {
			note(cmd.ErrOrStderr(), errors.New(fault.Message))
		}
		predicted, err := plan.Predict(cmd.Context(), s, id, only...)
		switch {
		case err != nil:
			return err
		case len(only) > 0 && predicted.IsEmpty():
			return fmt.Errorf("the plan has nothing at %s; for a local or another expression, use hcl-ls explain", strings.Join(args[1:], " or "))
		case *format == "json":
			return report.WriteJSON(cmd.OutOrStdout(), predicted)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), predicted.String())
		return err
	}
	return cmd
}

func parseAddresses(texts []string) ([]addrs.Address, error) {
	var addresses []addrs.Address
	for _, text := range texts {
		x, fault := syntax.ParseExpression(text, "")
		address := addrs.Parse(x, nil)
		if fault != nil || address == nil || address.HasUnseenKey() {
			return nil, fmt.Errorf(`%s is no address, such as aws_vpc.main, module.app["web"] or output.url; for an attribute, use hcl-ls explain`, text)
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}

// oneEnvironment returns the environment of the root in dir that the flags select. With no flag, it is what Terraform would plan with none.
func oneEnvironment(s *analysis.Snapshot, dir string, notes io.Writer) (workspace.EnvironmentID, error) {
	all := s.EnvironmentsOf(dir)
	shown := s.ShownAsRoot(dir)
	if err := checkChoices(s, all); err != nil {
		return shown, err
	}
	isSelected := s.Options().Pins.Environment != "" || shown.Name != "" && shown.Name == s.SelectedWorkspace(dir)
	if isSelected || len(namesOf(all)) == 0 {
		return shown, nil
	}
	names := strings.Join(namesOf(all), ", ")
	switch {
	case s.Environment(shown).Origin != workspace.Declared:
		note(notes, fmt.Errorf("this is the plan with no variable file; for another, pass --env with one of %s", names))
		return workspace.EnvironmentID{Dir: dir}, nil
	case len(all) > 1:
		return shown, fmt.Errorf("%s has several environments; pass --env with one of %s", report.Relative(dir), names)
	}
	return shown, nil
}
