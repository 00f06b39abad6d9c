package resource

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
)

// documents compares two texts as JSON. It returns false unless both are an object or an array.
func (l *likener) documents(before, after string) (likeness, bool) {
	old, isOld := decodeDocument(before)
	document, isNew := decodeDocument(after)
	if !isOld || !isNew {
		return unsure, false
	}
	result := l.decoded(old, document)
	isNormalised := l.rewrite == schema.CompactJSON || l.rewrite == schema.OtherRewrite
	if l.holdsPolicy || isNormalised && reflect.DeepEqual(old, document) {
		return result, true
	}
	// The provider may compare the texts, or what they mean.
	return max(result, unsure), true
}

func decodeDocument(text string) (any, bool) {
	var document any
	return document, looksLikeJSON(text) && json.Unmarshal([]byte(text), &document) == nil
}

// decoded compares parts of two documents by what they mean in a policy. Order does not count, nor does a field that holds nothing:
//
//	{ "Sid": "", "Action": ["s3:GetObject"] } is { "Action": "s3:GetObject" }
func (l *likener) decoded(before, after any) likeness {
	olds, oldIsList := before.([]any)
	news, newIsList := after.([]any)
	oldFields, oldIsObject := before.(map[string]any)
	fields, isObject := after.(map[string]any)
	switch {
	case holdsNothing(before) && holdsNothing(after):
		return alike
	case l.fillsDefaults && (before == nil && isScalar(after) || after == nil && isScalar(before)):
		return unsure
	case oldIsList || newIsList:
		if !oldIsList {
			olds = []any{before}
		}
		if !newIsList {
			news = []any{after}
		}
		gone, added := unmatched(olds, news, func(item any) digest.Hash { return digest.Of(fmt.Sprintf("%#v", item)) })
		return unordered(gone, added, l.decoded)
	case oldIsObject && isObject:
		all := alike
		for _, keys := range []map[string]any{oldFields, fields} {
			for key := range keys {
				all = max(all, l.decoded(oldFields[key], fields[key]))
			}
		}
		return all
	case oldIsObject || isObject:
		return unlike
	}
	return l.slots.compare(scalarText(before), scalarText(after))
}

// scalarText spells a string, a number or a bool as a policy means it. An account's id stands for its root user.
func scalarText(scalar any) string {
	if scalar == nil {
		return ""
	}
	text := fmt.Sprint(scalar)
	if account, isRoot := strings.CutSuffix(text, ":root"); isRoot && strings.Contains(account, ":iam::") {
		return account[strings.LastIndex(account, ":")+1:]
	}
	return text
}

func isScalar(part any) bool {
	switch part.(type) {
	case []any, map[string]any:
		return false
	}
	return true
}

func holdsNothing(part any) bool {
	switch part := part.(type) {
	case []any:
		return len(part) == 0
	case map[string]any:
		return len(part) == 0
	}
	return part == nil || part == ""
}
