package funcs

import (
	"crypto/rsa"
	"hash"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"
)

func digest(newHash func() hash.Hash, encode func([]byte) string) func(string) string {
	return func(s string) string {
		h := newHash()
		h.Write([]byte(s))
		return encode(h.Sum(nil))
	}
}

func uuidV5() function.Function {
	named := map[string]uuid.UUID{
		"dns":  uuid.NameSpaceDNS,
		"url":  uuid.NameSpaceURL,
		"oid":  uuid.NameSpaceOID,
		"x500": uuid.NameSpaceX500,
	}
	return fixed(plain(cty.String, cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
		space, ok := named[args[0].AsString()]
		if !ok {
			parsed, err := uuid.Parse(args[0].AsString())
			if err != nil {
				return cty.NilVal, function.NewArgErrorf(0, "the namespace must be dns, url, oid, x500 or a UUID")
			}
			space = parsed
		}
		return cty.StringVal(uuid.NewSHA1(space, []byte(args[1].AsString())).String()), nil
	})
}

func rsaDecrypt() function.Function {
	return fixed(plain(cty.String, cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
		ciphertext, err := base64Arg(args, 0)
		if err != nil {
			return cty.NilVal, err
		}
		if len(args[1].AsString()) > maxKeyBytes {
			return cty.NilVal, errKey
		}
		parsed, err := ssh.ParseRawPrivateKey([]byte(args[1].AsString()))
		key, ok := parsed.(*rsa.PrivateKey)
		if err != nil || !ok {
			return cty.NilVal, function.NewArgErrorf(1, "an RSA private key in PEM form, without a passphrase, is required")
		}
		text, err := rsa.DecryptPKCS1v15(nil, key, ciphertext) //nolint:staticcheck // The function is defined with this padding.
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(0, "the key does not decrypt this ciphertext")
		}
		return cty.StringVal(string(text)), nil
	})
}
