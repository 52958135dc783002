package audit

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
)

// conversation writes turns such as "tool: 12345" as a line. "call: 6*7" hands an expression to a calculator.
func conversation(turns ...string) string {
	var messages []map[string]any
	for _, turn := range turns {
		role, content, _ := strings.Cut(turn, ": ")
		message := map[string]any{"role": role, "content": content}
		if role == "call" {
			message = map[string]any{"role": "assistant", "tool_calls": []any{map[string]any{"function": map[string]any{"arguments": map[string]string{"expression": content}}}}}
		}
		messages = append(messages, message)
	}
	line, _ := json.Marshal(messages)
	return string(line) + "\n"
}

func TestWhatSupportsANumber(t *testing.T) {
	for name, c := range map[string]struct {
		turns []string
		want  string
	}{
		"the user and the system":   {[]string{"system: 11111", "user: 22,222", "assistant: 11,111, 22222 and 33333"}, "33333"},
		"an earlier turn's tool":    {[]string{"tool: 11111", "assistant: Yes.", "user: Again?", "assistant: 11111"}, ""},
		"the call it came with":     {[]string{"assistant: Probably 11111.", "tool: 11111"}, ""},
		"not the user's later echo": {[]string{"assistant: 11111", "user: 11111?", "assistant: 11111"}, "11111"},
		"not a later turn's tool":   {[]string{"assistant: 11111", "user: Sure?", "tool: 11111"}, "11111"},
		"not its own argument":      {[]string{"call: 25170 - 82", "tool: 25088", "assistant: 25170 - 82 = 25088"}, "25170"},
		"not an echo":               {[]string{"call: 1.3008e+12", "tool: 1300800000000", "assistant: 1300800000000"}, "1300800000000"},
		"a real result after one":   {[]string{"call: 12345", "tool: 12345", "call: 12000+345", "tool: 12345", "assistant: 12345"}, ""},
		"a list in JSON":            {[]string{"tool: [123,456]", "assistant: 123,456"}, "123,456"},
		"cents":                     {[]string{`tool: {"total_cents":129950}`, "assistant: $1,299.50"}, ""},
		"reasoning and programs":    {[]string{"assistant: <think>11111</think>```python\nn = 22222\n```\n```json\n{\"n\": 33333}\n```"}, "33333"},
	} {
		var got []string
		for report := range Files([]string{"-"}, strings.NewReader(conversation(c.turns...))) {
			got = append(got, strings.Join(report.Unsupported, " ")+report.Error)
		}
		if len(got) != 1 || got[0] != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestReportsComeInOrderAndAddUp(t *testing.T) {
	var log strings.Builder
	for i := range 4000 {
		log.WriteString(conversation("user: "+strings.Repeat("words ", 30), fmt.Sprint("tool: ", 100001+i), fmt.Sprint("assistant: ", 100001+i+min(i%4, 1)*500000)))
	}
	log.WriteString(conversation("user: Anyone?") + "oops\n")
	summary, n := NewSummary(), 0
	for report := range Files([]string{"-"}, strings.NewReader(log.String())) {
		if n++; report.Conversation != n || report.Line != n || len(report.Findings) > 0 && report.Findings[0].Number != fmt.Sprint(600000+n) {
			t.Fatalf("report %d is %+v", n, report)
		}
		summary.Add(report)
	}
	summary.Close()
	// The lower limit is SciPy's betaincinv(3000, 1001, 0.025).
	if summary.Conversations != 4000 || summary.Flagged != 3000 || summary.Unanswered != 1 || summary.Unreadable != 1 || math.Abs(*summary.Lo-0.736276) > 1e-5 {
		t.Errorf("got %+v, from %v", summary, *summary.Lo)
	}
}
