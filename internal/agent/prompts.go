package agent

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"assay/internal/exact"
	"assay/internal/llm"
)

// No wording here may hold a number that a model could copy as its answer.
// Fixed text comes first in each prompt, so that a server can cache it.
const (
	defaultSystem = "Answer questions accurately and briefly."

	stepRules = `You have an exact calculator. Never do arithmetic yourself. Reply with one JSON step at a time.
action: "calculate", "convert", or "finish" when no further result is needed.
expression: to calculate, numbers joined by + - * / ^ mod; to convert, an amount, its unit, "to" and the new unit.`
	labelRule  = "\nlabel: what the result is, in a few words."
	nativeRule = "Use the tools for all arithmetic."

	resultPrefix  = "Result: "
	refusedPrefix = "Refused: "
	cutMark       = " (cut)"
	nextStep      = "\nTake the next step, or finish."
	badStep       = "That was not one JSON step. Reply with the JSON object alone."

	questionHeading = "Question: "
	factsHeading    = "\n\nCalculator results:\n"
	answerRequest   = "\n\nAnswer the question in one sentence."

	selectRules    = `Choose the calculator result that answers the question. Reply in JSON with its letter as "choice", or NONE if none does.`
	optionsHeading = "\n\nResults:\n"
	orderHeading   = "\n\nBy size: "
	none           = "NONE"
)

// The actions of a step, which are also the names of the native tools.
const (
	calculate = "calculate"
	convert   = "convert"
	finish    = "finish"
)

// A field is one string property of a schema. Its order is the order in which a model writes.
type field struct{ name, rules string }

var (
	actionField     = field{"action", `"enum":["calculate","convert","finish"]`}
	stepField       = field{"expression", `"maxLength":96`}
	stepLabelField  = field{"label", `"maxLength":48`}
	expressionField = field{"expression", `"description":"Numbers joined by + - * / ^ mod, with brackets, floor, min or max"`}
	amountField     = field{"amount", `"description":"The number to convert"`}
	fromField       = field{"from", `"description":"Its unit"`}
	toField         = field{"to", `"description":"The unit wanted"`}
	labelField      = field{"label", `"description":"What the result is, in a few words"`}
)

func schema(fields ...field) json.RawMessage {
	var properties, required []string
	for _, f := range fields {
		properties = append(properties, fmt.Sprintf(`%q:{"type":"string",%s}`, f.name, f.rules))
		required = append(required, fmt.Sprintf("%q", f.name))
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(required, ","))
}

func (c Config) labelled(label field, fields ...field) json.RawMessage {
	if !c.NoLabels {
		fields = append(fields, label)
	}
	return schema(fields...)
}

func (c Config) stepSchema() json.RawMessage {
	return c.labelled(stepLabelField, actionField, stepField)
}

func (c Config) tools() []llm.Tool {
	return []llm.Tool{
		{Name: calculate, Description: "Evaluate an arithmetic expression exactly.", Parameters: c.labelled(labelField, expressionField)},
		{Name: convert, Description: "Convert an amount between units exactly.", Parameters: c.labelled(labelField, amountField, fromField, toField)},
	}
}

func choiceSchema(options []Option) json.RawMessage {
	var letters strings.Builder
	for _, option := range options {
		fmt.Fprintf(&letters, "%q,", option.Letter)
	}
	return schema(field{"choice", fmt.Sprintf(`"enum":[%s%q]`, letters.String(), none)})
}

// opening starts a conversation. The rules, if any, follow the system prompt.
func (c Config) opening(rules, prompt string) []llm.Message {
	system := c.SystemPrompt
	if system == "" {
		system = defaultSystem
	}
	if rules != "" {
		system += "\n" + rules
	}
	return []llm.Message{{Role: llm.System, Content: system}, {Role: llm.User, Content: prompt}}
}

func (c Config) stepRules() string {
	if c.NoLabels {
		return stepRules
	}
	return stepRules + labelRule
}

// nativeRules is empty under a user's own system prompt, which then stands alone as it would in their agent.
func (c Config) nativeRules() string {
	if c.SystemPrompt != "" {
		return ""
	}
	return nativeRule
}

func synthesisPrompt(question string, facts []Step) string {
	if len(facts) == 0 {
		return question
	}
	lines := make([]string, len(facts))
	for i, fact := range facts {
		lines[i] = fact.String()
	}
	return questionHeading + question + factsHeading + strings.Join(lines, "\n") + answerRequest
}

func selectionPrompt(question string, s *Selection) string {
	lines := make([]string, len(s.Options))
	for i, option := range s.Options {
		lines[i] = option.Letter + ": " + option.Text
	}
	prompt := questionHeading + question + optionsHeading + strings.Join(lines, "\n")
	if s.Order != "" {
		prompt += orderHeading + s.Order
	}
	return prompt
}

// Wording returns every fixed text that the arm can send.
func (c Config) Wording() []string {
	system := func(rules string) string { return c.opening(rules, "")[0].Content }
	if c.Arm == Unaided {
		return []string{system("")}
	}
	texts := []string{system(""), questionHeading + factsHeading + cutMark + answerRequest}
	if c.Arm == Native {
		texts = append(texts, system(c.nativeRules()), refusedPrefix)
		for _, tool := range c.tools() {
			texts = append(texts, tool.Name+" "+tool.Description+" "+string(tool.Parameters))
		}
		return texts
	}
	texts = append(texts, system(c.stepRules()), string(c.stepSchema()), resultPrefix+refusedPrefix+nextStep, badStep)
	if c.Arm == Select {
		texts = append(texts, system(selectRules), optionsHeading+orderHeading, string(choiceSchema(nil)))
	}
	return texts
}

var longDigits = regexp.MustCompile(`[.,]?\d{5,}`)

// groupNumbers groups the thousands of long numbers in a model's own words.
func groupNumbers(text string) string {
	return longDigits.ReplaceAllStringFunc(text, func(digits string) string {
		if digits[0] == '.' || digits[0] == ',' {
			return digits
		}
		return exact.Group(digits)
	})
}
