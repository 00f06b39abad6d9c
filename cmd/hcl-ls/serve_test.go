package main

import "testing"

func TestServeTakesTheFlagsOfClients(t *testing.T) {
	for _, args := range [][]string{{"--stdio", "--clientProcessId=12"}, {"--clientProcessId", "12"}} {
		cmd := serveCommand()
		if err := cmd.ParseFlags(args); err != nil || cmd.Flags().NArg() > 0 {
			t.Errorf("%v: %v, with the arguments %v", args, err, cmd.Flags().Args())
		}
	}
}
