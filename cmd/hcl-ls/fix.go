package main

import "github.com/spf13/cobra"

func fixCommand() *cobra.Command { return &cobra.Command{Use: "fix"} }
