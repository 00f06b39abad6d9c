package funcs

import (
	"crypto"
	"errors"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// reading makes a function of a file's content. Errors from Files are not made
// into ArgErrors, because those can't be unwrapped.
func reading(run func(content string) (string, error)) func(Files) function.Function {
	return func(files Files) function.Function {
		return fixed(plain(cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
			content, err := files.Read(args[0].AsString())
			if err != nil {
				return cty.NilVal, err
			}
			s, err := run(string(content))
			if err != nil {
				return cty.NilVal, function.NewArgError(0, err)
			}
			return cty.StringVal(s), nil
		})
	}
}

func base64File(content string) (string, error) { return base64Encode(content), nil }

// hashingFile makes a function that gives the digest of a file, as encode writes it.
func hashingFile(algorithm crypto.Hash, encode func([]byte) string) func(Files) function.Function {
	return func(files Files) function.Function {
		return fixed(plain(cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
			sum, err := files.Digest(args[0].AsString(), algorithm)
			if err != nil {
				return cty.NilVal, err
			}
			return cty.StringVal(encode(sum)), nil
		})
	}
}

func utf8Text(content string) (string, error) {
	if !utf8.ValidString(content) {
		return "", errors.New("the file is not UTF-8 text; save it as UTF-8, or read it with filebase64")
	}
	return content, nil
}

func fileExists(files Files) function.Function {
	return fixed(plain(cty.String), cty.Bool, func(args []cty.Value) (cty.Value, error) {
		exists, err := files.Exists(args[0].AsString())
		return cty.BoolVal(exists), err
	})
}

func fileSet(files Files) function.Function {
	return fixed(plain(cty.String, cty.String), cty.Set(cty.String), func(args []cty.Value) (cty.Value, error) {
		names, err := files.Glob(args[0].AsString(), args[1].AsString())
		if err != nil {
			return cty.NilVal, err
		}
		set := cty.NewValueSet(cty.String)
		for _, name := range names {
			set.Add(cty.StringVal(name))
		}
		return cty.SetValFromValueSet(set), nil
	})
}

func absPath() function.Function {
	return fixed(plain(cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
		if p := args[0].AsString(); path.IsAbs(p) {
			return cty.StringVal(path.Clean(p)), nil
		}
		return cty.UnknownVal(cty.String), nil
	})
}

func pathExpand() function.Function {
	return fixed(plain(cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
		rest, home := strings.CutPrefix(args[0].AsString(), "~")
		switch {
		case !home:
			return args[0], nil
		case rest != "" && rest[0] != '/' && rest[0] != '\\':
			return cty.NilVal, function.NewArgErrorf(0, "only the current user's home can be expanded; put a slash after the ~")
		}
		return cty.UnknownVal(cty.String), nil
	})
}
