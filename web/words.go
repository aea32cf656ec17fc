package web

import (
	"fmt"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

// ago writes how long before now something happened, in the one unit that matters.
func ago(then, now time.Time) string {
	const day = 24 * time.Hour
	switch elapsed := now.Sub(then); {
	case elapsed < time.Minute:
		return "just now"
	case elapsed < time.Hour:
		return fmt.Sprintf("%dm ago", elapsed/time.Minute)
	case elapsed < day:
		return fmt.Sprintf("%dh ago", elapsed/time.Hour)
	case elapsed < 30*day:
		return fmt.Sprintf("%dd ago", elapsed/day)
	default:
		return then.Format("2 Jan 2006")
	}
}

func laneName(lane task.Lane) string {
	return sentence(task.Status(lane).Words())
}

func priorityName(priority int32) string {
	return [...]string{"Critical", "High", "Medium", "Low", "Backlog"}[priority]
}

func priorities() []int32 {
	return []int32{0, 1, 2, 3, 4}
}

func sentence(text string) string {
	return domain.Sentence(text)
}

// phrase is a stretch of a hint: words, or a command to show as code.
type phrase struct {
	text   string
	isCode bool
}

func phrases(hint string) []phrase {
	if strings.HasPrefix(hint, "sinaris ") {
		return []phrase{{text: hint, isCode: true}}
	}
	var parts []phrase
	for i, text := range strings.Split(sentence(hint), "`") {
		parts = append(parts, phrase{text: text, isCode: i%2 == 1})
	}
	return parts
}
