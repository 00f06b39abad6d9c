package fetch

import (
	"errors"
	"net/url"
	"regexp"
	"strings"

	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// firstError returns the summary and the detail of the first error that the program printed. Both may be empty.
func (e *exitError) firstError() (summary, detail string) {
	_, rest, _ := strings.Cut(e.stderr, "Error: ")
	summary, detail, _ = strings.Cut(rest, "\n")
	detail, _, _ = strings.Cut(detail, "\nError: ")
	return strings.TrimSpace(summary), detail
}

// summary is all that may be shown of a run in the user's root. The details may quote the configuration, and with it a secret.
func (e *exitError) summary() string {
	if summary, _ := e.firstError(); summary != "" {
		return summary
	}
	return e.cause.Error()
}

var (
	// scratchNoise matches what speaks of the scratch root, which the user never sees.
	scratchNoise = regexp.MustCompile(`(?m)^ +on \S+ line \d+.*$|^ +\d+: .*$|Cloning\s+into\s+'[^']*'\.\.\.|` +
		`Could not download module "m\d+"\s+\(\S+\)\s+source\s+code\s+from\s+\S+|\s+\(main\.tf:\d+\)|\s+\(from main\.tf:\d+\)|(?s:To see which modules.*)`)
	scratchCall = regexp.MustCompile(`([Mm]odule)\s+"m\d+"`)
	userInURL   = regexp.MustCompile(`://\S*@|\S+:\S+@`)
	queryInURL  = regexp.MustCompile(`\?[\w-]+=[^\s'"]*`)
)

// maxDetail keeps a server's error page out of the message.
const maxDetail = 500

// explain returns why a run in a scratch root failed, on one line. address is what it was asked for.
// Programs quote that in several spellings, so its credentials are taken out as text, and so are those of any URL.
func explain(err error, address string) error {
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		return err
	}
	summary, detail := exit.firstError()
	text := summary + ": " + scratchCall.ReplaceAllString(scratchNoise.ReplaceAllString(detail, ""), "$1")
	if summary == "" {
		text = exit.cause.Error() + ": " + exit.stderr
	}
	text = userInURL.ReplaceAllStringFunc(text, func(match string) string {
		if scheme, _, isURL := strings.Cut(match, "://"); isURL {
			return scheme + "://"
		}
		return ""
	})
	text = queryInURL.ReplaceAllString(text, "")
	for _, secret := range credentialsIn(address) {
		text = strings.ReplaceAll(text, secret, "…")
	}
	text = strings.TrimRight(strings.Join(strings.Fields(text), " "), ": ")
	if len(text) > maxDetail {
		text = strings.ToValidUTF8(text[:maxDetail], "") + "…"
	}
	return errors.New(value.Printable(text))
}

// minCredential spares words such as git and 1, which are no secrets and occur in any message.
const minCredential = 4

// credentialsIn returns the pieces of an address that [workspace.Source.String] leaves out, as written and decoded.
func credentialsIn(address string) []string {
	shown := workspace.Source{Address: address}.String()
	var pieces []string
	for piece := range strings.FieldsFuncSeq(address, func(r rune) bool { return strings.ContainsRune(":/@?&=#", r) }) {
		if len(piece) < minCredential || strings.Contains(shown, piece) {
			continue
		}
		pieces = append(pieces, piece)
		if decoded, err := url.QueryUnescape(piece); err == nil {
			pieces = append(pieces, decoded)
		}
	}
	return pieces
}
