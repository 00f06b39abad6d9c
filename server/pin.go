package server

import (
	"encoding/json"
	"maps"

	"hcl-ls/analysis/workspace"
)

// pinChange is one field of a pin command. One that is absent stays, and one that is null is lifted.
type pinChange[T any] struct {
	given bool
	to    *T
}

func (p *pinChange[T]) UnmarshalJSON(data []byte) error {
	p.given = true
	return json.Unmarshal(data, &p.to)
}

// applyTo returns a copy of pins, with the change made to that of the environment id.
func (p pinChange[T]) applyTo(pins map[workspace.EnvironmentID]T, id workspace.EnvironmentID) map[workspace.EnvironmentID]T {
	next := map[workspace.EnvironmentID]T{}
	maps.Copy(next, pins)
	if p.to != nil {
		next[id] = *p.to
	} else if p.given {
		delete(next, id)
	}
	return next
}

func (c *call) pin(argument *commandArgument) (any, error) {
	shown, owner, err := c.ownerOfInputs(argument)
	if err != nil {
		return nil, err
	}
	// The change is made to the latest pins, and not to those that the request saw: another may have come between.
	c.server.update(func(v *view) {
		options := argument.chooseIn(v.snapshot.Options())
		pins := &options.Pins
		pins.VarFiles = argument.VarFiles.applyTo(pins.VarFiles, owner)
		state := argument.StateFile
		if earlier, ok := pins.StateFile[shown]; ok && !state.given {
			state.to = &earlier
		}
		pins.StateFile = state.applyTo(pins.StateFile, owner)
		v.snapshot = v.snapshot.WithOptions(options)
		c.view = v
	})
	return c.listContext(argument)
}

// chooseIn returns options with the argument's root, environment and instance.
func (argument *commandArgument) chooseIn(options workspace.Options) workspace.Options {
	pins := &options.Pins
	if argument.Reset {
		*pins = workspace.Pins{Environment: pins.Environment}
	}
	if argument.Root.given {
		pins.Root = *orZero(argument.Root.to)
	}
	if argument.Environment.given {
		pins.Shown = argument.Environment.to
	}
	if argument.Instance.given {
		pins.Instance = *orZero(argument.Instance.to)
	}
	return options
}

// ownerOfInputs returns the environment that is shown, and the one that a pin's variable files and state are for.
// They differ where the first is only a guess from the name of its variable file: with other files it would be
// dev in name alone. So the files go to the root's own environment, which takes the chosen state along.
func (c *call) ownerOfInputs(argument *commandArgument) (shown, owner workspace.EnvironmentID, err error) {
	if !argument.VarFiles.given && !argument.StateFile.given {
		return shown, owner, nil
	}
	v := *c.view
	if argument.Reset || argument.Root.given || argument.Environment.given {
		v.snapshot = v.snapshot.WithOptions(argument.chooseIn(v.snapshot.Options()))
	}
	shown, err = v.displayedFor(c.ctx, argument.at.File)
	if err != nil {
		return shown, owner, err
	}
	owner = shown
	if argument.VarFiles.to != nil && v.snapshot.Environment(shown).Assumes.Inputs {
		owner.Name = ""
	}
	return shown, owner, nil
}
