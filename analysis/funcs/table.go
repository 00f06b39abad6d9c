package funcs

import (
	"crypto"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"path"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"hcl-ls/analysis/dialect"
)

// rows lists all built-in functions. The few that differ between the dialects behave as in d.
func rows(d dialect.Dialect) []*Func {
	var (
		dynamic     = cty.DynamicPseudoType
		expression  = param(dynamic, anything)
		toHex       = hex.EncodeToString
		toBase64    = base64.StdEncoding.EncodeToString
		md5Hex      = digest(md5.New, toHex)
		sha1Hex     = digest(sha1.New, toHex)
		sha256Hex   = digest(sha256.New, toHex)
		sha512Hex   = digest(sha512.New, toHex)
		sha256Base  = digest(sha256.New, toBase64)
		sha512Base  = digest(sha512.New, toBase64)
		laterString = define(signature(nil, cty.String))
		template    = define(signature(plain(cty.String, dynamic), dynamic))
	)
	return []*Func{
		// Numbers.
		{Name: "abs", names: "number", impl: stdlib.AbsoluteFunc, Doc: "Drops the sign of a number."},
		{Name: "ceil", names: "number", impl: stdlib.CeilFunc, Doc: "Rounds a number up to a whole number."},
		{Name: "floor", names: "number", impl: stdlib.FloorFunc, Doc: "Rounds a number down to a whole number."},
		{Name: "log", names: "number base", impl: stdlib.LogFunc, Doc: "Takes the logarithm of a number to a base."},
		{Name: "max", names: "numbers", impl: stdlib.MaxFunc, Traits: Total, Doc: "Picks the largest of the numbers."},
		{Name: "min", names: "numbers", impl: stdlib.MinFunc, Traits: Total, Doc: "Picks the smallest of the numbers."},
		{Name: "parseint", names: "digits base", impl: stdlib.ParseIntFunc, guard: guardDigits, returns: cty.Number,
			Doc: "Reads a string as a whole number in a base from 2 to 62."},
		{Name: "pow", names: "number power", impl: stdlib.PowFunc, Doc: "Raises a number to a power."},
		{Name: "signum", names: "number", impl: signum(), Doc: "Gives -1, 0 or 1 for a negative, zero or positive whole number."},
		{Name: "sum", names: "numbers", impl: sum(), returns: cty.Number, Traits: Strict, Doc: "Adds up a list or set of numbers, which must not be empty."},

		// Strings.
		{Name: "chomp", names: "string", impl: stdlib.ChompFunc, Doc: "Drops the line breaks that end a string."},
		{Name: "endswith", names: "string suffix", impl: endsWith(), Traits: Total, Doc: "Tests whether a string has a suffix."},
		{Name: "format", names: "format values", impl: stdlib.FormatFunc, guard: guardFormat, Traits: Strict | CopiesText | Formats,
			Doc: "Fills the verbs of a printf-style format, such as %s and %d, with values."},
		{Name: "formatlist", names: "format values", impl: stdlib.FormatListFunc, guard: guardFormatList, Traits: Picks, Rule: RuleFormatList,
			Doc: "Fills a format once for each position of the lists among the values."},
		{Name: "indent", names: "spaces string", impl: stdlib.IndentFunc, guard: guardIndent,
			Doc: "Puts spaces before every line of a string but the first."},
		{Name: "join", names: "separator lists", impl: stdlib.JoinFunc, guard: guardJoin, Traits: Strict | CopiesText,
			Doc: "Makes one string of a list of strings, with a separator between them."},
		{Name: "lower", names: "string", impl: stdlib.LowerFunc, Traits: Total, Doc: "Turns every letter to lower case."},
		{Name: "regex", names: "pattern string", impl: stdlib.RegexFunc, guard: guardRegex,
			Doc: "Gives the first match of a regular expression, or its groups, and fails if there is none."},
		{Name: "regexall", names: "pattern string", impl: stdlib.RegexAllFunc, guard: guardRegexAll,
			Doc: "Lists every match of a regular expression, or the groups of each."},
		{Name: "replace", names: "string search replacement", impl: replace(),
			Doc: "Replaces every occurrence of a substring, or of a regular expression between slashes."},
		{Name: "split", names: "separator string", impl: stdlib.SplitFunc, guard: guardSplit, Traits: Total,
			Doc: "Cuts a string into a list at each separator."},
		{Name: "startswith", names: "string prefix", impl: startsWith(), Traits: Total, Doc: "Tests whether a string has a prefix."},
		{Name: "strcontains", names: "string substring", impl: strContains(), Traits: Total, Doc: "Tests whether a substring occurs in a string."},
		{Name: "strrev", names: "string", impl: stdlib.ReverseFunc, Doc: "Puts the characters of a string in the opposite order."},
		{Name: "substr", names: "string offset length", impl: stdlib.SubstrFunc, Traits: Total,
			Doc: "Takes some characters from an offset; a length of -1 takes the rest."},
		{Name: "templatestring", names: "template variables", impl: template, returns: cty.String, Form: FormTemplateString, Traits: ReadsFiles,
			Doc: "Renders a template that is held in a string, with the given variables."},
		{Name: "title", names: "string", impl: stdlib.TitleFunc, Traits: Total, Doc: "Capitalizes each word."},
		{Name: "trim", names: "string characters", impl: stdlib.TrimFunc, Traits: Total,
			Doc: "Strips any of the given characters from both ends of a string."},
		{Name: "trimprefix", names: "string prefix", impl: stdlib.TrimPrefixFunc, Traits: Total, Doc: "Strips a prefix once, if it is there."},
		{Name: "trimspace", names: "string", impl: stdlib.TrimSpaceFunc, Traits: Total, Doc: "Strips white space from both ends of a string."},
		{Name: "trimsuffix", names: "string suffix", impl: stdlib.TrimSuffixFunc, Traits: Total, Doc: "Strips a suffix once, if it is there."},
		{Name: "upper", names: "string", impl: stdlib.UpperFunc, Traits: Total, Doc: "Turns every letter to upper case."},

		// Collections.
		{Name: "alltrue", names: "list", impl: allTrue(), Doc: "Tests whether every element is true; an empty list passes."},
		{Name: "anytrue", names: "list", impl: anyTrue(), Doc: "Tests whether at least one element is true."},
		{Name: "chunklist", names: "list size", impl: stdlib.ChunklistFunc, Traits: Moves, Doc: "Cuts a list into lists of at most the given size."},
		{Name: "coalesce", names: "values", impl: coalesce(), guard: guardNumbers, Traits: Picks | KeepsType, Rule: RuleCoalesce, Flow: FlowPasses,
			Doc: "Picks the first value that is neither null nor an empty string."},
		{Name: "coalescelist", names: "lists", impl: stdlib.CoalesceListFunc, Traits: Picks, Rule: RuleCoalesceList, Flow: FlowPasses,
			Doc: "Picks the first list that has elements."},
		{Name: "compact", names: "list", impl: stdlib.CompactFunc, Traits: Strict | Total, Doc: "Drops nulls and empty strings from a list of strings."},
		{Name: "concat", names: "lists", impl: stdlib.ConcatFunc, shortcut: quickConcat, Traits: Moves | Total | KeepsType, Rule: RuleConcat, Flow: FlowReorders,
			Doc: "Puts lists end to end."},
		{Name: "contains", names: "list value", impl: contains(), returns: cty.Bool, guard: guardNumbers, Traits: Total,
			Doc: "Tests whether a list or set has an element equal to a value."},
		{Name: "distinct", names: "list", impl: distinct(), guard: guardNumbers, Traits: Strict | Total | KeepsType, Flow: FlowReorders,
			Doc: "Keeps the first of each group of equal elements."},
		{Name: "element", names: "list index", impl: stdlib.ElementFunc, shortcut: quickElement, Traits: Picks | Shallow, Rule: RuleElement, Flow: FlowPicks,
			Doc: "Picks an element by its index, wrapping round at the ends of the list."},
		{Name: "flatten", names: "list", impl: stdlib.FlattenFunc, Traits: Moves | Total, Rule: RuleFlatten, Flow: FlowFlattens,
			Doc: "Replaces lists inside a list by their elements, at any depth."},
		{Name: "index", names: "list value", impl: index(), returns: cty.Number, guard: guardNumbers,
			Doc: "Finds the first position of a value in a list, and fails if it is absent."},
		{Name: "keys", names: "map", impl: stdlib.KeysFunc, shortcut: quickKeys, Traits: Total, Rule: RuleKeys, Doc: "Lists the keys of a map in sorted order."},
		{Name: "length", names: "value", impl: length(), shortcut: quickLength, Traits: Total | Shallow, Rule: RuleLength,
			Doc: "Counts the elements of a collection or the characters of a string."},
		{Name: "lookup", names: "map key default", impl: lookup(), shortcut: quickLookup, Traits: Picks | Shallow | unmarksInOpenTofu, Rule: RuleLookup, Flow: FlowPicks,
			Doc: "Gives a map's value for a key, or the default if the key is absent."},
		{Name: "matchkeys", names: "values keys wanted", impl: matchKeys(), guard: guardNumbers,
			Doc: "Keeps the values whose key, at the same position, is one of those wanted."},
		{Name: "merge", names: "maps", impl: stdlib.MergeFunc, guard: guardMerge, shortcut: quickMerge, returns: dynamic, Traits: Moves | Total | KeepsType, Rule: RuleMerge, Flow: FlowPasses,
			Doc: "Combines maps or objects; for a repeated key the last one wins."},
		{Name: "one", names: "list", impl: one(), Traits: Picks, Rule: RuleOne, Flow: FlowPicks,
			Doc: "Gives the only element of a list or set, or null if it is empty."},
		{Name: "range", names: "bounds", impl: stdlib.RangeFunc, Doc: "Lists numbers, given a limit, a start and a limit, or those and a step."},
		{Name: "reverse", names: "list", impl: stdlib.ReverseListFunc, Traits: Moves | Total, Rule: RuleSameElements, Flow: FlowReorders,
			Doc: "Puts the elements of a list in the opposite order."},
		{Name: "setintersection", names: "set others", impl: stdlib.SetIntersectionFunc, Traits: Strict, Flow: FlowReorders,
			Doc: "Keeps the elements that are in all of the sets."},
		{Name: "setproduct", names: "sets", impl: stdlib.SetProductFunc, guard: guardProduct, shortcut: quickProduct, Traits: Moves,
			Doc: "Lists every way to pick one element from each set or list."},
		{Name: "setsubtract", names: "set removed", impl: stdlib.SetSubtractFunc, Traits: Strict, Flow: FlowReorders,
			Doc: "Keeps the elements of the first set that are not in the second."},
		{Name: "setunion", names: "set others", impl: stdlib.SetUnionFunc, shortcut: quickUnion, Rule: RuleUnion, Flow: FlowReorders,
			Doc: "Gathers the elements of all of the sets."},
		{Name: "slice", names: "list start end", impl: stdlib.SliceFunc, Traits: Moves, Rule: RuleSlice, Flow: FlowReorders,
			Doc: "Takes the elements from a start index up to, but without, an end index."},
		{Name: "sort", names: "list", impl: stdlib.SortFunc, Rule: RuleSort, Doc: "Orders a list of strings by their code points."},
		{Name: "transpose", names: "map", impl: transpose(), Traits: Strict, Doc: "Swaps the keys and the listed values of a map of lists of strings."},
		{Name: "values", names: "map", impl: stdlib.ValuesFunc, Traits: Moves | Total, Rule: RuleSameElements, Flow: FlowReorders,
			Doc: "Lists the values of a map in the order of its keys."},
		{Name: "zipmap", names: "keys values", impl: stdlib.ZipmapFunc, Traits: Moves, Rule: RuleZipmap, Flow: FlowZips,
			Doc: "Pairs a list of keys with a list of values to make a map."},

		// Encodings.
		{Name: "base64decode", names: "string", impl: parsing(base64Decode), Traits: unmarksInOpenTofu, Doc: "Decodes Base64 that holds UTF-8 text."},
		{Name: "base64encode", names: "string", impl: mapping(base64Encode), Traits: Total | EncodesBase64,
			Doc: "Encodes the UTF-8 bytes of a string as Base64."},
		{Name: "base64gunzip", names: "string", impl: base64Gunzip(), Dialects: dialect.OnlyOpenTofu, Traits: unmarksInOpenTofu,
			Doc: "Decodes Base64 and decompresses the result with gzip."},
		{Name: "base64gzip", names: "string", impl: parsing(base64Gzip), Doc: "Compresses a string with gzip and encodes that as Base64."},
		{Name: "csvdecode", names: "csv", impl: stdlib.CSVDecodeFunc, guard: guardCSV, Traits: Decodes,
			Doc: "Reads CSV as a list of objects, named by its header row."},
		{Name: "jsondecode", names: "json", impl: stdlib.JSONDecodeFunc, guard: guardJSON, Traits: Decodes, Doc: "Reads JSON text as a value."},
		{Name: "jsonencode", names: "value", impl: stdlib.JSONEncodeFunc, guard: guardValue, Traits: Strict | Total | CopiesText,
			Doc: "Writes a value as compact JSON."},
		{Name: "textdecodebase64", names: "base64 encoding", impl: textDecodeBase64(),
			Doc: "Decodes Base64 that holds text in the named character encoding."},
		{Name: "textencodebase64", names: "string encoding", impl: textEncodeBase64(),
			Doc: "Writes a string in the named character encoding, then as Base64."},
		{Name: "urldecode", names: "string", impl: parsing(url.QueryUnescape), Dialects: dialect.OnlyOpenTofu,
			Doc: "Undoes the escapes in the query of a URL."},
		{Name: "urlencode", names: "string", impl: mapping(url.QueryEscape), Doc: "Escapes a string for use in the query of a URL."},
		{Name: "yamldecode", names: "yaml", impl: yaml.YAMLDecodeFunc, guard: guardYAML, Traits: Decodes, Doc: "Reads one YAML document as a value."},
		{Name: "yamlencode", names: "value", impl: yaml.YAMLEncodeFunc, guard: guardYAMLEncode, Traits: Strict | Total | CopiesText,
			Doc: "Writes a value as YAML in block style."},

		// Files and paths.
		{Name: "abspath", names: "path", When: AtPlan, impl: absPath(), Flow: FlowPasses,
			Doc: "Makes a path absolute, starting from the working directory."},
		{Name: "basename", names: "path", impl: mapping(path.Base), Doc: "Keeps the last part of a path."},
		{Name: "dirname", names: "path", impl: mapping(path.Dir), Doc: "Drops the last part of a path."},
		{Name: "file", names: "path", bind: reading(utf8Text), Traits: unmarksInOpenTofu, Doc: "Reads a UTF-8 text file."},
		{Name: "filebase64", names: "path", bind: reading(base64File), Traits: unmarksInOpenTofu, Doc: "Reads a file of any kind as Base64."},
		{Name: "fileexists", names: "path", bind: fileExists, Traits: unmarksInOpenTofu | FindsFiles, Doc: "Tests whether there is a file at a path."},
		{Name: "fileset", names: "directory pattern", bind: fileSet, Traits: unmarksInOpenTofu | FindsFiles,
			Doc: "Finds the files under a directory that match a glob pattern."},
		{Name: "pathexpand", names: "path", When: AtPlan, impl: pathExpand(), Doc: "Replaces a leading ~ with the user's home directory."},
		{Name: "templatefile", names: "path variables", impl: template, Form: FormTemplateFile, Traits: ReadsFiles,
			Doc: "Renders a template file with the given variables."},

		// Time.
		{Name: "formatdate", names: "format timestamp", impl: stdlib.FormatDateFunc, Doc: "Rewrites an RFC 3339 timestamp in a format such as YYYY-MM-DD."},
		{Name: "plantimestamp", When: AtPlan, impl: laterString, Doc: "Gives the time of the plan, in RFC 3339 form."},
		{Name: "timeadd", names: "timestamp duration", impl: stdlib.TimeAddFunc, Doc: "Moves an RFC 3339 timestamp by a duration such as 1h30m."},
		{Name: "timecmp", names: "first second", impl: timeCmp(), Doc: "Gives -1, 0 or 1 as the first timestamp is before, at or after the second."},
		{Name: "timestamp", When: AtApply, impl: laterString, Doc: "Gives the time of the apply, in RFC 3339 form."},

		// Hashes and cryptography.
		{Name: "base64sha256", names: "string", impl: mapping(sha256Base), Doc: "Gives the SHA-256 hash of a string in Base64."},
		{Name: "base64sha512", names: "string", impl: mapping(sha512Base), Doc: "Gives the SHA-512 hash of a string in Base64."},
		{Name: "bcrypt", names: "string cost", When: AtApply, impl: variadic(signature(plain(cty.String), cty.String), param(cty.Number, 0)),
			Doc: "Hashes a password with bcrypt and a new random salt."},
		{Name: "filebase64sha256", names: "path", bind: hashingFile(crypto.SHA256, toBase64), Doc: "Gives the SHA-256 hash of a file in Base64."},
		{Name: "filebase64sha512", names: "path", bind: hashingFile(crypto.SHA512, toBase64), Doc: "Gives the SHA-512 hash of a file in Base64."},
		{Name: "filemd5", names: "path", bind: hashingFile(crypto.MD5, toHex), Doc: "Gives the MD5 hash of a file in hexadecimal."},
		{Name: "filesha1", names: "path", bind: hashingFile(crypto.SHA1, toHex), Doc: "Gives the SHA-1 hash of a file in hexadecimal."},
		{Name: "filesha256", names: "path", bind: hashingFile(crypto.SHA256, toHex), Doc: "Gives the SHA-256 hash of a file in hexadecimal."},
		{Name: "filesha512", names: "path", bind: hashingFile(crypto.SHA512, toHex), Doc: "Gives the SHA-512 hash of a file in hexadecimal."},
		{Name: "md5", names: "string", impl: mapping(md5Hex), Traits: Total, Doc: "Gives the MD5 hash of a string in hexadecimal."},
		{Name: "rsadecrypt", names: "ciphertext private_key", impl: rsaDecrypt(),
			Doc: "Decrypts Base64 ciphertext with an RSA private key, using PKCS #1 v1.5 padding."},
		{Name: "sha1", names: "string", impl: mapping(sha1Hex), Doc: "Gives the SHA-1 hash of a string in hexadecimal."},
		{Name: "sha256", names: "string", impl: mapping(sha256Hex), Doc: "Gives the SHA-256 hash of a string in hexadecimal."},
		{Name: "sha512", names: "string", impl: mapping(sha512Hex), Doc: "Gives the SHA-512 hash of a string in hexadecimal."},
		{Name: "uuid", When: AtApply, impl: laterString, Doc: "Makes a new random UUID at every apply."},
		{Name: "uuidv5", names: "namespace name", impl: uuidV5(), Doc: "Derives a UUID from a name and a namespace: dns, url, oid, x500 or a UUID."},

		// Networks.
		{Name: "cidrcontains", names: "prefix address_or_prefix", impl: cidrContains(), Dialects: dialect.OnlyOpenTofu,
			Doc: "Tests whether an address or a network lies inside a network."},
		{Name: "cidrhost", names: "prefix host_number", impl: cidrHost(),
			Doc: "Gives the numbered address of a network; negative numbers count from its end."},
		{Name: "cidrnetmask", names: "prefix", impl: parsing(cidrNetmask), Doc: "Gives the dotted mask of an IPv4 network."},
		{Name: "cidrsubnet", names: "prefix new_bits subnet_number", impl: cidrSubnet(),
			Doc: "Lengthens a network's prefix by some bits and picks one of the subnets."},
		{Name: "cidrsubnets", names: "prefix new_bits", impl: cidrSubnets(), Doc: "Lays out subnets of the given sizes one after another in a network."},

		// Types and marks.
		{Name: "can", names: "expression", impl: define(signature(params{expression}, cty.Bool)), Form: FormCan,
			Doc: "Tests whether an expression evaluates without an error."},
		{Name: "convert", names: "value type", impl: define(signature(params{expression, expression}, dynamic)), Dialects: dialect.OnlyTerraform, Form: FormConvert,
			Doc: "Converts a value to a type, written as in a variable block."},
		{Name: "ephemeralasnull", names: "value", impl: ephemeralAsNull(d), Traits: Moves | Total | Unmarks, Flow: FlowPasses,
			Doc: "Replaces each ephemeral part of a value with null."},
		{Name: "issensitive", names: "value", impl: isSensitive(d), Traits: Unmarks, Doc: "Tests whether a value as a whole is sensitive."},
		{Name: "nonsensitive", names: "value", impl: nonSensitive(), Traits: Picks | Total | Unmarks, Rule: RuleMarks, Flow: FlowPasses,
			Doc: "Lets a sensitive value be shown."},
		{Name: "sensitive", names: "value", impl: sensitive(), Traits: Picks | Total | Hides | KeepsType, Rule: RuleMarks, Flow: FlowPasses,
			Doc: "Hides a value, and all that is computed from it, in plans."},
		{Name: "tobool", names: "value", impl: to(cty.Bool), Traits: Picks | unmarksInOpenTofu, Rule: RuleConversion, Doc: "Converts a value to a bool."},
		{Name: "tolist", names: "value", impl: to(cty.List(dynamic)), guard: guardNumbers, Traits: Picks | Total | unmarksInOpenTofu | KeepsType, Rule: RuleConversion, Flow: FlowPasses,
			Doc: "Converts a value to a list, with one type for all elements."},
		{Name: "tomap", names: "value", impl: to(cty.Map(dynamic)), guard: guardNumbers, Traits: Picks | Total | unmarksInOpenTofu | KeepsType, Rule: RuleConversion, Flow: FlowPasses,
			Doc: "Converts a value to a map, with one type for all elements."},
		{Name: "tonumber", names: "value", impl: to(cty.Number), guard: guardDigits, Traits: Picks | unmarksInOpenTofu, Rule: RuleConversion,
			Doc: "Converts a value to a number."},
		{Name: "toset", names: "value", impl: to(cty.Set(dynamic)), guard: guardSet, Traits: Picks | Total | unmarksInOpenTofu | KeepsType, Rule: RuleConversion, Flow: FlowReorders,
			Doc: "Converts a value to a set, losing order and repeats."},
		{Name: "tostring", names: "value", impl: to(cty.String), Traits: Picks | Total | unmarksInOpenTofu, Rule: RuleConversion,
			Doc: "Converts a value to a string."},
		{Name: "try", names: "expressions", impl: variadic(signature(nil, dynamic), expression), Form: FormTry, Traits: KeepsType, Flow: FlowPasses,
			Doc: "Gives the first of the expressions that evaluates without an error."},
	}
}
