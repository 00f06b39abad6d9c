// Package funcs holds the built-in functions of Terraform and OpenTofu.
//
// A call gives what a plan gives: the same value, type, refinements and marks,
// or a failure where the plan fails. The one exception is a call that would
// take too much time or memory, which is refused with [ErrLimit]. Functions
// reach the outside world only through [Files].
package funcs

import (
	"crypto"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/value"
)

// Files is what the file functions may see. Paths are as written in the
// configuration: the implementation resolves them and applies its limits.
// Its errors come out of [Func.Call] wrapped, for errors.Is and errors.As.
type Files interface {
	Read(path string) ([]byte, error)
	// Digest hashes a file, which may be far too large to read.
	Digest(path string, algorithm crypto.Hash) ([]byte, error)
	Exists(path string) (bool, error)
	// Glob lists regular files, as slash paths relative to dir.
	Glob(dir, pattern string) ([]string, error)
}

// When says at which stage a function's result is settled.
type When uint8

const (
	// Pure results follow from the arguments and the files.
	Pure When = iota
	// AtApply results are unknown in every plan. Call returns that unknown.
	AtApply
	// AtPlan results depend on the planning machine. Call returns an unknown
	// string, unless the argument settles the result.
	AtPlan
	// Special functions need expressions, not values, so the evaluator
	// implements them: try, can, templatefile, templatestring, and convert,
	// whose second argument is a type constraint.
	Special
)

// Func is one built-in function.
type Func struct {
	Name string
	Doc  string
	When When

	names string // of the parameters, separated by spaces
	impl  function.Function
	// bind stands in for impl in a function that reads files.
	bind func(Files) function.Function
	// guard refuses a call before the work: for its size, or because it fails only
	// in the older libraries of Terraform. It sees no marks at the top of an argument.
	guard func(args []cty.Value) error
	// short answers without cty's walk over whole arguments, or returns false.
	short func(args []cty.Value) (cty.Value, bool)
	// returns is set where the type can't be learnt by asking impl.
	returns cty.Type

	params   []function.Parameter
	varParam *function.Parameter
	unmarks  bool
}

type catalog struct {
	sorted []*Func
	byName map[string]*Func
}

var catalogs = [...]func() catalog{
	dialect.Terraform: sync.OnceValue(func() catalog { return newCatalog(dialect.Terraform, terraformRows()) }),
	dialect.OpenTofu:  sync.OnceValue(func() catalog { return newCatalog(dialect.OpenTofu, openTofuRows()) }),
}

func newCatalog(d dialect.Dialect, own []*Func) catalog {
	c := catalog{sorted: append(sharedRows(d), own...), byName: map[string]*Func{}}
	slices.SortFunc(c.sorted, func(a, b *Func) int { return strings.Compare(a.Name, b.Name) })
	for _, f := range c.sorted {
		if f.bind != nil {
			f.impl = f.bind(nil)
		}
		f.params, f.varParam = f.impl.Params(), f.impl.VarParam()
		names := strings.Fields(f.names)
		for i := range f.params {
			f.params[i].Name, f.params[i].Description = names[i], ""
		}
		if f.varParam != nil {
			f.varParam.Name, f.varParam.Description = names[len(f.params)], ""
		}
		f.unmarks = d == dialect.OpenTofu && slices.Contains(openTofuUnmarks, f.Name)
		c.byName[f.Name] = f
	}
	return c
}

// Namespace may stand before the name of any built-in function.
const Namespace = "core::"

// Name returns the name that is written in a call, without its [Namespace].
func Name(written string) string { return strings.TrimPrefix(written, Namespace) }

// Lookup finds a function by its name, with or without "core::". It returns nil if there is none.
func Lookup(name string, d dialect.Dialect) *Func {
	return catalogs[d]().byName[Name(name)]
}

// All lists the functions of a dialect by name. The caller must not change the list.
func All(d dialect.Dialect) []*Func { return catalogs[d]().sorted }

// Params returns the fixed parameters. The caller must not change them.
func (f *Func) Params() []function.Parameter { return f.params }

// VarParam returns the parameter that takes any further arguments, or nil.
func (f *Func) VarParam() *function.Parameter { return f.varParam }

// Returns is the result type to display, or cty.DynamicPseudoType if it varies.
func (f *Func) Returns() cty.Type {
	if f.returns != cty.NilType {
		return f.returns
	}
	types := make([]cty.Type, len(f.params))
	for i, p := range f.params {
		types[i] = p.Type
	}
	if t, err := f.impl.ReturnType(types); err == nil {
		return t
	}
	return cty.DynamicPseudoType
}

// errUnusable stands for a panic in one of cty's own functions, as in log(-1, 2). Terraform runs the same ones, and fails the call.
var errUnusable = errors.New("the function cannot work with these arguments")

// Call runs the function. The arguments must be right in number and already
// converted to the types of the parameters. An error about one argument is a
// [function.ArgError]. No error's text shows a sensitive or ephemeral argument.
func (f *Func) Call(files Files, args []cty.Value) (result cty.Value, err error) {
	defer func() {
		if err != nil && errors.As(err, new(function.PanicError)) {
			err = errUnusable
		}
		if err != nil {
			result, err = cty.DynamicVal, conceal(err, args)
		}
	}()
	if err := f.admit(args); err != nil {
		return cty.NilVal, err
	}
	if f.short != nil {
		if v, ok := f.short(args); ok {
			return v, nil
		}
	}
	impl := f.impl
	if f.bind != nil {
		impl = f.bind(files)
	}
	result, err = impl.Call(args)
	if err == nil && f.unmarks && slices.ContainsFunc(args[:len(f.params)], isUnknown) {
		result = without(result, value.Sensitive, value.Ephemeral)
	}
	return result, err
}

// admit applies the limits that can be judged from the arguments.
func (f *Func) admit(args []cty.Value) error {
	for _, arg := range args {
		if err := checkNumber(arg); err != nil {
			return err
		}
	}
	if f.guard == nil {
		return nil
	}
	bare := make([]cty.Value, len(args))
	for i, arg := range args {
		bare[i], _ = arg.Unmark()
	}
	return f.guard(bare)
}

// concealed is an error whose own text might quote a secret.
type concealed struct{ cause error }

func (concealed) Error() string {
	return "the call fails, and the reason is hidden because an argument is sensitive or ephemeral"
}

func (c concealed) Unwrap() error { return c.cause }

func conceal(err error, args []cty.Value) error {
	secret := func(v cty.Value) bool { return v.HasMarkDeep(value.Sensitive) || v.HasMarkDeep(value.Ephemeral) }
	if errors.As(err, new(LimitError)) || !slices.ContainsFunc(args, secret) {
		return err
	}
	if arg, ok := errors.AsType[function.ArgError](err); ok {
		return function.NewArgError(arg.Index, concealed{err})
	}
	return concealed{err}
}
