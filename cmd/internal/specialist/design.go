package specialist

import (
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
	"github.com/sinaris/sinaris/domain/pipeline"
)

// Design fills a design's template from a plan. Nothing that the model wrote can add a section, a task or a check of its own.
func Design(template string, plan pipeline.Plan) string {
	var text strings.Builder
	head, _, _ := strings.Cut(template, "\n## ")
	text.WriteString(head)
	for _, section := range designSections() {
		fmt.Fprintf(&text, "\n## %s\n\n%s\n", section, paragraph(plan.Design[section]))
		if section == "Non-goals" {
			text.WriteString("\n## Acceptance criteria\n\n")
			for _, step := range plan.Steps {
				fmt.Fprintf(&text, "- %s\n", paragraph(step.Criterion))
			}
		}
	}
	text.WriteString("\n## Tasks\n")
	for _, step := range plan.Steps {
		text.WriteString(task(step))
	}
	return text.String()
}

func task(step pipeline.PlanStep) string {
	text := fmt.Sprintf("\n### %s: %s\n\n", step.Key, paragraph(step.Title))
	if step.Detail != "" {
		text += "Approach: " + domain.OneLine(step.Detail) + "\n\n"
	}
	if len(step.Needs) > 0 {
		text += "- Depends on: " + strings.Join(step.Needs, ", ") + "\n"
	}
	if len(step.Paths) > 0 {
		text += "- Paths: " + strings.Join(domain.Map(step.Paths, markdown.Code), ", ") + "\n"
	}
	text += "- Criterion: " + paragraph(step.Criterion) + "\n"
	if step.Check != "" {
		text += "  - Check: " + markdown.Code(step.Check) + "\n"
	}
	return text
}

// paragraph keeps a text's inline Markdown, on one line that cannot start a block.
func paragraph(text string) string {
	if text = domain.OneLine(text); strings.IndexAny(text, "#<>-~=") == 0 || strings.HasPrefix(text, "```") {
		return `\` + text
	}
	return text
}
