package secret

import (
	"slices"
	"strings"
	"unicode"
)

// nouns make a name a secret's, also as the end of a word, as in PGPASSWORD.
var nouns = []string{
	"password", "passwords", "passwd", "passphrase", "secret", "secrets", "token", "credential", "credentials",
	"apikey", "secretkey", "privatekey", "accesskey", "connectionstring",
}

// shortNouns count only as whole words, so that bypass and insensitive don't.
var shortNouns = setOf("pass pw pwd psk creds sensitive")

// pairs are secrets whose words are harmless alone.
var pairs = map[string]map[string]bool{
	"key":    keyKinds,
	"keys":   keyKinds,
	"string": setOf("connection"),
}

var keyKinds = setOf("access account admin api app application auth client encryption hmac license master preshared private shared signing")

// properties follow a noun in the name of something that only describes a secret, as in secret_arn.
var properties = setOf(`
	access account action actions age algorithm alias annotations arn arns attribute audience authentication backend binding bindings bucket changes
	class config configuration count create creation date days delivery description dir disabled driver duration enable
	enabled endpoint engine expiration expires expiry field file filename files format hours iam id identifier ids issuer kind kms labels
	len length lifetime limit location manager max member members method min minutes mode mount name names namespace operator options parameter
	path paths pattern period permissions policies policy prefix prevention project provider recovery ref reference region
	required requirements reset role roles rotation rule rules schedule scope scopes seconds settings size source spec stages status store suffix
	tags threshold thresholds time timeout trigger ttl type types units uri url usage use user username validity version versions volume window`)

// verbs start the name of a switch or a limit, as in create_password and max_token.
var verbs = setOf("allow attach create creation disable enable enabled generate has ignore is manage max min num require rotate skip use")

// prepositions make the noun after them a mere circumstance, as in role_for_token.
var prepositions = setOf("beside by for per via with without")

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// IsName reports whether a name says that its value is a secret. DB_PASSWORD,
// apiKey and secret_string do. kms_key_id, token_ttl and secret_arn don't.
func IsName(name string) bool {
	if !hasStem(name) {
		return false
	}
	words := wordsOf(name)
	if len(words) == 0 || verbs[words[0]] {
		return false
	}
	// The last word that means anything decides: secret_access_key is one, and password_secret_id is not.
	for i, word := range slices.Backward(words) {
		previous := words[max(0, i-1)]
		isSubject := isNoun(word) && !prepositions[previous]
		if isSubject || pairs[word][previous] {
			return true
		}
		if properties[word] {
			return false
		}
	}
	return false
}

// describes reports whether a name is that of a property, such as location or kms_key_id, and not a secret's.
func describes(name string) bool {
	words := wordsOf(name[:min(len(name), maxName)])
	return len(words) > 0 && properties[words[len(words)-1]]
}

func isNoun(word string) bool {
	return shortNouns[word] || slices.ContainsFunc(nouns, func(noun string) bool { return strings.HasSuffix(word, noun) })
}

// stems has a part of every noun and pair, to turn most names away before they are split.
var stems = []string{"pass", "pw", "psk", "secret", "token", "cred", "key", "sensitive", "connection"}

// maxName is the length from which a key is taken for data, and not for a name.
const maxName = 256

func hasStem(name string) bool {
	if len(name) > maxName {
		return false
	}
	lower := strings.ToLower(name)
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(lower, stem) })
}

// wordsOf splits a name at all but letters, and where a capital follows a small letter. The words are in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// A label names the content beside it: { name = "DB_PASSWORD", value = "hunter2" }.
var (
	labels   = []string{"name", "key", "Name", "Key"}
	contents = setOf("value Value default data content string_data")
)
