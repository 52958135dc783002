package support

import (
	"regexp"
	"strings"

	"assay/internal/exact"
)

var (
	// A token is the run of characters around a number up to a space or a bracket.
	identifierToken = regexp.MustCompile(`://|^www\.|\w@\w|\d:\d\d|^[~.]?/\w|\pL/\d+(?:/|$)|\d\.[a-z]{2,4}$|` +
		`^\d{4}[-/.]\d\d?[-/.]\d\d?|^\d\d?[-/.]\d\d?[-/.]\d{2,4}$|^\d+(?:-\d+){2,}$|^\d{5}-\d{4}$|^(?:19|20)\d\d-\d+$|` +
		`^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:t?\d{4,6}z?)?$`)
	dotted        = regexp.MustCompile(`^v?\d+(?:\.\d+){2,}$`)
	address       = regexp.MustCompile(`^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)$`)
	gluedBefore   = regexp.MustCompile(`(?:\pL[-_]?|\pL\d+[-_]|[#№])$`)
	notGlued      = regexp.MustCompile(`(?:\b(?:usd|eur|gbp|rs|r)|\dx|\\[a-z]+|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}])$`)
	gluedAfter    = regexp.MustCompile(`^(?:[a-wyz][a-z]*\d|-[a-z]*\d+[a-z]|-[a-z]+\d|_\w)`)
	namedAsNumber = regexp.MustCompile(`(?:\b(?:id|ids|identifier|uuid|ref|sku|isbn|issn|doi|pid|pin|otp|zip|postcode|port|phone|tel|fax|ext|version|build|timestamp|code|iban|no\.|` +
		`(?:order|ticket|invoice|account|case|tracking|confirmation|reference|serial|booking|reservation|flight|phone|card|policy|part|model|customer|transaction|routing) (?:number|no|num))\b|_id)` +
		`(?:[\s:=*"'` + "`" + `.#]|\b(?:is|was)\b)*$` +
		`|\b(?:order|ticket|invoice|account|case|issue|pr|bug|reference|booking|flight|job|run|commit|user|customer|transaction|year|error|rfc|iso|room|suite|box|ending in)[\s*` + "`" + `]*$` +
		`|\b(?:call|dial|text|reach)(?: \w+){0,2}(?: at| on) \+?$|(?:^|[a-z:] )\+$`)
	era       = regexp.MustCompile(`^ ?(?:bce?|ad|ce|bp)\b`)
	stateCode = regexp.MustCompile(`[a-z], [A-Z]{2} $`)
	dialling  = regexp.MustCompile(`\+\d{1,3}[ -](?:\(?\d+\)?[ -])*$|\(\d{3}\) ?$`)
)

// isNotQuantity reports whether a number is part of a date, a time, an address or an identifier.
func isNotQuantity(text string, n exact.Number) bool {
	written := text[n.Start:n.End]
	before, after := context(text, n)
	if era.MatchString(after) || dialling.MatchString(before) {
		return true
	}
	token := tokenAround(before, written, after)
	if dotted.MatchString(token) {
		return token != written || address.MatchString(token)
	}
	// Identifiers are not written with commas between thousands.
	if n.Grouped && !n.Loose {
		return false
	}
	if identifierToken.MatchString(token) || gluedAfter.MatchString(after) || gluedBefore.MatchString(before) && !notGlued.MatchString(before) {
		return true
	}
	if n.Exponent != 0 {
		return strings.HasSuffix(strings.TrimRight(before, ": "), "version") || strings.HasSuffix(before, "arxiv:")
	}
	return written[0] == '0' || namedAsNumber.MatchString(before) ||
		len(written) == 5 && stateCode.MatchString(text[max(0, n.Start-8):n.Start])
}

func tokenAround(before, written, after string) string {
	const breaks = " \t\r\n()[]{}<>\"'`*|,;"
	before = before[strings.LastIndexAny(before, breaks)+1:]
	if end := strings.IndexAny(after, breaks); end >= 0 {
		after = after[:end]
	}
	return before + written + strings.TrimRight(after, ".:!?")
}
