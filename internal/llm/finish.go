package llm

import "strings"

// ParseFinish reads a stored finish reason in any provider's words. A word that
// it does not know is FinishOther, and so never a whole answer.
func ParseFinish(reason string) Finish {
	switch strings.ToLower(strings.TrimSpace(reason)) {
	case "":
		return FinishUnknown
	case "stop", "end_turn", "stop_sequence":
		return FinishStop
	case "tool_calls", "function_call", "tool_use":
		return FinishTools
	case "length", "max_tokens", "model_context_window_exceeded":
		return FinishLength
	case "refusal", "content_filter", "safety", "recitation", "blocklist", "prohibited_content", "spii":
		return FinishRefusal
	}
	return FinishOther
}
