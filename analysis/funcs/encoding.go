package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

func base64Encode(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func base64Decode(s string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(s)
	if err == nil && !utf8.Valid(data) {
		err = errors.New("the decoded bytes are not UTF-8 text")
	}
	return string(data), err
}

func base64Arg(args []cty.Value, i int) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(args[i].AsString())
	if err != nil {
		return nil, function.NewArgError(i, err)
	}
	return data, nil
}

func base64Gzip(s string) (string, error) {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, s)
	// The flush adds an empty block, which Terraform's output has.
	err = errors.Join(err, w.Flush(), w.Close())
	return base64Encode(packed.String()), err
}

func base64Gunzip() function.Function {
	return fixed(plain(cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
		packed, err := base64Arg(args, 0)
		if err != nil {
			return cty.NilVal, err
		}
		r, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return cty.NilVal, function.NewArgError(0, err)
		}
		data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
		if err != nil {
			return cty.NilVal, function.NewArgError(0, err)
		}
		if len(data) > maxBytes {
			return cty.NilVal, errBytes
		}
		return cty.StringVal(string(data)), nil
	})
}

// transcoding makes a function whose second argument names a character encoding.
func transcoding(run func(args []cty.Value, e encoding.Encoding) (string, error)) function.Function {
	return fixed(plain(cty.String, cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
		e, err := ianaindex.IANA.Encoding(args[1].AsString())
		if err != nil || e == nil {
			return cty.NilVal, function.NewArgErrorf(1, "%q is not the IANA name of a supported encoding", args[1].AsString())
		}
		s, err := run(args, e)
		return cty.StringVal(s), err
	})
}

func textEncodeBase64() function.Function {
	return transcoding(func(args []cty.Value, e encoding.Encoding) (string, error) {
		s, err := e.NewEncoder().String(args[0].AsString())
		if err != nil {
			return "", function.NewArgErrorf(0, "the string has characters that this encoding lacks")
		}
		return base64Encode(s), nil
	})
}

func textDecodeBase64() function.Function {
	return transcoding(func(args []cty.Value, e encoding.Encoding) (string, error) {
		data, err := base64Arg(args, 0)
		if err != nil {
			return "", err
		}
		text, err := e.NewDecoder().Bytes(data)
		if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
			return "", function.NewArgErrorf(0, "the decoded bytes are not text in this encoding")
		}
		return string(text), nil
	})
}
