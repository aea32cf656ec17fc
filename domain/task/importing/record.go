package importing

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/markdown"
	"github.com/sinaris/sinaris/domain/task"
)

// Record is a task as another tool had it, already put in our terms.
type Record struct {
	ExternalID string           `json:"external_id" doc:"Its id in the other tool. Edges and later imports go by it."`
	Place      string           `json:"place,omitempty" doc:"Where it was read, such as \"line 12\", for warnings."`
	Title      string           `json:"title"`
	Body       string           `json:"body,omitempty"`
	Status     task.Status      `json:"status" enum:"open,deferred,in_progress,in_review,done,failed,cancelled"`
	Priority   *int32           `json:"priority,omitempty" minimum:"0" maximum:"4" doc:"By default its parent's, or else 2."`
	Parent     string           `json:"parent,omitempty"`
	DependsOn  []string         `json:"depends_on,omitempty"`
	Criteria   []task.Criterion `json:"criteria,omitempty"`
	Labels     []string         `json:"labels,omitempty"`
	CreatedAt  time.Time        `json:"created_at,omitzero"`
	UpdatedAt  time.Time        `json:"updated_at,omitzero" doc:"A record older than the one imported before changes nothing."`
	ClosedAt   time.Time        `json:"closed_at,omitzero"`
	Comments   []Comment        `json:"comments,omitempty" doc:"They become notes. A later import adds those that are new."`
}

// Comment is what someone said of a task in another tool.
type Comment struct {
	Author    string    `json:"author,omitempty"`
	Body      string    `json:"body"`
	CreatedAt time.Time `json:"created_at,omitzero"`
}

// transcript returns its comments as notes on a task.
func (r Record) transcript(id domain.TaskID) channel.Transcript {
	t := channel.Transcript{Subject: id.String(), Type: task.NoteType, Event: feed.TaskNoted, Summary: "imported a note on"}
	for _, comment := range r.Comments {
		text := domain.Prose(storable(comment.Body))
		if author := strings.TrimPrefix(domain.OneLine(storable(comment.Author)), "@"); author != "" && text != "" {
			text = markdown.Plain(author) + " wrote:\n\n" + text
		}
		for part := range slices.Chunk([]rune(text), domain.MaxEntryLength) {
			t.Messages = append(t.Messages, channel.Message{Body: string(part), At: storableTime(comment.CreatedAt)})
		}
	}
	return t
}

// name is how a warning or a refusal points at the record.
func (r Record) name() string {
	if r.Place == "" {
		return r.ExternalID
	}
	return r.Place + ": " + r.ExternalID
}

// check refuses what cannot be repaired.
func (r Record) check() error {
	problems := []error{
		domain.RequireText("external id", r.ExternalID, domain.MaxTitleLength),
		task.CheckPriority(domain.ValueOr(r.Priority, task.DefaultPriority)),
		domain.CheckCount("dependencies", len(r.DependsOn), domain.MaxDependencies),
		domain.CheckCount("bytes of text", len(r.Title)+len(r.Body), domain.MaxRequestBytes),
	}
	if !slices.Contains([]task.Status{task.Open, task.Deferred, task.InProgress, task.InReview, task.Done, task.Failed, task.Cancelled}, r.Status) {
		problems = append(problems, domain.Errorf(domain.Invalid, "a task cannot be imported as %q", r.Status))
	}
	if err := domain.FirstProblem(problems...); err != nil {
		return domain.Errorf(domain.CodeOf(err), "%s: %s", cmp.Or(r.Place, r.ExternalID, "a record"), err).
			Next("mend it and import again; nothing was stored")
	}
	return nil
}

// content returns the record as a task can hold it.
// What is too long for its field stays whole in the body.
func (r Record) content() task.Content {
	c := task.Content{
		Title: storable(r.Title), Body: storable(r.Body), Priority: domain.ValueOr(r.Priority, task.DefaultPriority),
		Labels: domain.Map(r.Labels, storable),
		Criteria: domain.Map(r.Criteria, func(criterion task.Criterion) task.Criterion {
			return task.Criterion{Text: storable(criterion.Text), Check: storable(criterion.Check)}
		}),
	}.Tidied()

	sections := []string{c.Body}
	if title := []rune(c.Title); len(title) > domain.MaxTitleLength {
		sections = []string{c.Title, c.Body}
		c.Title = string(title[:domain.MaxTitleLength-1]) + "…"
	}
	c.Title = cmp.Or(c.Title, domain.OneLine(r.ExternalID))

	c.Criteria = keepFitting(c.Criteria, &sections, "Criterion", domain.MaxLineLength, func(criterion task.Criterion) string {
		return strings.TrimSpace(criterion.Text + "\n" + criterion.Check)
	})
	c.Labels = keepFitting(c.Labels, &sections, "Label", domain.MaxNameLength, func(label string) string { return label })
	c.Body = domain.Prose(strings.Join(sections, "\n\n"))
	return c
}

// keepFitting returns the items that a task's list can hold, and adds the others to the body's sections.
func keepFitting[T any](items []T, sections *[]string, noun string, limit int, text func(T) string) []T {
	kept := []T{}
	for _, item := range items {
		switch written := text(item); {
		case written == "":
		case len(kept) < domain.MaxListLength && utf8.RuneCountInString(written) <= limit:
			kept = append(kept, item)
		default:
			*sections = append(*sections, fmt.Sprintf("%s: %s", noun, written))
		}
	}
	return kept
}

func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
}

// digest changes when importing the record again would change its task.
func (r Record) digest() []byte {
	r.Place, r.CreatedAt, r.UpdatedAt, r.ClosedAt, r.Comments = "", time.Time{}, time.Time{}, time.Time{}, nil
	encoded, _ := json.Marshal(r) //nolint:errchkjson // With its times cleared, it always encodes.
	sum := sha256.Sum256(encoded)
	return sum[:]
}

// storableTime returns t as Postgres will keep it, or the zero time if no backlog could hold such a date.
func storableTime(t time.Time) time.Time {
	if t.Year() < 1970 || t.Year() > 9000 {
		return time.Time{}
	}
	return t.UTC().Truncate(time.Microsecond)
}

// withPriorityFrom gives a record with no priority that of its nearest ancestor among some records, so that its digest follows that.
func (r Record) withPriorityFrom(byID map[string]*Record) Record {
	parent := byID[r.Parent]
	for depth := 0; r.Priority == nil && parent != nil && depth < domain.MaxNesting; depth++ {
		r.Priority, parent = parent.Priority, byID[parent.Parent]
	}
	return r
}
