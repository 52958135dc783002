package llm

import (
	"regexp"
	"strings"
)

var (
	reasoningOpen  = regexp.MustCompile(`(?i)<(?:think|thinking|thought|reasoning)>`)
	reasoningClose = regexp.MustCompile(`(?i)</(?:think|thinking|thought|reasoning)>`)
)

// BlankReasoning replaces inline reasoning blocks with line breaks, byte for
// byte, so that a scorer never reads them and its offsets still fit the stored
// text. An unclosed block runs to the end; a closing tag with no opening one,
// as chat templates leave it, closes a block that began at the start.
func BlankReasoning(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	var blanked []byte
	for at := 0; at < len(text); {
		rest := text[at:]
		opening, closing := reasoningOpen.FindStringIndex(rest), reasoningClose.FindStringIndex(rest)
		if opening == nil && closing == nil {
			break
		}
		start, end := 0, len(rest)
		if closing != nil {
			end = closing[1]
		}
		if opening != nil && opening[0] < end {
			start = opening[0]
		}
		if blanked == nil {
			blanked = []byte(text)
		}
		for i := at + start; i < at+end; i++ {
			blanked[i] = '\n'
		}
		at += end
	}
	if blanked == nil {
		return text
	}
	return string(blanked)
}
