package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"hcl-ls/cmd/packschemas/plugin"
)

// callDeadline ends a provider's retries of what the mock has refused.
const callDeadline = time.Minute

// A provider answers the probe's questions: a [session], or a stand-in in tests.
type provider interface {
	validate(plugin.Resource, cty.Value) ([]plugin.Complaint, error)
	plan(plugin.Resource, plugin.Change) (*plugin.Plan, error)
	// lookups returns the number of requests to an API so far, which all failed.
	lookups() int64
}

// A session keeps a provider running under one configuration, and starts it again after a crash.
type session struct {
	*installation
	config  string // as JSON
	mock    *mock
	running *plugin.Provider
}

func (s *session) start() error {
	text := s.mock.expand("{" + s.config + "}")
	config, err := ctyjson.Unmarshal([]byte(text), s.schema.Config().Type())
	if err != nil {
		return fmt.Errorf("its configuration in targets.go: %w", err)
	}
	s.running, err = plugin.Start(context.Background(), s.binary, s.dir, s.mock.environment(s.dir))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), callDeadline)
	defer cancel()
	complaints, err := s.running.Configure(ctx, s.schema.Config(), config)
	if complaints != nil {
		return fmt.Errorf("it refuses its configuration: %s", messageOf(complaints[0]))
	}
	return err
}

func (s *session) close() {
	if s.running != nil {
		s.running.Close()
	}
}

// errCannotRestart ends the probe, where other errors only lose an answer.
var errCannotRestart = errors.New("the provider does not start again")

// recoverFrom starts the provider again if err says that it is gone, and returns the error to report.
func (s *session) recoverFrom(err error) error {
	if !errors.Is(err, plugin.ErrNoAnswer) {
		return err
	}
	s.close()
	if failure := s.start(); failure != nil {
		return fmt.Errorf("%w: %w", errCannotRestart, failure)
	}
	return err
}

func (s *session) lookups() int64 { return s.mock.refusals.Load() }

func (s *session) validate(r plugin.Resource, config cty.Value) ([]plugin.Complaint, error) {
	ctx, cancel := context.WithTimeout(context.Background(), callDeadline)
	defer cancel()
	complaints, err := s.running.Validate(ctx, r, config)
	return complaints, s.recoverFrom(err)
}

func (s *session) plan(r plugin.Resource, c plugin.Change) (*plugin.Plan, error) {
	ctx, cancel := context.WithTimeout(context.Background(), callDeadline)
	defer cancel()
	plan, err := s.running.Plan(ctx, r, c)
	return plan, s.recoverFrom(err)
}
